package upstream

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strings"

	"bosun/internal/config"
	"bosun/internal/fault"
)

func (c *Client) unusable(format string, args ...any) *fault.Error {
	return fault.New(fault.Unexpected, "%s %s.", c.instance.Name, fmt.Sprintf(format, args...))
}

func (c *Client) checkAddress() string {
	return fmt.Sprintf("Check that %s is %s's own address, with its URL base if it has one.", c.instance.Setting("URL"), c.instance.App.Title)
}

func (c *Client) webPage() *fault.Error {
	return c.unusable("answered with an HTML page, such as a login page, instead of its API").
		Fix("%s If a proxy asks for a login, give this instance headers or basic_auth in %s.", c.checkAddress(), config.FileName)
}

// transportFailure never quotes err, which holds the address.
func (c *Client) transportFailure(ctx context.Context, r Request, err error) *fault.Error {
	name, address := c.instance.Name, c.instance.Setting("URL")
	unsent := func(what string) *fault.Error {
		return fault.Unsent(fault.New(fault.Unavailable, "%s could not be reached: %s.", name, what))
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unresolved := errors.AsType[*net.DNSError](err)
	operation, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(context.Cause(ctx), errOwnLimit):
		return fault.New(fault.Timeout, "%s did not answer within %s.", name, c.limitOf(r)).
			Fix("Try again, or raise %s.", strings.TrimPrefix(c.instance.App.TimeoutVariable+" or the instance's timeout", " or "))
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fault.New(fault.Timeout, "%s did not answer within the time that this call allows.", name).
			Fix("Check that %s is running and not overloaded, then try again.", c.instance.App.Title)
	case ctx.Err() != nil:
		return fault.From(ctx.Err())
	case untrusted:
		return unsent("its TLS certificate is not trusted or is for another name").
			Fix("Set instances.%s.ca_file in %s to the authority that signed it, and check %s.", name, config.FileName, address)
	case errors.Is(err, http.ErrSchemeMismatch):
		return unsent("it speaks plain HTTP on that port").Fix("Begin %s with http, not https.", address)
	case unresolved:
		return unsent("its host name does not resolve").Fix("Check the name in %s.", address)
	case c.instance.URL.Scheme == "unix" && errors.Is(err, fs.ErrPermission):
		return unsent("bosun's user may not open its socket").Fix("Add that user to the socket's group, or point %s at a socket proxy.", address)
	case errors.Is(err, fs.ErrNotExist):
		return unsent("there is no socket at that path").Fix("Check that it is running and that %s is right. In a container, mount the socket.", address)
	case operation != nil && operation.Op == "dial":
		return unsent("the connection was refused or has no route").Fix("Check that %s is running and that %s is right.", c.instance.App.Title, address)
	}
	return fault.New(fault.Unavailable, "The connection to %s was dropped.", name).
		Fix("Check that %s is running and that %s is right, then try again.", c.instance.App.Title, address)
}

// Rejected is the failure for a credential that the app turned down with that status.
func (c *Client) Rejected(status int) *fault.Error {
	i, app := c.instance, c.instance.App
	rejected := func(what string) *fault.Error {
		return fault.New(fault.Authentication, "%s, or a proxy in front of it, rejected %s (%d).", i.Name, what, status)
	}
	then := ", and restart bosun" // Only the environment needs that.
	if i.OnlyInFile() {
		then = ""
	}
	switch {
	case i.APIKey.IsSet():
		return rejected("the API key").Fix("Copy the key from %s's %s into %s, then run `bosun doctor`.", app.Title, app.KeyPlace, i.Setting(app.Key))
	case app.Login == config.NoLogin:
		return rejected("the request").Fix("If a proxy asks for a login, give this instance headers or basic_auth in %s.", config.FileName)
	case app.Login == config.PasswordAlone:
		return rejected("the password").Fix("Correct %s%s.", i.Setting("PASSWORD"), then)
	}
	return rejected("the sign-in").Fix("Set %s and %s to the ones that %s takes%s.", i.Setting("USERNAME"), i.Setting("PASSWORD"), app.Title, then)
}

// replacedProxySignIn reports whether the app's credential took the header that a proxy's should have had.
func (c *Client) replacedProxySignIn(sent *http.Request) bool {
	i := c.instance
	if i.ProxyUser != "" {
		user, password, _ := sent.BasicAuth()
		return user != i.ProxyUser || password != i.ProxyPassword.Reveal()
	}

	header := i.Headers["Authorization"]
	return header.IsSet() && sent.Header.Get("Authorization") != header.Reveal()
}

func (c *Client) statusFailure(r Request, response *http.Response) *fault.Error {
	name, app, status := c.instance.Name, c.instance.App, response.StatusCode
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if isVerdict(status) && !c.marked(newReply(r, response, body)) {
		return c.unmarked(r, status)
	}

	if status == http.StatusUnauthorized && c.replacedProxySignIn(response.Request) {
		failure := c.Rejected(status)
		failure.Status = status
		return failure.Fix("%s's own credential takes the Authorization header, so the proxy's sign-in was not sent. "+
			"Have the proxy accept another header, or reach %[1]s without it. If the proxy did let it through: %s", app.Title, failure.Remedy)
	}

	if c.dialect.Refusal != nil {
		if failure := c.dialect.Refusal(r, status, body); failure != nil {
			failure.Status = status
			return failure
		}
	}
	reason := ""
	if c.dialect.Explain != nil && !isHTML(response) {
		if said := c.dialect.Explain(body); said != "" {
			reason = " It said: " + said
		}
	}
	var failure *fault.Error
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		failure = c.Rejected(status)
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity:
		failure = fault.New(fault.Rejection, "%s refused the request (%d).%s", name, status, reason).Fix("Correct that and try again.")
	case status == http.StatusTooManyRequests:
		failure = fault.New(fault.RateLimit, "%s is limiting requests (429).", name).Fix("Wait a minute and try again.")
	case status/100 == 3:
		failure = c.unusable("answered with a redirect (%d), which bosun never follows with a key", status).
			Fix("Set %s to the final address, with https and the URL base if they apply. A redirect to a login page needs headers or basic_auth in %s.",
				c.instance.Setting("URL"), config.FileName)
	case status == http.StatusNotFound:
		failure = fault.New(fault.Unexpected, "%s has nothing at %s (404).%s", name, r.Path, reason).Fix("%s", c.checkAddress())
	default:
		failure = fault.New(fault.Unexpected, "%s answered %s with status %d.%s", name, r.Path, status, reason).
			Fix("See %s's own log for the cause.", app.Title)
	}
	failure.Status = status
	return failure
}
