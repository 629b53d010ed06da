package facts

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bosun/internal/apps/servarr"
	"bosun/internal/fault"
	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// readRecord reads one of an instance's records. A failure is not noted, because it is the answer to whoever named the record.
func readRecord[T any](r *Reader, arr *stack.Arr, fact string, id int, read func(context.Context, int) (T, error)) (T, error) {
	return once(r, key{fact: fmt.Sprint(fact, " ", id), instance: arr.Name}, func() (T, error) {
		if err := r.checkVersion(arr); err != nil {
			var none T
			return none, err
		}
		return read(r.ctx, id)
	})
}

// Record returns a series, a film or a collection by its id. It fails with stale_reference for one that is gone.
func (r *Reader) Record(arr *stack.Arr, kind media.Kind, id int) (*servarr.Record, error) {
	return readRecord(r, arr, string(kind), id, func(ctx context.Context, id int) (*servarr.Record, error) {
		return arr.Record(ctx, kind, id)
	})
}

// Title is Record for the instance's own kind of title.
func (r *Reader) Title(arr *stack.Arr, id int) (*media.Title, error) {
	record, err := r.Record(arr, arr.TitleKind(), id)
	if err != nil {
		return nil, err
	}
	return record.Title, nil
}

// TitleByExternalID returns the library's title with a TVDB or TMDB id, or nil.
func (r *Reader) TitleByExternalID(arr *stack.Arr, externalID int) (*media.Title, error) {
	return readRecord(r, arr, "title by external id", externalID, arr.TitleByExternalID)
}

// LookupRecord returns a title from the metadata service, ready to be added.
func (r *Reader) LookupRecord(arr *stack.Arr, externalID int) (*servarr.Record, error) {
	return readRecord(r, arr, "lookup record", externalID, arr.LookupRecord)
}

// Episodes returns all of a series' episodes.
func (r *Reader) Episodes(arr *stack.Arr, seriesID int) ([]media.Episode, error) {
	return readRecord(r, arr, "episodes", seriesID, func(ctx context.Context, id int) ([]media.Episode, error) {
		return arr.Episodes(ctx, id, nil)
	})
}

// Episode returns one episode.
func (r *Reader) Episode(arr *stack.Arr, id int) (media.Episode, error) {
	return readRecord(r, arr, "episode", id, arr.Episode)
}

// Files returns a title's files, each with the episodes that it holds.
func (r *Reader) Files(arr *stack.Arr, titleID int) ([]media.File, error) {
	return readRecord(r, arr, "files with episodes", titleID, arr.FilesWithEpisodes)
}

// File returns one file.
func (r *Reader) File(arr *stack.Arr, id int) (media.File, error) {
	return readRecord(r, arr, "file", id, arr.File)
}

// Entries returns the names of what an instance sees in a folder, which is given with its closing separator.
func (r *Reader) Entries(arr *stack.Arr, folder string) (map[string]bool, error) {
	return once(r, key{fact: "entries " + folder, instance: arr.Name}, func() (map[string]bool, error) {
		return arr.Entries(r.ctx, folder)
	})
}

// Present returns a title with what its own instance can come to hold against touching it
// within seconds: its tags, its downloads and a move. AddStreams adds the rest.
func (r *Reader) Present(arr *stack.Arr, title *media.Title) *reclaim.Title {
	present := &reclaim.Title{Title: title, Instance: arr.Name}

	tags, allNamed := r.tagNamesOf(arr, title)
	present.Tags = tags
	present.Unread.Tags = !allNamed

	queue, queueErr := r.QueueOf(arr, title.ID)
	unseen, unseenErr := r.unseenDownloads(arr)
	moving, movingErr := r.Moving(arr)
	present.Downloading = len(queue) > 0
	present.UnseenDownload = unseen[title.ID]
	present.Moving = slices.Contains(moving, title.ID)
	present.Unread.Record = present.Unread.Tags || queueErr != nil || unseenErr != nil || movingErr != nil
	return present
}

// AddStreams gives a title its streams.
func (r *Reader) AddStreams(title *reclaim.Title) {
	streams, err := r.StreamsOf(title.Title)
	title.SetStreams(streams)
	title.Unread.Streams = err != nil
}

// tagNamesOf names a title's tags. One that the instance's list lacks, as when that comes back empty, is noted as unknown.
func (r *Reader) tagNamesOf(arr *stack.Arr, title *media.Title) (names []string, allNamed bool) {
	if len(title.TagIDs) == 0 {
		return nil, true
	}
	tags, err := r.Tags(arr)
	if err != nil {
		return nil, false
	}

	for _, id := range title.TagIDs {
		tag, _ := lists.Find(tags, func(tag media.Named) bool { return tag.ID == id })
		if tag.Name != "" {
			names = append(names, tag.Name)
		}
	}
	if len(names) == len(title.TagIDs) {
		return names, true
	}

	r.Note(arr.Name, "the names of some tags", fault.New(fault.Unexpected, "%s's list of tags lacks one that a title has.", arr.Name).
		Fix("Try again. If it stays so, edit the title in %s and save its tags.", arr.App.Title))
	return names, false
}

// EpisodesOfAll returns the episodes of several series by their ids, and an error if any series could not be read.
func (r *Reader) EpisodesOfAll(arr *stack.Arr, seriesIDs []int) (map[int]media.Episode, error) {
	failures := readEach(r, seriesIDs, func(id int) error {
		_, err := r.Episodes(arr, id)
		return err
	})

	byID := map[int]media.Episode{}
	for _, id := range seriesIDs {
		episodes, _ := r.Episodes(arr, id) // It has been read.
		for _, episode := range episodes {
			byID[episode.ID] = episode
		}
	}
	return byID, cmp.Or(failures...)
}
