package plex

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/cache"
	"bosun/internal/config"
)

// maxRosterAge keeps the reads of one plan to one round of questions, since plex.tv limits them.
const maxRosterAge = time.Minute

// user is someone other than the owner who may use the server.
type user struct {
	id, name string
	// token is not set for a user who cannot be read. Then gap says why, and err is set if the cause may pass.
	token config.Secret
	gap   gap
	err   error
}

// roster is the users that plex.tv lists, and the server's own accounts at that time.
type roster struct {
	users    []user
	accounts []string
}

// directory gets the users' tokens from plex.tv. They are kept here alone, in memory.
type directory struct {
	owner  *Client
	tv     *plexTV
	roster *cache.Value[roster]
	hide   func(config.Secret)

	// switched has the tokens of Home members, by id, which are costly to get again.
	switched sync.Map
}

func newDirectory(owner *Client) *directory {
	d := &directory{owner: owner, tv: newPlexTV(owner.instance, product), hide: func(config.Secret) {}}
	d.roster = cache.NewValue(owner.now, d.read)
	return d
}

// OnSecret implements config.AccountUser.
func (c *Client) OnSecret(hide func(config.Secret)) {
	if c.directory != nil {
		c.directory.hide = hide
	}
}

// CheckAccounts implements config.AccountUser.
func (c *Client) CheckAccounts(ctx context.Context) error {
	if c.directory == nil {
		return nil
	}

	machineID, err := c.machineID(ctx)
	if err != nil {
		return err
	}
	return c.directory.tv.checkOwner(ctx, c.token, machineID)
}

// users lists those who may use the server now. An account of the server's that is not among them has lost its share.
func (d *directory) users(ctx context.Context, known accounts) ([]user, error) {
	current, err := d.roster.Get(ctx, maxRosterAge)
	if err != nil {
		return nil, err
	}

	// Someone who has come since must not be taken for someone who has left.
	isNew := func(id string) bool { return !slices.Contains(current.accounts, id) }
	if slices.ContainsFunc(known.others(), isNew) {
		current, err = d.roster.Get(ctx, 0)
	}
	return current.users, err
}

// renew lists the users afresh, after the server has refused the tokens of some.
func (d *directory) renew(ctx context.Context, refused []string) ([]user, error) {
	for _, id := range refused {
		d.switched.Delete(id)
	}

	current, err := d.roster.Get(ctx, 0)
	return current.users, err
}

func (d *directory) read(ctx context.Context) (roster, error) {
	known, err := d.owner.accounts(ctx)
	if err != nil {
		return roster{}, err
	}
	machineID, err := d.owner.machineID(ctx)
	if err != nil {
		return roster{}, err
	}
	if err := d.tv.checkOwner(ctx, d.owner.token, machineID); err != nil {
		return roster{}, err
	}

	shares, err := d.tv.shares(ctx, d.owner.token, machineID)
	if err != nil {
		return roster{}, err
	}
	users := map[string]user{}
	for _, share := range shares {
		token := config.NewSecret(share.Token)
		d.hide(token)
		users[share.UserID] = user{id: share.UserID, name: share.Username, token: token, gap: gapNoToken}
	}

	contacts, err := d.tv.contacts(ctx, d.owner.token)
	if err != nil {
		return roster{}, err
	}
	for _, contact := range contacts {
		_, hasUsedServer := known[contact.ID]
		if u, mayUse := d.resolve(ctx, contact, users[contact.ID], machineID, hasUsedServer); mayUse {
			users[contact.ID] = u
		} else {
			delete(users, contact.ID)
		}
	}

	list := slices.SortedFunc(maps.Values(users), func(a, b user) int { return strings.Compare(a.id, b.id) })
	for i, u := range list {
		list[i].name = cmp.Or(known[u.id], mediaserver.UserName(cmp.Or(u.name, known.name(u.id))))
	}
	return roster{users: list, accounts: known.others()}, nil
}

// resolve completes what the list of shares said of a contact, which may be nothing, and reports whether they may use the server.
func (d *directory) resolve(ctx context.Context, c contact, shared user, machineID string, hasUsedServer bool) (user, bool) {
	u := user{id: c.ID, name: cmp.Or(c.Title, shared.name), token: shared.token, gap: gapNoToken}
	listed, pending := c.shareOf(machineID)
	listed = listed || shared.id != ""

	switch {
	case pending && !hasUsedServer:
		return u, false
	case u.token.IsSet():
		return u, true
	case !c.Home:
		return u, listed
	case !listed && !hasUsedServer:
		return u, false
	case c.Protected:
		u.gap = gapPIN
		return u, true
	}

	u.token, u.err = d.homeToken(ctx, c.ID, machineID)
	return u, listed || u.token.IsSet() || u.err != nil
}

// homeToken is not set for a Home member who may not use the server.
func (d *directory) homeToken(ctx context.Context, id, machineID string) (config.Secret, error) {
	if token, held := d.switched.Load(id); held {
		return token.(config.Secret), nil
	}

	account, err := d.tv.switchTo(ctx, d.owner.token, id)
	if err != nil {
		return config.Secret{}, err
	}
	d.hide(account)

	server, err := d.tv.resource(ctx, account, machineID)
	if err != nil || server == nil || server.Token == "" {
		return config.Secret{}, err
	}

	token := config.NewSecret(server.Token)
	d.hide(token)
	d.switched.Store(id, token)
	return token, nil
}
