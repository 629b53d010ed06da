package plex

import (
	"context"
	"encoding/xml"
	"net/http"
	"net/url"

	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
)

const (
	serviceName    = "plex.tv"
	serviceSetting = "use_plex_tv"
)

// plexTV is a client of plex.tv, which holds the accounts of a server's users and their tokens.
type plexTV struct {
	api *upstream.Client
	// server is the name of the instance that it is asked about.
	server string
}

// newPlexTV takes none of the instance's headers or TLS settings, which are for the server alone.
func newPlexTV(server config.Instance, clientID string) *plexTV {
	service := config.Instance{Name: serviceName, App: config.App{Title: serviceName}, URL: server.AccountsURL, Timeout: server.Timeout}
	dialect := upstream.Dialect{
		// No proxy of the owner's stands before it.
		Marked: func(upstream.Reply) bool { return true },
		Authorize: func(r *http.Request) {
			r.Header.Set("X-Plex-Client-Identifier", clientID)
			r.Header.Set("X-Plex-Product", product)
		},
	}
	return &plexTV{api: upstream.New(service, dialect), server: server.Name}
}

func (tv *plexTV) readJSON(ctx context.Context, token config.Secret, r upstream.Request, out any) error {
	r.Header = http.Header{}
	if token.IsSet() {
		r.Header.Set(tokenHeader, token.Reveal())
	}
	return tv.reword(tv.api.Do(ctx, r, out))
}

// readXML is for the paths from before /api/v2, which give no JSON.
func (tv *plexTV) readXML(ctx context.Context, token config.Secret, r upstream.Request, out any) error {
	r.Header = http.Header{"Accept": {"application/xml"}, tokenHeader: {token.Reveal()}}

	var body []byte
	if err := tv.api.Do(ctx, r, &body); err != nil {
		return tv.reword(err)
	}
	if xml.Unmarshal(body, out) != nil {
		return tv.reword(fault.New(fault.Unexpected, "Not its XML."))
	}
	return nil
}

// reword replaces advice about an app's address and key, and paths that hold the server's id.
func (tv *plexTV) reword(err error) error {
	if err == nil {
		return nil
	}

	failure := *fault.From(err)
	switch failure.Code {
	case fault.Authentication:
		failure.Message = "plex.tv did not accept the token of " + tv.server + "."
		failure.Remedy = signInAdvice(tv.server)
	case fault.Unavailable, fault.Timeout:
		failure.Remedy = "Check that bosun's machine can reach plex.tv, then try again."
	case fault.Unexpected:
		failure.Message = "plex.tv gave an answer that bosun cannot use."
		failure.Remedy = "Try again later."
	}
	return &failure
}

func signInAdvice(server string) string {
	return "Sign in as the server's owner, with `bosun setup " + server + "` or under Apps in the dashboard."
}

// resource is a server or a player that an account may use.
type resource struct {
	MachineID string `json:"clientIdentifier"`
	Owned     flag   `json:"owned"`
	Token     string `json:"accessToken"`
}

// resource returns an account's entry for one server, or nil if it may not use that server.
func (tv *plexTV) resource(ctx context.Context, token config.Secret, machineID string) (*resource, error) {
	var resources []resource
	request := upstream.Request{Path: "api/v2/resources", Query: url.Values{"includeHttps": {"1"}, "includeRelay": {"1"}}}
	if err := tv.readJSON(ctx, token, request, &resources); err != nil {
		return nil, err
	}

	for _, found := range resources {
		if found.MachineID == machineID {
			return &found, nil
		}
	}
	return nil, nil
}

// checkOwner fails for any other account, whose lists of users would lack this server's with no sign of that.
func (tv *plexTV) checkOwner(ctx context.Context, token config.Secret, machineID string) error {
	server, err := tv.resource(ctx, token, machineID)
	if err != nil {
		return err
	}

	if server == nil || !server.Owned.on() {
		return fault.New(fault.Authentication, "plex.tv does not know that account as the owner of %s.", tv.server).Fix("%s", signInAdvice(tv.server))
	}
	return nil
}

// contact is a friend or a Home member of the owner's, whether or not they may use the server.
type contact struct {
	ID        string `xml:"id,attr"`
	Title     string `xml:"title,attr"`
	Home      bool   `xml:"home,attr"`
	Protected bool   `xml:"protected,attr"`
	Servers   []struct {
		MachineID string `xml:"machineIdentifier,attr"`
		Pending   bool   `xml:"pending,attr"`
	} `xml:"Server"`
}

// shareOf reports whether a server is shared with the contact, and whether they have yet to accept.
func (c contact) shareOf(machineID string) (listed, pending bool) {
	for _, server := range c.Servers {
		if server.MachineID == machineID {
			return true, server.Pending
		}
	}
	return false, false
}

func (tv *plexTV) contacts(ctx context.Context, owner config.Secret) ([]contact, error) {
	var list struct {
		XMLName  xml.Name  `xml:"MediaContainer"`
		Contacts []contact `xml:"User"`
	}
	err := tv.readXML(ctx, owner, upstream.Request{Path: "api/users"}, &list)
	return list.Contacts, err
}

// share is one account's access to the server.
type share struct {
	UserID   string `xml:"userID,attr"`
	Username string `xml:"username,attr"`
	Token    string `xml:"accessToken,attr"`
}

func (tv *plexTV) shares(ctx context.Context, owner config.Secret, machineID string) ([]share, error) {
	var list struct {
		XMLName xml.Name `xml:"MediaContainer"`
		Shares  []share  `xml:"SharedServer"`
	}
	err := tv.readXML(ctx, owner, upstream.Request{Path: "api/servers/" + machineID + "/shared_servers"}, &list)
	return list.Shares, err
}

// switchTo returns a Home member's token for plex.tv, which the server does not take.
func (tv *plexTV) switchTo(ctx context.Context, owner config.Secret, userID string) (config.Secret, error) {
	if !isID(userID) {
		return config.Secret{}, tv.reword(fault.New(fault.Unexpected, "Not an id."))
	}

	var user struct {
		Token string `xml:"authenticationToken,attr"`
	}
	// It changes nothing, but plex.tv soon limits a client that repeats it.
	request := upstream.Request{Method: http.MethodPost, Path: "api/home/users/" + userID + "/switch", Harmless: true, Costly: true}
	if err := tv.readXML(ctx, owner, request, &user); err != nil {
		return config.Secret{}, err
	}

	if user.Token == "" {
		return config.Secret{}, tv.reword(fault.New(fault.Unexpected, "No token."))
	}
	return config.NewSecret(user.Token), nil
}
