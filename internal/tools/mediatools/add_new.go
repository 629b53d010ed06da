package mediatools

import (
	"slices"

	"bosun/internal/facts"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

func (a *adding) addNew(arr *stack.Arr, wanted *facts.Title) error {
	found, err := a.Facts.LookupRecord(arr, wanted.ExternalID())
	if err != nil {
		return err
	}
	how, err := a.monitoringOf(found.Title)
	if err != nil {
		return err
	}
	place := a.placementIn(arr)
	if place.err != nil {
		return place.err
	}

	how.RootFolder = place.folder
	how.ProfileID = place.profile.ID
	how.Search = a.searches()
	how.With.SeriesType = a.seriesTypeFor(found.Title)

	_, err = a.planner.AddTitle(arr, found, how)
	return err
}

// monitoringOf returns an addition that monitors just what is asked for.
func (a *adding) monitoringOf(title *media.Title) (media.Addition, error) {
	if a.in.Seasons == nil {
		return media.Addition{Monitor: "all"}, nil
	}
	asked, err := a.seasonsOf(title)
	if err != nil {
		return media.Addition{}, err
	}

	seasons := map[int]bool{}
	for _, season := range title.Series.Seasons {
		seasons[season.Number] = slices.Contains(asked, season.Number)
	}
	return media.Addition{Monitor: media.MonitorBySeason, With: media.Edit{Seasons: seasons}}, nil
}

func noteNoSearch(step *gate.Step, why string) {
	if why != "" {
		step.Effects[0].Summary += " No search: " + why + "."
	}
}
