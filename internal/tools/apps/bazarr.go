package apps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/bazarr"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

type onBazarr = target[*bazarr.Client]

func bazarrOperations() []*catalog.Operation {
	return []*catalog.Operation{
		read("bazarr.status", "Version, health warnings, and how many subtitles are missing.", bazarrStatus),
		read("bazarr.wanted", "The episodes or films that lack subtitles.", byKind((*bazarr.Client).Wanted)),
		read("bazarr.subtitles", "The subtitles that one film or series has and lacks.", bazarrSubtitles),
		read("bazarr.providers", "Subtitle providers, and why any is throttled.", listed((*bazarr.Client).Providers)),
		read("bazarr.history", "Subtitles lately downloaded, upgraded or deleted.", byKind((*bazarr.Client).History)),
		change("bazarr.search", "Find and download the subtitles that one film or series lacks. It replaces none.", gate.Write, bazarrSearch),
		change("bazarr.search_wanted", "Start a search for a whole wanted list.", gate.Write, bazarrSearchWanted),
		change("bazarr.reset_providers", "End the throttling of every provider.", gate.Write, bazarrReset),
	}
}

type bazarrStatusAnswer struct {
	Version string `json:"version"`
	*media.SubtitleCounts
	Health *[]media.Health `json:"health,omitzero"`
	gaps
}

func bazarrStatus(ctx context.Context, t onBazarr, _ *none) (out bazarrStatusAnswer, err error) {
	if out.Version, err = t.Client.Check(ctx, 0); err != nil {
		return out, err
	}
	out.SubtitleCounts = part(&out.gaps, "counts", func() (media.SubtitleCounts, error) { return t.Client.Counts(ctx) })
	out.Health = part(&out.gaps, "health", func() ([]media.Health, error) { return t.Client.Health(ctx) })
	return out, nil
}

type bazarrKind struct {
	Kind media.Kind `json:"kind" arg:"required enum=series,movie"`
}

type bazarrList struct {
	bazarrKind
	catalog.Paging
}

// byKind is the read of a list that Bazarr keeps once for series and once for films.
func byKind[T any](page func(*bazarr.Client, context.Context, media.Kind, int, int) (media.Page[T], error)) func(context.Context, onBazarr, *bazarrList) (listing[T], error) {
	return func(ctx context.Context, t onBazarr, in *bazarrList) (listing[T], error) {
		return pageOf(ctx, t, in.Paging, func(ctx context.Context, number, size int) (media.Page[T], error) {
			return page(t.Client, ctx, in.Kind, number, size)
		})
	}
}

// subtitleScope names a film, or a series or part of one.
type subtitleScope struct {
	Title    string `json:"title" arg:"len=200" doc:"a year may follow; or give an id"`
	SonarrID int    `json:"sonarrId" arg:"min=1" doc:"Sonarr's series id"`
	RadarrID int    `json:"radarrId" arg:"min=1" doc:"Radarr's movie id"`
	Season   *int   `json:"season" arg:"min=0"`
	Episode  int    `json:"episode" arg:"min=1" doc:"with season"`
}

func subtitledName(title media.SubtitledTitle) string {
	if title.Year == 0 {
		return title.Name
	}
	return fmt.Sprintf("%s (%d)", title.Name, title.Year)
}

func asSubtitled(title media.SubtitledTitle) candidate {
	id := map[media.Kind]string{media.KindSeries: "sonarrId", media.KindMovie: "radarrId"}[title.Kind]
	return candidate{fmt.Sprint(id, " ", title.ID), append([]string{subtitledName(title), title.Name}, title.Alternates...)}
}

