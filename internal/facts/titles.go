package facts

import (
	"context"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

// Freshness says whether a library or a server's index may come from the cache.
type Freshness string

const (
	// Cached may be a minute old. It is enough to tell which record a name means.
	Cached Freshness = "cached"
	// Fresh is read from the app for this reader.
	Fresh Freshness = "fresh"
)

const (
	whatLibrary = "its library"
	whatOutside = "titles outside the library"
)

// Title is one film or series, in however many instances.
type Title struct {
	// Title is the first copy, or a lookup result if there is none.
	*media.Title
	Copies []Copy
}

// Copy is one instance's record of a title.
type Copy struct {
	*media.Title
	Arr *stack.Arr
}

// TitleKey is the same for every record of one title.
type TitleKey struct {
	Kind       media.Kind
	ExternalID int
}

// KeyOf returns a record's key.
func KeyOf(title *media.Title) TitleKey {
	return TitleKey{Kind: title.Kind, ExternalID: title.ExternalID()}
}

// Key returns the title's key.
func (t *Title) Key() TitleKey {
	return KeyOf(t.Title)
}

// Size returns the bytes of all copies together.
func (t *Title) Size() int64 {
	var bytes int64
	for _, held := range t.Copies {
		bytes += held.SizeOnDisk
	}
	return bytes
}

// OnDisk reports whether any copy has a file.
func (t *Title) OnDisk() bool {
	return slices.ContainsFunc(t.Copies, func(held Copy) bool { return held.FileCount > 0 })
}

// Missing reports whether an instance wants something of the title that is out, and has no file for it.
func (t *Title) Missing() bool {
	return slices.ContainsFunc(t.Copies, Copy.missing)
}

func (c Copy) missing() bool {
	if c.Series != nil {
		return c.Monitored && c.FileCount < c.WantedEpisodes()
	}
	return c.Monitored && c.FileCount == 0 && c.Movie.Available
}

// WantedEpisodes counts the episodes of a series that have a file, or are monitored and have aired.
func (c Copy) WantedEpisodes() int {
	count := 0
	for _, season := range c.Series.Seasons {
		count += season.EpisodeCount
	}
	return count
}

// Library returns an instance's titles.
func (r *Reader) Library(arr *stack.Arr, freshness Freshness) (*library.Snapshot, error) {
	return readArr(r, arr, string(freshness)+" library", whatLibrary, func(ctx context.Context) (*library.Snapshot, error) {
		return arr.Library.Snapshot(ctx, freshness == Fresh)
	})
}

// LibraryFailed reports whether an instance's library was asked for and could not be read.
func (r *Reader) LibraryFailed(arr *stack.Arr) bool {
	r.state.mu.Lock()
	defer r.state.mu.Unlock()

	return slices.ContainsFunc(r.state.failures, func(failed failure) bool {
		return failed.instance == arr.Name && failed.what == whatLibrary
	})
}

// WorkingManagers leaves out the instances whose library has failed.
func (r *Reader) WorkingManagers(arrs []*stack.Arr) []*stack.Arr {
	return slices.DeleteFunc(slices.Clone(arrs), r.LibraryFailed)
}

// OpenLibraries reads some instances' cached libraries at once, which shows which of them are working.
func (r *Reader) OpenLibraries(arrs []*stack.Arr) {
	stack.Gather(arrs, func(arr *stack.Arr) (*library.Snapshot, error) { return r.Library(arr, Cached) })
}

// Titles returns the titles that a query selects in some instances, each with every copy that it selects.
// With an error, they are those of the libraries that could be read.
func (r *Reader) Titles(arrs []*stack.Arr, query library.Query, freshness Freshness) ([]*Title, error) {
	return r.selectTitles(arrs, freshness, func(snapshot *library.Snapshot) []*media.Title { return snapshot.Find(query) })
}

// TitlesNear is Titles for those whose names a text may be a misspelling of.
func (r *Reader) TitlesNear(arrs []*stack.Arr, text string) ([]*Title, error) {
	return r.selectTitles(arrs, Cached, func(snapshot *library.Snapshot) []*media.Title { return snapshot.Near(text) })
}

func (r *Reader) selectTitles(arrs []*stack.Arr, freshness Freshness, selects func(*library.Snapshot) []*media.Title) ([]*Title, error) {
	parts, failure := fromEach(arrs, func(arr *stack.Arr) ([]*media.Title, error) {
		snapshot, err := r.Library(arr, freshness)
		if err != nil {
			return nil, err
		}
		return selects(snapshot), nil
	})

	var titles []*Title
	byKey := map[TitleKey]*Title{}
	for _, part := range parts {
		for _, record := range part.Value {
			title := byKey[KeyOf(record)]
			if title == nil {
				title = &Title{Title: record}
				byKey[KeyOf(record)] = title
				titles = append(titles, title)
			}
			title.Copies = append(title.Copies, Copy{Title: record, Arr: part.From})
		}
	}
	return titles, failure
}

// Lookup asks the metadata services about a term, through one working instance of each app.
// Each app's best match comes before either's second best. With an error, the matches are incomplete.
func (r *Reader) Lookup(arrs []*stack.Arr, term string) ([]*Title, error) {
	working := slices.CompactFunc(r.WorkingManagers(arrs), func(a, b *stack.Arr) bool { return a.App.Name == b.App.Name })

	parts, failure := fromEach(working, func(arr *stack.Arr) ([]*media.Title, error) {
		return readArr(r, arr, "lookup "+term, whatOutside, func(ctx context.Context) ([]*media.Title, error) {
			return arr.Lookup(ctx, term)
		})
	})

	longest := 0
	for _, part := range parts {
		longest = max(longest, len(part.Value))
	}

	var titles []*Title
	for rank := range longest {
		for _, part := range parts {
			if rank >= len(part.Value) {
				continue
			}
			title := &Title{Title: part.Value[rank]}
			if title.ID > 0 {
				title.Copies = []Copy{{Title: title.Title, Arr: part.From}}
			}
			titles = append(titles, title)
		}
	}
	return titles, failure
}

// DownloadsOf returns a title's downloads in every instance that has it. With an error there may be more.
func (r *Reader) DownloadsOf(title *Title) ([]media.Download, error) {
	var downloads []media.Download
	var failure error
	for _, held := range title.Copies {
		queued, err := r.QueueOf(held.Arr, held.ID)
		downloads = append(downloads, queued...)
		failure = JoinFailures(failure, err)
	}
	return downloads, failure
}

// SeriesQualities returns the qualities of each series' files, which costs a request for each.
// It stops at the first failure, and then lacks the rest.
func (r *Reader) SeriesQualities(series []Copy) map[Copy][]string {
	const atOnce = 6

	qualities := map[Copy][]string{}
	for batch := range slices.Chunk(series, atOnce) {
		failed := false
		parts := stack.Gather(batch, func(held Copy) ([]media.File, error) { return held.Arr.Files(r.ctx, held.ID) })

		for _, part := range parts {
			if part.Err != nil {
				r.Note(part.From.Arr.Name, "the quality of some series", part.Err)
				failed = true
			}
			for _, file := range part.Value {
				qualities[part.From] = lists.AppendNew(qualities[part.From], file.Quality.Name)
			}
		}
		if failed {
			break
		}
	}
	return qualities
}
