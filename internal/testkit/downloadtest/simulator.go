package downloadtest

import (
	"slices"
	"testing"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/host"
)

// Simulated starts a simulated client as that version, and fills it as Run expects.
func Simulated(t testing.TB, client *downloader.Client, env func() []string, version string) Subject {
	if err := client.Listen(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Stop)
	client.Change(func(s *downloader.State) { s.Version = version })
	client.Update("Tides", func(i *downloader.Item) { i.Paused = false })
	for _, name := range Waiting {
		client.Add(downloader.Item{Name: name, Size: 5 << 30, Left: 3 << 30})
	}
	client.Add(downloader.Item{Name: Seeding, Size: Size, Private: true, TrackerMessage: TrackerSays + " " + host.SecretPasskey})
	return Subject{Env: env(), Version: version, HasFiles: func() bool {
		return !slices.Contains(client.State().Erased, downloader.Folder+"/"+Seeding)
	}}
}
