package catalog

import (
	"context"
	"fmt"

	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate/binding"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Viewer returns the person whom a viewer argument names. For a bound caller that is always its own, and no other may be named.
// It is nil when the argument is blank and the caller is not bound.
func (c *Call) Viewer(name string) (*facts.Person, error) {
	bound := c.Facts.Bound()

	switch {
	case bound == nil && name == "":
		return nil, nil
	case bound == nil:
		return c.Facts.Person(name)
	case name == "" || media.SameName(name, c.Caller.Viewer) || media.SameName(name, bound.Name):
		return bound, nil
	}

	// The answer is the same whether or not anyone has that name.
	return nil, fault.New(fault.NotPermitted, "This connection is only for %q.", bound.Name).
		Fix("If the user meant someone else, tell them that it cannot be done from here.")
}

// bindViewer has a bound caller's call read the apps as its person. It fails if that person is not known now,
// or would be allowed more than the owner has agreed to.
func (c *Call) bindViewer(ctx context.Context) error {
	if c.Caller.Viewer == "" {
		return nil
	}

	person, err := c.Facts.Person(c.Caller.Viewer)
	if fault.Is(err, fault.InvalidInput) || fault.Is(err, fault.Unconfigured) {
		// The failure's own words list other people.
		return fault.New(fault.NotPermitted, "This connection is for %q, which is not the name of one person now, so it does not work.", c.Caller.Viewer).
			Fix("bosun's owner corrects its viewer, or lists that person under people in %s.", config.FileName)
	}
	if err != nil {
		return err
	}

	if err := c.catalog.Bindings.Admit(ctx, c.Subject(c.Caller.Viewer, person)); err != nil {
		return err
	}

	c.Facts = c.Facts.BoundTo(ctx, person)
	c.Refs = c.catalog.refs.For(c.Caller.Key() + termsOf(person))
	return nil
}

// termsOf changes with a person's accounts and age limits, so that no cursor serves what was listed under others.
func termsOf(person *facts.Person) string {
	accounts := lists.Map(person.Accounts, func(account facts.ServerAccount) string { return account.ID })
	return fmt.Sprint(accounts) + fmt.Sprint(person.MaxAge()) + fmt.Sprint(person.AccountMaxAge())
}

// Subject is what is remembered of the person whom a bound name means.
func (c *Call) Subject(name string, person *facts.Person) binding.Subject {
	identities := lists.Map(person.Accounts, func(account facts.ServerAccount) string { return account.ID })
	if person.SeerrUser != 0 {
		identities = append(identities, fmt.Sprint("requester ", person.SeerrUser))
	}

	return binding.Subject{Name: name, Listed: person.Listed, Settings: c.Stack.Settings, OnServer: len(person.Accounts) > 0, Identities: identities}
}
