package setup

import (
	"context"

	"bosun/internal/apps"
	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Defaults is what an app offers as the profile and the folder for a new title.
type Defaults struct{ Profiles, RootFolders []string }

// HasDefaults reports whether ReadDefaults knows the app.
func HasDefaults(app config.App) bool { return app.Can(media.ManagesTitles) }

// ReadDefaults asks the app as the entry would reach it, and saves nothing.
func ReadDefaults(ctx context.Context, c *bosun.Core, entry Entry) (defaults Defaults, err error) {
	entry.Enabled = new(true)
	e, err := prepare(c.Settings(), entry)
	if err != nil {
		return defaults, err
	}
	if !HasDefaults(e.app) {
		return defaults, invalid("%s takes no default profile or root folder here.", e.app.Title).
			Fix("They are for %s.", inWords(apps.All.With(media.ManagesTitles).Titles(), "and"))
	}
	alone := *e.settings
	alone.Instances = []config.Instance{e.after}
	trial := stack.New(&alone, c.Now)
	defer trial.Close()
	profiles, err := trial.Arrs[0].Profiles(ctx)
	if err != nil {
		return defaults, err
	}
	for _, profile := range profiles {
		defaults.Profiles = append(defaults.Profiles, profile.Name)
	}
	roots, err := trial.Arrs[0].RootFolders(ctx)
	for _, root := range roots {
		defaults.RootFolders = append(defaults.RootFolders, root.Path)
	}
	return defaults, err
}
