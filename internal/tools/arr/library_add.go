package arr

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog/ref"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type addArgs struct {
	Lookup     string   `json:"lookup" arg:"required ref=med"`
	RootFolder string   `json:"rootFolder" arg:"ref=cfg"`
	Profile    string   `json:"qualityProfile" arg:"ref=cfg"`
	Monitor    string   `json:"monitor" arg:"required enum=none,all,future,missing,existing" doc:"a movie: all or none"`
	Search     bool     `json:"searchOnAdd" arg:"required"`
	Tags       []string `json:"tags" arg:"ref=cfg"`
	inApplication
}

type addData struct {
	Media *link `json:"media"`
}

func prepareAdd(ctx context.Context, d *draft, in *addArgs) error {
	h, err := d.want("lookup", in.Lookup, kindLookup)
	if err != nil {
		return err
	}
	if d.arr.App.Can(media.ManagesFilms) && in.Monitor != "all" && in.Monitor != "none" {
		return fault.New(fault.Unsupported, "monitor %s is for series.", in.Monitor).Fix("For a movie, use all or none.")
	}
	found, err := d.arr.LookupRecord(ctx, h.id)
	if err != nil {
		return err
	}
	title := found.Title
	if title.ID > 0 {
		return fault.New(fault.Conflict, "%q is already in %s.", title.Label(), d.arr.Name).
			Fix("Its reference is %s.", d.titleLink(title.ID, "").Reference)
	}
	d.Depend(subjectOf(kindLookup, h.id), title.Name)
	root, err := d.rootForAdd(ctx, in.RootFolder)
	if err != nil {
		return err
	}
	profile, err := d.profileForAdd(ctx, in.Profile)
	if err != nil {
		return err
	}
	tags, err := d.named(ctx, "tags", kindTag, d.arr.Tags, in.Tags...)
	if err != nil {
		return err
	}

	how := media.Addition{RootFolder: root.Path, ProfileID: profile.ID, TagIDs: namedIDs(tags), Monitor: in.Monitor, Search: in.Search}
	step := d.step(subjectOf(kindLookup, h.id), fmt.Sprint("add ", how.RootFolder, how.ProfileID, how.TagIDs, how.Monitor, how.Search), in.Lookup)
	tagged := ""
	if tags != nil {
		tagged = fmt.Sprintf(", tagged %q", media.Names(tags))
	}
	d.effect(step, gate.Consequential, "Add %q under %q with the profile %q, monitoring %s%s.", title.Label(), root.Path, profile.Name, in.Monitor, tagged)
	if in.Search && in.Monitor == "none" {
		d.warn("Nothing is monitored, so the search will download nothing.")
	} else if in.Search {
		d.effect(step, gate.Consequential, "Search for %q and download what the profile accepts.", title.Label())
	}
	d.sendAdd(step, found, how)
	return nil
}

func (d *draft) sendAdd(step *gate.Step, found *servarr.Record, how media.Addition) {
	arrived := func(added *media.Title, err error) error {
		if added != nil {
			d.created = d.titleLink(added.ID, added.Label())
			d.arr.Library.Touch(added.ID)
		}
		return err
	}
	step.After, step.Undo = how, media.UndoAdd(found.Title, how)
	step.Send = func(ctx context.Context) error { return arrived(d.arr.Add(ctx, found, how)) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		err := arrived(d.arr.TitleByExternalID(ctx, found.Title.ExternalID()))
		return d.created != nil, err
	}
	step.Holds = func(ctx context.Context) (bool, error) {
		title, err := d.arr.TitleByExternalID(ctx, found.Title.ExternalID())
		return title != nil, err
	}
	d.data = func(*gate.Outcome) any {
		if d.created == nil {
			return nil
		}
		return addData{d.created}
	}
}

// choice is one of the root folders or profiles that an add could use.
type choice struct {
	reference, name string
	preferred       bool
}

// choose falls back on the instance's setting, else on the only choice, else lists the choices.
func (d *draft) choose(argument, setting, configured string, choices []choice) (string, error) {
	at := slices.IndexFunc(choices, func(c choice) bool { return c.preferred })
	if configured == "" && len(choices) == 1 {
		at = 0
	}
	if at >= 0 {
		d.held[choices[at].reference], _ = resolve(d.Call, choices[at].reference)
		return choices[at].reference, nil
	}
	failure := fault.New(fault.InvalidInput, "add_media needs %s.", argument)
	if configured != "" {
		failure.Message += fmt.Sprintf(" instances.%s.%s in %s names one that the app does not have.", d.arr.Name, setting, config.FileName)
	}
	if len(choices) == 0 {
		return "", failure.Fix("Create one in %s first.", d.arr.App.Title)
	}
	return "", failure.Fix("Give one of: %s.", strings.Join(lists.Map(choices, func(c choice) string { return fmt.Sprintf("%s for %q", c.reference, c.name) }), ", "))
}

func (d *draft) rootForAdd(ctx context.Context, token string) (media.RootFolder, error) {
	if token == "" {
		roots, err := d.arr.RootFolders(ctx)
		if err == nil {
			token, err = d.choose("rootFolder", "root_folder", d.arr.RootFolder, lists.Map(roots, func(r media.RootFolder) choice {
				return choice{d.mint(ref.Setting, rootHandle(r.Path)), r.Path, media.SamePath(r.Path, d.arr.RootFolder)}
			}))
		}
		if err != nil {
			return media.RootFolder{}, err
		}
	}
	return d.rootFolder(ctx, "rootFolder", token)
}

func (d *draft) profileForAdd(ctx context.Context, token string) (media.Named, error) {
	if token == "" {
		profiles, err := d.arr.Profiles(ctx)
		if err == nil {
			token, err = d.choose("qualityProfile", "quality_profile", d.arr.QualityProfile, lists.Map(profiles, func(p media.Named) choice {
				return choice{d.mint(ref.Setting, handle{kind: kindProfile, id: p.ID}), p.Name, strings.EqualFold(p.Name, d.arr.QualityProfile)}
			}))
		}
		if err != nil {
			return media.Named{}, err
		}
	}
	return d.profile(ctx, "qualityProfile", token)
}
