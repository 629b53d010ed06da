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
func planSearches(videos []media.SubtitledVideo, language *media.Subtitle) []plannedSearch {
	var planned []plannedSearch
	seen := map[string]bool{}
	for _, video := range videos {
		if seen[video.Path] {
			continue
		}
		seen[video.Path] = true

		files := slices.Clone(video.Files)
		for _, subtitle := range lacking(video, language) {
			refusal := replacementRefusal(video, files, subtitle)
			planned = append(planned, plannedSearch{video: video, subtitle: subtitle, refusal: refusal})

			// A later search must not replace this one's subtitle either.
			if refusal == nil {
				files = append(files, subtitle)
			}
		}
	}
	return planned
}

// replacementRefusal is nil if a search for the subtitle can write over none of the files.
func replacementRefusal(video media.SubtitledVideo, files []media.Subtitle, wanted media.Subtitle) *fault.Error {
	file, replaces := bazarr.Replaces(files, wanted)
	if !replaces {
		return nil
	}

	name := fmt.Sprintf("%q", video.Title)
	if video.Season != nil {
		name = fmt.Sprintf("S%02dE%02d of sonarrId %d", *video.Season, video.Episode, video.SonarrID)
	}

	return fault.New(fault.Conflict, "Bazarr could save the %q subtitles of %s over the %q ones, since providers do not always tell the two apart.", wanted, name, file).
		Fix("Pick that one by hand in Bazarr. search can still fetch the rest.")
}

// checkNothingIsReplaced is for a search that Bazarr makes for all that the videos lack.
func checkNothingIsReplaced(videos []media.SubtitledVideo) error {
	for _, search := range planSearches(videos, nil) {
		if search.refusal != nil {
			return search.refusal
		}
	}
	return nil
}

// checkSingleLanguage fails if it is on. A search then saves over the file that has the video's own name,
// and Bazarr does not list that file unless it can guess its language, so no video is known to be safe.
func checkSingleLanguage(ctx context.Context, t onBazarr) error {
	on, err := t.Client.SingleLanguage(ctx)
	if err == nil && on {
		return fault.New(fault.Conflict, "%s has Single Language on, so it saves every language under one name, over any subtitle that has that name.", t.Name).
			Fix("Turn off Single Language under Settings > Languages in Bazarr, or search in Bazarr itself.")
	}
	return err
}

// videosToSearch reads some titles' files as they are just before a search.
func videosToSearch(ctx context.Context, t onBazarr, kind media.Kind, titleIDs ...int) ([]media.SubtitledVideo, error) {
	if err := checkSingleLanguage(ctx, t); err != nil {
		return nil, err
	}
	return t.Client.Videos(ctx, kind, titleIDs...)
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
