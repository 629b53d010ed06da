package plex

import (
	"context"
	"slices"
	"sync"

	"bosun/internal/fault"
	"bosun/internal/media"
)

// usersAtOnce leaves a small server room to go on streaming.
const usersAtOnce = 4

// gap is what cannot be told of an account, and how to change that.
type gap struct{ what, fix string }

const orAHistory = "connect Tautulli or Tracearr, which record unfinished plays."

var (
	gapNoToken = gap{
		what: "plex.tv gives no token for some users, so Plex tells only their finished plays.",
		fix:  "Share the libraries with them again in Plex, or " + orAHistory,
	}
	gapPIN = gap{
		what: "Plex tells only the finished plays of a Home member whose profile needs a PIN.",
		fix:  "Share the libraries with them under Manage Library Access in Plex, remove the PIN, or " + orAHistory,
	}
	gapRefused = gap{
		what: "Plex refuses the token that plex.tv gives for some users, so it tells only their finished plays.",
		fix:  "Share the libraries with them again in Plex, remove their share, or " + orAHistory,
	}
	gapUnread = gap{
		what: "What some users of Plex are part-way through could not be read this time.",
		fix:  "Try again.",
	}
	gapHidden = gap{
		what: "Plex does not tell a user's progress in titles that are now hidden from them, by a restriction or a library no longer shared.",
		fix:  "Lift that in Plex, or " + orAHistory,
	}
)

func (c *Client) gapOff() gap {
	return gap{
		what: "Without plex.tv, Plex tells only the finished plays of friends and Home members, not what they are part-way through.",
		fix:  "Turn on plex.tv with `bosun setup " + c.instance.Name + "` or under Apps in the dashboard, or " + orAHistory,
	}
}

// coverage is that of a user of whom only the history tells.
func (u user) coverage() media.AccountCoverage {
	return media.AccountCoverage{UserID: u.id, User: u.name, Sees: media.FinishedPlays, Gap: u.gap.what, Fix: u.gap.fix}
}

// reading is what was read as one user. If it was not, user.gap says why.
type reading[T any] struct {
	user  user
	value T
	read  bool
}

// readUsers reads the server as each user but the owner. With an error, none could be read.
func readUsers[T any](ctx context.Context, c *Client, known accounts, read func(*Client, user) (T, error)) ([]reading[T], error) {
	if c.directory == nil {
		return unreadAccounts[T](known, c.gapOff()), nil
	}

	users, err := c.directory.users(ctx, known)
	if err != nil {
		return unreadAccounts[T](known, gapUnread), err
	}
	readings := readAs(c, users, read)

	var refused []string
	for _, r := range readings {
		if r.user.gap == gapRefused {
			refused = append(refused, r.user.id)
		}
	}
	if refused == nil {
		return readings, nil
	}

	// A token ends when its share is made anew or removed.
	users, err = c.directory.renew(ctx, refused)
	if err != nil {
		return unreadAccounts[T](known, gapUnread), err
	}
	readings = slices.DeleteFunc(readings, func(r reading[T]) bool { return !r.read })
	pending := slices.DeleteFunc(slices.Clone(users), func(u user) bool {
		return slices.ContainsFunc(readings, func(r reading[T]) bool { return r.user.id == u.id })
	})
	return append(readings, readAs(c, pending, read)...), nil
}

func unreadAccounts[T any](known accounts, cause gap) []reading[T] {
	var readings []reading[T]
	for _, id := range known.others() {
		readings = append(readings, reading[T]{user: user{id: id, name: known.name(id), gap: cause}})
	}
	return readings
}

func readAs[T any](c *Client, users []user, read func(*Client, user) (T, error)) []reading[T] {
	readings := make([]reading[T], len(users))
	turns := make(chan struct{}, usersAtOnce)

	var group sync.WaitGroup
	for i, u := range users {
		group.Go(func() {
			turns <- struct{}{}
			defer func() { <-turns }()
			readings[i] = readOne(c, u, read)
		})
	}
	group.Wait()
	return readings
}

func readOne[T any](c *Client, u user, read func(*Client, user) (T, error)) reading[T] {
	r := reading[T]{user: u}
	err := u.err
	if u.token.IsSet() {
		err = fault.Guard(func() (err error) {
			r.value, err = read(c.as(u.token), u)
			return err
		})
		r.read = err == nil
	}

	switch {
	case u.token.IsSet() && fault.Is(err, fault.Authentication):
		r.user.gap = gapRefused
	case err != nil:
		r.user.gap = gapUnread
		r.user.err = err
	}
	return r
}
