package setup

import (
	"context"

	"bosun/internal/apps"
	"bosun/internal/bosun"
	"bosun/internal/config"
)

// SignIn is a sign-in by link to an app's account service. Its token is for the entry that it began with, and no other address.
type SignIn struct {
	Service *config.AccountService
	entry   Entry
	pending config.SignIn
}

// BeginSignIn contacts the app and its account service, and saves nothing.
func BeginSignIn(ctx context.Context, c *bosun.Core, entry Entry) (*SignIn, error) {
	app, known := apps.All.Of(TypedName(entry.Name))
	if known && app.Accounts == nil {
		return nil, invalid("%s has no sign-in by link.", app.Title).Fix("Give its credential.")
	}

	// With a key in the token's place, what Save would refuse is refused before anyone signs in.
	entry.Key = config.NewSecret("to-come")
	entry.UseAccounts = new(true)
	e, err := prepare(c.Settings(), entry)
	if err != nil {
		return nil, err
	}

	pending, err := app.Accounts.BeginSignIn(ctx, e.after)
	if err != nil {
		return nil, typedFailure(err, e.after)
	}
	return &SignIn{Service: app.Accounts, entry: entry, pending: pending}, nil
}

// Link is the page on which the person signs in.
func (s *SignIn) Link() string { return s.pending.Link() }

// Entry returns the entry with its token and the service turned on, once the person has signed in.
func (s *SignIn) Entry(ctx context.Context) (entry Entry, done bool, err error) {
	token, err := s.pending.Token(ctx)
	if !token.IsSet() {
		return Entry{}, false, err
	}

	entry = s.entry
	entry.Key = token
	return entry, true, nil
}
