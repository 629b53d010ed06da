package config_test

import (
	"slices"
	"strings"
	"testing"

	"bosun/internal/apps"
	"bosun/internal/config"
	"bosun/internal/lists"
)

// ignoredAmong sets the variables with those names.
func ignoredAmong(t *testing.T, names string) []string {
	environ := lists.Map(strings.Fields(names), func(name string) string { return name + "=http://never-shown" })
	return config.IgnoredVariables(apps.All, append(environ, "BOSUN_HOME="+t.TempDir()))
}

func TestIgnoredVariablesAreNamedWithWhatToUse(t *testing.T) {
	// The first name of each is the one that is ignored.
	for names, want := range map[string]string{
		"OVERSEERR_URL":                       "Use SEERR_URL.",
		"JELLYSEERR_API_KEY_FILE":             "Use SEERR_API_KEY_FILE.",
		"OVERSEERR_URL SEERR_URL":             "bosun reads SEERR_URL, which is set.",
		"RADARR4K_URL":                        "Use RADARR_4K_URL.",
		"RADARR4K_APIKEY RADARR4K_URL":        "Use RADARR_4K_API_KEY.",
		"SONARRANIME_API_KEY":                 "Use SONARR_ANIME_API_KEY.",
		"RADARR_URL_4K":                       "Use RADARR_4K_URL.",
		"RADARR_4K_URL":                       "Set RADARR_4K_API_KEY too, to add radarr-4k.",
		"RADARR_4K_API_KEY":                   "Set RADARR_4K_URL too, to add radarr-4k.",
		"SONARR_APIKEY SONARR_URL":            "Use SONARR_API_KEY.",
		"SONARR_HOST":                         "Use SONARR_URL.",
		"SONARR_BASE_URL":                     "Use SONARR_URL.",
		"SONARR_URL_FILE":                     "Use SONARR_URL.",
		"sonarr_url":                          "Use SONARR_URL.",
		"SONAAR_URL":                          "Use SONARR_URL.",
		"BOSUN_SONARR_URL":                    "Use SONARR_URL.",
		"QBIT_USER":                           "Use QBITTORRENT_USERNAME.",
		"QBITTORRENT_PASS":                    "Use QBITTORRENT_PASSWORD.",
		"SAB_API_KEY":                         "Use SABNZBD_API_KEY.",
		"PLEX_API_KEY PLEX_TOKEN PLEX_URL":    "bosun reads PLEX_TOKEN, which is set.",
		"DELUGE_USERNAME DELUGE_PASSWORD":     "Deluge takes no user name.",
		"MAINTAINERR_API_KEY MAINTAINERR_URL": "Maintainerr takes no such setting.",
		"SEERR_USER_ID":                       "Set SEERR_URL too, to add seerr.",
		"SONARR_READ_ONLY":                    "Set instances.sonarr.read_only in config.yaml.",
		"DOCKER_URL":                          "Use BOSUN_DOCKER_HOST.",
		"BOSUN_DOCKER_URL":                    "Use BOSUN_DOCKER_HOST.",
		"BOSUN_PROFILE":                       "Use BOSUN_MCP_PROFILE.",
		"MCP_GROUPS":                          "Use BOSUN_MCP_GROUPS.",
		"BOSUN_BACKUP_DIR":                    "Use BOSUN_BACKUP_FOLDER.",
		"NTFY_URL":                            "Use BOSUN_NTFY_URL.",
		"BOSUN_COLOUR":                        "bosun has no such setting: see docs/settings.md.",
	} {
		got := ignoredAmong(t, names)
		if !slices.Contains(got, strings.Fields(names)[0]+" is ignored. "+want) || strings.Contains(strings.Join(got, ""), "never-shown") {
			t.Errorf("%s: %q, want %q", names, got, want)
		}
	}
}

func TestVariablesThatAreReadOrOtherSoftwaresAreNotNamed(t *testing.T) {
	for _, names := range []string{
		"SONARR_URL SONARR_TOKEN SONARR_BACKUP_FOLDER RADARR_4K_URL RADARR_4K_API_KEY_FILE ARR_UPSTREAM_TIMEOUT_MS",
		"SEERR_BASE_URL SEERR_API_KEY SEERR_USER_ID SEERR_REQUEST_TIMEOUT_MS QBITTORRENT_VPN_URL",
		"PLEX_URL PLEX_TOKEN PLEX_USE_PLEX_TV PLEX_TV_ADDRESS",
		"BOSUN_DOCKER_HOST BOSUN_MCP_PROFILE BOSUN_NTFY_URL_FILE BOSUN_BACKUP_KEEP BOSUN_IN_CONTAINER BOSUN_TOKEN MCP_SESSION_MODE TZ",
		"HOME PATH DOCKER_HOST DOCKER_PASSWORD WEBHOOK_URL DATABASE_URL",
		"SONARR_PUBLIC_URL SONARR__AUTH__APIKEY TRANSMISSION_RPC_PASSWORD ROMM_DB_PASSWD ROMM_AUTH_SECRET_KEY PLEX_CLAIM_TOKEN",
		"READARR_URL SONAR_TOKEN SONAR_HOST_URL PLEXAMP_URL FLEX_API_KEY",
		"SONARR_SERVICE_HOST SONARR_PORT_8989_TCP_ADDR BOSUN_PORT BOSUN_SERVICE_PORT",
	} {
		if got := ignoredAmong(t, names); len(got) != 0 {
			t.Errorf("%q", got)
		}
	}
}
