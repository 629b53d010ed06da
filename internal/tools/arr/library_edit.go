package arr

import (
	"context"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

type itemsArgs struct {
	Items []string `json:"items" arg:"required ref=med"`
	onInstance
}

type editArgs struct {
	itemsArgs
	Changes struct {
		Profile      string `json:"qualityProfile" arg:"ref=cfg"`
		RootFolder   string `json:"rootFolder" arg:"ref=cfg"`
		Monitored    *bool  `json:"monitored"`
		SeriesType   string `json:"seriesType" arg:"enum=standard,daily,anime"`
		Availability string `json:"minimumAvailability" arg:"enum=tba,announced,in_cinemas,released"`
		Tags         struct {
			Add    []string `json:"add" arg:"ref=cfg"`
			Remove []string `json:"remove" arg:"ref=cfg"`
		} `json:"tags"`
	} `json:"changes" arg:"required"`
}

func prepareEdit(_ context.Context, d *draft, in *editArgs) error {
	patch, err := d.patchOf(in)
	if err != nil {
		return err
	}

	kinds := []media.Kind{media.KindSeries, media.KindMovie, media.KindCollection}
	return d.eachItem(in.Items, kinds, func(h *handle) (*gate.Step, error) {
		return d.planner.Edit(d.arr, h.kind, h.id, patch)
	})
}

// patchOf resolves a call's changes.
func (d *draft) patchOf(in *editArgs) (patch media.Patch, err error) {
	changes := in.Changes
	if changes.SeriesType != "" && !d.arr.App.Can(media.ManagesSeries) || changes.Availability != "" && !d.arr.App.Can(media.ManagesFilms) {
		return patch, fault.New(fault.Unsupported, "seriesType is only for Sonarr, and minimumAvailability only for Radarr.").
			Fix("Leave out the one that %s lacks.", d.arr.Name)
	}

	patch.Monitored = changes.Monitored
	if changes.SeriesType != "" {
		patch.SeriesType = &changes.SeriesType
	}
	if changes.Availability != "" {
		patch.MinimumAvailability = new(strings.Replace(changes.Availability, "in_cinemas", "inCinemas", 1))
	}

	if changes.Profile != "" {
		id, err := d.profileID("changes.qualityProfile", changes.Profile)
		if err != nil {
			return patch, err
		}
		patch.ProfileID = &id
	}
	if changes.RootFolder != "" {
		root, err := d.rootFolder("changes.rootFolder", changes.RootFolder)
		if err != nil {
			return patch, err
		}
		patch.RootFolder = new(media.CleanPath(root.Path))
	}

	patch.RemoveTags, err = d.tagIDs("changes.tags.remove", changes.Tags.Remove)
	if err != nil {
		return patch, err
	}
	patch.AddTags, err = d.tagIDs("changes.tags.add", changes.Tags.Add)
	return patch, err
}
