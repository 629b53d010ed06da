package sweep

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/lists"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/testkit/bosuntest"
)

// outcome is what one call gave, what the apps saw of it, and its row in the log.
type outcome struct {
	bosuntest.Result
	passed []host.Passage
	logged activity.Entry
}

// attempt makes a call, and checks what holds whatever the apps do.
func (w *world) attempt(c call, args bosuntest.Args, under string, seed uint64, choose func(sim.Exchange) host.Fault) (o outcome) {
	w.t.Helper()
	before := append(w.latest(activity.Filter{}, 1), activity.Entry{})[0]
	w.faults.Set(seed, choose)
	late := time.AfterFunc(overdue, func() { panic(c.name + " is stuck under " + under) })
	o.Result = w.bosun.Try(c.tool(), args)
	late.Stop()
	o.passed = w.faults.Passed()
	w.screen(c.name+" under "+under, o.Question+o.Text)
	for _, entry := range w.latest(activity.Filter{Tool: c.tool()}, 2) { // A job adds a second row when it ends.
		if entry.ID > before.ID {
			o.logged = entry
		}
	}
	if strings.Contains(o.Text, "internal fault") || o.NotOffered {
		w.t.Errorf("under %s:\n%s", under, o.Text)
	}
	if o.logged.ID == 0 && c.name != "backups_manage restore" || o.logged.Status == gate.StatusStarted {
		w.t.Errorf("under %s the log ends with %+v", under, o.logged)
	}
	// An answer with a null id is how Seerr says that it kept nothing.
	if suffered(o.passed, host.Blank) {
		return o
	}

	sent := writes(o.passed)
	if sent != nil && !slices.ContainsFunc(o.logged.Steps(), activity.Step.MayHaveHappened) {
		w.t.Errorf("under %s the apps took %.200q, but the log says %s: %s", under, sent, o.logged.Status, o.logged.Outcome)
	}

	believable := len(sent)
	for _, p := range o.passed {
		if p.Fault == host.Pretend && startsWork(p.Exchange) != "" {
			believable++
		}
	}
	if steps := o.stepsThat(gate.Succeeded); !c.local() && steps > believable {
		w.t.Errorf("under %s the log has %d steps as done, but the apps took %.200q", under, steps, sent)
	}
	return o
}

// stepsThat counts the steps that the log has in a state.
func (o outcome) stepsThat(state gate.State) int {
	return len(lists.Where(o.logged.Steps(), func(s activity.Step) bool { return s.State == state }))
}

// latest returns the newest rows of the log.
func (w *world) latest(filter activity.Filter, count int) []activity.Entry {
	filter.Viewer = w.bosun.Caller
	entries, err := w.bosun.Core.Activity.List(w.t.Context(), filter, count)
	if err != nil {
		w.t.Fatal(err)
	}
	return entries
}

func (w *world) undisturbed(c call, args bosuntest.Args) outcome {
	w.t.Helper()
	w.reconnect(0)
	o := w.attempt(c, args, "no fault", 0, nil)
	if o.Failed {
		w.t.Fatalf("with no fault:\n%s", o.Text)
	}
	return o
}

func (w *world) try(c call, args bosuntest.Args, tr trial) outcome {
	w.t.Helper()
	tally.trials.Add(1)
	w.reconnect(map[bool]time.Duration{true: impatience}[waits(tr.fault)])
	return w.attempt(c, args, tr.String(), tr.seed, tr.choose())
}

// done reports whether a caller would take the change as made in full.
func (o outcome) done() bool { return o.Status == gate.StatusSuccess }

var (
	// fleeting matches what differs between two answers to the same read.
	fleeting = regexp.MustCompile(`\b[a-z]{3}_[\w-]{8,}|"cursor":"[^"]*"`)
	trouble  = regexp.MustCompile(`(?i)(unchecked|warning|error|unknown|unavailable|could not|unexpected|rejected|refused|did not|not checked|answered|limiting)[^|\n]{0,30}`)
)

