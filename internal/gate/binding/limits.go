package binding

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/config"
	"bosun/internal/media"
)

const (
	noAgeLimit     = -1
	noLongerListed = "they are no longer under people"
)

// limits are what the settings say of a person.
type limits struct {
	maxAge int
	// accounts has one a line, sorted.
	accounts string
}

// limitsOf takes nil for someone who is not listed. Like someone who is listed without accounts, they have those of their name.
func limitsOf(person *config.Person, settings *config.Settings) limits {
	found := limits{maxAge: noAgeLimit}
	if person == nil {
		return found
	}
	if person.MaxAge != nil {
		found.maxAge = *person.MaxAge
	}

	var accounts []string
	for _, account := range person.Accounts {
		// An account's own limits go with its instance.
		if instance, _ := settings.Instance(account.Instance); instance.Enabled {
			accounts = append(accounts, account.Instance+" "+keyOf(account.User))
		}
	}
	slices.Sort(accounts)
	found.accounts = strings.Join(accounts, "\n")
	return found
}

func (l limits) allowsOlderThan(old limits) bool {
	return old.maxAge != noAgeLimit && (l.maxAge == noAgeLimit || l.maxAge > old.maxAge)
}

// looserThan says in what way these limits may allow more than the old ones, or is blank.
func (l limits) looserThan(old limits) string {
	switch {
	case old.maxAge != noAgeLimit && l.maxAge == noAgeLimit:
		return fmt.Sprintf("their max_age of %d is gone", old.maxAge)
	case l.allowsOlderThan(old):
		return fmt.Sprintf("their max_age is %d and not %d", l.maxAge, old.maxAge)
	case l.accounts != old.accounts:
		return "their accounts differ"
	}
	return ""
}

// loosenedBy says in what way the settings allow the name more than is remembered, or is blank.
func (r *record) loosenedBy(settings *config.Settings) string {
	person := r.personIn(settings)
	if person == nil && r.person != "" {
		return noLongerListed
	}
	return limitsOf(person, settings).looserThan(r.limits)
}

// personIn finds the listed person whom the name means, as far as that can be told without asking an app.
func (r *record) personIn(settings *config.Settings) *config.Person {
	user, _, _ := strings.Cut(r.name, "@")
	isTheirs := func(account config.Account) bool { return media.SameName(account.User, user) }

	tests := []func(config.Person) bool{
		func(p config.Person) bool { return media.SameName(p.Name, r.name) },
		func(p config.Person) bool { return slices.ContainsFunc(p.Accounts, isTheirs) },
		func(p config.Person) bool { return media.SameName(p.Name, r.person) },
	}
	for _, matches := range tests {
		if at := slices.IndexFunc(settings.People, matches); at >= 0 {
			return &settings.People[at]
		}
	}
	return nil
}