func (s *subtitleScope) title(ctx context.Context, t onBazarr) (title media.SubtitledTitle, err error) {
	kinds, id := []media.Kind{media.KindSeries, media.KindMovie}, s.SonarrID+s.RadarrID
	switch {
	case s.Title == "" && id == 0 || s.SonarrID > 0 && s.RadarrID > 0:
		return title, fault.New(fault.InvalidInput, "One film or series must be named.").Fix("Give title, sonarrId or radarrId.")
	case s.Episode > 0 && s.Season == nil:
		return title, fault.New(fault.InvalidInput, "episode is given without season.").Fix("Give both.")
	case s.RadarrID > 0 && s.Season != nil:
		return title, fault.New(fault.InvalidInput, "A film has no season.").Fix("Leave season out, or give sonarrId.")
	case s.RadarrID > 0:
		kinds = kinds[1:]
	case s.SonarrID > 0 || s.Season != nil:
		kinds = kinds[:1]
	}
	var all []media.SubtitledTitle
	for _, read := range stack.Gather(kinds, func(kind media.Kind) ([]media.SubtitledTitle, error) { return t.Client.Titles(ctx, kind, id) }) {
		if read.Err != nil {
			return title, read.Err
		}
		all = append(all, read.Value...)
	}
	const lag = "Bazarr lists a film once it has a file, and only the titles of the one Sonarr and Radarr that it is linked to."
	if id > 0 {
		all = slices.DeleteFunc(all, func(title media.SubtitledTitle) bool { return title.ID != id })
		if len(all) == 0 {
			return title, fault.New(fault.InvalidInput, "%s has no %s with the id %d.", t.Name, kinds[0], id).Fix(lag)
		}
		if s.Title == "" {
			return all[0], nil
		}
	}
	if title, err = choose("film or series", s.Title, all, asSubtitled); err != nil {
		return title, fault.From(err).Fix("%s %s", fault.From(err).Remedy, lag)
	}
	return title, nil
}

// videos lists the title's files that are within the scope.
func (s *subtitleScope) videos(ctx context.Context, t onBazarr, title media.SubtitledTitle) ([]media.SubtitledVideo, error) {
	videos, err := t.Client.Videos(ctx, title.Kind, title.ID)
	videos = slices.DeleteFunc(videos, func(v media.SubtitledVideo) bool {
		return s.Season != nil && (v.Season == nil || *v.Season != *s.Season) || s.Episode > 0 && v.Episode != s.Episode
	})
	if err == nil && len(videos) == 0 {
		err = fault.New(fault.InvalidInput, "%s knows no such file of %q.", t.Name, subtitledName(title)).Fix("Check season and episode. Only what has been downloaded can have subtitles.")
	}
	return videos, err
}

type bazarrSubtitlesInput struct {
	subtitleScope
	catalog.Paging
}

type titleSubtitles struct {
	Title    string `json:"title"`
	Profiled bool   `json:"hasLanguagesProfile"`
	listing[media.SubtitledVideo]
}

func bazarrSubtitles(ctx context.Context, t onBazarr, in *bazarrSubtitlesInput) (out titleSubtitles, err error) {
	title, err := in.title(ctx, t)
	if err != nil {
		return out, err
	}
	out.Title, out.Profiled = subtitledName(title), title.Profiled
	out.listing, err = pageOfAll(t, in.Paging, func() ([]media.SubtitledVideo, error) { return in.videos(ctx, t, title) })
	return out, err
}

func bazarrReset(ctx context.Context, t onBazarr, _ *none) (*gate.Change, error) {
	providers, err := t.Client.Providers(ctx)
	if err != nil {
		return nil, err
	}
	var throttled []string
	for _, p := range providers {
		if !p.Usable {
			throttled = append(throttled, fmt.Sprintf("%q (%s)", p.Name, p.Reason))
		}
	}
	if throttled == nil {
		return steps(t.already("providers", "No provider is throttled.")), nil
	}

	step := gate.NewStep(t.Instance, "providers", fmt.Sprint("reset ", throttled))
	step.Say(gate.Consequential, "End the throttling of %s. It comes back if its cause remains.", strings.Join(throttled, ", "))
	step.SafeToRepeat = true
	step.Send = t.Client.ResetProviders
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.Providers(ctx)
		return !slices.ContainsFunc(now, func(p media.SubtitleProvider) bool { return !p.Usable }), err
	}
	step.Holds = step.Confirm
	return steps(step), nil
}
