package apps_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/config"
	"bosun/internal/media"
	"bosun/internal/sim"
)

func implements[T any](client config.Adapter) bool {
	_, ok := client.(T)
	return ok
}

func manages(client config.Adapter, kind media.Kind) bool {
	manager, ok := client.(interface{ TitleKind() media.Kind })
	return ok && manager.TitleKind() == kind
}

// clientOf connects to an address that is never asked.
func clientOf(t *testing.T, app config.App) config.Adapter {
	t.Helper()

	address, err := app.ParseAddress("http://127.0.0.1:1")
	if err != nil {
		t.Fatal(err)
	}

	client := app.New(config.Instance{Name: app.Name, App: app, URL: address}, time.Now)
	t.Cleanup(client.Close)

	return client
}

func TestAnAppDeclaresWhatItsClientCanDo(t *testing.T) {
	for _, app := range apps.All {
		client := clientOf(t, app)

		for _, c := range []struct {
			name       string
			capability media.Capability
			has        bool
		}{
			{name: "series", capability: media.ManagesSeries, has: manages(client, media.KindSeries)},
			{name: "films", capability: media.ManagesFilms, has: manages(client, media.KindMovie)},
			{name: "torrents", capability: media.DownloadsTorrents, has: implements[media.TorrentClient](client)},
			{name: "Usenet", capability: media.DownloadsUsenet, has: implements[media.UsenetClient](client)},
			{name: "media server", capability: media.ServesMedia, has: implements[media.Server](client)},
			{name: "containers", capability: media.RunsContainers, has: implements[media.ContainerEngine](client)},
			{name: "backups", capability: media.MakesBackups, has: implements[media.BackupMaker](client)},
			{name: "exclusions", capability: media.KeepsExclusions, has: implements[media.ExclusionKeeper](client)},
		} {
			if app.Can(c.capability) != c.has {
				t.Errorf("%s, %s: the descriptor says %t and the client %t", app.Name, c.name, app.Can(c.capability), c.has)
			}
		}
	}
}

func TestADescriptorIsComplete(t *testing.T) {
	for _, app := range apps.All {
		if app.Title == "" || app.Subject == "" {
			t.Errorf("%s lacks a title or a subject", app.Name)
		}
		if app.Port == 0 && app.Socket == "" {
			t.Errorf("%s does not say where it usually listens", app.Name)
		}
		if hasCredential := app.Key != "" || app.Login != config.NoLogin; hasCredential && app.KeyPlace == "" {
			t.Errorf("%s does not say where its credential is found", app.Name)
		}
		if app.MinimumVersion != "" && !app.Takes(config.VersionOption) {
			t.Errorf("%s refuses an old version, but does not take the setting that its refusal advises", app.Name)
		}
		if owner, _ := apps.All.Of(app.Name + "-2"); owner.Title != app.Title {
			t.Errorf("%s-2 is taken for an instance of %q", app.Name, owner.Title)
		}
	}
}

func TestEveryDescriptorIsListed(t *testing.T) {
	files, err := filepath.Glob("*/app.go")
	if err != nil {
		t.Fatal(err)
	}

	described := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		described += strings.Count(string(text), "config.App{")
	}

	if described != len(apps.All) {
		t.Errorf("%d apps are described and %d listed", described, len(apps.All))
	}
}

func TestEveryAppHasASimulator(t *testing.T) {
	stack, err := sim.Start(sim.Options{Emby: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Close)

	settings, err := config.FromEnvironment(apps.All, stack.Env())
	if err != nil {
		t.Fatal(err)
	}

	for _, app := range apps.All {
		at := slices.IndexFunc(settings.Instances, func(i config.Instance) bool { return i.App.Name == app.Name })
		if at < 0 {
			t.Errorf("%s has no simulator", app.Name)
			continue
		}

		client := app.New(settings.Instances[at], time.Now)
		if _, err := client.Check(t.Context(), 0); err != nil {
			t.Errorf("%s: %v", app.Name, err)
		}
		client.Close()
	}
}
