package replay

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim/host"
)

// complaints keeps the errors that would have failed a test.
type complaints struct {
	testing.TB
	errors []string
}

func (c *complaints) Errorf(format string, args ...any) {
	c.errors = append(c.errors, fmt.Sprintf(format, args...))
}

func (c *complaints) expect(t *testing.T, want string) {
	t.Helper()

	got := strings.Join(c.errors, "\n")
	if (got == "") != (want == "") || !strings.Contains(got, want) {
		t.Errorf("complaints = %q, want %q", got, want)
	}
}

func authored(number int, request, body string) Recording {
	method, path, _ := strings.Cut(request, " ")
	return Recording{Number: number, Name: fmt.Sprintf("%03d", number), Method: method, Path: path, Status: http.StatusOK, Body: []byte(body)}
}

func testConfig(differences ...Difference) Config {
	return Config{
		Adapter:     []string{"internal/testkit/replay/testdata/adapter.go"},
		IDs:         map[string][]string{"film": {"/films id", "filmIds", "/films/{}"}},
		Differences: differences,
	}
}

func answering(status int, body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func TestAStoryFailsOnWhatTheAdapterWouldNotice(t *testing.T) {
	const recorded = `[{"id":1,"title":"A","Year":1922,"links":{"imdb":"x"},"poster":"a.jpg"},{"id":2,"title":"B"}]`
	changed := func(old, with string) string { return strings.Replace(recorded, old, with, 1) }
	title := Difference{In: []int{1}, Field: "title", Reason: "It is invented."}
	anyTitle := Difference{Field: "title", ValueOnly: true, Reason: "It is invented."}
	chores := Difference{Field: Body, Without: map[string][]string{"title": {"Chore"}}, Reason: "They come and go."}
	anyYear := Difference{Field: "Year", ValueOnly: true, NotZero: true, Reason: "It is invented."}

	for name, test := range map[string]struct {
		body       string
		status     int
		difference Difference
		want       string
	}{
		"equal":                     {body: recorded},
		"a field that is not read":  {body: changed("a.jpg", "b.jpg")},
		"other ids":                 {body: changed(`"id":1`, `"id":7`)},
		"one id for two":            {body: changed(`"id":1`, `"id":2`), want: "[1].id"},
		"no id":                     {body: changed(`"id":1`, `"id":0`), want: "[0].id is 0"},
		"a value":                   {body: changed(`"A"`, `"C"`), want: `[0].title is "C", recorded "A"`},
		"a field without a tag":     {body: changed("1922", "1923"), want: "[0].Year"},
		"a key of a map":            {body: changed(`"x"`, `"y"`), want: "links.imdb"},
		"a missing field":           {body: changed(`"Year":1922,`, ""), want: "Year is null"},
		"an extra field":            {body: changed(`"B"`, `"B","Year":1`), want: "[1].Year is 1, recorded null"},
		"the order":                 {body: `[{"id":2,"title":"B"},{"id":1,"title":"A"}]`, want: "[0].title"},
		"the length":                {body: `[]`, want: ".# is 0, recorded 2"},
		"the status":                {body: recorded, status: http.StatusCreated, want: "is 201, recorded 200"},
		"a listed difference":       {body: changed(`"A"`, `"C"`), difference: title},
		"another than is listed":    {body: changed("1922", "1923"), difference: title, want: "Year"},
		"listed but equal":          {body: recorded, difference: title, want: "no longer differs in 001"},
		"listed for all but equal":  {body: recorded, difference: anyTitle, want: "no longer differs"},
		"another value":             {body: changed(`"A"`, `"C"`), difference: anyTitle},
		"another type":              {body: changed(`"A"`, `3`), difference: anyTitle, want: "title is 3"},
		"another number":            {body: changed("1922", "1923"), difference: anyYear},
		"zero for a number":         {body: changed("1922", "0"), difference: anyYear, want: "Year is 0"},
		"a row of a listed kind":    {body: changed(`[`, `[{"title":"Chore"},`), difference: chores},
		"a row of another kind":     {body: changed(`[`, `[{"title":"C"},`), difference: chores, want: ".# is 3"},
		"no reason":                 {body: changed(`"A"`, `"C"`), difference: Difference{Field: "title"}, want: "no reason"},
		"the body, with its status": {body: `[]`, status: http.StatusCreated, difference: Difference{Field: Body, Reason: "-"}, want: "is 201"},
	} {
		t.Run(name, func(t *testing.T) {
			config := testConfig()
			if test.difference.Field != "" {
				config = testConfig(test.difference)
			}
			c := &complaints{TB: t}
			story := newStory(c, config, []Recording{authored(1, "GET /films", recorded)})

			story.Use(answering(max(test.status, http.StatusOK), test.body))
			story.PlayTo(1)
			story.Finish()

			c.expect(t, test.want)
		})
	}
}

func TestOnlyTiesMayChangePlaces(t *testing.T) {
	const a, b, c = `{"title":"A","Year":1}`, `{"title":"B","Year":1}`, `{"title":"C","Year":2}`
	ties := Difference{Field: Body, Ties: &Ties{Alike: "Year", By: []string{"title"}}, Reason: "The app leaves them unsorted."}

	for body, want := range map[string]string{
		a + "," + b + "," + c: "",
		b + "," + a + "," + c: "no longer differs",
		c + "," + a + "," + b: "title",
	} {
		said := &complaints{TB: t}
		story := newStory(said, testConfig(ties), []Recording{authored(1, "GET /films", "["+b+","+a+","+c+"]")})

		story.Use(answering(http.StatusOK, "["+body+"]"))
		story.PlayTo(1)
		story.Finish()

		said.expect(t, want)
	}
}

func TestRequestsCarryTheSimulatorsIDsAndNames(t *testing.T) {
	edit := authored(2, "PUT /films/1?filmIds=1,9", `{"id":1}`)
	edit.RequestBody = map[string]any{"filmIds": []any{1.0}, "year": 1.0, "path": "/real/a"}
	story := newStory(t, testConfig(), []Recording{authored(1, "GET /films", `{"id":1}`), edit})

	var sent []string
	story.Use(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = append(sent, r.URL.String()+" "+string(body))
		_, _ = io.WriteString(w, `{"id":7}`)
	}))
	story.Rename("/real", "/media")
	story.PlayTo(2)

	want := []string{"/films ", `/films/7?filmIds=7%2C9 {"filmIds":[7],"path":"/media/a","year":1}`}
	if !slices.Equal(sent, want) {
		t.Errorf("sent %q, want %q", sent, want)
	}
}

