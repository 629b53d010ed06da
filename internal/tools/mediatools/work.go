package mediatools

import (
	"context"
	"slices"

	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

// work is one film or series, in however many instances.
type work struct {
	// Title is the first copy, or a lookup result if there is none.
	*media.Title
	copies []holding
}

// holding is one instance's record of a work.
type holding struct {
	arr *stack.Arr
	*media.Title
}

type workKey struct {
	kind media.Kind
	id   int
}

func keyOf(t *media.Title) workKey { return workKey{t.Kind, t.ExternalID()} }

// inLibraries returns the works that a query selects, each with every copy that it selects.
// With a hole, they are those of the libraries that could be read.
func (s *survey) inLibraries(ctx context.Context, kind media.Kind, q library.Query) (works []*work, failure error) {
	parts, failure := fromManagers(ctx, s, s.managing(kind), "its library", func(arr *stack.Arr) ([]*media.Title, error) {
		snapshot, err := arr.Library.Snapshot(ctx, s.fresh)
		if err != nil {
			return nil, err
		}
		return snapshot.Find(q), nil
	})
	s.noteUnlisted(kind, parts)
	known := map[workKey]*work{}
	for _, part := range parts {
		for _, title := range part.Value {
			w := known[keyOf(title)]
			if w == nil {
				w = &work{Title: title}
				known[keyOf(title)], works = w, append(works, w)
			}
			w.copies = append(w.copies, holding{part.From, title})
		}
	}
	return works, failure
}

func (w *work) size() (bytes int64) {
	for _, held := range w.copies {
		bytes += held.SizeOnDisk
	}
	return bytes
}

func (w *work) onDisk() bool {
	return slices.ContainsFunc(w.copies, func(h holding) bool { return h.FileCount > 0 })
}

// wantedEpisodes counts those that have a file, or are monitored and have aired.
func wantedEpisodes(t *media.Title) (count int) {
	for _, season := range t.Series.Seasons {
		count += season.EpisodeCount
	}
	return count
}

// lacks reports whether an instance wants something of the work that is out, and has no file for it.
func (w *work) lacks() bool {
	return slices.ContainsFunc(w.copies, func(h holding) bool {
		if h.Series != nil {
			return h.Monitored && h.FileCount < wantedEpisodes(h.Title)
		}
		return h.Monitored && h.FileCount == 0 && h.Movie.Available
	})
}

func requestType(kind media.Kind) media.RequestType {
	if kind == media.KindSeries {
		return media.RequestTV
	}
	return media.RequestMovie
}

func kindOf(t media.RequestType) media.Kind {
	if t == media.RequestTV {
		return media.KindSeries
	}
	return media.KindMovie
}

// noteUnlisted remembers the managers of a kind that are not among those whose library was read.
func (s *survey) noteUnlisted(kind media.Kind, read []stack.Part[*stack.Arr, []*media.Title]) {
	for _, arr := range s.managing(kind) {
		if !slices.ContainsFunc(read, func(part stack.Part[*stack.Arr, []*media.Title]) bool { return part.From == arr }) {
			s.unlisted.Store(arr, true)
		}
	}
}

func (s *survey) isUnlisted(arr *stack.Arr) bool {
	_, unlisted := s.unlisted.Load(arr)
	return unlisted
}
