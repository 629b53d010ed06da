package setup

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/lists"
)

// SetTypedAddress takes an address as a person types it, or copies it from the browser. A blank one changes nothing.
func (e *Entry) SetTypedAddress(settings *config.Settings, text string) error {
	app, known := apps.All.Of(TypedName(e.Name))
	if !known || strings.TrimSpace(text) == "" {
		return nil // The name is refused where the entry is used.
	}

	readings, err := app.ParseTyped(text)
	if err != nil {
		return invalid("%s", err)
	}

	// A saved URL base is one, even if a page has its name.
	saved, _ := settings.Instance(TypedName(e.Name))
	if at := slices.IndexFunc(readings, func(u *url.URL) bool { return saved.URL != nil && *u == *saved.URL }); at >= 0 {
		readings = readings[at : at+1]
	}

	addresses := lists.Map(readings, (*url.URL).String)
	last := len(addresses) - 1
	e.Address = addresses[last]
	e.longer = addresses[:last]
	return nil
}

// TestTyped is Test for an entry whose address may have been typed. If the app answers only
// with what looked like a page, that is a URL base, and the entry gets it back.
func TestTyped(ctx context.Context, c *bosun.Core, entry *Entry) (version string, err error) {
	version, err = Test(ctx, c, *entry)
	if err == nil {
		return version, nil
	}

	for _, address := range entry.longer {
		trial := *entry
		trial.Address = address

		if version, trialErr := Test(ctx, c, trial); trialErr == nil {
			*entry = trial
			return version, nil
		}
	}
	return "", err
}

// TypedName spells "Radarr 4K" as the settings do.
func TypedName(text string) string {
	return strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(text)))
}

// UsualAddress is where an app on this machine listens unless it was told otherwise.
func UsualAddress(app config.App) string {
	if app.Socket != "" {
		return "unix://" + app.Socket
	}

	return "http://localhost:" + strconv.Itoa(app.Port)
}
