package dashboard

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/server/signin"
)

// inlineHeader marks a request from the page's script, which leaves a form as it was typed and shows the answer inside it.
const inlineHeader = "Bosun-Inline"

// visit is one request.
type visit struct {
	*Dashboard
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context
	// session and csrf are blank until it is known to be the owner's.
	session signin.Pass
	csrf    string
	api     bool
	// form draws the page that a form was sent from. With again set, it is being drawn with that form's answer.
	form  handler
	again *answered
}

// notice is what a page says about the last thing done. Its Tone is good, warn or bad.
type notice struct {
	Tone, Title string
	Lines       []string
	// Copy is text to take away.
	Copy own
}

func noticeOf(failure *fault.Error) *notice {
	return &notice{Tone: "bad", Title: failure.Message, Lines: []string{failure.Remedy}}
}

// field is a form's or a query's value, without stray spaces.
func (v *visit) field(name string) string { return strings.TrimSpace(v.r.FormValue(name)) }

func (v *visit) inline() bool { return v.r.Header.Get(inlineHeader) != "" }

// secure reports whether the browser is using HTTPS, to bosun or to a proxy.
func (v *visit) secure() bool {
	return v.r.TLS != nil || v.r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(v.r.Header.Get("Origin"), "https:")
}

// address is the dashboard's own, as the browser sees it.
func (v *visit) address() string {
	if v.secure() {
		return "https://" + v.r.Host + v.base()
	}
	return "http://" + v.r.Host + v.base()
}

// goTo sends the browser to one of the dashboard's paths, where it is shown the notice, if any.
func (v *visit) goTo(path string, n *notice) error {
	if n != nil {
		v.notices.Put(v.session.ID, n)
	}
	v.w.Header().Set("Location", v.base()+path)
	if v.inline() {
		v.w.WriteHeader(http.StatusNoContent)
	} else {
		v.w.WriteHeader(http.StatusSeeOther)
	}
	return nil
}

func (v *visit) done(path, title string, lines ...string) error {
	return v.goTo(path, &notice{Tone: "good", Title: title, Lines: lines})
}

// say answers with a notice: in the form that was sent, where that can be done, and else alone.
func (v *visit) say(status int, n *notice) {
	if v.inline() {
		v.write(status, "message", "notice", n)
	} else if !v.redraw(status, n) {
		v.write(status, "message", "layout", v.frame("", cmp.Or(map[string]string{"good": "Done"}[n.Tone], "That did not work"), n))
	}
}

// Failures of the dashboard's own, which have a status of their own.
const (
	missing   fault.Code = "not_found"
	signedOut fault.Code = "not_signed_in"
)

func notFound(what string) error { return fault.New(missing, "There is no such %s.", what) }

func nameless(what string) error {
	return fault.New(fault.InvalidInput, "The %s has no name.", what).Fix("Name it after what it is for.")
}

func statusOf(failure *fault.Error) int {
	return cmp.Or(map[fault.Code]int{
		missing: http.StatusNotFound, signedOut: http.StatusUnauthorized, fault.NotPermitted: http.StatusForbidden,
		fault.InvalidInput: http.StatusBadRequest, fault.RateLimit: http.StatusTooManyRequests, fault.Storage: http.StatusServiceUnavailable,
		fault.Conflict: http.StatusConflict, fault.StalePlan: http.StatusConflict, fault.StaleReference: http.StatusConflict,
	}[failure.Code], http.StatusUnprocessableEntity) // Not 502, whose body proxies replace.
}

func (v *visit) fail(failure *fault.Error) {
	status := statusOf(failure)
	if status == http.StatusTooManyRequests {
		v.w.Header().Set("Retry-After", "60")
	}
	switch {
	case v.api:
		_ = v.answer(status, map[string]any{"error": catalog.ProblemOf("", failure)}) // Texts always encode.
	case failure.Code == signedOut && !v.inline():
		_ = v.goTo("/signin", nil)
	default:
		v.say(status, noticeOf(failure))
	}
}

type args = map[string]any

// look makes a read for a page, which is not logged, and decodes its result into out.
func (d *Dashboard) look(ctx context.Context, name string, arguments args, out any) error {
	return d.enter(ctx, catalog.Request{Caller: d.owner, Tool: name, Unlogged: true}, arguments, out)
}

// call is look for what the owner asked to have done.
func (v *visit) call(name string, arguments args, out any) error {
	return v.enter(v.ctx, catalog.Request{Caller: v.owner, Tool: name}, arguments, out)
}

// enter returns an error for a call that did nothing. A change whose steps failed says so in its report.
func (d *Dashboard) enter(ctx context.Context, request catalog.Request, arguments args, out any) (err error) {
	if request.Arguments, err = json.Marshal(arguments); err != nil {
		return fault.New(fault.InvalidInput, "Something in the form is not UTF-8 text.").Fix("Type it again.")
	}
	reply, err := d.Core.Catalog.Call(ctx, request)
	if errors.Is(err, catalog.ErrNotOffered) {
		return fault.New(fault.Unconfigured, "This needs an app, and none is switched on.").Fix("Add one under Apps.")
	}
	if err != nil {
		return err
	}
	if reply.Failure != nil {
		return reply.Failure
	}
	return json.Unmarshal(reply.Structured, out)
}

// recorded logs an act that no tool stands for, and then does it.
func (v *visit) recorded(operation, summary string, act func() error) error {
	return gate.Recorded(v.ctx, v.Core.Activity, gate.Record{
		Caller: v.owner, Operation: gate.Operation{Tool: Caller, Name: operation, Risk: gate.Write}, Steps: []gate.StepRecord{{Summary: summary}},
	}, act)
}

// given adds those of the form's fields that are not blank.
func (v *visit) given(to args, names ...string) args {
	for _, name := range names {
		if value := v.field(name); value != "" {
			to[name] = value
		}
	}
	return to
}
