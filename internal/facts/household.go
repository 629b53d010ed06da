package facts

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/seerr"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Person is one member of the household, with the accounts that are known to be theirs.
type Person struct {
	Name string
	// Listed is their entry under people in the settings, or nil.
	Listed   *config.Person
	Accounts []ServerAccount
	// SeerrUser is their user in the first Seerr, or 0.
	SeerrUser int
	// Unread has, by instance, why an account that they may have there is not known.
	Unread map[string]error
}

// ServerAccount is an account and the server that has it.
type ServerAccount struct {
	media.Account
	Server Server
}

// MaxAge is the age that a title must be rated for. limited is false for someone who has no such limit.
func (p *Person) MaxAge() (age int, limited bool) {
	if p.Listed == nil || p.Listed.MaxAge == nil {
		return 0, false
	}
	return *p.Listed.MaxAge, true
}

// Is reports whether a record of watching is the person's.
func (p *Person) Is(viewer media.Viewer) bool {
	return slices.ContainsFunc(p.Accounts, func(a ServerAccount) bool {
		return a.Server.Name == viewer.Server && a.ID == viewer.UserID
	})
}

// member is a person, and how they can be named.
type member struct {
	*Person
	// accounts are all of theirs, the one in Seerr too.
	accounts []account
}

// household is everyone who is listed in the settings or has an account.
type household struct {
	members []member
	// unread has the failure of each instance whose users could not be read.
	unread map[string]error
	// failure tells of them all. doubt tells of those that could make an account someone else's,
	// or a listed person's: every media server, and Seerr once anyone is listed.
	failure, doubt error
}

// Household lists everyone. The apps whose users could not be read are listed as unchecked.
func (r *Reader) Household() []*Person {
	return lists.Map(r.household().members, func(m member) *Person { return m.Person })
}

// Person returns the one whom a name means: a name under people, else an account's name on a
// media server, else a user's name in Seerr. "name@instance" picks among accounts of one name.
func (r *Reader) Person(name string) (*Person, error) {
	home := r.household()
	found := home.named(name)

	switch {
	case len(found) == 1 && found[0].Listed != nil:
		return found[0].Person, nil
	case home.doubt != nil:
		return nil, home.doubt
	case len(found) == 1:
		return found[0].Person, nil
	case home.failure != nil:
		return nil, home.failure
	case len(found) > 1:
		return nil, fault.New(fault.InvalidInput, "%d people are called %q.", len(found), name).
			Fix("Use one of: %s. If they are one person, list their accounts under people in %s.", home.choices(found), config.FileName)
	case len(home.members) == 0:
		return nil, fault.New(fault.Unconfigured, "No viewer is known.").
			Fix("Set up a media server or Seerr, or list people in %s.", config.FileName)
	}

	return nil, fault.New(fault.InvalidInput, "Nobody is called %q.", name).Fix("Use one of: %s.", home.choices(home.members))
}

// named returns those whom a name can mean, by the first kind of name that fits anyone.
func (h *household) named(name string) []member {
	listed := lists.Where(h.members, func(m member) bool { return m.Listed != nil && media.SameName(m.Name, name) })
	if len(listed) > 0 {
		return listed
	}

	user, instance, _ := strings.Cut(name, "@")
	having := func(onServer bool) []member {
		return lists.Where(h.members, func(m member) bool {
			return slices.ContainsFunc(m.accounts, func(a account) bool {
				isThere := instance == "" || strings.EqualFold(a.instance, instance)
				isNamed := media.SameName(a.name, user) || instance != "" && a.id == user
				return isThere && isNamed && isOnMediaServer(a.key) == onServer
			})
		})
	}

	if found := having(true); len(found) > 0 {
		return found
	}
	return having(false)
}

// choices names each member so that the name means them alone.
func (h *household) choices(members []member) string {
	const most = 30

	names := lists.Map(members, func(m member) string {
		means := func(name string) bool {
			found := h.named(name)
			return len(found) == 1 && found[0].Person == m.Person
		}
		if m.Listed != nil || means(m.Name) {
			return strconv.Quote(m.Name)
		}

		first := m.accounts[0]
		if name := first.name + "@" + first.instance; means(name) {
			return strconv.Quote(name)
		}
		return strconv.Quote(first.id + "@" + first.instance)
	})
	return strings.Join(media.Abridged(names, most), ", ")
}

func (r *Reader) household() *household {
	return joinOnce(r, key{fact: "household"}, func() *household {
		home := &household{unread: map[string]error{}}
		accounts, people := r.readAccounts(home)

		for i := range r.stack.Settings.People {
			home.addListed(&r.stack.Settings.People[i], accounts, people)
		}
		for _, a := range accounts {
			if !home.has(a) {
				home.members = append(home.members, member{Person: &Person{Name: a.name}, accounts: people.withJoined(accounts, a)})
			}
		}

		for _, m := range home.members {
			r.complete(m, home.unread)
		}
		return home
	})
}

