package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bosun/internal/cli/setup"
	"bosun/internal/config"
	"bosun/internal/fault"
)

const (
	signInPause = time.Second
	signInLimit = 10 * time.Minute
)

// signIn shows a link and waits for the person to sign in there. It returns the entry with its token.
func (s *setupRun) signIn(ctx context.Context, entry setup.Entry) (setup.Entry, error) {
	pending, err := setup.BeginSignIn(ctx, s.Core, entry)
	if err != nil {
		return entry, err
	}
	s.say("Open this link, and sign in as the server's owner:\n\n  %s\n\n%s\nWaiting…", pending.Link(), pending.Service.Warning)

	limit := time.After(signInLimit)
	for {
		select {
		case <-ctx.Done():
			return entry, errors.New("Interrupted.")
		case <-limit:
			return entry, errors.New("Nobody signed in, so nothing was saved. Ask for a new link.")
		case <-time.After(signInPause):
		}

		signedIn, done, err := pending.Entry(ctx)
		if done {
			return signedIn, nil
		}
		// One lost answer is no reason to make the person start again.
		if err != nil && !fault.Is(err, fault.Unavailable) && !fault.Is(err, fault.Timeout) && !fault.Is(err, fault.RateLimit) {
			return entry, err
		}
	}
}

// offerAccounts asks whether an app's account service may be used, and reports whether a sign-in there has given the entry its token.
func (w *wizard) offerAccounts(entry *setup.Entry, service *config.AccountService) (signedIn bool) {
	saved, _ := w.Settings().Instance(entry.Name)
	w.say("%s", service.Purpose)
	on := w.yes("Let bosun contact "+service.Name+"?", saved.UseAccounts)
	entry.UseAccounts = &on
	if !on || !w.yes("Sign in by link, in place of giving a token?", true) {
		return false
	}

	withToken, err := w.signIn(w.ctx, *entry)
	*entry = withToken
	return w.ok(err)
}

// addAccountActions adds the ways to turn a saved instance's account service on and off.
func (w *wizard) addAccountActions(menu *actions, i config.Instance) {
	service := i.App.Accounts
	if service == nil {
		return
	}

	menu.add(!i.UseAccounts, "Turn on "+service.Name+", to see what everyone is part-way through", func() {
		entry := setup.Entry{Name: i.Name, UseAccounts: new(true)}
		if _, err := w.test(w.ctx, &entry); w.ok(err) {
			w.ok(w.save(w.ctx, entry))
		}
	})
	menu.add(i.UseAccounts, "Turn off "+service.Name, func() {
		w.ok(w.save(w.ctx, setup.Entry{Name: i.Name, UseAccounts: new(false)}))
	})
	menu.add(!i.InEnvironment, fmt.Sprintf("Sign in by link, for a new token and with %s on", service.Name), func() {
		if entry, err := w.signIn(w.ctx, setup.Entry{Name: i.Name}); w.ok(err) {
			w.connect(entry)
		}
	})
}
