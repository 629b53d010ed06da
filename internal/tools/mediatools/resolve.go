package mediatools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// outside asks the metadata services, through one working instance of each app, for titles that are not among known.
func (s *survey) outside(ctx context.Context, n naming, known []*work) (works []*work, failure error) {
	askers := slices.CompactFunc(slices.DeleteFunc(s.managing(n.kind()), s.isUnlisted), func(a, b *stack.Arr) bool { return a.App.Name == b.App.Name })
	parts, failure := fromManagers(ctx, s, askers, "titles outside the library", func(arr *stack.Arr) ([]*media.Title, error) { return arr.Lookup(ctx, n.term()) })
	// Each app's best match comes before either's second best.
	for rank, more := 0, true; more; rank++ {
		more = false
		for _, part := range parts {
			if rank >= len(part.Value) {
				continue
			}
			more = true
			title := part.Value[rank]
			w := &work{Title: title}
			if title.ID > 0 {
				w.copies = []holding{{part.From, title}}
			}
			if !slices.ContainsFunc(known, func(k *work) bool { return keyOf(k.Title) == keyOf(title) }) && (!n.hasID() || n.is(title)) {
				works = append(works, w)
			}
		}
	}
	return works, failure
}

// reach is how far a name is followed.
type reach int

const (
	// toRead takes the library's word for a name, and part of one if nothing else is called just that.
	toRead reach = iota
	// toRemove takes only a whole name in the library.
	toRemove
	// toAdd takes only a whole name that nothing else has, in the library or outside.
	toAdd
	// toExtend is toAdd, except that the library's only title of that name is the one.
	toExtend
)

// resolution is one work, or else the candidates, which may be none.
type resolution struct {
	one        *work
	candidates []candidate
	// refusal says why there is no one work.
	refusal *fault.Error
}

// resolve finds the title that a caller means. For a change it fails rather than choose across an app that is down.
func (s *survey) resolve(ctx context.Context, n naming, how reach) (resolution, error) {
	if !n.given() {
		return resolution{}, fault.New(fault.InvalidInput, "No title is named.").Fix("Give title, tmdbId, tvdbId or imdbId.")
	}
	if err := cmp.Or(n.check(), s.mustManage(n.kind())); err != nil {
		return resolution{}, err
	}
	sure := func(works []*work) []*work {
		return lists.Where(works, func(w *work) bool { return n.is(w.Title) })
	}
	held, failure := s.inLibraries(ctx, n.kind(), n.query())
	all := held
	if settled := len(sure(held)) > 0 && (n.hasID() || how != toAdd); !settled && how != toRemove {
		found, outsideFailure := s.outside(ctx, n, held)
		all, failure = slices.Concat(held, found), both(failure, outsideFailure)
	}
	exact := sure(all)
	if failure != nil && (how != toRead || len(all) == 0) {
		return resolution{}, fault.From(failure).Fix("So it is not certain which title %s is. Give type or instance to leave that app out, or: %s", n, fault.From(failure).Remedy)
	}
	switch {
	case len(exact) == 1 && n.contradicts(exact[0].Title):
		return resolution{candidates: candidatesOf(exact), refusal: fault.New(fault.InvalidInput, "%s is %q, which does not fit the title or year given with it.", n, exact[0].Label()).
			Fix("Leave out whichever is wrong. Never guess an id.")}, nil
	case len(exact) == 1:
		return resolution{one: exact[0]}, nil
	case len(exact) > 1:
		return s.unclear(n, how, exact), nil
	case how == toRead && len(held) == 1:
		return resolution{one: held[0]}, nil
	}
	return s.unclear(n, how, all), nil
}

// unclear is the resolution of a name that is surely no one title.
func (s *survey) unclear(n naming, how reach, works []*work) resolution {
	if len(works) > 0 {
		return resolution{candidates: candidatesOf(works), refusal: fault.New(fault.InvalidInput, "%s could be any of the candidates.", n).
			Fix("Ask which is meant, and name it by its tmdbId or tvdbId.")}
	}
	among := ""
	if kind := n.kind(); kind != "" {
		among = " with type " + string(kind)
	}
	if how == toRemove {
		among += " in the library"
	}
	if n.Year != 0 && !n.hasID() {
		among += fmt.Sprint(" from ", n.Year)
	}
	return resolution{refusal: fault.New(fault.InvalidInput, "Nothing is known as %s%s.", n, among).
		Fix("%s", cmp.Or(s.namingAdvice(n, how), "Check the spelling, or try fewer words with media_find."))}
}

// namingAdvice says why a name may have found nothing though the title exists, or is blank.
func (s *survey) namingAdvice(n naming, how reach) string {
	switch {
	case n.seasonAdvice(how) != "":
		return n.seasonAdvice(how)
	case n.query().TMDB != 0 && chosen(n.Type) == "":
		return "tmdbId alone means a film. For a series, give type series."
	case !n.given() || n.kind() != "":
	case len(s.managing(media.KindMovie)) == 0:
		return "Check the spelling. Only series were looked at: films need Radarr."
	case len(s.managing(media.KindSeries)) == 0:
		return "Check the spelling. Only films were looked at: series need Sonarr."
	}
	return ""
}