func TestEveryRecordingIsAccountedFor(t *testing.T) {
	recordings := []Recording{authored(1, "GET /films", `[]`), authored(2, "GET /logs/3?level=all", `{}`), authored(3, "GET /films", `[]`)}
	uncalled := []string{"GET /logs/*?level=all"}

	c := &complaints{TB: t}
	story := newStory(c, testConfig(), recordings)
	story.uncalled = uncalled
	story.Use(answering(http.StatusOK, `[]`))
	story.PlayTo(2)
	story.Finish()

	player := newPlayer(c, "", recordings)
	player.uncalled = uncalled
	player.Cue(3)
	answer, err := http.Get(player.URL + "/films")
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	player.Finish()

	want := []string{"003 was not played", "001 did not go through the adapter"}
	if !slices.Equal(c.errors, want) {
		t.Errorf("complaints = %q, want %q", c.errors, want)
	}
}

func TestCallingAnUncalledRouteIsAnError(t *testing.T) {
	listed := uncalledProwlarr
	t.Cleanup(func() { uncalledProwlarr = listed })
	uncalledProwlarr = []string{"POST /command?name=Backup"}

	for _, test := range []struct {
		agent, body string
		wantError   bool
	}{
		{agent: "bosun", body: `{"name":"Backup"}`, wantError: true},
		{agent: "bosun", body: `name=Backup`, wantError: true},
		{agent: "bosun", body: `{"name":"RssSync"}`},
		{agent: "a test", body: `{"name":"Backup"}`},
	} {
		err := CheckSent(host.Exchange{
			App: "prowlarr", Method: http.MethodPost, Path: "/command", Query: url.Values{},
			Header: http.Header{"User-Agent": {test.agent}}, RequestBody: []byte(test.body),
		})

		if (err != nil) != test.wantError {
			t.Errorf("%s sending %s: %v", test.agent, test.body, err)
		}
	}
}