// readAccounts returns the users of the media servers and then of the first Seerr, and which of them the apps join.
func (r *Reader) readAccounts(home *household) ([]account, *People) {
	var onServers []stack.Part[Server, []media.Account]
	var inSeerr []stack.Part[Seerr, []media.Requester]
	// Seerr shows everyone's accounts only to the user that bosun is set up with.
	seerrs := stack.Having[*seerr.Client](r.stack)
	r.Parallel(
		func() { onServers = stack.Gather(r.Servers(), r.Accounts) },
		func() { inSeerr = stack.Gather(seerrs[:min(len(seerrs), 1)], r.seerrUsers) },
	)

	var accounts []account
	for _, part := range onServers {
		if part.Err != nil {
			home.miss(part.From.Name, part.Err, true)
		}
		for _, user := range part.Value {
			if !user.Former {
				accounts = append(accounts, serverAccount(part.From.Name, user.ID, user.Name))
			}
		}
	}

	people := newPeople()
	for _, part := range inSeerr {
		if part.Err != nil {
			home.miss(part.From.Name, part.Err, len(r.stack.Settings.People) > 0)
		}
		for _, user := range part.Value {
			user.Instance = part.From.Name
			people.joinRequester(user, accounts)
			accounts = append(accounts, requesterAccount(user))
		}
	}
	return accounts, people
}

func (h *household) miss(instance string, err error, castsDoubt bool) {
	h.unread[instance] = err
	h.failure = JoinFailures(h.failure, err)
	if castsDoubt {
		h.doubt = JoinFailures(h.doubt, err)
	}
}

const whatUsers = "who its users are"

// Accounts lists a server's users.
func (r *Reader) Accounts(server Server) ([]media.Account, error) {
	return readOnce(r, key{fact: "accounts", instance: server.Name}, whatUsers, server.Client.Accounts)
}

func (r *Reader) seerrUsers(from Seerr) ([]media.Requester, error) {
	return readOnce(r, key{fact: "accounts", instance: from.Name}, whatUsers, func(ctx context.Context) ([]media.Requester, error) {
		return from.Client.Users(ctx)
	})
}

// addListed adds a person of the settings. One who is listed without accounts has the account of their name.
func (h *household) addListed(listed *config.Person, accounts []account, people *People) {
	m := member{Person: &Person{Name: listed.Name, Listed: listed, Unread: map[string]error{}}}

	for _, wanted := range listed.Accounts {
		there := lists.Where(accounts, func(a account) bool { return a.instance == wanted.Instance })
		found := findAccounts(there, wanted.User)
		switch {
		case len(found) == 1:
			m.accounts = lists.AppendNew(m.accounts, people.withJoined(accounts, found[0])...)
		case len(there) > 0:
			m.Unread[wanted.Instance] = unclearAccount(wanted, len(found))
		}
	}

	if len(listed.Accounts) == 0 {
		m.takeNamesakes(accounts, people, h.doubt != nil)
	}
	h.members = append(h.members, m)
}

// takeNamesakes gives a person the account that has their name on each app, since the owner has said no more than that name.
func (m *member) takeNamesakes(accounts []account, people *People, inDoubt bool) {
	namesakes := lists.Where(accounts, func(a account) bool { return media.SameName(a.name, mediaserver.UserName(m.Name)) })

	// Anyone can take any name in Seerr, so it counts only when no media server has that name.
	if onServers := lists.Where(namesakes, func(a account) bool { return isOnMediaServer(a.key) }); len(onServers) > 0 || inDoubt {
		namesakes = onServers
	}

	for _, a := range namesakes {
		there := lists.Where(namesakes, func(other account) bool { return other.instance == a.instance })
		if len(there) > 1 {
			m.Unread[a.instance] = unclearAccount(config.Account{Instance: a.instance, User: m.Name}, len(there))
			continue
		}
		m.accounts = lists.AppendNew(m.accounts, people.withJoined(accounts, a)...)
	}
}

func (h *household) has(a account) bool {
	return slices.ContainsFunc(h.members, func(m member) bool { return slices.Contains(m.accounts, a) })
}

// complete fills in a person's accounts, and which apps could not be asked.
func (r *Reader) complete(m member, unread map[string]error) {
	for _, a := range m.accounts {
		server, isServer := lists.Find(r.Servers(), func(s Server) bool { return s.Name == a.instance })
		if isServer {
			users, _ := r.Accounts(server) // The account is one of them, so they were read.
			user, _ := lists.Find(users, func(user media.Account) bool { return user.ID == a.id })
			m.Accounts = append(m.Accounts, ServerAccount{Account: media.Account{ID: a.id, Name: a.name, MaxAge: user.MaxAge}, Server: server})
			continue
		}

		id, _ := strconv.Atoi(a.id) // It was made from a number.
		m.SeerrUser = cmp.Or(m.SeerrUser, id)
	}

	if m.Unread == nil {
		m.Unread = map[string]error{}
	}
	maps.Copy(m.Unread, unread)
}
