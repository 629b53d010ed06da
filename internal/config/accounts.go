package config

import (
	"context"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// AccountService is the service on the internet that holds an app's users. bosun contacts it
// only for an instance whose owner has turned it on, or is signing in to do so.
type AccountService struct {
	// Name is also its host, which is reached by HTTPS.
	Name string
	// Setting turns it on. In upper case it ends the name of a variable that does the same.
	Setting string
	// StandInSuffix ends the name of the variable that puts a stand-in on this machine in its place.
	StandInSuffix string
	// Purpose is a sentence on what the owner gains by it.
	Purpose string
	// Warning is a sentence to read before opening a sign-in link.
	Warning string
	// BeginSignIn starts a sign-in as the owner of the instance, which needs no credential yet.
	BeginSignIn func(ctx context.Context, instance Instance) (SignIn, error)
}

// SignIn is a sign-in by link that has begun.
type SignIn interface {
	// Link is the page that the person opens.
	Link() string
	// Token is not set until they have signed in there.
	Token(ctx context.Context) (Secret, error)
}

// AccountUser is an Adapter whose app has an AccountService.
type AccountUser interface {
	// CheckAccounts proves that the service takes the credential as the owner's. It asks nothing while the service is off.
	CheckAccounts(ctx context.Context) error
	// OnSecret has hide told of each credential that the service gives, before it is used.
	OnSecret(hide func(Secret))
}

// AccountsVariable is the name of the variable that turns the instance's account service on or off.
func (i Instance) AccountsVariable() string {
	return i.Variable(strings.ToUpper(i.App.Accounts.Setting))
}

// accountsURL returns nil for a stand-in that is not on this machine, since it would be sent the owner's token.
func (env environment) accountsURL(app App, name string) (variable string, address *url.URL) {
	service := app.Accounts
	variable = Instance{Name: name}.Variable(service.StandInSuffix)
	if env[variable] == "" {
		variable = Instance{Name: app.Name}.Variable(service.StandInSuffix)
	}
	if env[variable] == "" {
		return variable, &url.URL{Scheme: "https", Host: service.Name}
	}

	address, err := url.Parse(strings.TrimRight(env[variable], "/"))
	if err != nil || address.Scheme != "http" || address.User != nil {
		return variable, nil
	}
	host, err := netip.ParseAddr(address.Hostname())
	if err != nil || !host.IsLoopback() {
		return variable, nil
	}
	return variable, address
}

func (l *loader) readAccountVariables(env environment, d *draft) {
	service := d.App.Accounts
	if service == nil {
		return
	}

	variable, address := env.accountsURL(d.App, d.Name)
	if address == nil {
		l.fail(variable, "is only for a stand-in for %s on this machine. Write it as http://127.0.0.1:1234, or remove it", service.Name)
	}
	d.AccountsURL = address

	variable = d.AccountsVariable()
	if env[variable] == "" {
		return
	}
	on, err := strconv.ParseBool(env[variable])
	if err != nil {
		l.fail(variable, "must be true or false")
	}
	d.UseAccounts = on
}
