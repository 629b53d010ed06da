package media

import "slices"

// The series types. Each says how releases number their episodes: S01E02, from the first episode on, or by date.
const (
	StandardSeries = "standard"
	AnimeSeries    = "anime"
	DailySeries    = "daily"
)

// HasGenre reports whether the title has one of the genres.
func (t *Title) HasGenre(genres ...string) bool {
	return slices.ContainsFunc(t.Genres.List(), func(genre string) bool { return slices.Contains(genres, genre) })
}

// LikelySeriesType is the type that suits a series. A lookup knows daily shows, but calls every anime standard.
func (t *Title) LikelySeriesType() string {
	switch {
	case t.Series.Type == DailySeries || t.Series.Type == AnimeSeries:
		return t.Series.Type
	case t.HasGenre("Anime"), t.HasGenre("Animation") && t.Series.Language == "Japanese":
		return AnimeSeries
	}
	return StandardSeries
}
