package mediatools_test

import (
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

var (
	withoutClients = []string{"radarr"}
	withClients    = []string{"radarr", "qbittorrent", "sabnzbd"}
)

// verdicts is what diagnosis and triage make of one download.
type verdicts struct{ cause, triage string }

func judgeDownload(b *bosuntest.Bosun) (verdicts, bosuntest.Result) {
	diagnosis := b.Call("media_diagnose", diagnoseAsk("London After Midnight"))
	return verdicts{cause: diagnosis.Str("findings.0.cause"), triage: triageFates(b.Call("media_triage", nil))}, diagnosis
}

func TestInGermanADownloadHasTheEnglishCauseOrNone(t *testing.T) {
	// Only a sentence tells these apart.
	needClient := []pvr.Plight{pvr.Stalled, pvr.ClientError, pvr.NoOwnFolder}
	plights := append([]pvr.Plight{pvr.Downloading, pvr.Paused, pvr.Queued, pvr.NoMetadata, pvr.UnpackNoSpace, pvr.Executable, pvr.Sample}, needClient...)

	for name, apps := range map[string][]string{"without clients": withoutClients, "with clients": withClients} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			english := bosuntest.Start(t, bosuntest.Options{Apps: apps})
			german := bosuntest.Start(t, bosuntest.Options{Apps: apps})
			german.Sim.Radarr.SpeakGerman()
			german.Person = bosuntest.Yes

			for _, plight := range plights {
				for _, b := range []*bosuntest.Bosun{english, german} {
					b.Sim.ClearQueues()
					id := b.Sim.SnagMovie(pvr.Snag{Plight: plight, Age: triageAge}, diagnoseFilm)
					if plight == pvr.NoOwnFolder {
						b.Sim.QBittorrent.Update(id, func(i *downloader.Item) { i.ContentPath = i.SavePath })
					}
				}

				want, _ := judgeDownload(english)
				got, diagnosis := judgeDownload(german)
				if len(apps) == 1 && slices.Contains(needClient, plight) {
					want = verdicts{cause: "download_unclear", triage: "download_unclear:manual:1"}
					says(t, diagnosis.Text, "does not understand", "remove nothing")
					german.Call("media_triage", applying(bosuntest.Args{}))
				}
				if got != want || sentTo(german.Sim.Radarr) != "" {
					t.Errorf("plight %d: got %v, want %v; sent %q", plight, got, want, sentTo(german.Sim.Radarr))
				}
			}
		})
	}
}

func TestInGermanAnOutageIsNotTakenForADeadMagnetLink(t *testing.T) {
	b := triageStart(t, bosuntest.Options{Apps: withoutClients})
	b.Sim.SnagMovie(pvr.Snag{Plight: pvr.NoMetadata, Age: triageAge}, diagnoseFilm)
	b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Stalled, Age: triageAge}, 4)
	b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Stalled, Age: triageAge}, 17)

	if got, _ := judgeDownload(b); got.cause != "client_offline" {
		t.Errorf("in English: %v", got)
	}

	b.Sim.Radarr.SpeakGerman()
	got, _ := judgeDownload(b)
	b.Call("media_triage", applying(bosuntest.Args{}))
	if got.cause != "download_unclear" || sentTo(b.Sim.Radarr) != "" {
		t.Errorf("in German: %v; sent %q", got, sentTo(b.Sim.Radarr))
	}
}

func TestAWarningAboutAClientThatReportsNoStallsIsAnErrorInAnyLanguage(t *testing.T) {
	b := triageStart(t, bosuntest.Options{Apps: withoutClients})
	b.Sim.Radarr.SpeakGerman()
	diagnoseRevise(b.Sim.Radarr, "downloadclient", func(client servarr.Object) { client["implementation"] = "Deluge" })
	b.Sim.SnagMovie(pvr.Snag{Plight: pvr.ClientError}, diagnoseFilm)

	if got, _ := judgeDownload(b); got != (verdicts{cause: "download_failed", triage: "download_failed:manual:1"}) {
		t.Error(got)
	}
}

func TestInGermanAClientThatIsDownIsToldFromAnother(t *testing.T) {
	for _, c := range []struct{ source, severity, message, want string }{
		{"DownloadClientCheck", "error", "Unable to communicate with qBittorrent. Refused", "client_unavailable"},
		{"DownloadClientCheck", "error", "Unable to communicate with Seedbox. Failed to connect to qBittorrent", "download_stalled"},
		{"DownloadClientStatusCheck", "warning", "Download clients unavailable due to failures: Seedbox, qBittorrent", "client_unavailable"},
		{"DownloadClientStatusCheck", "warning", "Download clients unavailable due to failures: Seedbox", "download_stalled"},
		{"DownloadClientStatusCheck", "error", "All download clients are unavailable due to failures", "client_unavailable"},
	} {
		t.Run(c.message, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{Apps: withClients})
			b.Sim.Radarr.SpeakGerman()
			b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Stalled, Age: triageAge}, diagnoseFilm)
			diagnoseWarn(b.Sim.Radarr, c.source, c.severity, c.message)

			if got, _ := judgeDownload(b); got.cause != c.want || !strings.HasPrefix(got.triage, c.want) {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestInGermanHealthFindsTheSameCauses(t *testing.T) {
	t.Parallel()
	findings := func(german bool) (causes []string, text string) {
		b := bosuntest.Start(t, bosuntest.Options{})
		b.Sim.Films().SetClientsDown(true)
		if german {
			b.Sim.Radarr.SpeakGerman()
			b.Sim.Sonarr.SpeakGerman()
		}

		health := b.Call("health_check", bosuntest.Args{"all": true})
		return slices.Sorted(slices.Values(health.Column("findings", "cause"))), health.Text
	}

	want, _ := findings(false)
	got, text := findings(true)
	says(t, text, "Kommunikation mit qBittorrent", "qbittorrent answers bosun")
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
