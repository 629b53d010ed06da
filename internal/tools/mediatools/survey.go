package mediatools

import (
	"context"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

type (
	work    = facts.Title
	holding = facts.Copy
	server  = facts.Server
)

// survey is a scope with its call.
type survey struct {
	*catalog.Call
	scope
	freshness facts.Freshness
}

func newSurvey(c *catalog.Call, instance string) (*survey, error) {
	s, err := newScope(c, instance)
	return &survey{Call: c, scope: s, freshness: facts.Cached}, err
}

func (s *survey) missed(instance, what string, err error) bool {
	s.reader.Note(instance, what, err)
	return err != nil
}

func (s *survey) unchecked() []catalog.Problem { return catalog.ProblemsOf(s.reader.Unchecked()) }

func (s *survey) isUnlisted(arr *stack.Arr) bool { return s.reader.LibraryFailed(arr) }

func (s *survey) inLibraries(_ context.Context, kind media.Kind, q library.Query) ([]*work, error) {
	return s.reader.Titles(s.managing(kind), q, s.freshness)
}

func kindOf(t media.RequestType) media.Kind {
	if t == media.RequestTV {
		return media.KindSeries
	}
	return media.KindMovie
}

func (f *surroundings) watchOf(w *work, alone bool) media.Watch {
	if alone {
		return f.survey.reader.WatchOf(w, f.survey.freshness, facts.OneTitle)
	}
	return f.survey.reader.WatchOf(w, f.survey.freshness, facts.WholeLists)
}

func (f *surroundings) blindSpots() (notes []string) {
	for _, m := range f.servers {
		if log, _ := f.survey.reader.WatchLog(m); log.Blind != "" {
			notes = append(notes, m.Name+": "+log.Blind)
		}
	}
	return notes
}
