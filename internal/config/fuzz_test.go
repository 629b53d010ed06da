package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"bosun/internal/testkit/fuzztest"
)

// In the seeds ¦ stands for a secret, which no error may repeat, wherever it ends up.
const planted = "Zq7Xw9Zq7Xw9"

var documents = []string{
	"instances:\n  radarr:\n    url: http://a:7878/api/v3/\n    api_key: ¦\n    timeout: 45s\n    read_only: yes\n",
	"# Mine\nx-all: &all {timeout: 5s, headers: {X-Gate: ¦}}\n\ninstances:\n  sonarr: &s\n    <<: *all\n    url: https://b # home\n    api_key: '¦'\n  radarr: *s\n",
	"profile: observe\ngroups: [arr, media]\ntimezone: Europe/Berlin\nremote: {enabled: true, allowed_hosts: [a.example], base_path: bosun}\n",
	"instances:\n  qbittorrent: {url: 'http://c', username: me, password: ¦, basic_auth: {username: u, password: ¦}}\nbackups: {schedule: daily 03:00, keep: 3}\n",
	"instances: &self\n  <<: [*self, *self, *self, *self, *self, *self, *self, *self, *self, *self]\n",
}

var yamlWords = []string{"¦", "¦: 1\n", "\n  ", ": ", "&a ", "*all", "<<: ", "!!str ", "!¦ ", "---\n", "# ", "[", "]", "{", "}", "|\n", "~", "? ", "radarr-4k", "api_key_file"}

// plant fills the secret in, and skips what could name a file outside the test's own folder.
func plant(t *testing.T, text string) string {
	lower := strings.NewReplacer("profile", "", "://", "").Replace(strings.ToLower(text))
	if strings.Contains(lower, "file") && strings.ContainsAny(lower, `/\~`) {
		t.Skip("may name a file")
	}
	return strings.ReplaceAll(text, "¦", planted)
}

// wantUsable checks what the rest of bosun relies on, or else that the error is fit to show.
func wantUsable(t *testing.T, s *Settings, err error) {
	t.Helper()
	if err != nil {
		if said := err.Error(); strings.Contains(said, planted) || !utf8.ValidString(said) || !strings.HasSuffix(said, ".") {
			t.Fatalf("the error is %q", said)
		}
		return
	}
	if s.Zone == nil || strings.Contains(strings.Join(s.Warnings, " "), planted) {
		t.Fatalf("the zone is %v, and the warnings %q", s.Zone, s.Warnings)
	}
	for at, i := range s.Instances {
		twice := slices.ContainsFunc(s.Instances[:at], func(other Instance) bool { return other.Name == i.Name })
		if twice || !i.App.owns(i.Name) || i.Timeout < time.Millisecond || i.Timeout > maxTimeout || strings.ContainsAny(i.APIKey.Reveal(), " \r\n") {
			t.Fatalf("this was let through: %+v", i)
		}
		if u := i.URL; i.Enabled && (u == nil || u.User != nil || u.RawQuery != "" || u.Scheme != "unix" && (u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || strings.HasSuffix(u.Path, "/"))) {
			t.Fatalf("%s has the address %v", i.Name, u)
		}
	}
}

func described(i Instance) string {
	headers := map[string]string{}
	for name, value := range i.Headers {
		headers[name] = value.Reveal()
	}
	return fmt.Sprint(i.Name, i.Enabled, i.URL, i.APIKey.Reveal(), i.Username, i.Password.Reveal(), headers, i.ProxyUser, i.Timeout, i.ReadOnly, i.RootFolder, i.Container)
}

func FuzzSettingsFile(f *testing.F) {
	fuzztest.Seed(f, documents, yamlWords...)
	home := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		text = plant(t, text)
		s, err := (&source{apps: KnownApps, home: home}).load(&text)
		wantUsable(t, s, err)
	})
}

// FuzzSave sets one setting of a file that loads. It must read back, and nothing else may change.
func FuzzSave(f *testing.F) {
	values := fuzztest.Inputs([]string{"radarr", "true", "null", "a: b # c", "*x", "007", "<<"}, yamlWords...)
	for i, text := range fuzztest.Inputs(documents[:2], yamlWords...)[:40] {
		f.Add(text, values[i])
		f.Add(documents[i%2], values[len(values)-1-i])
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		before, err := (&source{apps: KnownApps, unstored: plant(t, text)}).load(nil)
		if err != nil || len(before.Instances) == 0 {
			return
		}
		want := slices.Clone(before.Instances)
		want[0].Container = strings.TrimSpace(value)
		after, err := before.Save(SetInstance(want[0].Name, "container", value))
		if wantUsable(t, after, err); err != nil {
			return
		}
		if !slices.EqualFunc(after.Instances, want, func(a, b Instance) bool { return described(a) == described(b) }) {
			t.Fatalf("got %+v, want %+v, in:\n%s", after.Instances, want, after.source().unstored)
		}
	})
}

func FuzzEnvironment(f *testing.F) {
	fuzztest.Seed(f, []string{
		"SONARR_URL=http://a:8989/\nSONARR_API_KEY=¦\nARR_UPSTREAM_TIMEOUT_MS=5000",
		"RADARR_4K_URL=\"https://b/films/api/v3\"\nRADARR_4K_API_KEY='¦'\nRADARR_PUBLIC_URL=x\nTZ=UTC",
		"QBITTORRENT_URL=http://[::1]:8080\nQBITTORRENT_USERNAME=me\nQBITTORRENT_PASSWORD=¦\nBOSUN_DOCKER_HOST=tcp://d:2375",
		"SEERR_BASE_URL=http://u:¦@c\nSEERR_API_KEY=¦\nSEERR_USER_ID=2\nMCP_SESSION_MODE=stateless",
		"BOSUN_DOCKER_HOST=httpx://d",
	}, "=¦", "\nPLEX_URL=", "\nPLEX_TOKEN=", "_4K", "_URL", "?", "#", "@", "${", "unix://", ":99999")
	f.Fuzz(func(t *testing.T, text string) {
		var environ, quoted []string
		for line := range strings.SplitSeq(plant(t, text), "\n") {
			name, value, _ := strings.Cut(line, "=")
			if strings.Contains(name, planted) || strings.HasSuffix(name, "_FILE") {
				continue // Errors do name a variable.
			}
			environ, quoted = append(environ, line), append(quoted, name+`= "`+unquote(strings.TrimSpace(value))+`" `)
		}
		s, err := FromEnvironment(KnownApps, environ)
		wantUsable(t, s, err)
		if got, want := summary(FromEnvironment(KnownApps, quoted)), summary(s, err); got != want {
			t.Fatalf("in quotes it gives %q, and without %q", got, want)
		}
	})
}
