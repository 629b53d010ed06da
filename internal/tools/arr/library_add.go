package arr

import (
	"context"
	"fmt"
	"strings"

	"bosun/internal/catalog/ref"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
)

type addArgs struct {
	Lookup     string   `json:"lookup" arg:"required ref=med"`
	RootFolder string   `json:"rootFolder" arg:"ref=cfg"`
	Profile    string   `json:"qualityProfile" arg:"ref=cfg"`
	Monitor    string   `json:"monitor" arg:"required enum=none,all,future,missing,existing" doc:"a movie: all or none"`
	Search     bool     `json:"searchOnAdd" arg:"required"`
	Tags       []string `json:"tags" arg:"ref=cfg"`
	SeriesType string   `json:"seriesType" arg:"enum=standard,daily,anime" doc:"omit to detect"`
	inApplication
}

type addData struct {
	Media *link `json:"media"`
}

func prepareAdd(_ context.Context, d *draft, in *addArgs) error {
	h, err := d.want("lookup", in.Lookup, ops.KindLookup)
	if err != nil {
		return err
	}
	if d.arr.App.Can(media.ManagesFilms) && in.Monitor != "all" && in.Monitor != "none" {
		return fault.New(fault.Unsupported, "monitor %s is for series.", in.Monitor).Fix("For a movie, use all or none.")
	}

	if in.SeriesType != "" && !d.arr.App.Can(media.ManagesSeries) {
		return fault.New(fault.Unsupported, "seriesType is for series.").Fix("For a movie, leave it out.")
	}

	found, err := d.Facts.LookupRecord(d.arr, h.id)
	if err != nil {
		return err
	}
	if title := found.Title; title.ID > 0 {
		return fault.New(fault.Conflict, "%q is already in %s.", title.Label(), d.arr.Name).
			Fix("Its reference is %s.", d.titleLink(title.ID, title.ExternalID(), "").Reference)
	}

	root, err := d.rootForAdd(in.RootFolder)
	if err != nil {
		return err
	}
	profile, err := d.profileForAdd(in.Profile)
	if err != nil {
		return err
	}
	tagIDs, err := d.tagIDs("tags", in.Tags)
	if err != nil {
		return err
	}

	how := media.Addition{RootFolder: root.Path, ProfileID: profile, TagIDs: tagIDs, Monitor: in.Monitor, Search: in.Search}
	if in.SeriesType != "" {
		how.With.SeriesType = &in.SeriesType
	}
	d.added, err = d.planner.AddTitle(d.arr, found, how)
	if err != nil {
		return err
	}
	d.added.Step.References = []string{in.Lookup}
	d.data = func(*gate.Outcome) any {
		if d.created() == nil {
			return nil
		}
		return addData{Media: d.created()}
	}
	return nil
}

// created links to the title that the change added, or is nil.
func (d *draft) created() *link {
	if d.added == nil || d.added.Title == nil {
		return nil
	}
	title := d.added.Title
	return d.titleLink(title.ID, title.ExternalID(), title.Label())
}

// choice is one of the root folders or profiles that an add could use.
type choice struct {
	handle    handle
	name      string
	preferred bool
}

// choose falls back on the instance's setting, else on the only choice, else lists the choices.
func (d *draft) choose(argument, setting, configured string, choices []choice) (handle, error) {
	if configured == "" && len(choices) == 1 {
		return choices[0].handle, nil
	}
	if preferred, ok := lists.Find(choices, func(c choice) bool { return c.preferred }); ok {
		return preferred.handle, nil
	}

	failure := fault.New(fault.InvalidInput, "add_media needs %s.", argument)
	if configured != "" {
		failure.Message += fmt.Sprintf(" instances.%s.%s in %s names one that the app does not have.", d.arr.Name, setting, config.FileName)
	}
	if len(choices) == 0 {
		return handle{}, failure.Fix("Create one in %s first.", d.arr.App.Title)
	}
	offered := lists.Map(choices, func(c choice) string { return fmt.Sprintf("%s for %q", d.mint(ref.Setting, c.handle), c.name) })
	return handle{}, failure.Fix("Give one of: %s.", strings.Join(offered, ", "))
}

func (d *draft) rootForAdd(token string) (media.RootFolder, error) {
	if token != "" {
		return d.rootFolder("rootFolder", token)
	}

	roots, err := d.Facts.RootFolders(d.arr)
	if err != nil {
		return media.RootFolder{}, err
	}
	chosen, err := d.choose("rootFolder", "root_folder", d.arr.RootFolder, lists.Map(roots, func(root media.RootFolder) choice {
		return choice{handle: rootHandle(root.Path), name: root.Path, preferred: media.SamePath(root.Path, d.arr.RootFolder)}
	}))
	if err != nil {
		return media.RootFolder{}, err
	}
	return d.rootAt(chosen.key)
}

func (d *draft) profileForAdd(token string) (id int, err error) {
	if token != "" {
		return d.profileID("qualityProfile", token)
	}

	profiles, err := d.Facts.Profiles(d.arr)
	if err != nil {
		return 0, err
	}
	chosen, err := d.choose("qualityProfile", "quality_profile", d.arr.QualityProfile, lists.Map(profiles, func(profile media.Named) choice {
		preferred := media.SameName(profile.Name, d.arr.QualityProfile)
		return choice{handle: handle{kind: kindProfile, id: profile.ID}, name: profile.Name, preferred: preferred}
	}))
	if err != nil {
		return 0, err
	}
	return chosen.id, d.dependOnNames(kindProfile, profiles, chosen.id)
}
