package jellyfin

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/fault"
)

// usersAtOnce spares a small server.
const usersAtOnce = 4

type user struct {
	ID     string `json:"Id"`
	Name   string
	Policy policy
}

func (c *Client) readUsers(ctx context.Context) ([]user, error) {
	var users []user
	err := c.get(ctx, "Users", nil, &users)
	return users, err
}

func (c *Client) users(ctx context.Context) ([]user, error) {
	users, err := c.dialect.readUsers(ctx)
	if err != nil {
		return nil, err
	}
	if len(users) == 0 { // There is always an administrator.
		return nil, c.misshapen()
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
