package apps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

const throttlingFix = "Wait, use reset_providers, or add one under Settings > Providers in Bazarr."

func readProviders(ctx context.Context, t onBazarr) (media.SubtitleProviders, error) {
	return t.Client.Providers(ctx)
}

func throttlingNotes(providers media.SubtitleProviders) []string {
	return lists.Map(providers.Throttled(), func(p media.SubtitleProvider) string {
		return fmt.Sprintf("The provider %s is throttled (%s), and is tried again %s.", p.Name, p.Reason, p.Retry)
	})
}

// providerWarnings names the throttled providers, and fails if none is left to ask.
func providerWarnings(ctx context.Context, t onBazarr) ([]string, error) {
	providers, err := readProviders(ctx, t)
	if err != nil {
		return nil, err
	}

	warnings := throttlingNotes(providers)
	if !providers.AnyUsable() {
		return nil, fault.New(fault.Conflict, "%s has no provider that it can ask. %s", t.Name, strings.Join(warnings, " ")).Fix(throttlingFix)
	}
	return warnings, nil
}

// checkProviders is a guard, since Bazarr accepts a search with no provider to ask.
func checkProviders(ctx context.Context, t onBazarr) error {
	_, err := providerWarnings(ctx, t)
	return err
}

// noteShortfall explains a search that left something missing. Bazarr answers alike when
// its providers have nothing and when they fail, so a search that no provider outlasted has failed.
func noteShortfall(ctx context.Context, t onBazarr, step *gate.Step, foundAny bool, shortfall string) error {
	providers, err := readProviders(ctx, t)
	if err != nil {
		noteResult(step, "%s Whether the providers answered could not be read.", shortfall)
		return nil //nolint:nilerr // The search itself was made, and the result says what is unknown.
	}

	if !foundAny && !providers.AnyUsable() {
		return fault.New(fault.RateLimit, "%s's providers failed during the search, so it is not known whether they have these subtitles. %s",
			t.Name, strings.Join(throttlingNotes(providers), " ")).Fix(throttlingFix)
	}

	noteResult(step, "%s", shortfall)

	unasked := providers.Throttled()
	if len(unasked) == 0 {
		return nil
	}
	noteResult(step, "Throttled providers may have more: %s.", strings.Join(lists.Map(unasked, media.SubtitleProvider.Label), ", "))

	// Once one of them is back, the same search is a new one.
	step.Holds = func(ctx context.Context) (bool, error) {
		now, err := t.Client.Providers(ctx)
		back := func(p media.SubtitleProvider) bool {
			return p.Usable && slices.ContainsFunc(unasked, func(was media.SubtitleProvider) bool { return was.Name == p.Name })
		}
		return !slices.ContainsFunc(now, back), err
	}
	return nil
}
