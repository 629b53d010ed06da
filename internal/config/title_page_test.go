package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func loadPublicURL(t *testing.T, instance, address string) (Instance, error) {
	t.Helper()

	home := t.TempDir()
	text := "instances:\n  " + instance + ":\n    public_url: '" + address + "'\n"
	if err := os.WriteFile(filepath.Join(home, FileName), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}

	environ := []string{"BOSUN_HOME=" + home, "JELLYFIN_URL=http://jellyfin:8096", "JELLYFIN_API_KEY=k", "PLEX_URL=http://plex", "PLEX_TOKEN=t"}
	settings, err := Load(KnownApps, environ)
	if err != nil {
		return Instance{}, err
	}
	loaded, _ := settings.Instance(instance)
	return loaded, nil
}

func TestLinksBeginWithThePublicAddress(t *testing.T) {
	const page = "/web/index.html#!/details?id=7a&serverId=5e"
	for address, want := range map[string]string{
		"https://watch.example":                             "https://watch.example" + page,
		"https://watch.example/jf/":                         "https://watch.example/jf" + page,
		"http://nas:8096/web/#/home.html":                   "http://nas:8096" + page,
		"https://watch.example/web/index.html#!/item?id=12": "https://watch.example" + page,
		"": "",
	} {
		instance, err := loadPublicURL(t, "jellyfin", address)
		if got := instance.TitlePage().Link("5e", "7a"); err != nil || got != want {
			t.Errorf("%q gives %q, %v; want %q", address, got, err, want)
		}
	}
}

func TestAPublicAddressCannotCarryACredential(t *testing.T) {
	for address, fix := range map[string]string{
		"https://me:private@watch.example":       "must not hold a user name",
		"https://watch.example/?api_key=private": "must not hold a query",
		"private.example":                        "is not a web address",
		"javascript:private()":                   "is not a web address",
	} {
		_, err := loadPublicURL(t, "jellyfin", address)
		if err == nil || !strings.Contains(err.Error(), "public_url") || !strings.Contains(err.Error(), fix) || strings.Contains(err.Error(), "private") {
			t.Errorf("%q: %v", address, err)
		}
	}

	if _, err := loadPublicURL(t, "plex", "https://watch.example"); err == nil {
		t.Error("Plex, whose links do not use it, took a public address")
	}
}

func TestAServerCannotWriteIntoALink(t *testing.T) {
	page := TitlePage("https://watch.example/{server}/{item}")
	for _, id := range []string{"", "1&next=x", "../1", "1 2", strings.Repeat("1", 65)} {
		if got := page.Link(id, "1") + page.Link("1", id); got != "" {
			t.Errorf("%q gives %q", id, got)
		}
	}
}
