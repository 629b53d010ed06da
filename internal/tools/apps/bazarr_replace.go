package apps

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"bosun/internal/apps/bazarr"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// plannedSearch is one subtitle to look for. It has a refusal if finding it could replace another.
type plannedSearch struct {
	video    media.SubtitledVideo
	subtitle media.Subtitle
	refusal  *fault.Error
}

// planSearches lists what the videos lack, once for each file.
func planSearches(naming bazarr.Naming, videos []media.SubtitledVideo, language *media.Subtitle) []plannedSearch {
	var planned []plannedSearch
	seen := map[string]bool{}
	for _, video := range videos {
		if seen[video.Path] {
			continue
		}
		seen[video.Path] = true

		files := slices.Clone(video.Files)
		for _, subtitle := range lacking(video, language) {
			refusal := replacementRefusal(naming, video, files, subtitle)
			planned = append(planned, plannedSearch{video: video, subtitle: subtitle, refusal: refusal})

			// A later search must not replace this one's subtitle either.
			if refusal == nil {
				files = append(files, naming.Saved(subtitle))
			}
		}
	}
	return planned
}

// replacementRefusal is nil if a search for the subtitle can write over none of the files.
func replacementRefusal(naming bazarr.Naming, video media.SubtitledVideo, files []media.SubtitleFile, wanted media.Subtitle) *fault.Error {
	file, replaces := naming.Replaces(files, wanted)
	if !replaces {
		return nil
	}

	name := fmt.Sprintf("%q", video.Title)
	if video.Season != nil {
		name = fmt.Sprintf("S%02dE%02d of sonarrId %d", *video.Season, video.Episode, video.SonarrID)
	}

	if naming.SingleLanguage {
		return fault.New(fault.Conflict, "Bazarr saves every language under one name (Single Language), so %q would replace the %q subtitles of %s.", wanted, file.Subtitle, name).
			Fix("Turn off Single Language under Settings > Languages in Bazarr. Until then, search can fill the videos that have no subtitle file.")
	}
	return fault.New(fault.Conflict, "Bazarr could save the %q subtitles of %s over the %q ones, since providers do not always tell the two apart.", wanted, name, file.Subtitle).
		Fix("Pick that one by hand in Bazarr. search can still fetch the rest.")
}

// checkNothingIsReplaced is for a search that Bazarr makes for all that the videos lack.
func checkNothingIsReplaced(naming bazarr.Naming, videos []media.SubtitledVideo) error {
	for _, search := range planSearches(naming, videos, nil) {
		if search.refusal != nil {
			return search.refusal
		}
	}
	return nil
}

// readSubtitleFiles reads what decides whether a search for some titles replaces a file.
func readSubtitleFiles(ctx context.Context, t onBazarr, kind media.Kind, titleIDs ...int) (bazarr.Naming, []media.SubtitledVideo, error) {
	naming, err := t.Client.Naming(ctx)
	if err != nil {
		return naming, nil, err
	}

	videos, err := t.Client.Videos(ctx, kind, titleIDs...)
	return naming, videos, err
}

// scanStep has Bazarr read which subtitles a title has on disk. Bazarr answers when it has done so.
func scanStep(t onBazarr, kind media.Kind, titleID int) *gate.Step {
	step := gate.NewStep(t.Instance, fmt.Sprint("subtitle files ", kind, " ", titleID), "scan")
	step.Additive = true
	step.AnswerIsProof = true

	step.Send = func(ctx context.Context) error {
		t.Call.Progress(fmt.Sprintf("Scanning %s.", step.Label))
		return t.Client.Scan(ctx, kind, titleID)
	}
	return step
}

// requireScans makes the searches wait for the scans. A scan's receipt stands only for
// these searches and only once they are all made, so no search relies on an earlier call's scan.
func requireScans(searches []*gate.Step, scans ...*gate.Step) {
	var made atomic.Int64
	for _, search := range searches {
		search.Requires = slices.Clone(scans)

		send := search.Send
		search.Send = func(ctx context.Context) error {
			err := send(ctx)
			if err == nil || fault.From(err).Doubtful() {
				made.Add(1)
			}
			return err
		}
	}

	purpose := gate.Digest(lists.Map(searches, func(search *gate.Step) string { return search.Key }))
	for _, scan := range scans {
		scan.Key += " for " + purpose
		scan.Holds = func(context.Context) (bool, error) { return made.Load() == int64(len(searches)), nil }
	}
}
