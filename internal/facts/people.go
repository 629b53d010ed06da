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
	key      media.AccountKey
	instance string
	id       string
	name     string
}

func serverAccount(server, id, name string) account {
	return account{key: media.KeyOf(server, id), instance: server, id: id, name: name}
}

func requesterAccount(requester media.Requester) account {
	return account{key: requesterKey(requester), instance: requester.Instance, id: strconv.Itoa(requester.ID), name: requester.DisplayName}
}

func newPeople() *People {
	return &People{persons: map[media.AccountKey]*person{}}
}

// JoinPeople joins everyone who has made a request to the media servers' accounts.
// coverage is by the server's name, and lacks the servers that could not be read.
func (r *Reader) JoinPeople(coverage map[string]media.Coverage) *People {
	people := newPeople()

	var accounts []account
	for server, users := range coverage {
		for _, user := range users {
			accounts = append(accounts, serverAccount(server, user.UserID, user.User))
		}
	}

	for _, requester := range r.requesters() {
		people.joinRequester(requester, accounts)
		accounts = append(accounts, requesterAccount(requester))
	}

	for _, declared := range r.stack.Settings.People {
		var keys []media.AccountKey
		for _, wanted := range declared.Accounts {
			there := lists.Where(accounts, func(a account) bool { return a.instance == wanted.Instance })
			found := findAccounts(there, wanted.User)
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

// joinRequester joins a Seerr user to the accounts that they sign in with, and to those of the servers that they own.
// Plex keeps its owner's id to itself, but lists them under their plex.tv user name, which nobody else can have.
func (p *People) joinRequester(requester media.Requester, accounts []account) {
	keys := append([]media.AccountKey{requesterKey(requester)}, requester.Accounts...)

	for _, a := range accounts {
		isOwner := a.id == media.OwnerID && isOnMediaServer(a.key)
		if isOwner && requester.UniqueName != "" && strings.EqualFold(a.name, requester.UniqueName) {
			keys = append(keys, a.key)
		}
	}
	p.join(keys)
}

// withJoined returns those of the accounts that are the same person's as one of them.
func (p *People) withJoined(accounts []account, one account) []account {
	known := p.persons[one.key]
	return lists.Where(accounts, func(a account) bool {
		return a.key == one.key || known != nil && slices.Contains(known.accounts, a.key)
	})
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
