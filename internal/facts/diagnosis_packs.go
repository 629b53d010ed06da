package facts

import (
	"maps"
	"slices"

	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// packSearch is for one season of a series in one instance.
type packSearch struct {
	copy   *diagnose.Copy
	season int
}

// searchPacks asks for the season of each episode that had no release. An episode's search
// leaves out season packs, which are often all that there is of an older series.
func (r *Reader) searchPacks(searches []releaseSearch) {
	episodeIDs := map[packSearch][]int{}
	for _, search := range searches {
		if season, worthIt := seasonToSearch(search); worthIt {
			pack := packSearch{copy: search.copy, season: season}
			episodeIDs[pack] = append(episodeIDs[pack], search.id)
		}
	}

	for _, part := range stack.Gather(slices.Collect(maps.Keys(episodeIDs)), r.seasonPacks) {
		held := part.From.copy
		if part.Err != nil {
			r.Note(held.Manager.Name, "what the indexers have", part.Err)
		}

		for _, id := range episodeIDs[part.From] {
			held.Releases[id] = part.Value
			if part.Err != nil {
				delete(held.Releases, id)
			}
		}
	}
}

// seasonToSearch passes over anime and specials, where Sonarr would ask again for every episode.
func seasonToSearch(search releaseSearch) (season int, worthIt bool) {
	held := search.copy
	releases, asked := held.Releases[search.id]
	if !asked || len(releases) > 0 || held.Title.Series == nil || held.Title.Series.Type == "anime" {
		return 0, false
	}

	for _, episode := range held.Episodes.Value {
		if episode.ID == search.id {
			return episode.Season, episode.Season > 0
		}
	}
	return 0, false
}

func (r *Reader) seasonPacks(search packSearch) ([]media.Release, error) {
	held := search.copy
	releases, err := r.stack.Arr(held.Manager.Name).SeasonReleases(r.ctx, held.Title.ID, search.season)
	return slices.DeleteFunc(releases, func(release media.Release) bool { return release.Episodes == nil || !release.Episodes.FullSeason }), err
}
