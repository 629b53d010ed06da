package dashboard

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/catalog"
	"bosun/internal/catalog/jsontree"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/gate/approval"
)

// stage makes real calls on the simulated stack. Its first failure stops the rest.
type stage struct {
	*Dashboard
	ctx   context.Context
	err   error
	heard []gate.Call
}

// Called implements gate.Journal.
func (s *stage) Called(_ context.Context, entry gate.Call) { s.heard = append(s.heard, entry) }

func (s *stage) try(caller gate.Caller, name, format string, values ...any) (reply catalog.Reply) {
	if s.err == nil {
		reply, s.err = s.Core.Catalog.Call(s.ctx, catalog.Request{Caller: caller, Tool: name, Arguments: fmt.Appendf(nil, format, values...), Approver: s.Core.Queue})
	}
	return reply
}

func (s *stage) call(caller gate.Caller, name, format string, values ...any) *jsontree.Node {
	reply := s.try(caller, name, format, values...)
	if reply.Failed {
		s.err = fmt.Errorf("%s: %s", name, reply.Text)
	}
	tree, _ := jsontree.From(jsontext.Value(reply.Structured)) // Nil once a call has failed.
	return tree
}

func (s *stage) film(caller gate.Caller, title string) string {
	for _, app := range s.call(caller, "arr_library_query", `{"view":"movies","query":%q}`, title).List("applications") {
		for _, item := range app.Get("data").List("items") {
			return item.Str("reference")
		}
	}
	return ""
}

var (
	desktop = gate.Caller{Name: "claude", Profile: gate.Manage, Approvals: gate.ByQueue}
	editor  = gate.Caller{Name: "codex", Profile: gate.Manage}
)

func (s *stage) askToDelete() {
	s.try(desktop, "arr_library_change", `{"intent":"delete_media","mode":"apply","items":[%q,%q],"deleteFiles":true,"addImportListExclusion":false}`,
		s.film(desktop, "Nosferatu"), s.film(desktop, "Metropolis"))
}

// Stage fills a demo with two weeks of activity, connections, a routine and a waiting deletion.
// It must be called before anything else uses the catalog. The assistant that it
// returns asks for the deletion again once a person has decided, as a real one would.
func (d *Dashboard) Stage(ctx context.Context) (assistant func(), err error) {
	s := &stage{Dashboard: d, ctx: ctx}
	s.history()
	s.call(d.owner, connectionsTool, `{"intent":"create","mode":"apply","name":"living room","profile":"manage","groups":["media","seerr"],"approvals":"queue"}`)
	s.call(d.owner, connectionsTool, `{"intent":"create","mode":"apply","name":"guest","profile":"observe","expires":%q}`, d.now().AddDate(0, 1, 0).Format(time.DateOnly))
	s.call(d.owner, "automations_manage", `{"intent":"enable","mode":"apply","name":"morning-report"}`)
	s.call(d.owner, "automations_manage", `{"intent":"run","mode":"apply","name":"morning-report"}`)
	s.call(editor, "arr_library_change", `{"intent":"set_monitoring","mode":"apply","items":[%q],"monitored":false}`, s.film(editor, "Charade"))
	s.call(desktop, "media_add", `{"title":"Sherlock Jr.","type":"movie","qualityProfile":"HD-1080p","rootFolder":"/media/movies","mode":"apply"}`)
	s.askToDelete()
	waiting, err := d.Core.Queue.Waiting(ctx, desktop)
	if err = errors.Join(s.err, err); err == nil && len(waiting) == 0 {
		err = errors.New("no deletion is waiting")
	}
	return func() {
		for ticks := time.Tick(time.Second); ctx.Err() == nil; <-ticks {
			now, err := d.Core.Queue.Waiting(ctx, desktop)
			if err == nil && !slices.ContainsFunc(now, func(e approval.Entry) bool { return e.ID == waiting[0].ID }) {
				s.askToDelete()
				return
			}
		}
	}, err
}

// history makes a few reads, and logs them again and again over the evenings of the chart.
func (s *stage) history() {
	log := s.Core.Activity
	s.Core.Catalog.Journal = s
	s.try(editor, "downloads_query", `{"view":"list","instance":"seedbox"}`) // It fails: there is no such instance.
	s.call(desktop, "health_check", `{}`)
	s.call(desktop, "media_find", `{"title":"The General"}`)
	s.call(desktop, "media_find", `{"airing":"week"}`)
	s.call(desktop, "seerr_search_media", `{"query":"The Cartographers' Club"}`)
	s.call(editor, "downloads_query", `{"view":"list","state":"stalled"}`)
	s.call(editor, "media_find", `{"status":"missing"}`)
	s.Core.Catalog.Journal = log
	if s.err != nil {
		return
	}
	dice, now := rand.New(rand.NewPCG(1, 7)), s.now()
	for back := chartDays - 1; back > 0; back-- {
		at := time.Date(now.Year(), now.Month(), now.Day()-back, 17, 0, 0, 0, now.Location())
		past := &activity.Log{Store: log.Store, Redactor: log.Redactor, Warn: log.Warn, Now: func() time.Time { return at }}
		for range 4 + dice.IntN(16) {
			entry := s.heard[1+dice.IntN(len(s.heard)-1)]
			if dice.IntN(20) == 0 {
				entry = s.heard[0]
			}
			at = at.Add(time.Duration(1+dice.IntN(18)) * time.Minute)
			past.Called(s.ctx, entry)
		}
	}
}
