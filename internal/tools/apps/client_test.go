package apps_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

// client calls one app's named operations.
type client struct {
	*bosuntest.Bosun
	app string
}

// clientOf starts bosun with one app, whose answers are held to its document as well as the requests.
func clientOf(t *testing.T, app string, env ...string) client {
	return clientHeldTo(t, app, app, env...)
}

func clientHeldTo(t *testing.T, app, document string, env ...string) client {
	t.Parallel()
	options := bosuntest.Options{Apps: []string{app}, Env: env, Sim: sim.Options{URLBase: "/apps"}}
	if published := contract.Of(document); published != nil && contract.HasShared() {
		options.Sim.Observe = func(x sim.Exchange) {
			for _, err := range []error{published.CheckRequest(x), published.CheckAnswer(x)} {
				if err != nil {
					t.Error(err)
				}
			}
		}
	}
	return client{bosuntest.Start(t, options), app}
}

// call is the tool's arguments, given the operation's own as names and values.
func (c client) call(operation string, pairs []any) bosuntest.Args {
	own := bosuntest.Args{}
	for pair := range slices.Chunk(pairs, 2) {
		own[pair[0].(string)] = pair[1]
	}
	return bosuntest.Args{"app": c.app, "operation": operation, "arguments": own}
}

func (c client) applying(operation string, pairs []any) bosuntest.Args {
	call := c.call(operation, pairs)
	call["mode"] = "apply"
	return call
}

func (c client) read(operation string, pairs ...any) bosuntest.Result {
	c.T.Helper()
	return c.Call("apps_read", c.call(operation, pairs))
}

func (c client) plan(operation string, pairs ...any) bosuntest.Result {
	c.T.Helper()
	return c.Call("apps_run", c.call(operation, pairs))
}

func (c client) applyPlan(plan bosuntest.Result) bosuntest.Result {
	c.T.Helper()
	return c.Try("apps_run", bosuntest.Args{"mode": "apply", "plan": plan.Str("plan")})
}

func (c client) run(operation string, pairs ...any) bosuntest.Result {
	c.T.Helper()
	return c.Call("apps_run", c.applying(operation, pairs))
}

func (c client) readFails(saying, operation string, pairs ...any) {
	c.T.Helper()
	c.Fails("apps_read", c.call(operation, pairs), saying)
}

func (c client) runFails(saying, operation string, pairs ...any) {
	c.T.Helper()
	c.Fails("apps_run", c.applying(operation, pairs), saying)
}

// lists checks one field of every item, joined with commas.
func (c client) lists(result bosuntest.Result, field, want string) {
	c.T.Helper()
	if got := strings.Join(result.Column("items", field), ", "); got != want {
		c.T.Errorf("%s is %q, want %q in:\n%s", field, got, want, result.Text)
	}
}

func (c client) says(result bosuntest.Result, texts ...string) {
	c.T.Helper()
	for _, text := range texts {
		if !strings.Contains(result.Text, text) {
			c.T.Errorf("no %q in:\n%s", text, result.Text)
		}
	}
}

func (c client) expect(holds bool, format string, args ...any) {
	c.T.Helper()
	if !holds {
		c.T.Errorf(format, args...)
	}
}

func requestsTo(all []sim.Exchange, ending string) int {
	return len(slices.DeleteFunc(all, func(x sim.Exchange) bool { return !strings.HasSuffix(x.Path, ending) }))
}

// losingAnswers lets the app act on every write, and drops the connection in place of its answer.
func losingAnswers(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if r.Method == http.MethodGet || strings.HasSuffix(r.URL.Path, "/login") {
		next.ServeHTTP(w, r)
		return
	}
	next.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}
