package facts

import (
	"slices"
	"strconv"
	"strings"

	"bosun/internal/config"
	"bosun/internal/lists"
	"bosun/internal/media"
)

const whoMayWatch = "who may watch it"

// AccountsNamed returns the accounts on a server that a name may mean. More than one leaves it open, unless people in the
// settings joins them. The name is one under people, or else an account's, or else that of a requester in Seerr.
// Unlike Person it takes a name that two servers have, since each is judged apart. "name@instance" picks one.
func (r *Reader) AccountsNamed(server Server, name string) (found []media.Account, ambiguous bool, err error) {
	all, err := r.Accounts(server)
	if err != nil {
		return nil, false, err
	}
	name = strings.TrimSpace(name)

	if user, onlyHere := strings.CutSuffix(name, "@"+server.Name); onlyHere {
		found = matchAccounts(all, user)
		return found, len(found) > 1, nil
	}

	person := r.declaredPerson(name)
	if found := declaredAccounts(person, server.Name, all); found != nil {
		return found, false, nil
	}
	if found := matchAccounts(all, name); found != nil {
		return found, len(found) > 1, nil
	}

	for _, requester := range r.requesters() {
		if !requester.Withheld && (media.SameName(requester.DisplayName, name) || declaresRequester(person, requester)) {
			found = lists.AppendNew(found, linkedAccounts(requester, server.Name, all)...)
		}
	}
	return found, len(found) > 1, nil
}

// declaredPerson is the one in the settings who has that name, or an account of it. It is zero for none.
func (r *Reader) declaredPerson(name string) config.Person {
	people := r.stack.Settings.People
	if person, found := lists.Find(people, func(p config.Person) bool { return media.SameName(p.Name, name) }); found {
		return person
	}

	owners := lists.Where(people, func(p config.Person) bool {
		return slices.ContainsFunc(p.Accounts, func(a config.Account) bool { return media.SameName(a.User, name) })
	})
	if len(owners) != 1 {
		return config.Person{}
	}
	return owners[0]
}

// requesterAccounts returns a requester's accounts on a server. Where nothing links them it goes by name.
func (r *Reader) requesterAccounts(requester media.Requester, server string, all []media.Account) []media.Account {
	// Naming the account would give away who requested it.
	if requester.Withheld {
		return nil
	}

	found := linkedAccounts(requester, server, all)
	for _, person := range r.stack.Settings.People {
		if declaresRequester(person, requester) {
			found = lists.AppendNew(found, declaredAccounts(person, server, all)...)
		}
	}

	if len(found) > 0 {
		return found
	}
	return lists.Where(all, func(a media.Account) bool { return media.SameName(a.Name, requester.DisplayName) })
}

func linkedAccounts(requester media.Requester, server string, all []media.Account) []media.Account {
	return lists.Where(all, func(a media.Account) bool {
		owns := a.ID == media.OwnerID && requester.UniqueName != "" && strings.EqualFold(a.Name, requester.UniqueName)
		return owns || slices.Contains(requester.Accounts, media.KeyOf(server, a.ID))
	})
}

func declaredAccounts(person config.Person, server string, all []media.Account) []media.Account {
	var found []media.Account
	for _, wanted := range person.Accounts {
		if matches := matchAccounts(all, wanted.User); wanted.Instance == server && len(matches) == 1 {
			found = lists.AppendNew(found, matches[0])
		}
	}
	return found
}

func declaresRequester(person config.Person, requester media.Requester) bool {
	return slices.ContainsFunc(person.Accounts, func(a config.Account) bool {
		return a.Instance == requester.Instance && (a.User == strconv.Itoa(requester.ID) || media.SameName(a.User, requester.DisplayName))
	})
}

// matchAccounts is findAccounts, except that of several it prefers the one whose name is spelt just so.
func matchAccounts(all []media.Account, user string) []media.Account {
	var found []media.Account
	for _, match := range findAccounts(lists.Map(all, func(a media.Account) account { return account{id: a.ID, name: a.Name} }), user) {
		found = append(found, lists.Where(all, func(a media.Account) bool { return a.ID == match.id })...)
	}

	if exact := lists.Where(found, func(a media.Account) bool { return a.Name == user }); len(exact) == 1 {
		return exact
	}
	return found
}
