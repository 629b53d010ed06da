package servarr

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/media"
	"bosun/internal/redact"
)

// The families of configuration.
const (
	FamilyProvider = "provider"
	FamilyProfile  = "profile"
	FamilyResource = "resource"
)

// Domain is one kind of configuration record that bosun may read.
type Domain struct {
	Name, Family string
	Apps         []string
	route        string
	// shown lists the properties that become fields. Providers have their own allow-list.
	shown string
}

func Domains() []Domain {
	all, managers := []string{Sonarr, Radarr, Prowlarr}, []string{Sonarr, Radarr}
	return []Domain{
		{"indexers", FamilyProvider, all, "indexer", ""},
		{"download_clients", FamilyProvider, all, "downloadclient", ""},
		{"applications", FamilyProvider, []string{Prowlarr}, "applications", ""},
		{"notifications", FamilyProvider, all, "notification", ""},
		{"import_lists", FamilyProvider, managers, "importlist", ""},
		{"metadata", FamilyProvider, managers, "metadata", ""},
		{"proxies", FamilyProvider, []string{Prowlarr}, "indexerproxy", ""},
		{"quality_profiles", FamilyProfile, managers, "qualityprofile", "upgradeAllowed cutoff minFormatScore cutoffFormatScore minUpgradeFormatScore"},
		{"custom_formats", FamilyProfile, managers, "customformat", "includeCustomFormatWhenRenaming"},
		{"release_profiles", FamilyProfile, []string{Sonarr}, "releaseprofile", "enabled indexerId required ignored"},
		{"delay_profiles", FamilyProfile, managers, "delayprofile", "enableUsenet enableTorrent preferredProtocol usenetDelay torrentDelay " +
			"bypassIfHighestQuality bypassIfAboveCustomFormatScore minimumCustomFormatScore order"},
		{"app_profiles", FamilyProfile, []string{Prowlarr}, "appprofile", "enableRss enableAutomaticSearch enableInteractiveSearch minimumSeeders"},
		{"tags", FamilyResource, all, "tag", ""},
		{"root_folders", FamilyResource, managers, "rootfolder", "path accessible freeSpace totalSpace"},
		{"remote_path_mappings", FamilyResource, managers, "remotepathmapping", "remotePath localPath"},
		{"import_list_exclusions", FamilyResource, managers, "", "tvdbId tmdbId title movieTitle movieYear year"},
	}
}

// Paged reports whether the domain is read with Exclusions and not with Settings.
func (d Domain) Paged() bool { return d.route == "" }

// Settings lists the safe part of a domain's records.
func (c *Client) Settings(ctx context.Context, d Domain) ([]media.Setting, error) {
	return list(ctx, c, get(d.route, nil), d.setting)
}

// Exclusions reads a page of the import list exclusions.
func (c *Client) Exclusions(ctx context.Context, d Domain, number, size int) (media.Page[media.Setting], error) {
	return ReadPage(ctx, c, c.exclusionsRoute(), url.Values{}, number, size, d.setting)
}

// take removes a property and returns its value, so that what is left can be counted as withheld.
// One of another type than expected is left as nil, which no property that was sent is.
func take[T any](r resource, name string) (value T) {
	raw, sent := r[name]
	if !sent {
		return value
	}
	if json.Unmarshal(raw, &value) != nil {
		r[name] = nil
		return *new(T)
	}
	delete(r, name)
	return value
}

func peek[T any](raw jsontext.Value) T {
	var value loose[T]
	_ = json.Unmarshal(raw, &value)
	return value.value
}

func (d Domain) setting(row *resource) media.Setting {
	r := *row
	// A record's name is made of these, and they are shown whatever their type, so take cannot judge them.
	for name, kind := range map[string]jsontext.Kind{"path": '"', "title": '"', "movieTitle": '"', "remotePath": '"', "localPath": '"', "cutoff": '0'} {
		if raw, sent := r[name]; sent && raw.Kind() != kind && raw.Kind() != 'n' {
			r[name] = nil
		}
	}
	s := media.Setting{ID: take[int](r, "id"), Fields: []media.SettingField{}}
	if d.Name == "root_folders" {
		s.Path = peek[string](r["path"])
	}
	s.Name = redact.Plain(cmp.Or(take[string](r, "name"), take[string](r, "label"), s.Path,
		peek[string](r["title"]), peek[string](r["movieTitle"])), redact.TitleCap)
	if d.Name == "remote_path_mappings" {
		s.Name = redact.Plain(peek[string](r["remotePath"])+" → "+peek[string](r["localPath"]), redact.TitleCap)
	}
	cutoff := cutoffName(r)
	for name := range strings.FieldsSeq(d.shown) {
		if value := take[any](r, name); isPlain(value, true) && value != "" {
			s.Fields = append(s.Fields, media.SettingField{Name: name, Value: value})
		}
	}
	if cutoff != "" {
		s.Fields = append(s.Fields, media.SettingField{Name: "cutoffName", Value: cutoff})
	}
	switch d.Family {
	case FamilyProvider:
		readProvider(r, &s)
	case FamilyProfile:
		s.Entries = profileEntries(r)
	}
	s.Withheld.Count += len(r)
	for name, raw := range r {
		if raw == nil {
			s.Misshapen = append(s.Misshapen, name)
		}
	}
	return s
}

// isPlain reports whether value is a scalar or a list of scalars.
func isPlain(value any, textToo bool) bool {
	switch value := value.(type) {
	case bool, float64:
		return true
	case string:
		return textToo
	case []any:
		for _, item := range value {
			if _, nested := item.([]any); nested || !isPlain(item, textToo) {
				return false
			}
		}
		return true
	}
	return false
}

// entryJSON is a profile's quality, group of qualities, format score or rule.
type entryJSON struct {
	namedJSON
	Quality *namedJSON `json:"quality"`
	Allowed *bool      `json:"allowed"`
	Score   *int       `json:"score"`
}

func (e entryJSON) named() media.Named {
	row := cmp.Or(e.Quality, &e.namedJSON)
	return media.Named{ID: row.ID, Name: redact.Plain(row.Name, redact.LabelCap)}
}

// cutoffName names a quality profile's cutoff, which the app gives as a bare id.
func cutoffName(r resource) string {
	cutoff := peek[*int](r["cutoff"])
	for _, row := range peek[[]entryJSON](r["items"]) {
		if entry := row.named(); cutoff != nil && entry.ID == *cutoff {
			return entry.Name
		}
	}
	return ""
}

func profileEntries(r resource) []media.ProfileEntry {
	var entries []media.ProfileEntry
	for _, list := range []string{"items", "formatItems", "specifications"} {
		for _, row := range take[[]entryJSON](r, list) {
			entries = append(entries, media.ProfileEntry{Name: row.named().Name, Allowed: row.Allowed, Score: row.Score})
		}
	}
	return entries
}