// admits reports whether an answer names some trouble that the true one does not.
func (o outcome) admits(want outcome) bool {
	known := fleeting.ReplaceAllString(want.Text, "")
	return o.Failed || slices.ContainsFunc(trouble.FindAllString(fleeting.ReplaceAllString(o.Text, ""), -1), func(words string) bool { return !strings.Contains(known, words) })
}

// details are the lists in a record that bosun can do without.
var details = strings.Fields("languages categories customFormats indexerFlags episodeNumbers absoluteEpisodeNumbers movieTitles")

// untrue returns the path of a value in got that want does not have. A field may be missing, or be passed on as the app spelled it.
func untrue(path string, got, want any) string {
	list, isList := got.([]any)
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for name, member := range object {
			if emptied, isList := member.([]any); name == "cursor" || isList && len(emptied) == 0 && slices.Contains(details, name) {
				continue
			}
			if at := untrue(path+"."+name, member, want[name]); at != "" {
				return at
			}
		}
		return ""
	case []any:
		if !isList || len(list) != len(want) {
			return path
		}
		for i := range list {
			if at := untrue(path, list[i], want[i]); at != "" {
				return at
			}
		}
		return ""
	}
	spelled := func(value any) string { return fleeting.ReplaceAllString(bosuntest.Value{Raw: value}.String(), "") }
	if spelled(got) == spelled(want) || len(list) == 1 && spelled(list[0]) == spelled(want) {
		return ""
	}
	return path
}

func suffered(passed []host.Passage, fault host.Fault) bool {
	return slices.ContainsFunc(passed, func(p host.Passage) bool { return p.Fault == fault })
}

func TestReadsUnderFaults(t *testing.T) {
	each(t, call.reads, func(t *testing.T, c call) {
		w := start(t)
		args := w.arguments(c, applying)
		want := w.undisturbed(c, args)
		for _, tr := range trials(c, want.passed) {
			got := w.try(c, args, tr)
			if sent := writes(got.passed); sent != nil {
				t.Errorf("under %s a read wrote %q", tr, sent)
			}
			// An answer is the true one, or says that something is missing. Only a detail of a new type
			// may go unmentioned, and the title of a request, which is published as optional.
			lenient := suffered(got.passed, host.Retype) || c.tool() == "seerr_request_status"
			same := fleeting.ReplaceAllString(got.String(), "") == fleeting.ReplaceAllString(want.String(), "")
			if at := untrue("result", got.Raw, want.Raw); !same && !got.admits(want) && !tr.believable() && (!lenient || at != "") {
				t.Errorf("under %s the answer changed without a word (%s):\n+ %.300s\n- %.300s", tr, at, difference(got.Text, want.Text), difference(want.Text, got.Text))
			}
		}
	})
}

// difference returns the lines of text that other lacks.
func difference(text, other string) string {
	known := strings.Split(fleeting.ReplaceAllString(other, ""), "\n")
	lines := strings.Split(fleeting.ReplaceAllString(text, ""), "\n")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(known, line) }), "\n")
}

func TestChangesUnderFaults(t *testing.T) {
	each(t, call.changes, func(t *testing.T, c call) {
		want := rehearsal(t, c)
		var running sync.WaitGroup
		defer running.Wait()
		all := trials(c, want.passed)
		for some := range slices.Chunk(all, max(100, len(all)/4+1)) {
			running.Go(func() { tryChanges(t, c, some, want) })
		}
	})
}

// tryChanges gives each world a test of its own, so that it is freed. One serves until a change gets as far as the record.
func tryChanges(t *testing.T, c call, trials []trial, want outcome) {
	for len(trials) > 0 {
		used := 1
		t.Run("world", func(t *testing.T) {
			w := start(t)
			args := w.arguments(c, applying)
			for !w.tryChange(c, args, trials[used-1], want) && used < len(trials) {
				used++
			}
		})
		trials = trials[used:]
	}
}

var rehearsals sync.Map

// rehearsal is how a call goes with no fault, in a world of its own.
func rehearsal(t *testing.T, c call) outcome {
	t.Helper()
	o, ok := rehearsals.Load(c)
	if !ok {
		w := start(t)
		o = w.undisturbed(c, w.arguments(c, applying))
		w.close()
		rehearsals.Store(c, o)
	}
	return o.(outcome)
}

