package sweep

import (
	"regexp"
	"sync"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
)

// workStarters are the writes that only start or cancel work, so that the app's yes is all there
// is to see. Every other write has to be read back.
var workStarters = map[string]*regexp.Regexp{
	"a search":                      regexp.MustCompile(`^(sonarr|radarr|lidarr) POST /api/v\d/command\?.*"name":"\w+Search"`),
	"an app's own backup":           regexp.MustCompile(`^\w+ POST /api/v\d/command\?.*"name":"Backup"`),
	"a job that imports or renames": regexp.MustCompile(`^(sonarr|radarr) POST /api/v3/command\?.*"name":"(ManualImport|RenameFiles)"`),
	"cancelling a command":          regexp.MustCompile(`^\w+ DELETE /api/v\d/command/`),
	"a grab":                        regexp.MustCompile(`^(sonarr|radarr) POST /api/v3/(release\?|queue/grab/)`),
	"a scan or a refresh":           regexp.MustCompile(`(?i)^(plex|jellyfin|emby|immich|bookorbit) \w+ \S+/(refresh|scan)\?`),
	"a search for subtitles":        regexp.MustCompile(`^bazarr (PATCH |POST /api/system/tasks)`),
	"a run of a rule":               regexp.MustCompile(`^maintainerr POST /api/rules/\d+/execute`),
	"a recheck":                     regexp.MustCompile(`torrents/recheck|"torrent-verify"|"core.force_recheck"`),
	"a reannounce":                  regexp.MustCompile(`torrents/reannounce|"torrent-reannounce"|"core.force_reannounce"`),
}

// startsWork names the kind of work that a write only starts, or returns "".
func startsWork(x sim.Exchange) string {
	for kind, pattern := range workStarters {
		if pattern.MatchString(x.Key()) {
			return kind
		}
	}
	return ""
}

// acceptedWrites returns the changes that the apps accepted, with their answers.
func acceptedWrites(passed []host.Passage) (accepted []host.Passage) {
	for _, p := range passed {
		if p.Status/100 == 2 && isWrite(p.Exchange) {
			accepted = append(accepted, p)
		}
	}
	return accepted
}

func TestAnAppThatSaysYesAndDoesNothingIsFoundOut(t *testing.T) {
	var excused sync.Map
	each(t, call.changes, func(t *testing.T, c call) {
		for _, write := range acceptedWrites(rehearsal(t, c).passed) {
			if kind := startsWork(write.Exchange); kind != "" {
				excused.Store(kind, true)
				continue
			}
			t.Run(write.App+" "+write.Method, func(t *testing.T) { pretend(t, c, write) })
		}
	})

	for kind := range workStarters {
		if _, seen := excused.Load(kind); !seen && everyCallRuns() {
			t.Errorf("no call makes %s: take it out of workStarters", kind)
		}
	}
}

func pretend(t *testing.T, c call, write host.Passage) {
	w := start(t)
	w.faults.Rehearsal = write
	tr := trial{target: write.Exchange, fault: host.Pretend}

	got := w.try(c, w.arguments(c, applying), tr)

	if !suffered(got.passed, host.Pretend) {
		t.Fatalf("the call did not write %.200s again:\n%s", identity(write.Exchange), got.Text)
	}
	if got.done() || got.Str("status") == "applied" || got.Str("receipt.state") == string(gate.Succeeded) {
		t.Errorf("under %s it was reported as done:\n%.600s", tr, got.Text)
	}
	if got.logged.Status == gate.StatusSuccess || got.stepsThat(gate.Failed)+got.stepsThat(gate.Unknown) == 0 {
		t.Errorf("under %s the log says %s, of %+v", tr, got.logged.Status, got.logged.Steps())
	}
}
