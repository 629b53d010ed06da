package mediatools_test

import (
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
	}{
		"encrypted":              {apps: withClients, labels: []string{"ENCRYPTED"}, triage: "download_failed:replace:1", says: "password"},
		"encrypted, in German":   {apps: withClients, labels: []string{"VERSCHLÜSSELT"}, triage: "download_paused:manual:1", says: "VERSCHLÜSSELT"},
		"with SABnzbd unknown":   {apps: withoutClients, labels: []string{"ENCRYPTED"}, triage: "download_paused:manual:1", says: "encrypted"},
		"with an unwanted file":  {apps: withClients, labels: []string{"UNWANTED"}, triage: "download_paused:manual:1", says: "program"},
		"by a person":            {apps: withClients, triage: "download_paused:manual:1", resume: true},
		"by a person, while new": {apps: withClients, labels: []string{"PROPAGATING 5 min"}, triage: "download_paused:manual:1", resume: true},
	} {
		t.Run(name, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{Apps: c.apps})
			id := b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Paused, Usenet: true, Percent: 5}, diagnoseFilm)
			b.Sim.SABnzbd.Update(id, func(i *downloader.Item) { i.Labels = c.labels })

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
