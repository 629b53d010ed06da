package cli_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"bosun/internal/apps"
	"bosun/internal/cli"
	"bosun/internal/config"
	"bosun/internal/sim"
	"bosun/internal/sim/seerr"
)

// newMachine has running apps that bosun has not been told of.
func newMachine(t *testing.T, options sim.Options) *machine {
	m := bareMachine(t)
	var err error
	if m.sim, err = sim.Start(options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.sim.Close)
	return m
}

// simulated is how to reach each of the machine's apps.
func (m *machine) simulated() *config.Settings {
	settings, err := config.FromEnvironment(apps.All, m.sim.Env())
	if err != nil {
		m.t.Fatal(err)
	}
	return settings
}

// saved is what a bosun that a desktop host starts would read.
func (m *machine) saved() *config.Settings {
	m.t.Helper()
	settings, err := config.Load(apps.All, []string{"BOSUN_HOME=" + m.home})
	if err != nil {
		m.t.Fatal(err)
	}
	return settings
}

func (m *machine) savedAs(name string) config.Instance {
	m.t.Helper()
	i, found := m.saved().Instance(name)
	if !found {
		m.t.Fatalf("%s is not in:\n%s", name, m.settingsText())
	}
	return i
}

func (m *machine) settingsText() string {
	text, _ := os.ReadFile(filepath.Join(m.home, config.FileName))
	return string(text)
}

func (m *machine) file(name, text string) string {
	path := filepath.Join(m.t.TempDir(), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
		m.t.Fatal("cannot write ", name)
	}
	return path
}

func (m *machine) wantAllApps() {
	m.t.Helper()
	access := func(i config.Instance) string {
		return fmt.Sprint(i.URL, i.APIKey.Reveal(), i.Username, i.Password.Reveal())
	}
	for _, want := range m.simulated().Instances {
		if got := access(m.savedAs(want.Name)); got != access(want) {
			m.t.Errorf("%s is saved as %s", want.Name, got)
		}
	}
}

func configXML(app *sim.App, name string) string {
	address, _ := url.Parse(app.URL)
	return fmt.Sprintf(`<Config>
  <BindAddress>127.0.0.1</BindAddress>
  <Port>%s</Port>
  <SslPort>9898</SslPort>
  <EnableSsl>False</EnableSsl>
  <ApiKey>%s</ApiKey>
  <AuthenticationMethod>Forms</AuthenticationMethod>
  <SslCertPassword></SslCertPassword>
  <UrlBase>%s</UrlBase>
  <InstanceName>%s</InstanceName>
</Config>`, address.Port(), app.Key, app.Base, name)
}

func TestSetupFlagsConnectEveryAppWithItsOwnCredential(t *testing.T) {
	m := newMachine(t, sim.Options{})
	m.writeSettings("# My notes.\n\ntimezone: UTC # as the NAS\n")
	for _, i := range m.simulated().Instances {
		args, stdin := []string{"setup", i.Name, "--url", i.URL.String() + "/"}, ""
		switch {
		case i.App.Key == "TOKEN":
			args = append(args, "--token-file", m.file("token", "\ufeff"+i.APIKey.Reveal()+"\r\n"))
		case i.APIKey.IsSet():
			args, stdin = append(args, "--api-key-file", "-"), i.APIKey.Reveal()+"\n"
		case i.Password.IsSet():
			args, stdin = append(args, "--username", i.Username, "--password-file", "-"), i.Password.Reveal()
		}
		m.pipe(stdin, args...).want(0, i.App.Title, "answers.", "Saved "+i.Name)
	}
	m.wantAllApps()
	if !strings.HasPrefix(m.settingsText(), "# My notes.\n\ntimezone: UTC # as the NAS\n") {
		t.Error(m.settingsText())
	}
	m.run("activity", "--json").want(0, "Add sonarr to bosun's settings.")
	m.run("setup", "--client", "claude", "--profile", "observe").want(0, "Claude Desktop, with the profile observe")
}

