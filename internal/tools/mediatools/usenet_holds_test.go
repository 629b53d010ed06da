package mediatools_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/bosuntest"
)

func TestAJobThatSABnzbdPausedIsNotAdvisedToBeResumed(t *testing.T) {
	for name, c := range map[string]struct {
		apps, labels []string
		triage, says string
		resume       bool
		hasPassword  bool
	}{
		"encrypted": {apps: withClients, labels: []string{"ENCRYPTED"}, triage: "download_failed:replace:1", says: "password"},
		"encrypted, with a password": {
			apps: withClients, labels: []string{"ENCRYPTED"}, hasPassword: true, triage: "download_paused:manual:1", says: "has a password", resume: true,
		},
		"encrypted, in German":   {apps: withClients, labels: []string{"VERSCHLÜSSELT"}, triage: "download_paused:manual:1", says: "VERSCHLÜSSELT"},
		"with SABnzbd unknown":   {apps: withoutClients, labels: []string{"ENCRYPTED"}, triage: "download_paused:manual:1", says: "encrypted"},
		"with an unwanted file":  {apps: withClients, labels: []string{"UNWANTED"}, triage: "download_paused:manual:1", says: "program"},
		"by a person":            {apps: withClients, triage: "download_paused:manual:1", resume: true},
		"by a person, while new": {apps: withClients, labels: []string{"PROPAGATING 5 min"}, triage: "download_paused:manual:1", resume: true},
	} {
		t.Run(name, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{Apps: c.apps})
			id := b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Paused, Usenet: true, Percent: 5}, diagnoseFilm)
			b.Sim.SABnzbd.Update(id, func(i *downloader.Item) {
				i.Labels = c.labels
				i.NoPassword = !c.hasPassword
			})

			got, diagnosis := judgeDownload(b)
			says(t, diagnosis.Text, c.says)
			if got.triage != c.triage || strings.Contains(strings.ToLower(diagnosis.Text), "resume") != c.resume {
				t.Errorf("%v\n%s", got, diagnosis.Text)
			}

			b.Call("media_triage", applying(bosuntest.Args{}))
			if _, stays := b.Sim.SABnzbd.Item(id); stays == strings.Contains(c.triage, "replace") {
				t.Errorf("the job stays: %v", stays)
			}
		})
	}
}

func TestAUsenetClientThatHoldsItsQueueSaysWhy(t *testing.T) {
	unpacking := func(s *downloader.State) { s.PausesToUnpack = true }
	byPerson := func(s *downloader.State) {
		s.PausesToUnpack = true
		s.Held = true
	}

	for name, c := range map[string]struct {
		app          string
		change       func(*downloader.State)
		triage, says string
		// health is its finding about the client, if there is one.
		health string
	}{
		"SABnzbd unpacks":   {app: "sabnzbd", change: unpacking, triage: "download_paused:wait:1", says: "unpacks another job"},
		"SABnzbd is paused": {app: "sabnzbd", change: byPerson, triage: "download_paused:manual:1", says: "Resume", health: "whole queue is paused"},
		"NZBGet unpacks":    {app: "nzbget", change: unpacking, triage: "download_paused:wait:1", says: "unpacks another job"},
		"NZBGet is paused":  {app: "nzbget", change: byPerson, triage: "download_paused:manual:1", says: "Resume", health: "whole queue is paused"},
		"NZBGet's quota": {
			app: "nzbget", change: func(s *downloader.State) { s.QuotaReached = true }, triage: "download_paused:manual:1", says: "quota", health: "quota",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{Apps: []string{"radarr", c.app}})
			id := b.Sim.SnagMovie(pvr.Snag{Usenet: true, Percent: 5}, diagnoseFilm)

			client := b.Sim.SABnzbd.Client
			if c.app == "nzbget" {
				client = b.Sim.NZBGet.Client
				client.Add(downloader.Item{ID: id, Name: "London.After.Midnight", Size: 1e9, Left: 9e8})
			}
			client.Add(downloader.Item{Name: "Another.Job", Size: 1e9, Phase: downloader.Unpacking})
			client.Change(c.change)

			got, diagnosis := judgeDownload(b)
			says(t, diagnosis.Text, c.says)
			if got.triage != c.triage {
				t.Error(got)
			}

			health := b.Call("health_check", bosuntest.Args{"all": true}).Text
			says(t, health, c.health)
			if c.health == "" && strings.Contains(health, "paused") {
				t.Error(health)
			}
		})
	}
}

func TestAJobThatWaitsForNZBGetsPausedProcessingIsNotMoving(t *testing.T) {
	b := triageStart(t, bosuntest.Options{Apps: []string{"radarr", "nzbget"}})
	id := b.Sim.SnagMovie(pvr.Snag{Usenet: true}, diagnoseFilm)
	b.Sim.NZBGet.Add(downloader.Item{ID: id, Name: "London.After.Midnight", Size: 1e9, Phase: downloader.Unpacking})

	if got, _ := judgeDownload(b); got.cause != "downloading" {
		t.Errorf("while it is unpacked: %v", got)
	}

	b.Sim.NZBGet.Change(func(s *downloader.State) { s.ProcessingHeld = true })
	_, diagnosis := judgeDownload(b)
	says(t, diagnosis.Text, "download_paused", "Resume post-processing")
}

func TestAFailedJobIsReplacedOnlyIfItsReleaseIsAtFault(t *testing.T) {
	const (
		replaced = "download_failed:replace:1"
		left     = "download_failed:manual:1"
	)

	for failure, want := range map[string]string{
		"Aborted, cannot be completed":                                   replaced,
		"Repair failed, not enough repair blocks (7 short)":              replaced,
		"Unpacking failed, archive requires a password":                  replaced,
		"PAR-Status: FAILURE - Entpack-Status: NONE - Verschieben: NONE": replaced,
		"Unpacking failed, disk full":                                    "disk_full:manual:1",
		"Entpacken gescheitert, kein Platz auf dem Laufwerk":             left,
		"Unpacking failed, file too large for filesystem (FAT?)":         left,
		"Failed to move files":                                           left,
	} {
		for _, apps := range [][]string{withClients, withoutClients} {
			t.Run(failure, func(t *testing.T) {
				b := triageStart(t, bosuntest.Options{Apps: apps})
				b.Sim.SnagMovie(pvr.Snag{Plight: pvr.ClientError, Usenet: true, Failure: failure}, diagnoseFilm)

				got, _ := judgeDownload(b)
				b.Call("media_triage", applying(bosuntest.Args{}))
				if sent := sentTo(b.Sim.Radarr); got.triage != want || (sent != "") != (want == replaced) {
					t.Errorf("with %v: got %v, want %s; sent %q", apps, got, want, sent)
				}
			})
		}
	}
}

// The apps blocklist such a job by themselves, unless SABnzbd says it in one exact sentence.
func TestAnotherReleaseIsNotTheRemedyForAJobThatFilledTheDisk(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: withoutClients})
	asking := diagnoseAsk("Night of the Living Dead")
	says(t, b.Call("media_diagnose", asking).Text, "Search for another release")

	b.Sim.Radarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.Header.Del("Accept-Encoding")
		answer := httptest.NewRecorder()
		next.ServeHTTP(answer, r)

		maps.Copy(w.Header(), answer.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(answer.Code)
		fmt.Fprint(w, strings.ReplaceAll(answer.Body.String(), "Manually marked as failed", "Unpacking failed, disk full"))
	})

	diagnosis := b.Call("media_diagnose", asking).Text
	says(t, diagnosis, "download_failed", "Free space")
	if strings.Contains(diagnosis, "another release") {
		t.Error(diagnosis)
	}
}
