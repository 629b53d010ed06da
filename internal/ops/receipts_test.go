package ops_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/gate/approval"
	"bosun/internal/lists"
	"bosun/internal/testkit/bosuntest"
)

func TestANewPlanIsNotAnsweredByTheLastOnesReceipt(t *testing.T) {
	w := start(t)
	freeing := call{"media_reclaim", args{"freeGB": 1}}

	first := w.apply(w.plan(freeing))
	second := w.apply(w.plan(freeing))
	w.ended(second, gate.StatusSuccess)
	if title := second.Str("items.0.title"); title == "" || title == first.Str("items.0.title") {
		t.Errorf("the second plan did not delete another title:\n%s", second.Text)
	}
}

func TestABlindRepeatDeletesNothingMore(t *testing.T) {
	w := start(t)
	freeing := call{"media_reclaim", args{"freeGB": 1}}
	first := w.apply(freeing)
	files := w.Sim.Radarr.DiskFiles()

	again := w.apply(freeing)
	w.ended(again, gate.StatusSuccess)
	w.same("titles", again.Column("items", "title"), first.Column("items", "title"))
	w.same("asked", again.Question, "")
	w.same("files", w.Sim.Radarr.DiskFiles(), files)
}

func TestASearchIsSentAgainOnceItsFileHasBeenDeleted(t *testing.T) {
	w := start(t)
	search := call{"arr_search_start", args{"target": "radarr_movie", "movies": w.reference(cinder)}}

	w.apply(search)
	w.apply(search)
	w.same("searches after a blind repeat", w.sent(http.MethodPost, "/command"), 1)

	w.ended(w.apply(w.deletingFile(cinder)), gate.StatusSuccess)
	w.apply(search)
	w.same("searches after the deletion", w.sent(http.MethodPost, "/command"), 2)
}

// refuseDeletionsAfter has Radarr refuse every deletion but the first few, until mend is called.
func (w world) refuseDeletionsAfter(count int32) (mend func()) {
	var seen atomic.Int32
	w.Sim.Radarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodDelete && seen.Add(1) > count {
			http.Error(out, "no", http.StatusBadRequest)
			return
		}
		next.ServeHTTP(out, r)
	})
	return func() { w.Sim.Radarr.Intercept(nil) }
}

func TestWhatPartlyFailedCanBeTriedAgainAtOnce(t *testing.T) {
	ways := map[string]func(world) call{
		"media_reclaim":        func(w world) call { return w.reclaiming(sintel, cinder) },
		"media_reclaim's plan": func(w world) call { return w.plan(w.reclaiming(sintel, cinder)) },
		"delete_media":         func(w world) call { return w.deleting(sintel, cinder) },
		"delete_media's plan":  func(w world) call { return w.plan(w.deleting(sintel, cinder)) },
	}
	for name, way := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := start(t)
			change := way(w)
			mend := w.refuseDeletionsAfter(1)
			w.ended(w.apply(change), gate.StatusPartial)

			mend()
			retry := w.apply(change)
			w.ended(retry, gate.StatusSuccess)
			w.says(retry.Question, `Delete "Salt & Cinder`)
			w.same("asked about the first again", strings.Contains(retry.Question, "Sintel"), false)
			w.same("deletions of the first", w.sent(http.MethodDelete, "/movie/5"), 1)
			w.same("on disk", w.onDisk(sintel) || w.onDisk(cinder), false)
		})
	}
}

func TestTheRetryOfAReclaimChoosesNoFurtherTitle(t *testing.T) {
	w := start(t)
	freeing := call{"media_reclaim", args{"freeGB": 8, "type": "movie"}}
	mend := w.refuseDeletionsAfter(1)
	first := w.apply(freeing)
	w.ended(first, gate.StatusPartial)

	mend()
	retry := w.apply(freeing)
	w.ended(retry, gate.StatusSuccess)
	w.same("titles", retry.Column("items", "title"), first.Column("items", "title"))
	w.same("goal reached", retry.Str("goalReached"), true)
}

func TestEveryStatusInTheLogIsTrue(t *testing.T) {
	w := start(t)
	last := func() string {
		return w.Call("stack_activity", args{"tool": "media_reclaim"}).Str("entries.0.status")
	}
	change := w.reclaiming(sintel, cinder)

	w.plan(change)
	w.same("a plan", last(), "planned")

	w.Person = bosuntest.No
	w.apply(change)
	w.same("a no", last(), "denied")

	queueing := w.Caller
	queueing.Approvals = gate.ByQueue
	world{w.As(queueing)}.apply(change)
	w.same("a queued question", last(), "waiting")

	w.Person = bosuntest.Yes
	mend := w.refuseDeletionsAfter(1)
	w.apply(change)
	w.same("a part", last(), "partial")

	mend()
	w.apply(change)
	w.same("the rest", last(), "success")
}

func TestAWaitingApprovalGoesWhenItIsOvertaken(t *testing.T) {
	w := start(t)
	queueing := w.Caller
	queueing.Name = "phone"
	queueing.Approvals = gate.ByQueue
	phone := world{w.As(queueing)}
	waiting := func() (questions []string) {
		entries, err := w.Core.Queue.Waiting(t.Context(), gate.Caller{Name: "owner", Profile: gate.Admin})
		if err != nil {
			t.Fatal(err)
		}
		return lists.Map(entries, func(entry approval.Entry) string { return entry.Question })
	}

	phone.apply(phone.deleting(sintel))
	phone.apply(phone.deleting(cinder))
	w.same("entries", len(waiting()), 2)

	w.Sim.Films().Tag(cinder.id, "keep")
	phone.apply(phone.deleting(cinder))
	w.same("entries after new facts", len(waiting()), 2)
	w.says(strings.Join(waiting(), " "), "tagged keep")

	w.ended(w.apply(w.reclaiming(sintel)), gate.StatusSuccess)
	w.same("entries after another's deletion", len(waiting()), 1)
}
