package config

import (
	"fmt"
	"strings"
	"testing"
)

func credentials(s *Settings, err error) string {
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, i := range s.Instances {
		rows = append(rows, strings.Join(strings.Fields(fmt.Sprint(i.Name, " ", i.URL, " ", i.APIKey.Reveal(), " ", i.Username, " ", i.Password.Reveal())), " "))
	}
	return strings.Join(rows, "; ")
}

func TestEachKindOfCredential(t *testing.T) {
	for _, c := range [][2]string{
		{"SEERR_BASE_URL=http://a:5055/api/v1/|SEERR_API_KEY=k", "seerr http://a:5055 k"},
		{"SEERR_URL=http://a|SEERR_API_KEY_FILE=HOME/secret", "seerr http://a filed"},
		{"PLEX_URL=http://a/web/index.html|PLEX_TOKEN=t", "plex http://a t"},
		{"JELLYFIN_URL=http://a|JELLYFIN_TOKEN_FILE=HOME/secret", "jellyfin http://a filed"},
		{"QBITTORRENT_URL=http://a", "qbittorrent http://a"},
		{"QBITTORRENT_URL=http://a|QBITTORRENT_API_KEY=k", "qbittorrent http://a k"},
		{"QBITTORRENT_URL=http://a|QBITTORRENT_USERNAME=me|QBITTORRENT_PASSWORD=two words", "qbittorrent http://a me two words"},
		{"TRANSMISSION_URL=http://a/transmission/rpc|TRANSMISSION_BOX_URL=http://b", "transmission http://a; transmission-box http://b"},
		{"DELUGE_URL=http://a|DELUGE_PASSWORD_FILE=HOME/secret", "deluge http://a filed"},
		{"BOSUN_DOCKER_HOST=/run/engine.sock", "docker unix:///run/engine.sock"},
		{"BOSUN_DOCKER_HOST=unix:///run/engine.sock", "docker unix:///run/engine.sock"},
		{"BOSUN_DOCKER_HOST=tcp://proxy:2375", "docker http://proxy:2375"},
		// Other software's variables.
		{"DOCKER_HOST=tcp://a|DOCKER_URL=http://a|DOCKER_PASSWORD=p|TRANSMISSION_RPC_URL=/transmission/|TRANSMISSION_RPC_PASSWORD=p", ""},
		{"QBITTORRENT_PUBLIC_URL=http://a|SONARR_USERNAME=me|SONARR_BASE_URL=/tv|PLEX_CLAIM_TOKEN=t", ""},
	} {
		if got := credentials(load(t, map[string]string{"secret": "filed\n"}, strings.Split(c[0], "|")...)); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestHalfACredentialNamesTheOtherHalf(t *testing.T) {
	for environ, want := range map[string]string{
		"PLEX_URL=http://a":   "PLEX_TOKEN is missing",
		"DELUGE_URL=http://a": "DELUGE_PASSWORD is missing",
		"QBITTORRENT_URL=http://a|QBITTORRENT_USERNAME=hunter":    "QBITTORRENT_PASSWORD is missing",
		"NZBGET_URL=http://a|NZBGET_PASSWORD=hunter":              "NZBGET_USERNAME is missing",
		"SEERR_URL=http://a|SEERR_API_KEY=k|SEERR_USER_ID=hunter": "SEERR_USER_ID must be a user's number",
		"BOSUN_DOCKER_HOST=npipe:////./pipe/hunter":               "BOSUN_DOCKER_HOST is not an engine's address",
		"MCP_SESSION_MODE=hunter":                                 "auto, stateful or stateless",
	} {
		if got := credentials(load(t, nil, strings.Split(environ, "|")...)); !strings.Contains(got, want) || strings.Contains(got, "hunter") {
			t.Errorf("%s: %s", environ, got)
		}
	}
}

func TestSettingsThatOnlySomeAppsHave(t *testing.T) {
	s, err := load(t, file(`instances:
  plex: {url: 'http://a', token: t}
  seerr: {url: 'http://b', api_key: k, user_id: 7}
  nzbget: {url: 'http://c', username: me, password: 0123}
  docker: {url: /run/engine.sock, containers: [vpn, proxy], allow_unsupported_version: true}
`))
	if got := credentials(s, err); got != "seerr http://b k; nzbget http://c me 0123; plex http://a t; docker unix:///run/engine.sock" {
		t.Fatal(got)
	}
	if user, containers := s.Instances[0].UserID, fmt.Sprint(s.Instances[3].Containers); user != 7 || containers != "[vpn proxy]" {
		t.Errorf("user %d, containers %s", user, containers)
	}
	if !s.Instances[3].AllowUnsupportedVersion {
		t.Error("an old engine is still refused")
	}
	if got := credentials(load(t, file("instances: {plex: {url: 'http://a', token: t, user_id: 7}}"))); !strings.Contains(got, "is not a setting") {
		t.Error(got)
	}
}

func TestABundlesUnfilledFieldsAreUnset(t *testing.T) {
	s, err := load(t, nil, "SONARR_URL=${user_config.sonarr_url}", "SONARR_API_KEY=", "BOSUN_MCP_PROFILE=${user_config.bosun_mcp_profile}")
	if err != nil || len(s.Instances) != 0 || s.Profile.Value != "" {
		t.Errorf("got %s", summary(s, err))
	}
}