func TestSetupFlagsChangeAndRemove(t *testing.T) {
	m := newMachine(t, sim.Options{})
	radarr := m.sim.Radarr
	m.run("setup", "Radarr_4K", "--url", radarr.URL, "--api-key", radarr.Key, "--quality-profile", "nothing").want(1, "--quality-profile", "HD-1080p")
	if m.settingsText() != "" {
		t.Fatal("half was saved:", m.settingsText())
	}
	m.run("setup", "Radarr_4K", "--url", strings.TrimPrefix(radarr.URL, "http://"), "--api-key", radarr.Key,
		"--quality-profile", "hd-1080P", "--root-folder", "/media/movies/", "--read-only").want(0)
	if i := m.savedAs("radarr-4k"); i.QualityProfile != "HD-1080p" || i.RootFolder != "/media/movies" || !i.ReadOnly {
		t.Error(m.settingsText())
	}
	m.run("setup", "radarr-4k", "--url", m.sim.Sonarr.URL).want(1, "needs the API key again")
	if len(m.sim.Sonarr.Requests()) > 0 {
		t.Error("the stored key went to a new address")
	}
	radarr.Stop()
	m.run("setup", "radarr-4k", "--read-only=false").want(1, "could not be reached", "--no-test")
	m.run("setup", "radarr-4k", "--read-only=false", "--quality-profile", "", "--no-test").want(0)
	m.run("setup", "radarr-4k", "--enabled=false").want(0)
	if i := m.savedAs("radarr-4k"); i.QualityProfile != "" || i.ReadOnly || i.Enabled || i.APIKey.Reveal() != radarr.Key {
		t.Error(m.settingsText())
	}
	m.run("setup", "radarr-4k", "--remove").want(0, "Removed")
	if strings.Contains(m.settingsText(), "radarr") {
		t.Error(m.settingsText())
	}
	m.run("activity", "--json").want(0, "Remove radarr-4k")
	m.writeSettings("instances:\n  radarr:\n    url: " + radarr.URL + "\n    api_key_file: " + m.file("key", "old") + "\n")
	m.run("setup", "radarr", "--api-key", radarr.Key).want(1, "Put the new one in that file")
}

func TestSetupExplainsAFailureAndSavesNothing(t *testing.T) {
	m, based := newMachine(t, sim.Options{}), newMachine(t, sim.Options{URLBase: "/arr"}).sim.Sonarr
	sonarr := m.sim.Sonarr
	serve := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	login := serve(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, "<html><title>Sign in</title></html>")
	})
	elsewhere := serve(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	portal := serve(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere+"/login", http.StatusFound)
	})
	for _, c := range [][3]string{
		{sonarr.URL, "wrong", "rejected the API key"},
		{strings.TrimSuffix(based.URL, based.Base), based.Key, "sends its API to " + based.URL + "."},
		{strings.TrimSuffix(based.URL, based.Base) + "/tv", based.Key, "sends its API to " + based.URL + "."},
		{sonarr.URL + "/shows/x", sonarr.Key, "If it has none, use " + sonarr.URL + "."},
		{m.sim.Radarr.URL, sonarr.Key, "the address of Radarr, not of Sonarr"},
		{m.sim.Radarr.URL, m.sim.Radarr.Key, "the address of Radarr, not of Sonarr"},
		{m.sim.Prowlarr.URL, m.sim.Prowlarr.Key, "the address of Prowlarr, not of Sonarr"},
		{login, sonarr.Key, "login page"},
		{portal, sonarr.Key, "login page"},
		{tlsInFront(t, sonarr).URL, sonarr.Key, "certificate is not trusted"},
		{strings.Replace(sonarr.URL, "http", "https", 1), sonarr.Key, "with http, not https"},
	} {
		if r := m.pipe(c[1], "setup", "sonarr", "--url", c[0], "--api-key-file", "-").want(1, c[2], "Nothing was saved"); strings.Contains(r.stderr, "SONARR_") {
			t.Errorf("names a variable that was not used: %s", r.stderr)
		}
	}
	if m.settingsText() != "" {
		t.Error(m.settingsText())
	}
}

