package admin

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/binding"
	"bosun/internal/gate/connections"
	"bosun/internal/lists"
)

func viewerArgument(text string) (string, error) {
	if text == "" {
		return "", nil
	}

	name, err := gate.ParseViewer(text)
	if err != nil {
		return "", fault.New(fault.InvalidInput, "viewer %s.", err)
	}
	return name, nil
}

func checkBinding(caller gate.Caller) error {
	err := caller.CheckBinding()

	switch {
	case err == nil:
		return nil
	case caller.SeerrUser != 0:
		return fault.New(fault.InvalidInput, "%s.", err).Fix("Give only one of them, and clear the other if the connection has it.")
	}
	return fault.New(fault.InvalidInput, "%s.", err).Fix("Give one or both of those as its groups, or all.")
}

// bind checks a connection's viewer against the household. It returns the connection under the person's own name.
func (p Plane) bind(ctx context.Context, g *grant, c connections.Connection) (connections.Connection, error) {
	person, err := g.call.Facts.Person(c.Viewer)
	if err != nil {
		return c, err
	}
	if person.Listed != nil {
		c.Viewer = person.Name
	}

	g.viewer = new(g.call.Subject(c.Viewer, person))
	g.allows = allowance(c.Caller(), person, g.call.Facts)
	return c, p.Bindings.Check(ctx, *g.viewer)
}

// rememberViewer is called before a binding is stored, so that none exists unremembered.
func (p Plane) rememberViewer(ctx context.Context, viewer *binding.Subject) error {
	if viewer == nil {
		return nil
	}
	return p.Bindings.Admit(ctx, *viewer)
}

// allowance says what a binding to a person allows.
func allowance(caller gate.Caller, person *facts.Person, reader *facts.Reader) string {
	accounts := lists.Map(person.Accounts, func(a facts.ServerAccount) string { return fmt.Sprintf("%q on %s", a.Name, a.Server.Name) })
	who := "who has no account on a media server"
	if len(accounts) > 0 {
		who = "as " + strings.Join(accounts, " and ")
	}
	sentences := []string{fmt.Sprintf("It is only for %q, %s, and shows nothing of anyone else.", person.Name, who), ageLimit(person)}

	switch {
	case !caller.Has(gate.Seerr) || caller.Profile == gate.Observe || len(reader.Seerrs()) == 0:
		sentences = append(sentences, "It cannot request.")
	case person.SeerrUser == 0:
		sentences = append(sentences, "They have no known Seerr user, so they cannot request.")
	default:
		sentences = append(sentences, fmt.Sprintf("They can request as Seerr user %d, within that user's permissions and quota.", person.SeerrUser))
	}

	for _, account := range person.Accounts {
		if view, err := reader.View(account.Server, account.ID); err == nil && view.Gap != "" {
			sentences = append(sentences, fmt.Sprintf("Nothing that only %s has can be suggested to them: %s %s", account.Server.Name, view.Gap, view.Fix))
		}
	}
	for _, instance := range slices.Sorted(maps.Keys(person.Unread)) {
		sentences = append(sentences, fmt.Sprintf("Their account on %s is unknown: %s", instance, fault.From(person.Unread[instance]).Message))
	}
	return " " + strings.Join(sentences, " ")
}

func ageLimit(person *facts.Person) string {
	age, limited := person.MaxAge()
	accountAge, accountLimited := person.AccountMaxAge()

	switch {
	case limited && accountLimited:
		return fmt.Sprintf("They get only titles rated for age %d, and their account's own limit of age %d holds too.", age, accountAge)
	case limited:
		return fmt.Sprintf("They get only titles rated for age %d.", age)
	case accountLimited:
		return fmt.Sprintf("They have no max_age under people, but their account's own limit of age %d holds.", accountAge)
	}
	return "bosun sets them no age limit: for one, give them max_age under people."
}
