package setup

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/apps/seerr"
	"bosun/internal/apps/upstream"
	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// These reads give away keys and private addresses. They are made here and not in
// the adapters so that no tool can reach them: this package imports the tools.

// LinkSources names the kinds of app that know of others, as in "Prowlarr or Seerr".
func LinkSources(conjunction string) string {
	sources := lists.Where(apps.All, func(app config.App) bool { return app.Links != config.NoLinks })

	return inWords(sources.Titles(), conjunction)
}

// Link is an app that a Prowlarr or a Seerr is set up to reach.
type Link struct {
	// Entry has a key only if the source gave it away. Its name may be taken: see FreeName.
	Entry
	App config.App
	// From is the instance that knows it.
	From string
}

// HasLinks reports whether an instance can be asked what it links to.
func HasLinks(i config.Instance) bool {
	return i.Enabled && i.App.Links != config.NoLinks
}

// Links lists the linked apps that are not set up yet. It asks only Prowlarr and Seerr. With an error it still returns what it could read.
func Links(ctx context.Context, c *bosun.Core) (links []Link, err error) {
	instances := c.Settings().Instances
	for _, source := range instances {
		if !HasLinks(source) {
			continue
		}
		found, failure := linksOf(ctx, source)
		err = errors.Join(err, failure)
		for _, link := range found {
			at := slices.IndexFunc(links, link.sameAs)
			switch {
			case slices.ContainsFunc(instances, link.isSetUpAs):
			case at < 0:
				links = append(links, link)
			case link.Key.IsSet() && !links[at].Key.IsSet():
				links[at] = link
			}
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int {
		return cmp.Or(apps.All.Compare(a.App, b.App), strings.Compare(a.Name, b.Name))
	})
	return links, err
}

// sameAs goes by the key too, since each source has its own name for a host.
func (l Link) sameAs(other Link) bool {
	return l.App.Name == other.App.Name && (strings.EqualFold(l.Address, other.Address) || l.Key.IsSet() && l.Key.Reveal() == other.Key.Reveal())
}

func (l Link) isSetUpAs(i config.Instance) bool {
	return i.URL != nil && l.sameAs(Link{App: i.App, Entry: Entry{Address: i.URL.String(), Key: i.APIKey}})
}

// linkReader gathers one source's links.
type linkReader struct {
	source config.Instance
	client *upstream.Client
	links  []Link
	err    error
}

func linksOf(ctx context.Context, source config.Instance) ([]Link, error) {
	// With no X-Api-User, Seerr answers as its admin, who alone may read the settings.
	r := &linkReader{source: source, client: upstream.New(source, upstream.Dialect{
		Marked:    seerr.Marked, // Only Seerr is asked for a page that it may lack.
		Authorize: func(r *http.Request) { r.Header.Set("X-Api-Key", source.APIKey.Reveal()) },
	})}
	defer r.client.Close()

	switch source.App.Links {
	case config.ProviderLinks:
		r.readProviders(ctx)
	case config.SettingsLinks:
		r.readSettings(ctx)
	}

	return r.links, r.err
}

// get stops at the first failure, so that a source that is down is waited for once.
func (r *linkReader) get(ctx context.Context, path string, out any) {
	if r.err == nil {
		r.err = r.client.Get(ctx, path, nil, out)
	}
}

func (r *linkReader) readProviders(ctx context.Context) {
	type provider struct {
		Name           string `json:"name"`
		Implementation string `json:"implementation"`
		Fields         []struct {
			Name  string `json:"name"`
			Value any    `json:"value"`
		} `json:"fields"`
	}
	var applications, clients []provider
	r.get(ctx, "applications", &applications)
	r.get(ctx, "downloadclient", &clients)
	for _, row := range append(applications, clients...) {
		fields := map[string]any{}
		for _, field := range row.Fields {
			fields[field.Name] = field.Value
		}
		text := func(name string) string { value, _ := fields[name].(string); return strings.TrimSpace(value) }
		port, _ := fields["port"].(float64)
		address := cmp.Or(text("baseUrl"), joinAddress(fields["useSsl"] == true, text("host"), int(port), text("urlBase")))
		r.add(strings.ToLower(row.Implementation), row.Name, address, text("apiKey"), text("username"))
	}
}

func (r *linkReader) readSettings(ctx context.Context) {
	type server struct {
		Name     string `json:"name"`
		Hostname string `json:"hostname"`
		IP       string `json:"ip"`
		Port     int    `json:"port"`
		UseSSL   bool   `json:"useSsl"`
		BaseURL  string `json:"baseUrl"`
		URLBase  string `json:"urlBase"`
		APIKey   string `json:"apiKey"`
		Is4K     bool   `json:"is4k"`
	}
	add := func(app, label string, s server) {
		r.add(app, label, joinAddress(s.UseSSL, cmp.Or(s.Hostname, s.IP), s.Port, cmp.Or(s.BaseURL, s.URLBase)), s.APIKey, "")
	}
	for _, app := range []string{"sonarr", "radarr"} {
		var servers []server
		r.get(ctx, "settings/"+app, &servers)
		for _, s := range servers {
			if s.Is4K {
				s.Name = app + " 4k"
			}
			add(app, s.Name, s)
		}
	}
	var plex, jellyfin server
	r.get(ctx, "settings/plex", &plex)
	add("plex", "", plex)
	if r.err == nil {
		if r.get(ctx, "settings/jellyfin", &jellyfin); fault.HasStatus(r.err, http.StatusNotFound) {
			r.err = nil // Overseerr has no such page.
		}
		if jellyfin.IP != "" || jellyfin.Hostname != "" {
			add(r.jellyfinOrEmby(ctx), "", jellyfin)
		}
	}
}

// jellyfinOrEmby says which of the two Seerr uses, since it keeps either on Jellyfin's page. It is blank if Seerr does not answer.
func (r *linkReader) jellyfinOrEmby(ctx context.Context) string {
	const embyType = 3

	var settings struct {
		MediaServerType int `json:"mediaServerType"`
	}
	r.get(ctx, "settings/public", &settings)

	switch {
	case r.err != nil:
		return ""
	case settings.MediaServerType == embyType:
		return "emby"
	}
	return "jellyfin"
}

func joinAddress(secure bool, host string, port int, base string) string {
	address := url.URL{Scheme: "http", Host: strings.TrimSpace(host), Path: strings.Trim(base, "/ ")}
	if address.Host == "" {
		return ""
	}
	if secure {
		address.Scheme = "https"
	}
	if port != 0 {
		address.Host = net.JoinHostPort(strings.Trim(address.Host, "[]"), strconv.Itoa(port))
	}
	return address.String()
}

// add leaves out an app that bosun does not know and an address that it could not use.
func (r *linkReader) add(kind, label, address, key, username string) {
	app, known := apps.All.Of(kind)
	u, err := url.Parse(address)
	if !known || app.Can(media.RunsContainers) || err != nil {
		return
	}
	u.User, u.RawQuery, u.Fragment = nil, "", "" // The address will be shown.
	// The source's localhost is the source's machine.
	if there := r.source.URL.Hostname(); isLoopback(u.Hostname()) && !isLoopback(there) {
		u.Host = strings.TrimSuffix(net.JoinHostPort(there, u.Port()), ":")
	}
	u, err = app.ParseAddress(u.String())
	if err != nil {
		return
	}
	link := Link{App: app, From: r.source.Name, Entry: Entry{Name: nameLike(app, label), Address: u.String()}}
	if app.Key != "" && strings.Trim(key, "*") != "" { // Prowlarr gives asterisks for keys and passwords.
		link.Key = config.NewSecret(key)
	}
	if app.Login == config.UserAndPassword {
		link.Username = username
	}
	r.links = append(r.links, link)
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// nameLike makes radarr-4k of "Radarr (4K)". A label that does not name the app, or is long, gives the app's name.
func nameLike(app config.App, label string) string {
	const longest = 16
	before, after, named := strings.Cut(strings.ToLower(label), app.Name)
	suffix := strings.Join(strings.FieldsFunc(before+" "+after, notAlphanumeric), "-")
	if !named || suffix == "" || len(suffix) > longest {
		return app.Name
	}
	return app.Name + "-" + suffix
}

// FreeName returns the name, with a number if an instance has it already.
func FreeName(settings *config.Settings, name string) string {
	free := name
	for n := 2; ; n++ {
		if _, taken := settings.Instance(free); !taken {
			return free
		}
		free = name + "-" + strconv.Itoa(n)
	}
}
