package arr

import (
	"cmp"
	"context"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
)

// fileFacts are what a caller may correct about a file.
type fileFacts struct {
	Quality      string   `json:"quality" arg:"len=120" doc:"name"`
	Languages    []string `json:"languages" arg:"len=60 items=20"`
	ReleaseGroup string   `json:"releaseGroup" arg:"len=120"`
}

// fileEdit resolves the names, over what was chosen before.
func (t *task) fileEdit(ctx context.Context, facts fileFacts, edit media.FileEdit) (media.FileEdit, error) {
	edit.ReleaseGroup = cmp.Or(facts.ReleaseGroup, edit.ReleaseGroup)
	if facts.Quality != "" {
		known, err := t.arr.Qualities(ctx)
		if err != nil {
			return edit, err
		}
		quality, err := byName(t, "quality", facts.Quality, known, func(q media.Quality) string { return q.Name })
		if edit.Quality = &quality; err != nil {
			return edit, err
		}
	}
	if facts.Languages == nil {
		return edit, nil
	}
	known, err := t.arr.Languages(ctx)
	if err != nil {
		return edit, err
	}
	// "Any" and "Original" are for profiles; the apps drop them from a file.
	known, edit.Languages = lists.Where(known, func(l media.Named) bool { return l.ID >= 0 }), nil
	for _, name := range facts.Languages {
		language, err := byName(t, "language", name, known, func(l media.Named) string { return l.Name })
		if err != nil {
			return edit, err
		}
		edit.Languages = lists.AppendNew(edit.Languages, language)
	}
	return edit, nil
}

type reprocessArgs struct {
	Candidate string `json:"candidate" arg:"required ref=imp"`
	Mapping   struct {
		Media    string   `json:"media" arg:"ref=med"`
		Episodes []string `json:"episodes" arg:"ref=med"`
		fileFacts
	} `json:"mapping"`
	queryArgs
}

func reprocess(ctx context.Context, t *task, in *reprocessArgs) (data candidatesData, err error) {
	c := *t.held[in.Candidate].detail.(*candidate)
	if c.corrections, err = t.correct(ctx, in, c); err != nil {
		return data, err
	}
	files, err := t.scan(ctx, c.source)
	if err != nil {
		return data, err
	}
	if c.scanned, err = t.findFile(files, &c); err != nil {
		return data, err
	}
	corrected := c.corrections.apply(c.scanned)
	if corrected.TitleID == 0 {
		return data, fault.New(fault.InvalidInput, "%s matches this file to no title.", t.arr.Name).Fix("Name one in mapping.media.")
	}
	if c.shown, err = t.judgeAgain(ctx, corrected, c.shown); err != nil {
		return data, err
	}
	return candidatesData{t.Operation.Name, []candidateRow{t.candidateRow(&c)}}, nil
}

// judgeAgain has the app judge a scanned file under its new mapping. Sonarr does not look inside
// a special, so a file that is mapped to one stays unreadable if it has been found to be.
func (t *task) judgeAgain(ctx context.Context, file, shown media.Candidate) (media.Candidate, error) {
	judged, err := t.arr.Reprocess(ctx, file)

	isSpecial := slices.ContainsFunc(judged.Episodes, func(episode media.Episode) bool { return episode.Season == 0 })
	if isSpecial {
		unreadable := lists.Where(slices.Concat(file.Rejections, shown.Rejections), ops.IsUnreadable)
		judged.Rejections = lists.AppendNew(judged.Rejections, unreadable...)
	}
	return judged, err
}

// correct lays a call's mapping over a candidate's earlier corrections.
func (t *task) correct(ctx context.Context, in *reprocessArgs, c candidate) (next corrections, err error) {
	next = c.corrections
	episodeIDs, err := t.ids("mapping.episodes", in.Mapping.Episodes, media.KindEpisode)
	if err != nil {
		return next, err
	}
	titleID := c.shown.TitleID
	if in.Mapping.Media != "" {
		if next.title, err = t.titleBehind("mapping.media", in.Mapping.Media); err != nil {
			return next, err
		}
		if next.title.ID != titleID {
			titleID, next.episodes = next.title.ID, nil
		}
	} else if titleID == 0 && episodeIDs != nil {
		titleID = t.held[in.Mapping.Episodes[0]].titleID
		if next.title, err = t.Facts.Title(t.arr, titleID); err != nil {
			return next, err
		}
	}
	if episodeIDs != nil {
		next.episodes = nil
	}
	for _, id := range episodeIDs {
		episode, err := t.Facts.Episode(t.arr, id)
		if err != nil {
			return next, err
		}
		if episode.SeriesID != titleID {
			return next, fault.New(fault.InvalidInput, "%q is not of the series that the file maps to.", episode.Label()).Fix("Give its series as mapping.media too.")
		}
		next.episodes = append(next.episodes, episode)
	}
	next.FileEdit, err = t.fileEdit(ctx, in.Mapping.fileFacts, next.FileEdit)
	return next, err
}
