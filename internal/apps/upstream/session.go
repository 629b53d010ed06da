package upstream

import (
	"context"

	"bosun/internal/fault"
)

// Session is a sign-in that is made on first use and renewed when it lapses.
// A rejected password is never tried again, because apps ban for that.
type Session struct {
	login func(context.Context) (token string, err error)
	// turn is held while the fields below are used.
	turn     chan struct{}
	token    string
	signIns  int
	current  bool
	rejected error
}

// NewSession returns a session. login fails with fault.Authentication for a wrong password.
func NewSession(login func(context.Context) (token string, err error)) *Session {
	return &Session{login: login, turn: make(chan struct{}, 1)}
}

// Run makes a call with a token. If that fails with fault.Authentication, the
// app has done nothing, so it is made once more after a new sign-in.
func (s *Session) Run(ctx context.Context, call func(token string) error) (err error) {
	lapsed := -1
	for range 2 {
		var token string
		if token, lapsed, err = s.signIn(ctx, lapsed); err != nil {
			return fault.Unsent(err)
		}
		if err = call(token); !fault.Is(err, fault.Authentication) {
			break
		}
	}
	return err
}

// signIn returns the token and its number, replacing it if it is still the one that lapsed.
func (s *Session) signIn(ctx context.Context, lapsed int) (token string, number int, err error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return "", 0, ctx.Err()
	}
	if s.rejected != nil {
		return "", 0, s.rejected
	}
	if !s.current || s.signIns == lapsed {
		s.token, err = s.login(ctx)
		s.signIns, s.current = s.signIns+1, err == nil
		if fault.Is(err, fault.Authentication) {
			s.rejected = err
		}
	}
	return s.token, s.signIns, err
}
