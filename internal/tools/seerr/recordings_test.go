package seerr_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

// private matches the recordings' emails, hosts, tokens, ids and paths.
var private = regexp.MustCompile(`@|example\.com|127\.0\.0\.1|invented-|[0-9a-f]{32}|BP_fox|/srv/|10000000|2-robin|\[TMDB|Request failed`)

// replay has the tool that calls a route get a recorded answer, and returns nil for a route that none calls.
func replay(t *testing.T, method, address string, status int, body []byte) *bosuntest.Result {
	u, _ := url.Parse(address)
	route, b := strings.TrimPrefix(u.Path, "/api/v1/"), start(t)
	var name string
	var ask args
	switch {
	case method == "POST" && route == "request":
		name, ask = requestMedia, filing(movie(sherlockJr))
	case method != "GET" || strings.HasSuffix(route, "abc") || strings.Contains(route, "recommendations"):
		return nil
	case route == "search":
		name, ask = "seerr_search_media", args{"query": "any", "limit": 20}
	case route == "request":
		name = "seerr_list_requests"
	case regexp.MustCompile(`^request/\d+$`).MatchString(route):
		name, route, ask = "seerr_request_status", "request/", args{"requestId": 1}
	case strings.Contains(route, "/season/"):
		name, route, ask = "seerr_get_media", "/season/", args{"mediaType": "tv", "tmdbId": ledger, "seasonNumber": 1}
	case strings.HasPrefix(route, "movie/"), strings.HasPrefix(route, "tv/"):
		kind, id, _ := strings.Cut(route, "/")
		name, ask = "seerr_get_media", args{"mediaType": kind, "tmdbId": id}
	case route == "auth/me", strings.HasSuffix(route, "quota"):
		name, route, ask = requestMedia, filepath.Base(route), movie(sherlockJr)
	case route == "status", route == "settings/public", strings.HasPrefix(route, "service/") && status != 0:
		name = "seerr_service_options"
		route = strings.NewReplacer("radarr/9", "radarr/0", "sonarr/9", "sonarr/0").Replace(route) + "$"
	default:
		return nil
	}
	intercept(b, method, route, answering(status, string(body)))
	if method == "POST" {
		// The request that Seerr answered with is also what reading it back finds.
		b.Sim.Seerr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			switch {
			case r.Method == method:
				answering(status, string(body))(w, r, next)
			case strings.Contains(r.URL.Path, "/request/"):
				answering(http.StatusOK, string(body))(w, r, next)
			default:
				next.ServeHTTP(w, r)
			}
		})
	}

	result := b.Try(name, ask)
	if leak := private.FindString(result.Text + result.Question + result.String()); leak != "" {
		t.Errorf("%q leaks in %s", leak, result.Text)
	}
	return &result
}

func TestRecordingsGoThroughTheTools(t *testing.T) {
	dir := contract.Shared(t, "upstream", "seerr", "recorded")
	reasons := map[string]string{}
	for reason, numbers := range map[string]string{
		"auth_failed": "012 104", "media_not_found": "047 052 056", "season_not_found": "060 061", "request_not_found": "118", "unsupported_filter": "151 162",
		"duplicate_request": "065 074", "no_seasons_available": "076 082 084", "request_not_created": "086", "quota_exceeded": "093 094 095",
		"permission_denied": "100 101 102 120 164", "media_blocklisted": "109", "csrf_enabled": "902", "outcome_unknown": "071 083 103",
		"upstream_rejection": "027 030 031 033 035 039 044 045 088 089 090",
	} {
		for number := range strings.FieldsSeq(numbers) {
			reasons[number] = reason
		}
	}
	facts := map[string][]any{
		"003": {"instance", `{"mediaServer":"jellyfin","movie4kEnabled":true,"partialRequestsEnabled":true,"series4kEnabled":false,"specialEpisodesEnabled":false,"version":"3.1.0"}`},
		"007": {"needsApproval", false}, "008": {"needsApproval", true, "actingAs.displayName", "robin"}, "018": {"services.1.is4k", true},
		"019": {"services.0.profiles.2.name", "Ultra-HD"}, "025": {"totalCount", 7, "results.4.title", "Harbor Watch", "results.5", "", "results.1.availability", ""},
		"048": {"runtimeMinutes", 104, "availability", `{"status":{"label":"unknown","raw":1},"tracked":false}`}, "050": {"availability.status.label", "deleted"},
		"051": {"year", ""}, "055": {"seasons.3", `{"airDate":null,"episodeCount":0,"name":"Season 3","seasonNumber":3}`}, "057": {"episodes.1.airDate", "2022-02-18"},
		"059": {"episodes", "[]"}, "062": {"quota.unlimited", true}, "072": {"created.requestStatus.label", "failed"}, "078": {"created.seasons", "[3]"},
		"097": {"quota.remaining", 0}, "110": {"availability.status.label", "blocklisted"}, "115": {"routing", `{"is4k":false,"serverId":0}`},
		"117": {"requestedBy.displayName", "User #3"}, "138": {"requestStatus.label", "completed"}, "139": {"availability.openRequest.requestId", 3},
		"142": {"totalCount", 23, "requests.4.requestedBy.displayName", "User #5"}, "173": {"instance.specialEpisodesEnabled", true},
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	replayed := 0
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var r struct {
				Method, Path string
				Status       int
				Body         json.RawMessage
			}
			if raw, err := os.ReadFile(file); err != nil || json.Unmarshal(raw, &r) != nil {
				t.Fatal("it cannot be read")
			}
			if result, number := replay(t, r.Method, r.Path, r.Status, r.Body), filepath.Base(file)[:3]; result != nil {
				replayed++
				want(t, result.Value, append(facts[number], "error.reason", reasons[number])...)
				if unread := strings.Contains(result.Str("notice"), "Could not read"); !result.Failed && unread != (r.Status >= 400) {
					t.Errorf("status %d gave the notice %q", r.Status, result.Str("notice"))
				}
			}
		})
	}
	if replayed < 150 {
		t.Errorf("only %d recordings were replayed", replayed)
	}
	for route, fact := range map[string][]any{"status": {"instance.version", "3.4.1"}, "request": {"requests.0.tmdbId", 1651152}, "search": {"results.0.tmdbId", 603}} {
		body, err := os.ReadFile(filepath.Join(dir, "live", route+".json"))
		if err != nil {
			t.Fatal(err)
		}
		want(t, replay(t, "GET", "/api/v1/"+route, 200, body).Value, fact...)
	}
}
