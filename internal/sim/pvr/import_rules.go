package pvr

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"bosun/internal/sim/servarr"
)

const wholeSeasonInOneFile = "Single episode file contains all episodes in seasons. Review file name or manually import"

// importRejections judges a file for the items that it is mapped to. d may be nil.
func (a *App) importRejections(source string, items []*item, q qualityModel, d *download) (reasons []string) {
	t := items[0].title
	arriving := !servarr.Inside(t.path, source)

	if earlier := a.earlierImport(items, d); earlier != nil {
		reasons = append(reasons, a.word("Episode", "Movie")+" file already imported at "+earlier.date.Format("01/02/2006 15:04:05"))
	}
	if arriving && !a.fits(t, a.sizeOnDisk(source)) {
		reasons = append(reasons, "Not enough free space")
	}
	// This goes by the path alone, so no mapping clears it.
	if a.seasonOfFolder(source, t) != nil {
		reasons = append(reasons, wholeSeasonInOneFile)
	}
	if reason := a.notGrabbed(items, d); arriving && reason != "" {
		reasons = append(reasons, reason)
	}
	if reason := a.sampleVerdict(source, items); arriving && reason != "" {
		reasons = append(reasons, reason)
	}
	if splitsFile(items) {
		reasons = append(reasons, "Episode file on disk contains more episodes than this file contains")
	}

	for _, i := range items {
		if i.file != nil && a.weight(i.file.quality.Quality.ID) > a.weight(q.Quality.ID) {
			return append(reasons, fmt.Sprintf("Not an upgrade for existing %s. Existing quality: %s. New Quality %s.",
				a.word("episode file(s)", "movie file"), i.file.quality.Quality.Name, q.Quality.Name))
		}
	}
	return reasons
}

// earlierImport returns the import that has given one of the items a file from this download since it was grabbed.
func (a *App) earlierImport(items []*item, d *download) *event {
	if d == nil {
		return nil
	}

	for _, i := range items {
		events := inOrder(a.history, func(e *event) bool {
			return e.item == i && e.downloadID == d.downloadID && (e.kind == "grabbed" || e.kind == "downloadFolderImported")
		})
		if i.file != nil && len(events) > 0 && events[len(events)-1].kind != "grabbed" {
			return events[len(events)-1]
		}
	}
	return nil
}

// seasonOfFolder returns the episodes that Sonarr takes a file for when its name says nothing and its folder is a pack's.
func (a *App) seasonOfFolder(source string, t *title) []*item {
	namesEpisode := slices.ContainsFunc(words(baseName(source)), func(word string) bool {
		_, _, ok := scanEpisode(word)
		return ok
	})
	if !a.tv || namesEpisode {
		return nil
	}

	for _, word := range words(path.Base(path.Dir(source))) {
		var season int
		_, err := fmt.Sscanf(word, "S%d", &season)
		if err == nil && len(word) == len("S01") {
			return t.season(season)
		}
	}
	return nil
}

func (a *App) notGrabbed(items []*item, d *download) string {
	if d == nil || len(d.items) == 0 {
		return ""
	}

	unexpected := servarr.Filter(items, func(i *item) bool { return !slices.Contains(d.items, i) })
	codes := strings.Join(servarr.Map(unexpected, func(i *item) string { return fmt.Sprintf("%dx%02d", i.season, i.number) }), ", ")

	switch {
	case len(unexpected) == 0:
		return ""
	case !a.tv:
		t := unexpected[0].title
		return fmt.Sprintf("Movie [%s (%d)][%s, %d] was not found in the grabbed release: %s", t.name, t.year, t.imdbID, t.externalID, d.Title)
	case len(unexpected) == 1:
		return fmt.Sprintf("Episode %s was not found in the grabbed release: %s", codes, d.Title)
	}
	return fmt.Sprintf("Episodes %s were not found in the grabbed release: %s", codes, d.Title)
}

// sampleVerdict goes by the name where the apps go by the running time. Sonarr does not check a special.
func (a *App) sampleVerdict(source string, items []*item) string {
	switch {
	case a.tv && items[0].season == 0:
		return ""
	case strings.Contains(strings.ToLower(path.Base(source)), "sample"):
		return "Sample"
	case path.Ext(source) == ".lnk" || strings.HasSuffix(source, ".exe.mkv"):
		return "Unable to determine if file is a sample"
	}
	return ""
}

// splitsFile reports whether one of the items shares its file with an episode that is not among them.
func splitsFile(items []*item) bool {
	return slices.ContainsFunc(items, func(i *item) bool {
		return i.file != nil && slices.ContainsFunc(i.file.items(), func(other *item) bool { return !slices.Contains(items, other) })
	})
}