// tlsInFront is a proxy with a certificate of its own.
func tlsInFront(t *testing.T, app *sim.App) *httptest.Server {
	server := httptest.NewUnstartedServer(app.Handler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func authorityOf(m *machine, server *httptest.Server) string {
	return m.file("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
}

func needsProxySignIn(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if user, password, _ := r.BasicAuth(); user+":"+password != "owner:SECRETpassword" || r.Header.Get("X-Access") != "SECRETcookie" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	next.ServeHTTP(w, r)
}

func TestSetupFlagsPassAProxy(t *testing.T) {
	m := newMachine(t, sim.Options{})
	m.sim.Sonarr.Intercept(needsProxySignIn)
	proxy := tlsInFront(t, m.sim.Sonarr)
	m.pipe("SECRETpassword\n", "setup", "sonarr", "--url", proxy.URL, "--api-key", m.sim.Sonarr.Key, "--ca-file", authorityOf(m, proxy),
		"--proxy-username", "owner", "--proxy-password-file", "-", "--header-file", "X-Access="+m.file("access", "SECRETcookie")).want(0)
	m.run("doctor").want(0)
	m.run("setup", "sonarr", "--url", m.sim.Sonarr.URL, "--api-key", m.sim.Sonarr.Key, "--no-test").want(0, "are gone")
}

func TestSetupRefusesBadFlagsWithoutQuotingThem(t *testing.T) {
	m := newMachine(t, sim.Options{})
	key, at := m.sim.Sonarr.Key, "sonarr --url "+m.sim.Sonarr.URL
	for line, want := range map[string]string{
		"":                                       "no terminal",
		"sonar --remove":                         "Did you mean sonarr?",
		key + " --remove":                        "not an app",
		"sonarr " + key:                          "Name one app",
		"sonarr --remove":                        "No instance has that name",
		"sonarr --api-key " + key:                "--url",
		"sonarr --url " + key:                    "not a web address",
		"--url " + m.sim.Sonarr.URL:              "Name the app",
		"sonarr --config-xml " + key:             "cannot be read",
		"--links":                                "Set one of them up first",
		"sonarr --url=":                          "--url is empty",
		"--no-test":                              "nothing to do",
		"plex --from-environment":                "not set in the environment",
		at:                                       "API key is missing",
		at + " --remove":                         "one at a time",
		at + " --api-key=":                       "is empty",
		at + " --api-key-file -":                 "its input is empty",
		at + " --api-key-file " + key:            "cannot be read",
		at + " --password " + key:                "no such sign-in",
		at + " --header-file " + key:             "NAME=FILE",
		at + " --profile HD":                     "--quality-profile",
		at + "?apikey=" + key:                    "The API key is missing",
		at + " --token k --token-file -":         "Keep one",
		at + " --api-key - --password -":         "holds one secret",
		at + " --client nobody --api-key " + key: "not a client",
		at + " --api-key-file " + m.file("two", key+"\nx"): "more than one line",
	} {
		m.run(append([]string{"setup"}, strings.Fields(line)...)...).want(1, want)
	}
	if m.settingsText() != "" || len(m.sim.Sonarr.Requests()) > 0 {
		t.Error("something was saved or sent:", m.settingsText())
	}
}

func TestSetupReadsConfigXMLAsItIsSaved(t *testing.T) {
	m := newMachine(t, sim.Options{URLBase: "/arr"})
	sonarr := m.sim.Sonarr
	plain := configXML(sonarr, "Sonarr")
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="utf-16"?>` + plain)
	for name, text := range map[string]string{
		"plain":              plain,
		"Windows":            "\ufeff<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"yes\"?>\r\n" + edit("\n", "\r\n"),
		"UTF-16":             utf16,
		"Latin-1":            edit("<SslPort>", "<!-- s\xe9ries --><SslPort>"),
		"spaces":             edit("<ApiKey>", "<ApiKey>\n ", "</Port>", " </Port>"),
		"a base's slashes":   edit(">/arr/sonarr<", ">arr/sonarr/<"),
		"an old key aside":   edit("<SslPort>", "<!-- <ApiKey>old</ApiKey> --><SslPort>"),
		"SSL on":             edit("False", "True"),
		"every interface":    edit("127.0.0.1", "*"),
		"no name":            edit("<InstanceName>Sonarr</InstanceName>", ""),
		"a power cut's tail": plain + "ig>\x00\x00",
	} {
		m.writeSettings("")
		m.run("setup", "--config-xml", filepath.Dir(m.file("sonarr/config.xml", text))).want(0, "Saved sonarr.")
		if i := m.savedAs("sonarr"); strings.Replace(i.URL.String(), "localhost", "127.0.0.1", 1) != sonarr.URL || i.APIKey.Reveal() != sonarr.Key {
			t.Errorf("%s: %s", name, m.settingsText())
		}
	}
	before := m.settingsText()
	for text, want := range map[string]string{
		"":                                     "empty",
		"\x00\x00":                             "not valid XML",
		strings.Split(plain, "</ApiK")[0]:      "not valid XML at line 6",
		edit("</ApiKey>", "</"+sonarr.Key+">"): "not valid XML at line 6",
		"<Preferences/>":                       "not a Servarr config.xml",
		edit(sonarr.Key, ""):                   "no API key",
		edit("<Port>", "<Port>x"):              "Port",
		edit("SslPort", "ApiKey"):              "ApiKey twice",
		edit(">Sonarr<", ">Radarr<"):           "is Radarr's, not Sonarr's",
	} {
		m.run("setup", "sonarr", "--config-xml", m.file("config.xml", text)).want(1, want)
	}
	m.run("setup", "--config-xml", m.file("config.xml", edit(">Sonarr<", ">Readarr<"))).want(1, "Name the app")
	m.run("setup", "--config-xml", m.file("config.xml", edit(sonarr.Key, "other"))).want(1, "another key", "sonarr-2")
	if m.settingsText() != before {
		t.Error(m.settingsText())
	}
	m.run("setup", "--config-xml", m.file("config.xml", configXML(m.sim.Radarr, "Radarr 4K"))).want(0, "Saved radarr-4k.")
}

func TestSetupTakesOverTheEnvironment(t *testing.T) {
	m := machineWithApps(t)
	m.env = append(m.env, "SEERR_USER_ID=2")
	m.writeSettings("x-slow: &slow {timeout: 1m}\ninstances:\n  sonarr:\n    <<: *slow\n    read_only: true # for now\n")
	m.run("setup", "radarr", "--remove").want(1, "environment")
	m.sim.Radarr.Stop()
	m.run("setup", "--from-environment").want(1, "Copied sonarr", "radarr was not copied")
	if r := m.run("setup", "--from-environment", "--no-test", "--client", "claude").want(0, "Copied radarr", "Claude Desktop"); strings.Contains(r.stdout, "does not pass on") {
		t.Error(r.stdout)
	}
	m.wantAllApps()
	if m.savedAs("seerr").UserID != 2 || !strings.Contains(m.settingsText(), "read_only: true # for now") {
		t.Error(m.settingsText())
	}
}

// link has Prowlarr and Seerr answer as their sources do, with the addresses of the machine's own apps.
func (m *machine) link() {
	answer := func(answers map[string]string) func(http.ResponseWriter, *http.Request, http.Handler) {
		return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if body, ok := answers[strings.TrimPrefix(r.URL.Path, "/api/v1/")]; ok && r.Header.Get("X-Api-Key") != "" && r.Header.Get("X-Api-User") == "" {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprint(w, body)
				return
			}
			next.ServeHTTP(w, r)
		}
	}
	port := func(name string) string { i, _ := m.simulated().Instance(name); return i.URL.Port() }
	app := func(name, address string) string {
		return fmt.Sprintf(`{"name":%q,"implementation":%[1]q,"fields":[{"name":"baseUrl","value":%q},{"name":"apiKey","value":"********"}]}`, name, address)
	}
	m.sim.Prowlarr.Intercept(answer(map[string]string{
		"applications": "[" + app("Sonarr", strings.Replace(m.sim.Sonarr.URL, "//", "//owner:SECRETpassword@", 1)) + "," + app("Radarr", m.sim.Radarr.URL) + "," + app("Readarr", m.sim.Radarr.URL) + "]",
		"downloadclient": `[{"name":"Torrents","implementation":"Transmission","fields":[{"name":"host","value":"127.0.0.1"},{"name":"port","value":` + port("transmission") +
			`},{"name":"useSsl","value":false},{"name":"urlBase","value":"/transmission/"},{"name":"username","value":"SECRETusername"},{"name":"password","value":"********"}]}]`,
	}))
	m.sim.Seerr.Intercept(answer(map[string]string{
		"settings/sonarr": `[]`,
		"settings/radarr": fmt.Sprintf(`[{"name":"Films","hostname":"127.0.0.1","port":%s,"useSsl":false,"baseUrl":"","apiKey":%q,"is4k":true}]`, port("radarr"), m.sim.Radarr.Key),
		"settings/plex":   `{"name":"Home","ip":"127.0.0.1","port":` + port("plex") + `,"useSsl":false,"libraries":[]}`,
	}))
}

func TestSetupListsLinksAndContactsOnlyTheAccepted(t *testing.T) {
	m := newMachine(t, sim.Options{})
	m.link()
	seerr, _ := m.simulated().Instance("seerr")
	m.env = append(m.env, "PROWLARR_URL="+m.sim.Prowlarr.URL, "PROWLARR_API_KEY="+m.sim.Prowlarr.Key, "SEERR_URL="+m.sim.Seerr.URL, "SEERR_API_KEY="+seerr.APIKey.Reveal(), "SEERR_USER_ID=2")
	listed := strings.Join(strings.Fields(m.run("setup", "--links").want(0, "transmission", "needs its password", "plex", "needs its token").stdout), " ")
	if want := fmt.Sprintf("sonarr %s from prowlarr needs its API key radarr-4k %s from seerr key included transmission ", m.sim.Sonarr.URL, m.sim.Radarr.URL); !strings.HasPrefix(listed, want) {
		t.Errorf("got  %s\nwant %s", listed, want)
	}
	m.run("setup", "sonarr", "--linked", m.sim.Sonarr.URL).want(1, "API key is missing")
	m.run("setup", "radarr", "--linked", m.sim.Sonarr.URL).want(1, "No Radarr is on offer")
	if len(m.sim.Sonarr.Requests())+len(m.sim.Radarr.Requests()) > 0 {
		t.Error("an address was contacted before it was accepted")
	}
	for range 2 {
		m.run("setup", "radarr", "--linked", m.sim.Radarr.URL).want(0, "Saved radarr.")
	}
	if m.savedAs("radarr").APIKey.Reveal() != m.sim.Radarr.Key {
		t.Error(m.settingsText())
	}
	m.sim.Seerr.Stop()
	if r := m.run("setup", "--links").want(1, "sonarr", "seerr could not be reached"); strings.Contains(r.stdout, "radarr") {
		t.Error("offered again:", r.stdout)
	}
}

func TestASecretWhoseInputBreaksOffIsNotSaved(t *testing.T) {
	m := bareMachine(t)
	var said output
	status := cli.Run(t.Context(), &cli.Process{
		Args: []string{"setup", "sonarr", "--url", "http://sonarr.example", "--no-test", "--api-key-file", "-"}, Environ: m.env,
		Stdin: io.MultiReader(strings.NewReader("halfakey"), iotest.ErrReader(io.ErrClosedPipe)), Stdout: &said, Stderr: &said,
	})
	ran{t: t, status: status, stdout: said.String()}.want(1, "--api-key-file could not be read")
	m.wantSettings("")
}

func TestSetupOffersTheEmbyThatSeerrUses(t *testing.T) {
	m := newMachine(t, sim.Options{Emby: true})
	emby, _ := m.simulated().Instance("emby")
	port, _ := strconv.Atoi(emby.URL.Port())

	m.sim.Seerr.UseEmby()
	m.sim.Seerr.Configure(func(s *seerr.Settings) {
		s.Jellyfin = seerr.Address{Host: emby.URL.Hostname(), Port: port, Key: emby.APIKey.Reveal()}
	})
	m.env = append(m.env, m.sim.Seerr.Env()...)

	m.run("setup", "jellyfin", "--linked", m.sim.Emby.URL).want(1, "No Jellyfin is on offer")
	m.run("setup", "emby", "--linked", m.sim.Emby.URL).want(0, "Saved emby.")
}

func TestSetupTellsEmbyFromJellyfin(t *testing.T) {
	m := newMachine(t, sim.Options{Emby: true, Observe: func(sim.Exchange) {}})

	for app, other := range map[string]string{"emby": "jellyfin", "jellyfin": "emby"} {
		server, _ := m.simulated().Instance(other)
		m.pipe(server.APIKey.Reveal(), "setup", app, "--url", server.URL.String(), "--api-key-file", "-").want(1, "Set that server up as "+other)
	}
	if text := m.settingsText(); text != "" {
		t.Errorf("saved: %s", text)
	}
}
