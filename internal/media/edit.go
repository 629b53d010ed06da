package media

import (
	"maps"
	"slices"
)

// Edit is a change to a title's settings. A nil field is left alone.
type Edit struct {
	Monitored           *bool        `json:"monitored,omitzero"`
	Seasons             map[int]bool `json:"seasons,omitempty"`
	ProfileID           *int         `json:"qualityProfileId,omitzero"`
	RootFolder          *string      `json:"rootFolder,omitzero"`
	Path                *string      `json:"path,omitzero"`
	SeriesType          *string      `json:"seriesType,omitzero"`
	MinimumAvailability *string      `json:"minimumAvailability,omitzero"`
	TagIDs              *[]int       `json:"tags,omitzero"`
}

// Overwrites returns the values of a title that the edit would change.
func (e Edit) Overwrites(t *Title) (before Edit, differs bool) {
	before.Monitored = unless(e.Monitored, t.Monitored, &differs)
	before.ProfileID = unless(e.ProfileID, t.ProfileID, &differs)
	before.SeriesType = unless(e.SeriesType, t.SeriesType(), &differs)
	before.MinimumAvailability = unless(e.MinimumAvailability, t.MinimumAvailability(), &differs)
	// A title's root folder is worked out from its path; only a collection stores one.
	if before.Path = unless(e.Path, t.Path, &differs); e.Path == nil {
		before.RootFolder = unless(e.RootFolder, t.RootFolder, &differs)
	}
	if e.TagIDs != nil && !slices.Equal(slices.Sorted(slices.Values(*e.TagIDs)), slices.Sorted(slices.Values(t.TagIDs))) {
		before.TagIDs, differs = &t.TagIDs, true
	}
	before.Seasons = maps.Clone(e.Seasons)
	for number, monitored := range e.Seasons {
		season, _ := t.Season(number)
		before.Seasons[number], differs = season.Monitored, differs || season.Monitored != monitored
	}
	return before, differs
}

// Patch is an Edit that adds and removes tags in place of listing them, so that it leaves alone a tag that someone adds meanwhile.
type Patch struct {
	Edit
	AddTags    []int `json:"addTags,omitempty"`
	RemoveTags []int `json:"removeTags,omitempty"`
}

// On returns the values that the patch gives a title.
func (p Patch) On(t *Title) Edit {
	edit := p.Edit
	if p.AddTags == nil && p.RemoveTags == nil {
		return edit
	}

	tags := append(idsNotIn(t.TagIDs, slices.Concat(p.RemoveTags, p.AddTags)), p.AddTags...)
	tags = append([]int{}, slices.Sorted(slices.Values(tags))...)
	edit.TagIDs = &tags
	return edit
}

// OnlySeasons reports whether the patch changes nothing but the flags of seasons.
func (p Patch) OnlySeasons() bool {
	return p.Monitored == nil && p.ProfileID == nil && p.RootFolder == nil && p.Path == nil &&
		p.SeriesType == nil && p.MinimumAvailability == nil && p.AddTags == nil && p.RemoveTags == nil
}

// PatchFrom returns the patch that gives a title the edit's values.
func (e Edit) PatchFrom(t *Title) Patch {
	patch := Patch{Edit: e}
	if e.TagIDs != nil {
		patch.TagIDs = nil
		patch.AddTags = idsNotIn(*e.TagIDs, t.TagIDs)
		patch.RemoveTags = idsNotIn(t.TagIDs, *e.TagIDs)
	}
	return patch
}

func idsNotIn(ids, others []int) (rest []int) {
	for _, id := range ids {
		if !slices.Contains(others, id) {
			rest = append(rest, id)
		}
	}
	return rest
}

// unless returns the current value if wanted would replace it.
func unless[T comparable](wanted *T, current T, differs *bool) *T {
	if wanted == nil || *wanted == current {
		return nil
	}
	*differs = true
	return &current
}

// SeriesType is blank for a film.
func (t *Title) SeriesType() string {
	if t.Series == nil {
		return ""
	}
	return t.Series.Type
}

// MinimumAvailability is blank for a series.
func (t *Title) MinimumAvailability() string {
	if t.Movie == nil {
		return ""
	}
	return t.Movie.MinimumAvailability
}

// MonitorBySeason is the Addition.Monitor under which episodes follow With.Seasons.
const MonitorBySeason = "skip"

// Addition is how a title joins a library.
type Addition struct {
	RootFolder string `json:"rootFolder"`
	ProfileID  int    `json:"qualityProfileId"`
	TagIDs     []int  `json:"tags,omitempty"`
	// Monitor is none, all, future, missing, existing or MonitorBySeason.
	Monitor string `json:"monitor"`
	Search  bool   `json:"search,omitzero"`
	// With is laid over the new record last.
	With Edit `json:"with,omitzero"`
}

// AdditionLike is the addition that makes a record like t again, on the same folder.
func AdditionLike(t *Title) Addition {
	a := Addition{RootFolder: t.RootFolder, ProfileID: t.ProfileID, TagIDs: t.TagIDs, Monitor: MonitorBySeason, With: Edit{Monitored: &t.Monitored, Path: &t.Path}}
	if t.Series != nil {
		a.With.SeriesType, a.With.Seasons = &t.Series.Type, map[int]bool{}
		for _, season := range t.Series.Seasons {
			a.With.Seasons[season.Number] = season.Monitored
		}
	} else if a.With.MinimumAvailability = new(t.MinimumAvailability()); !t.Monitored {
		a.Monitor = "none" // Radarr lets this option overrule the flag.
	}
	return a
}
