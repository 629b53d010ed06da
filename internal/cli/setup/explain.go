package setup

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/apps/upstream"
	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
)

// appOnPort returns the only app that usually listens on a port, or the zero App.
func appOnPort(port string) config.App {
	usual := appsOnPort(port)
	if len(usual) != 1 {
		return config.App{}
	}

	return usual[0]
}

func appsOnPort(port string) []config.App {
	return lists.Where(apps.All, func(app config.App) bool { return app.Port != 0 && strconv.Itoa(app.Port) == port })
}

// othersOnPort names the apps that usually listen on an instance's port, as in "Jellyfin's or Emby's". It is blank if its own app does.
func othersOnPort(i config.Instance) string {
	usual := appsOnPort(i.URL.Port())

	// A port such as 8080 is used by too many kinds of app to say anything.
	differs := func(app config.App) bool { return app.Subject != usual[0].Subject }
	if strconv.Itoa(i.App.Port) == i.URL.Port() || slices.ContainsFunc(usual, differs) {
		return ""
	}
	return inWords(lists.Map(usual, func(app config.App) string { return app.Title + "'s" }), "or")
}

// Explain looks closer at a failure of Test, and returns it with a better address if the server names one.
// It asks only the entry's own host and port, without the app's credential.
func Explain(ctx context.Context, c *bosun.Core, entry Entry, err error) (failure *fault.Error, address string) {
	failure = fault.From(err)
	entry.Enabled = new(true)
	e, err := prepare(c.Settings(), entry)
	if err != nil {
		return failure, ""
	}
	i := e.after
	if failure.Code == fault.Unexpected || failure.Code == fault.Authentication {
		address = movedTo(ctx, i, failure.Status)
		if address != "" {
			return fault.New(failure.Code, "The address is not quite right: the server sends its API to %s.", address).Fix("Use that address."), address
		}
		switch app := frontPageOf(ctx, i); {
		case app.Name != "" && app.Name != i.App.Name:
			return fault.New(failure.Code, "That is the address of %s, not of %s.", app.Title, i.App.Title).Fix("Give %s's address, or set this one up as %s.", i.App.Title, app.Name), ""
		case app.Name == i.App.Name && i.URL.Path != "" && failure.Code == fault.Unexpected:
			bare := url.URL{Scheme: i.URL.Scheme, Host: i.URL.Host}
			return fault.New(failure.Code, "%s is there, but its API is not under that path.", app.Title).
				Fix("End the address with its URL base and nothing more. If it has none, use %s.", &bare), bare.String()
		case app.Name == i.App.Name:
			return failure, ""
		}
	}
	if others := othersOnPort(i); others != "" && failure.Code != fault.Unsupported {
		failure = failure.Fix("%s Port %s is usually %s.", failure.Remedy, i.URL.Port(), others)
	}
	return failure, ""
}

// visit reads one path of the instance's server, and returns its body or where it redirects to.
func visit(ctx context.Context, i config.Instance, path string) (body []byte, location *url.URL) {
	root := *i.URL
	root.Path = ""
	i.URL = &root
	i.App.APIPath = ""
	client := upstream.New(i, upstream.Dialect{})
	defer client.Close()
	seen := func(status int, header http.Header) {
		if status/100 == 3 && header.Get("Location") != "" {
			location, _ = root.JoinPath(path).Parse(header.Get("Location"))
		}
	}
	// A failure only means that there is no more to learn.
	_ = client.Do(ctx, upstream.Request{Path: strings.TrimPrefix(path, "/"), Header: http.Header{"Accept": {"text/html"}}, Seen: seen, WebPage: true}, &body)
	return body, location
}

// movedTo returns the address on the same host that a redirect points to. An app
// with a URL base puts it in front of whatever path it was asked for, and a proxy asks for https.
func movedTo(ctx context.Context, i config.Instance, status int) string {
	if status/100 != 3 {
		return ""
	}
	asked := i.URL.Path + "/ping" // Under /api the key is checked first.
	_, to := visit(ctx, i, asked)
	if to == nil || !strings.EqualFold(to.Hostname(), i.URL.Hostname()) || to.Scheme != i.URL.Scheme && to.Scheme != "https" {
		return ""
	}
	base, keepsPath := strings.CutSuffix(to.Path, asked)
	better := url.URL{Scheme: to.Scheme, Host: to.Host, Path: base}
	if base == "" {
		better.Path = i.URL.Path
	}
	if !keepsPath || better.String() == i.URL.String() {
		return ""
	}
	return better.String()
}

// frontPageOf returns the app that the title of the address's page names, or the zero App.
func frontPageOf(ctx context.Context, i config.Instance) config.App {
	const hops = 3 // The URL base, the login page, the page.
	if i.URL.Scheme == "unix" {
		return config.App{}
	}
	path := i.URL.Path + "/"
	for range hops {
		page, to := visit(ctx, i, path)
		if to != nil && to.Scheme == i.URL.Scheme && to.Host == i.URL.Host {
			path = to.Path
			continue
		}
		_, title, _ := strings.Cut(strings.ToLower(string(page)), "<title>")
		title, _, _ = strings.Cut(title, "<")
		// Its own name first: a title may name two.
		for _, app := range append([]config.App{i.App}, apps.All...) {
			if slices.Contains(strings.FieldsFunc(title, notAlphanumeric), app.Name) {
				return app
			}
		}
		break
	}
	return config.App{}
}

func notAlphanumeric(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
