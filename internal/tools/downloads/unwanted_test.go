package downloads_test

import (
	"testing"

	"bosun/internal/sim/downloader"
)

func TestUnwantedFilesAreNeitherLeftNorDone(t *testing.T) {
	const gib = 1 << 30

	b := start(t)
	for _, app := range []string{"qbittorrent", "transmission", "deluge", "nzbget"} {
		client := simulated(b, app)
		client.Add(downloader.Item{Name: "Whole.Pack", Size: 4 * gib, Left: gib})
		client.Add(downloader.Item{Name: "Picked.Pack", Size: 4 * gib, Left: gib, Unwanted: 2 * gib})

		whole := row(b, app, "Whole.Pack")
		equal(t, whole.Str("percent"), "75")
		equal(t, cells(row(b, app, "Picked.Pack"), "percent sizeBytes"), cells(whole, "percent sizeBytes"))
	}
}
