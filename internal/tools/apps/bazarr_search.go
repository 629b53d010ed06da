package apps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Each single search can keep the caller waiting, and spends the providers' daily quota.
const maxSubtitleSearches = 30

type bazarrSearchInput struct {
	subtitleScope
	Language string `json:"language" arg:"len=40" doc:"name or two-letter code; by default, all that the title's profile wants"`
}

// lacking lists what to look for. A language that the video has is never asked for, since Bazarr would overwrite it.
func lacking(video media.SubtitledVideo, language *media.Subtitle) []media.Subtitle {
	if language == nil {
		return video.Missing
	}
	wanted := lists.Where(video.Missing, func(s media.Subtitle) bool { return s.Code == language.Code })
	if len(wanted) == 0 && !slices.ContainsFunc(video.Has, func(s media.Subtitle) bool { return s.Code == language.Code && !s.Forced }) {
		return []media.Subtitle{*language}
	}
	return wanted
}

func bazarrLanguage(ctx context.Context, t onBazarr, name string) (*media.Subtitle, error) {
	if name == "" {
		return nil, nil
	}
	languages, err := t.Client.Languages(ctx)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(languages, func(l media.Subtitle) bool {
		return strings.EqualFold(l.Code, name) || strings.EqualFold(l.Language, name)
	}); at >= 0 {
		return &languages[at], nil
	}
	return nil, fault.New(fault.InvalidInput, "%s knows no such language.", t.Name).Fix("Give its English name or its two-letter code, such as French or fr.")
}

func bazarrSearch(ctx context.Context, t onBazarr, in *bazarrSearchInput) (*gate.Change, error) {
	title, err := in.title(ctx, t)
	if err != nil {
		return nil, err
	}
	name, subject := subtitledName(title), fmt.Sprint(title.Kind, " ", title.ID)
	if !title.Profiled {
		return nil, fault.New(fault.Conflict, "%q has no languages profile, and Bazarr cannot search without one.", name).Fix("Give it one in Bazarr.")
	}
	language, err := bazarrLanguage(ctx, t, in.Language)
	if err != nil {
		return nil, err
	}
	videos, err := in.videos(ctx, t, title)
	if err != nil {
		return nil, err
	}

	planned := planSearches(videos, language)
	if len(planned) == 0 {
		return steps(t.already(subject, fmt.Sprintf("As of Bazarr's last scan, %q lacks none of those subtitles.", name))), nil
	}

	if err := checkSingleLanguage(ctx, t); err != nil {
		return nil, err
	}

	var searches, refused []*gate.Step
	for _, search := range planned {
		step := singleSearch(t, title, search.video, search.subtitle)
		step.Refusal = search.refusal
		if step.Refusal == nil {
			searches = append(searches, step)
		} else {
			refused = append(refused, step)
		}
	}

	switch {
	case len(searches) == 0:
		return nil, refused[0].Refusal
	case language == nil && in.Season == nil && len(refused) == 0:
		searches = []*gate.Step{wholeSearch(t, title, subject, videos)}
	case len(searches) > maxSubtitleSearches:
		return nil, fault.New(fault.InvalidInput, "That is %d searches, and one call makes at most %d.", len(searches), maxSubtitleSearches).
			Fix("Narrow it with season, episode or language.")
	}

	scan := scanStep(t, title.Kind, title.ID)
	scan.Say(gate.Informational, "Have Bazarr look for subtitles added to %q since its last scan, so that none is replaced.", name)
	scan.Label = name
	requireScans(searches, scan)

	change := steps(slices.Concat([]*gate.Step{scan}, searches, refused)...)
	change.Warnings, err = providerWarnings(ctx, t)
	return change, err
}

// Bazarr answers alike whether it found something, found nothing or only queued the search, so each search is read back.
const (
	unreadSearch = "Bazarr took the search, but its result could not be read."
	laterSearch  = "If Bazarr queued the search, more may come: read subtitles again later."
)

func singleSearch(t onBazarr, title media.SubtitledTitle, video media.SubtitledVideo, subtitle media.Subtitle) *gate.Step {
	name := subtitledName(title)
	if video.Season != nil {
		name = fmt.Sprintf("%s S%02dE%02d", title.Name, *video.Season, video.Episode)
	}
	subject := fmt.Sprint(title.Kind, " ", title.ID, " ", video.EpisodeID)

	step := gate.NewStep(t.Instance, subject, fmt.Sprint("search ", subtitle))
	step.Say(gate.Consequential, "Search for %q subtitles for %q.", subtitle, name)
	step.Label = name
	step.Additive = true
	step.AnswerIsProof = true

	step.Guard = func(ctx context.Context) error {
		if err := checkProviders(ctx, t); err != nil {
			return err
		}

		videos, err := videosToSearch(ctx, t, title.Kind, title.ID)
		if err != nil {
			return err
		}

		now, found := lists.Find(videos, func(v media.SubtitledVideo) bool { return v.EpisodeID == video.EpisodeID })
		if !found {
			return changedMeanwhile("Bazarr no longer has %q", name)
		}
		video = now

		if !slices.ContainsFunc(lacking(now, &subtitle), func(s media.Subtitle) bool { return s.Forced == subtitle.Forced }) {
			return fault.New(fault.Conflict, "No search was made, because %q has that subtitle by now.", name).Fix("Read subtitles to see what it has.")
		}
		if refusal := replacementRefusal(now, now.Files, subtitle); refusal != nil {
			return refusal
		}
		return nil
	}
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.Videos(ctx, title.Kind, title.ID)
		return slices.ContainsFunc(now, func(v media.SubtitledVideo) bool {
			// What is found may be marked for the hard of hearing, whatever was asked for.
			return v.EpisodeID == video.EpisodeID && slices.ContainsFunc(v.Has, func(s media.Subtitle) bool {
				return s.Code == subtitle.Code && s.Forced == subtitle.Forced && !slices.Contains(video.Has, s)
			})
		}), err
	}
	step.Send = func(ctx context.Context) error {
		t.Call.Progress(step.Summary())
		if err := t.Client.Search(ctx, video, subtitle); err != nil {
			return err
		}
		switch found, err := step.Confirm(ctx); {
		case err != nil:
			noteResult(step, unreadSearch)
		case found:
			noteResult(step, "Downloaded.")
		default:
			return noteShortfall(ctx, t, step, false, "None has been found so far.")
		}
		return nil
	}
	return step
}

