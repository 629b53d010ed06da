package arr_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// reader writes the query tools' calls short: `library "view":"seasons","series":$series/1`.
type reader struct{ *bosuntest.Bosun }

func newReader(t *testing.T, options bosuntest.Options) reader {
	t.Parallel()
	return reader{bosuntest.Start(t, options)}
}

var placeholder = regexp.MustCompile(`\$(\w+)/([\w.]+)`)

func (r reader) parse(call string) (string, bosuntest.Args) {
	r.T.Helper()
	name, members, _ := strings.Cut(call, " ")
	members = placeholder.ReplaceAllStringFunc(members, func(wanted string) string {
		kind, key, _ := strings.Cut(wanted[1:], "/")
		return `"` + r.reference(kind, key) + `"`
	})
	var args bosuntest.Args
	if err := json.Unmarshal([]byte("{"+members+"}"), &args); err != nil {
		r.T.Fatalf("%s: %v", call, err)
	}
	return map[string]string{
		"capabilities": "arr_capabilities", "library": "arr_library_query", "activity": "arr_activity_query",
		"config": "arr_config_observe", "releases": "arr_release_search", "inspect": "arr_import_inspect",
	}[name], args
}

// reference finds a title by id, an episode by series.id, a download by the start of its name, or Radarr's tag by name.
func (r reader) reference(kind, key string) string {
	r.T.Helper()
	call, field := "", "id"
	switch kind {
	case "series":
		call = `library "view":"series"`
	case "movie":
		call = `library "view":"movies"`
	case "episode":
		series, id, _ := strings.Cut(key, ".")
		call, key = `library "view":"episodes","series":$series/`+series, id
	case "queue":
		call, field = `activity "view":"queue"`, "title"
	case "tag":
		call, field = `config "domain":"tags","instance":"radarr"`, "name"
	}
	for _, row := range r.rows(r.ask(call)) {
		if row.Str(field) == key || field == "title" && strings.HasPrefix(row.Str(field), key) {
			return row.Str("reference")
		}
	}
	r.T.Fatalf("no %s %s", kind, key)
	return ""
}

func (r reader) try(call string) bosuntest.Result { r.T.Helper(); return r.Try(r.parse(call)) }
func (r reader) ask(call string) bosuntest.Result { r.T.Helper(); return r.Call(r.parse(call)) }

// rows returns every outcome's records.
func (reader) rows(result bosuntest.Result) (rows []bosuntest.Value) {
	for _, outcome := range result.List("applications") {
		for _, list := range []string{"items", "records", "releases", "candidates"} {
			rows = append(rows, outcome.List("data."+list)...)
		}
		for _, single := range []string{"summary", "item"} {
			if row := outcome.Get("data." + single); row.Raw != nil {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// show writes some paths of each value: "|" between paths, "; " between values.
func (reader) show(values []bosuntest.Value, paths string) string {
	var rows []string
	for _, value := range values {
		var cells []string
		for path := range strings.FieldsSeq(paths) {
			cells = append(cells, value.Str(path))
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return strings.Join(rows, "; ")
}

type readCase struct{ call, paths, want string }

// expect checks the records of each call.
func (r reader) expect(cases ...readCase) {
	r.T.Helper()
	for _, c := range cases {
		if got := r.show(r.rows(r.ask(c.call)), c.paths); got != c.want {
			r.T.Errorf("%s\n%s\n got %s\nwant %s", c.call, c.paths, got, c.want)
		}
	}
}

// expectOutcomes checks the outcomes of each call.
func (r reader) expectOutcomes(cases ...readCase) {
	r.T.Helper()
	for _, c := range cases {
		if got := r.show(r.try(c.call).List("applications"), c.paths); got != c.want {
			r.T.Errorf("%s\n%s\n got %s\nwant %s", c.call, c.paths, got, c.want)
		}
	}
}

// next is the call for the page after result, or "".
func (reader) next(call string, result bosuntest.Result) string {
	if cursor := result.Str("applications.0.continuation.cursor"); cursor != "" {
		return fmt.Sprintf(`%s,"cursor":%q`, call, cursor)
	}
	return ""
}

// walk returns one path of the records of every page.
func (r reader) walk(call, path string) (all []string) {
	r.T.Helper()
	for page := call; page != ""; {
		result := r.ask(page)
		for _, row := range r.rows(result) {
			all = append(all, row.Str(path))
		}
		page = r.next(call, result)
	}
	return all
}

// asked counts the requests that an app has had for a route.
func (reader) asked(app *sim.App, route string) int {
	return len(slices.DeleteFunc(app.Requests(), func(x sim.Exchange) bool { return x.Path[len("/api/v3/"):] != route }))
}

// answer puts handler in the place of one route.
func (reader) answer(app *sim.App, route string, handler http.HandlerFunc) {
	app.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		if route == "*" || req.URL.Path[len("/api/v3/"):] == route {
			next = handler
		}
		next.ServeHTTP(w, req)
	})
}

func (r reader) answerWith(app *sim.App, route string, status int, body string) {
	r.answer(app, route, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

// remove deletes a record behind bosun's back.
func (r reader) remove(app *sim.App, route string) {
	r.T.Helper()
	request, err := http.NewRequestWithContext(r.T.Context(), http.MethodDelete, app.URL+"/api/v3/"+route, nil)
	if err != nil {
		r.T.Fatal(err)
	}
	request.Header.Set("X-Api-Key", app.Key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.T.Fatal(err)
	}
	if _ = response.Body.Close(); response.StatusCode != http.StatusOK {
		r.T.Fatalf("DELETE %s: %s", route, response.Status)
	}
}
