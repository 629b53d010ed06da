package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

type switchArgs struct {
	Instance string `json:"instance" arg:"required len=64"`
}

type defaultsArgs struct {
	switchArgs
	QualityProfile string `json:"qualityProfile" doc:"by name"`
	RootFolder     string `json:"rootFolder" doc:"by path"`
}

func (p Plane) servicesChangeTool() *catalog.Tool {
	spec := func(name string) catalog.Spec { return catalog.Spec{Name: name, Risk: gate.Write, AdminOnly: true} }
	switchTo := func(name string, on bool) *catalog.Operation {
		return catalog.Change(spec(name), func(c *catalog.Call, in *switchArgs) (*catalog.Proposal, error) {
			return p.edit(c, in.Instance, func(_ context.Context, i config.Instance) ([]setting, error) {
				return []setting{{"enabled", strconv.FormatBool(i.Enabled), strconv.FormatBool(on)}}, nil
			})
		})
	}
	return &catalog.Tool{
		Name: "services_change", Group: "services", Selector: "intent",
		Doc: "Switch a configured app on or off in bosun, or set its defaults for adding titles. Takes no address or credential.",
		Operations: []*catalog.Operation{
			switchTo("enable", true), switchTo("disable", false),
			catalog.Change(spec("set_defaults"), func(c *catalog.Call, in *defaultsArgs) (*catalog.Proposal, error) {
				return p.edit(c, in.Instance, func(ctx context.Context, i config.Instance) ([]setting, error) { return defaults(ctx, c, i, in) })
			}),
			catalog.Change(spec("clear_defaults"), func(c *catalog.Call, in *switchArgs) (*catalog.Proposal, error) {
				return p.edit(c, in.Instance, func(_ context.Context, i config.Instance) ([]setting, error) {
					return []setting{{"quality_profile", i.QualityProfile, ""}, {"root_folder", i.RootFolder, ""}}, nil
				})
			}),
		},
	}
}

type setting struct{ name, before, after string }

// edit proposes changes to one instance's settings. They write to no app, so read_only does not bar them.
func (p Plane) edit(c *catalog.Call, name string, wanted func(context.Context, config.Instance) ([]setting, error)) (*catalog.Proposal, error) {
	instance, err := instanceNamed(c.Stack.Settings, name)
	if err != nil {
		return nil, err
	}
	return &catalog.Proposal{Present: catalog.Reported, Prepare: func(ctx context.Context) (*gate.Change, error) {
		settings, err := wanted(ctx, instance)
		change := &gate.Change{}
		for _, s := range settings {
			change.Depend(s.name, s.before)
			step := change.Add(&gate.Step{
				Instance: instance.Name, Subject: "setting " + s.name, Key: "setting " + s.name + " " + s.after, Before: s.before, After: s.after, AnswerIsProof: true,
				// The file can be edited behind bosun's back, and saving twice does no harm.
				Holds: func(context.Context) (bool, error) { return false, nil },
				Effects: []gate.Effect{{
					Application: instance.App.Name, Instance: instance.Name, Severity: gate.Consequential,
					Summary: fmt.Sprintf("Set %s of %s to %s in bosun's settings.", s.name, instance.Name, cmp.Or(s.after, "nothing")),
				}},
			})
			if s.before != s.after {
				step.Send = func(context.Context) error { return p.Save(config.SetInstance(instance.Name, s.name, s.after)) }
			}
		}
		return change, err
	}}, nil
}

// defaults takes only a profile and a folder that the app really has.
func defaults(ctx context.Context, c *catalog.Call, i config.Instance, in *defaultsArgs) (settings []setting, err error) {
	arr := c.Stack.Arr(i.Name)
	if arr == nil || arr.Library == nil {
		return nil, fault.New(fault.InvalidInput, "%s is not an enabled Sonarr or Radarr.", i.Name).Fix("Only those have defaults that can be set here.")
	}
	if in.QualityProfile+in.RootFolder == "" {
		return nil, fault.New(fault.InvalidInput, "set_defaults needs qualityProfile or rootFolder.").Fix("Give one or both.")
	}
	pick := func(argument, given string, choices []string, same func(a, b string) bool) (string, error) {
		if at := slices.IndexFunc(choices, func(choice string) bool { return same(choice, given) }); at >= 0 {
			return choices[at], nil
		}
		return "", fault.New(fault.InvalidInput, "%s has no such %s.", i.Name, argument).Fix("Use one of: %s.", media.Quoted(choices))
	}
	if in.QualityProfile != "" {
		profiles, err := arr.Profiles(ctx)
		if err != nil {
			return nil, err
		}
		name, err := pick("qualityProfile", in.QualityProfile, media.Names(profiles), media.SameName)
		if err != nil {
			return nil, err
		}
		settings = append(settings, setting{"quality_profile", i.QualityProfile, name})
	}
	if in.RootFolder != "" {
		folders, err := arr.RootFolders(ctx)
		if err != nil {
			return nil, err
		}
		paths := media.RootPaths(folders)
		path, err := pick("rootFolder", in.RootFolder, paths, media.SamePath)
		if err != nil {
			return nil, err
		}
		settings = append(settings, setting{"root_folder", i.RootFolder, path})
	}
	return settings, nil
}