func missingSubtitles(videos []media.SubtitledVideo) (count int, languages string) {
	var names []string
	for _, video := range videos {
		for _, subtitle := range video.Missing {
			names = append(names, subtitle.String())
		}
	}
	slices.Sort(names)
	return len(names), strings.Join(slices.Compact(names), ", ")
}

func wholeSearch(t onBazarr, title media.SubtitledTitle, subject string, videos []media.SubtitledVideo) *gate.Step {
	count, languages := missingSubtitles(videos)

	step := gate.NewStep(t.Instance, subject, "search")
	step.Say(gate.Consequential, "Search for %s for %s: %s.", media.Count(count, "missing subtitle"), subtitledName(title), languages)
	step.Additive = true
	step.AnswerIsProof = true

	step.Guard = func(ctx context.Context) error {
		if err := checkProviders(ctx, t); err != nil {
			return err
		}

		now, err := videosToSearch(ctx, t, title.Kind, title.ID)
		if err != nil {
			return err
		}

		// What the scan has found was not found by the search.
		count, _ = missingSubtitles(now)
		return checkNothingIsReplaced(now)
	}
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.Videos(ctx, title.Kind, title.ID)
		left, _ := missingSubtitles(now)
		return left < count, err
	}
	step.Send = func(ctx context.Context) error {
		t.Call.Progress(step.Summary())
		if err := t.Client.SearchMissing(ctx, title); err != nil {
			return err
		}
		now, err := t.Client.Videos(ctx, title.Kind, title.ID)
		switch left, languages := missingSubtitles(now); {
		case err != nil:
			noteResult(step, unreadSearch)
		case left == 0:
			noteResult(step, "None is missing now.")
		default:
			return noteShortfall(ctx, t, step, left < count, fmt.Sprintf("Still missing: %d (%s). %s", left, languages, laterSearch))
		}
		return nil
	}
	return step
}

// wantedTitles lists the ids of the titles on a wanted list, and counts its films or episodes.
func wantedTitles(ctx context.Context, t onBazarr, kind media.Kind) (ids []int, count int, err error) {
	wanted, err := t.Client.AllWanted(ctx, kind)

	ids = lists.Map(wanted, media.SubtitledVideo.TitleID)
	slices.Sort(ids)
	return slices.Compact(ids), len(wanted), err
}

func bazarrSearchWanted(ctx context.Context, t onBazarr, in *bazarrKind) (*gate.Change, error) {
	ids, count, err := wantedTitles(ctx, t, in.Kind)
	if err != nil {
		return nil, err
	}

	subject := fmt.Sprint("wanted ", in.Kind)
	noun := "episode"
	if in.Kind == media.KindMovie {
		noun = "film"
	}
	if count == 0 {
		return steps(t.already(subject, fmt.Sprintf("As of Bazarr's last scan, no %s lacks subtitles.", noun))), nil
	}

	// Bazarr's task cannot be told to leave a video out.
	check := func(ctx context.Context) error {
		videos, err := videosToSearch(ctx, t, in.Kind, ids...)
		if err != nil {
			return err
		}
		return checkNothingIsReplaced(videos)
	}
	if err := check(ctx); err != nil {
		return nil, err
	}

	change := &gate.Change{}
	for _, id := range ids {
		scan := change.Add(scanStep(t, in.Kind, id))
		scan.Say(gate.Informational, "Have Bazarr look for subtitles added to %s since its last scan, so that none is replaced.", media.Count(len(ids), "title"))
		scan.Label = fmt.Sprint(in.Kind, " ", id)
	}

	step := gate.NewStep(t.Instance, subject, "search")
	step.Say(gate.Consequential, "Start a search for the subtitles of %s. It runs in the background and spends the providers' quota.", media.Count(count, noun))
	step.Additive = true
	step.AnswerIsProof = true

	step.Guard = func(ctx context.Context) error {
		if err := checkProviders(ctx, t); err != nil {
			return err
		}

		now, _, err := wantedTitles(ctx, t, in.Kind)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(now, func(id int) bool { return !slices.Contains(ids, id) }) {
			return changedMeanwhile("a title that has not been scanned has joined the wanted list")
		}
		return check(ctx)
	}
	step.Send = func(ctx context.Context) error { return t.Client.SearchWanted(ctx, in.Kind) }

	requireScans([]*gate.Step{step}, change.Steps...)
	change.Add(step)

	change.Warnings, err = providerWarnings(ctx, t)
	return change, err
}
