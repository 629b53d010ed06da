package jellyfin

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// usersAtOnce spares a small server.
const usersAtOnce = 4

type user struct {
	ID     string `json:"Id"`
	Name   string
	Policy struct {
		IsDisabled, EnableAllFolders        bool
		EnabledFolders, BlockedMediaFolders []string

		MaxParentalRating                           *int
		BlockedTags, AllowedTags, BlockUnratedItems []string
	}
}

// unrestricted reports whether the user has no parental controls.
func (u user) unrestricted() bool {
	p := u.Policy
	return p.MaxParentalRating == nil && len(p.BlockedTags)+len(p.AllowedTags)+len(p.BlockUnratedItems) == 0
}

// sees follows Jellyfin's own rule, in which a list of blocked libraries overrides the rest.
func (u user) sees(libraryID string) bool {
	listed := func(ids []string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return strings.ReplaceAll(id, "-", "") == libraryID })
	}
	if len(u.Policy.BlockedMediaFolders) > 0 {
		return !listed(u.Policy.BlockedMediaFolders)
	}
	return u.Policy.EnableAllFolders || listed(u.Policy.EnabledFolders)
}

func (c *Client) users(ctx context.Context) (users []user, err error) {
	if err := c.api.Get(ctx, "Users", nil, &users); err != nil {
		return nil, err
	}
	if len(users) == 0 { // There is always an administrator.
		return nil, c.notJellyfin()
	}
	for i := range users {
		users[i].Name = mediaserver.UserName(users[i].Name)
	}
	return users, nil
}

// Hidden implements media.Server. Disabled users are left out.
func (c *Client) Hidden(ctx context.Context) (hidden map[string][]string, told bool, err error) {
	libraries, err := c.Libraries(ctx)
	if err != nil {
		return nil, false, err
	}
	users, err := c.users(ctx)
	hidden = map[string][]string{}
	for _, library := range libraries {
		for _, u := range users {
			if !u.Policy.IsDisabled && !u.sees(library.ID) {
				hidden[library.ID] = append(hidden[library.ID], u.Name)
			}
		}
	}
	return hidden, err == nil, err
}

// perUser reads for each user, since Jellyfin keeps no record across them, and returns the failures in the users' order.
// part words what is read, with %s for the user.
func perUser[T any](users []user, part string, read func(user, *T) error) (values []T, unread []error) {
	values, unread = make([]T, len(users)), make([]error, len(users))
	var group sync.WaitGroup
	turns := make(chan struct{}, usersAtOnce)
	for i, u := range users {
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			if err := fault.Guard(func() error { return read(u, &values[i]) }); err != nil {
				unread[i] = mediaserver.Unread(fmt.Sprintf(part, u.Name), err)
			}
		})
	}
	group.Wait()
	return values, slices.DeleteFunc(unread, func(err error) bool { return err == nil })
}

// Accounts implements media.Server.
func (c *Client) Accounts(ctx context.Context) ([]media.Account, error) {
	users, err := c.users(ctx)
	return lists.Map(users, func(u user) media.Account { return media.Account{ID: u.ID, Name: u.Name} }), err
}
