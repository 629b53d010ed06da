package plex

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// ownerID is the owner's on the server. Everyone else has their id on plex.tv.
const ownerID = "1"

// accounts is the server's own list of those who use it or once did: names by id. A name may be blank.
type accounts map[string]string

func (a accounts) name(id string) string {
	return cmp.Or(a[id], "account "+id)
}

func (a accounts) names() []string {
	return slices.DeleteFunc(slices.Collect(maps.Values(a)), func(name string) bool { return name == "" })
}

// others lists the ids of all but the owner.
func (a accounts) others() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(id string) bool { return id == ownerID })
}

// note adds an account that only the history knows.
func (a accounts) note(id string) {
	if _, known := a[id]; !known && isID(id) {
		a[id] = ""
	}
}

// accounts is refused to anyone but the owner. Their history would be their own alone, with no sign of that.
func (c *Client) accounts(ctx context.Context) (accounts, error) {
	found, err := get[struct {
		Account []struct {
			ID   upstream.Text `json:"id"`
			Name string        `json:"name"`
		}
	}](ctx, c, upstream.Request{Path: "accounts"})
	if fault.Is(err, fault.Authentication) {
		return accounts{}, fault.From(err).Fix("%s", c.ownerTokenAdvice())
	}
	if err != nil {
		return accounts{}, err
	}

	all := accounts{}
	for _, account := range found.Account {
		// Account 0 is nobody.
		all.note(string(account.ID))
		if account.Name != "" {
			all[string(account.ID)] = mediaserver.UserName(account.Name)
		}
	}

	// A list that lacks the owner would pass for a server that nobody else uses.
	if _, listed := all[ownerID]; !listed {
		return all, fault.New(fault.Unexpected, "%s's list of accounts lacks its owner.", c.instance.Name).Fix("%s", c.ownerTokenAdvice())
	}
	return all, nil
}

func (c *Client) ownerTokenAdvice() string {
	return "Set " + c.instance.Setting("TOKEN") + " to the token of the server's owner: no other sees everyone's plays."
}

// Accounts implements media.AccessChecker. With plex.tv it has those too who have a share and have not used it yet.
func (c *Client) Accounts(ctx context.Context) ([]media.Account, error) {
	known, err := c.accounts(ctx)
	if err != nil {
		return nil, err
	}

	list := []media.Account{{ID: ownerID, Name: known.name(ownerID), Admin: true}}
	if c.directory != nil {
		// While plex.tv is down the server's own list will do. Reading as one of them then fails, and says why.
		if users, err := c.directory.users(ctx, known); err == nil {
			list = append(list, lists.Map(users, func(u user) media.Account { return media.Account{ID: u.id, Name: u.name} })...)
			return append(list, known.former(users)...), nil
		}
	}

	for _, id := range known.others() {
		list = append(list, media.Account{ID: id, Name: known.name(id)})
	}
	return list, nil
}

// former lists those who have used the server and are not among its users now.
func (a accounts) former(users []user) []media.Account {
	var former []media.Account
	for _, id := range a.others() {
		if !slices.ContainsFunc(users, func(u user) bool { return u.id == id }) {
			former = append(former, media.Account{ID: id, Name: a.name(id), Disabled: true, Former: true})
		}
	}
	return former
}
