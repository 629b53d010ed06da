package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
)

// everything makes a call in each way that shows something. A read is made at each detail and
// followed to its last page. A change is planned, parked for approval, made, and read in the log.
func (w *world) everything(c call) (shown []bosuntest.Result) {
	w.t.Helper()
	if c.reads() {
		shown = w.everyPage(c)
	} else {
		shown = w.everyStage(c)
	}
	for _, result := range shown {
		token := result.Str("token")
		if token != "" {
			w.tokens = append(w.tokens, token)
		}
		text := result.Question + result.Text + result.String()
		w.screen(c.name, strings.ReplaceAll(text, cmp.Or(token, "\x00"), ""))
	}
	tally.results.Add(int64(len(shown)))
	return shown
}

func (w *world) everyPage(c call) (shown []bosuntest.Result) {
	w.t.Helper()
	args := w.arguments(c, planning)
	first := w.bosun.Call(c.tool(), args)
	shown = append(shown, first)
	if args["detail"] != nil {
		shown = append(shown, w.bosun.Call(c.tool(), with(args, "detail", nil)))
	}
	_, op := c.operation()
	takes := func(name string) bool {
		return slices.ContainsFunc(op.Arguments(), func(a *catalog.Argument) bool { return a.Name == name })
	}
	if !takes("cursor") {
		return shown
	}
	if takes("pageSize") {
		args = with(args, "pageSize", map[bool]int{true: 2, false: 10}[full])
	}
	for next := []bosuntest.Args{args}; len(next) > 0; next = next[1:] {
		page := w.bosun.Call(c.tool(), next[0])
		if shown = append(shown, page); len(shown) > 200 {
			w.t.Fatal("the pages do not end")
		}
		if cursor := cmp.Or(page.Str("page.cursor"), page.Str("continuation.cursor"), page.Str("cursor")); cursor != "" {
			next = append(next, with(args, "cursor", cursor))
		}
		for _, app := range page.List("applications") {
			if cursor := app.Str("continuation.cursor"); cursor != "" {
				next = append(next, with(with(args, "cursor", cursor), "instance", app.Str("instance")))
			}
		}
		if len(next) == 1 && strings.Contains(page.String(), `"cursor":`) {
			w.t.Fatalf("a cursor was not followed: %.2000s", page)
		}
	}
	return shown
}

// with returns a copy of a call's arguments with one changed, in the envelope of a named operation if they have one.
func with(args bosuntest.Args, name string, value any) bosuntest.Args {
	args = maps.Clone(args)
	if inner, wrapped := args["arguments"].(bosuntest.Args); wrapped {
		name, value = "arguments", with(inner, name, value)
	}
	args[name] = value
	return args
}

func (w *world) everyStage(c call) (shown []bosuntest.Result) {
	w.t.Helper()
	args := w.arguments(c, planning)
	if !c.planned() {
		shown = append(shown, w.bosun.Call(c.tool(), args))
	}
	inMode(c, args, applying)
	parking := w.bosun.Caller
	parking.Approvals = gate.ByQueue
	result := w.bosun.As(parking).Try(c.tool(), args)
	if shown = append(shown, result); result.Failed {
		parked, err := w.bosun.Core.Queue.Waiting(w.t.Context(), parking)
		if err != nil || len(parked) != 1 {
			w.t.Fatalf("the queue holds %v (%v) after:\n%s", parked, err, result.Text)
		}
		w.screen("the queue", fmt.Sprint(parked))
		shown = append(shown, w.bosun.Call(c.tool(), args))
	}
	log := w.must("stack_activity", ``)
	return append(shown, log, w.must("stack_activity", `"id":`+log.Str("entries.0.id")))
}
