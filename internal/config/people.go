package config

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"bosun/internal/media"
)

// Person joins accounts that the apps do not know to be one person's, and can give them an age limit.
type Person struct {
	Name     string
	Accounts []Account
	// MaxAge, if set, is the age that a title must be rated for, or they are not shown it.
	MaxAge *int
}

// Account is a user of a media server or of Seerr.
type Account struct {
	Instance string
	// User is the account's name or its id.
	User string
}

const appsWithAccounts = media.ServesMedia | media.TakesRequests

func (l *loader) readPeople(n node) {
	l.entries(n, nil, func(name string, n node) {
		if name == "" {
			l.fail(n.setting(), "has no name. Put the person's name before the colon")
			return
		}
		if n.Kind != yaml.MappingNode || len(n.Content) == 0 {
			l.fail(n.setting(), "must list the person's accounts or max_age, indented under their name, as in \"plex: guest\"")
			return
		}

		l.People = append(l.People, Person{Name: name})
		l.entries(n, append(l.Apps.Names(), maxAgeSetting), func(key string, n node) {
			if strings.EqualFold(key, maxAgeSetting) {
				l.readMaxAge(n)
				return
			}
			l.readAccounts(key, n)
		})
	})
}

const maxAgeSetting = "max_age"

// readMaxAge gives the latest person their age limit. A blank one is refused, since it would lift the limit unseen.
func (l *loader) readMaxAge(n node) {
	age, err := strconv.Atoi(l.text(n))
	if err != nil || age < 0 || age > 120 {
		l.fail(n.setting(), "is not an age. Give a whole number of years, such as 7, or remove the line")
		return
	}

	l.People[len(l.People)-1].MaxAge = &age
}

// readAccounts gives the latest person their accounts on one instance.
func (l *loader) readAccounts(key string, n node) {
	instance := instanceName(key)
	app, known := l.Apps.Of(instance)
	if !known || !app.Can(appsWithAccounts) {
		l.fail(n.setting(), "is not an app with accounts of its own. Use max_age, or one of %s, alone or with its instance's suffix",
			strings.Join(l.Apps.With(appsWithAccounts).Names(), ", "))
		return
	}

	// A name can hold spaces and commas, so only a sequence gives several.
	users := []string{""}
	if n.Kind == yaml.SequenceNode && len(n.Content) > 0 {
		users = l.list(n)
	} else if !isBlank(n.Node) && n.Kind != yaml.SequenceNode {
		users[0] = l.text(n)
	}

	person := &l.People[len(l.People)-1]
	for _, user := range users {
		account := Account{Instance: instance, User: user}
		switch {
		case user == "":
			l.fail(n.setting(), "names no account. Give the user's name or id in %s", app.Title)
		case l.isClaimed(account):
			l.fail(n.setting(), "names an account that is already listed under people. Keep it under one person, once")
		default:
			person.Accounts = append(person.Accounts, account)
		}
	}
}

func (l *loader) isClaimed(account Account) bool {
	return slices.ContainsFunc(l.People, func(person Person) bool {
		return slices.ContainsFunc(person.Accounts, func(other Account) bool {
			return other.Instance == account.Instance && strings.EqualFold(other.User, account.User)
		})
	})
}

// warnOfUnusedAccounts does not fail, since the instance may be in another host's environment.
func (l *loader) warnOfUnusedAccounts() {
	for _, person := range l.People {
		for _, account := range person.Accounts {
			if l.drafts[account.Instance] != nil {
				continue
			}

			warning := "people in " + FileName + " has an account on " + account.Instance + ", which is not configured, so it is ignored. Check the instance's name."
			if !slices.Contains(l.Warnings, warning) {
				l.Warnings = append(l.Warnings, warning)
			}
		}
	}
}
