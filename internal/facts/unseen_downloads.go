package facts

import (
	"context"

	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// unseenDownloadDays keeps a client that is gone for good from protecting its last grabs for ever.
const unseenDownloadDays = 30

// unseenDownloads returns the ids of the titles that may have a download which the queue does not list.
// An app drops the downloads of a client that it cannot reach, and then only its history tells of them.
func (r *Reader) unseenDownloads(arr *stack.Arr) (map[int]bool, error) {
	health, err := r.Health(arr)
	if err != nil || !diagnose.HasClientWarning(health) {
		return nil, err
	}

	return readArr(r, arr, "unseen downloads", "what is downloading", func(ctx context.Context) (map[int]bool, error) {
		events, err := arr.HistorySince(ctx, media.At(r.Now().AddDate(0, 0, -unseenDownloadDays)))
		return titlesWithOpenGrabs(events), err
	})
}

// titlesWithOpenGrabs takes history newest first. A pack is grabbed and imported episode by episode.
func titlesWithOpenGrabs(events []media.Event) map[int]bool {
	type grab struct {
		download string
		episode  int
	}

	ended := map[grab]bool{}
	titles := map[int]bool{}
	for _, event := range events {
		which := grab{download: event.ClientID, episode: event.Episode.ID}
		switch event.Type {
		case "download_folder_imported", "download_failed", "download_ignored":
			ended[which] = true
		case "grabbed":
			titles[event.TitleID] = titles[event.TitleID] || !ended[which]
		}
	}
	return titles
}
