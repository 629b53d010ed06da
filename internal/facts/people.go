package facts

import (
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// People knows which accounts are one person's: by the ids that the apps share, and by people in the settings.
// It never joins two accounts for having the same name, which could pass one person's play for another's.
type People struct {
	// persons leads from an account, on a media server or in Seerr, to all of its person's.
	persons map[media.AccountKey]*person
}

type person struct {
	accounts []media.AccountKey
}

// account is a user of a media server or of Seerr.
type account struct {
	key  media.AccountKey
	id   string
	name string
}

// JoinPeople joins everyone who has made a request to the media servers' accounts.
// coverage is by the server's name, and lacks the servers that could not be read.
func (r *Reader) JoinPeople(coverage map[string]media.Coverage) *People {
	people := &People{persons: map[media.AccountKey]*person{}}

	accounts := map[string][]account{}
	for server, users := range coverage {
		for _, user := range users {
			accounts[server] = append(accounts[server], account{key: media.KeyOf(server, user.UserID), id: user.UserID, name: user.User})
		}
	}

	for key, requester := range r.requesters() {
		own := account{key: key, id: strconv.Itoa(requester.ID), name: requester.DisplayName}
		accounts[requester.Instance] = append(accounts[requester.Instance], own)

		people.join(slices.Concat([]media.AccountKey{key}, requester.Accounts, ownedServers(requester, coverage)))
	}

	for _, declared := range r.stack.Settings.People {
		var keys []media.AccountKey
		for _, wanted := range declared.Accounts {
			found := findAccounts(accounts[wanted.Instance], wanted.User)
			// Of Seerr's users only the requesters are known, so one who is missing there is no mistake.
			listsEveryone := len(coverage[wanted.Instance]) > 0

			switch {
			case len(found) == 1:
				keys = append(keys, found[0].key)
			case len(found) > 1 || listsEveryone:
				r.Note(wanted.Instance, "which account is "+declared.Name+"'s", unclearAccount(wanted, len(found)))
			}
		}
		people.join(keys)
	}

	return people
}

// Identify returns the requests with each requester's accounts completed, for media.Requester.Is.
func (p *People) Identify(requests []media.Request) []media.Request {
	identified := slices.Clone(requests)
	for i := range identified {
		requester := &identified[i].By
		known := p.persons[requesterKey(*requester)]
		if known != nil {
			requester.Accounts = lists.Where(known.accounts, isOnMediaServer)
		}
	}
	return identified
}

// join makes one person of the accounts, and of all that any of them is already joined to.
func (p *People) join(keys []media.AccountKey) {
	joined := &person{}
	for _, key := range keys {
		joined.accounts = lists.AppendNew(joined.accounts, key)
		if known := p.persons[key]; known != nil {
			joined.accounts = lists.AppendNew(joined.accounts, known.accounts...)
		}
	}

	slices.Sort(joined.accounts)
	for _, key := range joined.accounts {
		p.persons[key] = joined
	}
}

// requesters returns everyone who has made a request.
func (r *Reader) requesters() map[media.AccountKey]media.Requester {
	found := map[media.AccountKey]media.Requester{}
	for _, requests := range r.requestIndex().byTitle {
		for _, request := range requests {
			found[requesterKey(request.By)] = request.By
		}
	}
	return found
}

const requesterPrefix = "requester "

func requesterKey(requester media.Requester) media.AccountKey {
	return media.AccountKey(requesterPrefix + requester.Instance + "/" + strconv.Itoa(requester.ID))
}

func isOnMediaServer(key media.AccountKey) bool {
	return !strings.HasPrefix(string(key), requesterPrefix)
}

// ownedServers returns the requester's accounts on the servers that they own. Plex keeps its owner's id
// to itself, but lists them under their plex.tv user name, which nobody else can have.
func ownedServers(requester media.Requester, coverage map[string]media.Coverage) []media.AccountKey {
	if requester.UniqueName == "" {
		return nil
	}

	var keys []media.AccountKey
	for server, users := range coverage {
		for _, user := range users {
			if user.UserID == media.OwnerID && strings.EqualFold(user.User, requester.UniqueName) {
				keys = append(keys, media.KeyOf(server, user.UserID))
			}
		}
	}
	return keys
}

// findAccounts returns the account with that id, or else those with that name.
func findAccounts(accounts []account, user string) []account {
	id := strings.ToLower(strings.ReplaceAll(user, "-", ""))
	byID := lists.Where(accounts, func(a account) bool { return a.id == id })
	if len(byID) > 0 {
		return byID
	}

	name := mediaserver.UserName(user)
	return lists.Where(accounts, func(a account) bool { return media.SameName(a.name, name) })
}

func unclearAccount(wanted config.Account, matches int) error {
	name := mediaserver.UserName(wanted.User)
	if matches == 0 {
		return fault.New(fault.Unconfigured, "%s has no user %q.", wanted.Instance, name).
			Fix("Correct the name under people in %s.", config.FileName)
	}
	return fault.New(fault.Unconfigured, "%s has %d users called %q.", wanted.Instance, matches, name).
		Fix("Give the user's id under people in %s.", config.FileName)
}
