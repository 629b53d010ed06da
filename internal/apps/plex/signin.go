package plex

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
)

// signIn is a code that plex.tv exchanges for a token once its owner has opened the link and signed in.
type signIn struct {
	tv        *plexTV
	machineID string
	pinID     string
	link      string
}

type pin struct {
	ID    upstream.Text `json:"id"`
	Code  string        `json:"code"`
	Token string        `json:"authToken"`
}

func beginSignIn(ctx context.Context, instance config.Instance) (config.SignIn, error) {
	// The server is asked first, so that nobody signs in for a wrong address.
	instance.APIKey = config.Secret{}
	server := New(instance, time.Now)
	defer server.Close()
	machineID, err := server.machineID(ctx)
	if err != nil {
		return nil, err
	}

	// A second sign-in under one id would revoke the token that is in use.
	clientID := product + "-" + rand.Text()
	tv := newPlexTV(instance, clientID)

	var created pin
	request := upstream.Request{Method: http.MethodPost, Path: "api/v2/pins", Query: url.Values{"strong": {"true"}}, Harmless: true}
	if err := tv.readJSON(ctx, config.Secret{}, request, &created); err != nil {
		return nil, err
	}
	if !isID(string(created.ID)) || created.Code == "" {
		return nil, tv.reword(fault.New(fault.Unexpected, "No code."))
	}

	page := "https://app.plex.tv"
	if instance.AccountsURL.Host != serviceName {
		page = instance.AccountsURL.String()
	}
	parameters := url.Values{"clientID": {clientID}, "code": {created.Code}, "context[device][product]": {product}}
	return &signIn{tv: tv, machineID: machineID, pinID: string(created.ID), link: page + "/auth#?" + parameters.Encode()}, nil
}

func (s *signIn) Link() string { return s.link }

// Token returns only a token of the server's owner.
func (s *signIn) Token(ctx context.Context) (config.Secret, error) {
	var current pin
	err := s.tv.readJSON(ctx, config.Secret{}, upstream.Request{Path: "api/v2/pins/" + s.pinID}, &current)
	if fault.HasStatus(err, http.StatusNotFound) {
		return config.Secret{}, fault.New(fault.StaleReference, "The sign-in link has expired.").Fix("Ask for a new one.")
	}
	if err != nil || current.Token == "" {
		return config.Secret{}, err
	}

	token := config.NewSecret(current.Token)
	if err := s.tv.checkOwner(ctx, token, s.machineID); err != nil {
		return config.Secret{}, err
	}
	return token, nil
}