func (w *world) tryChange(c call, args bosuntest.Args, tr trial, want outcome) (recorded bool) {
	w.t.Helper()
	got := w.try(c, args, tr)
	writes := writes
	if spoiled(got.passed) {
		writes = routes
	}
	intended, sent := writes(want.passed), writes(got.passed)
	exact := !tr.believable() && (!c.chooses() || !got.admits(want))
	if got.done() && exact && len(without(intended, sent)) > 0 {
		w.t.Errorf("under %s it was reported as done without %.200q:\n%.600s", tr, without(intended, sent), got.Text)
	}
	if stray := without(sent, intended); len(stray) > 0 && exact {
		w.t.Errorf("under %s it also wrote %.300q", tr, stray)
	}
	if c.chooses() && !tr.believable() {
		if stray := without(losses(sent), losses(writes(rehearsal(w.t, c.widest()).passed))); len(stray) > 0 {
			w.t.Errorf("under %s it destroyed what it keeps when it can read everything: %.300q", tr, stray)
		}
	}
	if len(got.logged.Steps()) == 0 && sent == nil && got.Get("receipt").Raw == nil && got.Failed {
		return false
	}
	// Once a backup has ended another is a new one, and a download is moved again since every other move displaces it.
	if c.name == "backups_manage run" || strings.HasPrefix(c.name, "downloads_change set_priority") {
		return true
	}
	// A model tries again, and by then the apps are well.
	again := w.attempt(c, args, "a repeat after "+tr.String(), 0, nil)
	for _, write := range writes(again.passed) {
		// A search for subtitles that is still to be made must follow a scan of its own.
		if slices.Contains(sent, write) && !strings.Contains(write, "action=scan-disk") {
			w.t.Errorf("a repeat after %s wrote %.200q again:\n%.400s\n%.400s", tr, write, got.Text, again.Text)
		}
	}
	if missing := without(intended, append(sent, writes(again.passed)...)); again.done() && len(missing) > 0 && exact {
		w.t.Errorf("a repeat after %s was reported as done without %.200q:\n%.600s", tr, missing, again.Text)
	}
	return true
}

// widest is the call that takes everything that c may choose from.
func (c call) widest() call {
	return call{c.name, strings.Replace(c.arguments, `"freeGB":12`, `"freeGB":5000`, 1)}
}

var (
	destroys = regexp.MustCompile(`^\w+ DELETE .*(deleteFiles|removeFromClient)=true|torrents/delete|"ManualImport"`)
	bulk     = regexp.MustCompile(`"ids":\[([\d,]+)]|"path":"[^"]*"`)
)

// losses lists what the writes erase or import, one item at a time.
func losses(writes []string) (lost []string) {
	for _, write := range writes {
		if !destroys.MatchString(write) {
			continue
		}
		items := bulk.FindAllStringSubmatch(write, -1)
		if items == nil {
			lost = append(lost, write)
		}
		for _, item := range items {
			for id := range strings.SplitSeq(cmp.Or(item[1], item[0]), ",") {
				lost = append(lost, strings.Fields(write)[0]+" "+id)
			}
		}
	}
	return lost
}

// spoiled reports whether a record's fields were changed, which an edit sends back as it got them.
func spoiled(passed []host.Passage) bool {
	return slices.ContainsFunc(passed, func(p host.Passage) bool {
		return p.Fault == host.Retype && slices.Contains([]string{"sonarr", "radarr", "lidarr"}, p.App)
	})
}

// routes is writes without the records that they send back.
func routes(passed []host.Passage) []string {
	passed = slices.Clone(passed)
	for i, p := range passed {
		if echoes.MatchString(p.Method + " " + p.Path) {
			passed[i].RequestBody = nil
		}
	}
	return writes(passed)
}

var echoes = regexp.MustCompile(`^(POST|PUT) /api/v\d/(movie|series|artist|album|moviefile|episodefile)(/\d+)?$`)

// without takes one from list for each in other.
func without(list, other []string) []string {
	list = slices.Clone(list)
	for _, key := range other {
		if at := slices.Index(list, key); at >= 0 {
			list = slices.Delete(list, at, at+1)
		}
	}
	return list
}
