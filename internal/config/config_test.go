package config

import (
	"cmp"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// load reads settings from a new home that holds files. HOME in a variable stands for that folder.
func load(t *testing.T, files map[string]string, environ ...string) (*Settings, error) {
	t.Helper()
	home := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(home, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	all := []string{"BOSUN_HOME=" + home}
	for _, line := range environ {
		all = append(all, strings.Replace(line, "=HOME", "="+home, 1))
	}
	return Load(KnownApps, all)
}

func file(content string) map[string]string { return map[string]string{FileName: content} }

func summary(s *Settings, err error) string {
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, i := range s.Instances {
		rows = append(rows, fmt.Sprint(i.Name, " ", i.URL, " ", i.APIKey.Reveal(), " ", i.Timeout))
	}
	return strings.Join(rows, "; ")
}

func TestEnvironment(t *testing.T) {
	for _, c := range [][2]string{
		{"", ""},
		{"SONARR_URL=|SONARR_API_KEY= ", ""},
		{"SONARR_PUBLIC_URL=http://a|RADARR_OTHER_API_KEY=k|SONARRX_URL=http://a", ""},
		{"SONARR_URL= http://a:8989/ |SONARR_API_KEY= k=\r", "sonarr http://a:8989 k= 30s"},
		{`SONARR_URL="HTTPS://a/tv/API/v3/"|SONARR_API_KEY='k'`, "sonarr https://a/tv k 30s"},
		{"PROWLARR_URL=http://[::1]:9696/api/v1|PROWLARR_API_KEY=k", "prowlarr http://[::1]:9696 k 30s"},
		{"PROWLARR_URL=http://a/api/v3|PROWLARR_API_KEY=k", "prowlarr http://a k 30s"},
		{"SONARR_URL=http://a|SONARR_API_KEY_FILE=HOME/key|ARR_UPSTREAM_TIMEOUT_MS=600000", "sonarr http://a filed 10m0s"},
		{"RADARR_4K_HDR_URL=http://c|RADARR_4K_HDR_API_KEY=m|RADARR_URL=http://b|RADARR_API_KEY=l|SONARR_URL=http://a|SONARR_API_KEY=k",
			"sonarr http://a k 30s; radarr http://b l 30s; radarr-4k-hdr http://c m 30s"},
	} {
		if got := summary(load(t, map[string]string{"key": "\ufefffiled\r\n"}, strings.Split(c[0], "|")...)); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = "instances:\n  sonarr:\n    url: http://a\n    api_key: 00123456789012345678901234567e10\n"
	utf16 := func(order unicode.Endianness) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(plain)
		return encoded
	}
	for name, content := range map[string]string{
		"plain":            plain,
		"BOM":              "\ufeff" + plain,
		"UTF-16 LE":        utf16(unicode.LittleEndian),
		"UTF-16 BE":        utf16(unicode.BigEndian),
		"CRLF":             strings.ReplaceAll(plain, "\n", "\r\n"),
		"trailing spaces":  strings.ReplaceAll(plain, "\n", "  \t\n"),
		"tab after colon":  strings.ReplaceAll(plain, ": ", ":\t"),
		"comments":         "# mine\n---\n" + strings.ReplaceAll(plain, "\n", " # note\n") + "---\n",
		"no last line end": strings.TrimSpace(plain),
		"capitals":         strings.NewReplacer("sonarr", "Sonarr", "url", "URL").Replace(plain),
		"blank values":     plain + "    timeout:\n    headers:\n  radarr:\nprofile:\n",
		"merge":            "x-base: &base\n  url: http://b\n  api_key: 00123456789012345678901234567e10\ninstances:\n  sonarr:\n    url: http://a\n    <<: *base\n",
		"merge of several": "x-a: &a {url: 'http://a'}\nx-b: &b {url: 'http://b'}\n" + strings.Replace(plain, "url: http://a", "<<: [*a, *b]", 1),
		"alias":            "x-url: &url http://a\n" + strings.Replace(plain, "http://a", "*url", 1),
	} {
		if got := summary(load(t, file(content))); got != "sonarr http://a 00123456789012345678901234567e10 30s" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestEverySettingOfTheFile(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	server.Close()
	s, err := load(t, map[string]string{
		"ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
		"secret": "filed\n",
		FileName: `
profile: observe
groups: [media, arr]
timezone: Europe/Berlin
instances:
  prowlarr: {enabled: false, skip_tls_verify: true}
  radarr_4k:
    url: https://a
    api_key_file: secret
    headers: {x-one: 007, X-Two: {file: secret}}
    basic_auth: {username: me, password: 'a #b'}
    ca_file: ca.pem
    timeout: 45 s
    read_only: yes
    allow_unsupported_version: True
    quality_profile: 1080
    root_folder: D:\Films 4K
    container: films
`})
	if err != nil {
		t.Fatal(err)
	}
	r, p := s.Instances[0], s.Instances[1]
	got := []any{
		s.Profile.Value, s.Groups.Value, s.Zone.String(), len(s.Warnings), p.Enabled, p.SkipVerify,
		r.Variable("URL"), r.Enabled, r.APIKey.Reveal(), r.Headers["X-One"].Reveal(), r.Headers["X-Two"].Reveal(), r.ProxyUser, r.ProxyPassword.Reveal(),
		r.RootCAs != nil, r.Timeout, r.ReadOnly, r.AllowUnsupportedVersion, r.QualityProfile, r.RootFolder, r.Container, len(r.Secrets()),
	}
	want := []any{
		"observe", "media,arr", "Europe/Berlin", 0, false, true,
		"RADARR_4K_URL", true, "filed", "007", "filed", "me", "a #b",
		true, 45 * time.Second, true, true, "1080", `D:\Films 4K`, "films", 5,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestEnvironmentBeatsFile(t *testing.T) {
	s, err := load(t, file("profile: admin\ngroups: arr\ntimezone: Asia/Tokyo\ninstances:\n  radarr-4k: {url: 'http://a', api_key: old, timeout: 5s, read_only: true}"),
		"RADARR_4K_API_KEY=new", "BOSUN_MCP_PROFILE=observe", "BOSUN_MCP_GROUPS=media", "TZ=:UTC", "ARR_UPSTREAM_TIMEOUT_MS=1")
	if got := summary(s, err); got != "radarr-4k http://a new 1ms" {
		t.Fatal(got)
	}
	if s.Profile != (Choice{"observe", "BOSUN_MCP_PROFILE"}) || s.Groups.Value != "media" || s.Zone != time.UTC || !s.Instances[0].ReadOnly {
		t.Errorf("got %+v", s)
	}
}

func TestMistakesNameTheSettingAndNeverItsValue(t *testing.T) {
	const pair, sonarr = "SONARR_URL=http://a|SONARR_API_KEY=k|", "instances:\n  sonarr:\n    url: http://a\n"
	const keyed = sonarr + "    api_key: k\n    "
	for _, c := range []struct{ environ, name, content, want string }{
		{environ: "SONARR_URL=http://hunter", want: "SONARR_API_KEY is missing"},
		{environ: "RADARR_API_KEY=hunter", want: "RADARR_URL is missing"},
		{environ: pair + "SONARR_URL=hunter:8989", want: "SONARR_URL is not a web address"},
		{environ: pair + "SONARR_URL=ftp://hunter", want: "SONARR_URL is not a web address"},
		{environ: pair + "SONARR_URL=http://me:hunter@a", want: "SONARR_URL must not hold a user"},
		{environ: pair + "SONARR_URL=http://a?apikey=hunter", want: "SONARR_URL must not hold a query"},
		{environ: pair + "SONARR_URL=http://hunter:70000", want: "SONARR_URL has a port"},
		{environ: pair + "SONARR_API_KEY=hunter\ntwo", want: "SONARR_API_KEY holds a space"},
		{environ: pair + "SONARR_API_KEY=${hunter}", want: "SONARR_API_KEY holds a ${"},
		{environ: pair + "SONARR_API_KEY_FILE=hunter", want: "both set"},
		{environ: "SONARR_URL=http://a|SONARR_API_KEY_FILE=hunter", want: "SONARR_API_KEY_FILE names a file that cannot be read"},
		{environ: "SONARR_URL=http://a|SONARR_API_KEY_FILE=HOME/hunter", name: "hunter", content: "\n", want: "empty file"},
		{environ: "ARR_UPSTREAM_TIMEOUT_MS=hunter", want: "ARR_UPSTREAM_TIMEOUT_MS"},
		{environ: "ARR_UPSTREAM_TIMEOUT_MS=0", want: "ARR_UPSTREAM_TIMEOUT_MS"},
		{environ: "ARR_UPSTREAM_TIMEOUT_MS=+5", want: "ARR_UPSTREAM_TIMEOUT_MS"},
		{environ: "ARR_UPSTREAM_TIMEOUT_MS=600001", want: "ARR_UPSTREAM_TIMEOUT_MS"},
		{environ: "TZ=hunter", want: "TZ is not a known"},
		{name: "config.yml", content: keyed, want: "Rename it to config.yaml"},
		{content: "hunter", want: "line 1 must hold"},
		{content: "hunter: x", want: "line 1: (name not shown) is not a setting"},
		{content: "instances: {hunter: {url: x}}", want: "does not name an app"},
		{content: "instances: {sonar: {url: x}}", want: "instances.sonar does not name an app"},
		{content: "instances: {radarr-4k: {enabled: no}, radarr_4k: {enabled: no}}", want: "twice"},
		{content: "profile: a\n---\nprofile: hunter", want: "second document"},
		{content: sonarr + "\tapi_key: hunter", want: "line 4 is indented with a tab"},
		{content: "```yaml\n" + keyed, want: "line 1 has a ``` fence"},
		{content: sonarr + "    api_key:\u00a0hunter\n", want: "line 4 has a ``` fence or a no-break space"},
		{content: sonarr + "    api_key:hunter\n", want: "not valid YAML"},
		{content: sonarr + "    api_key: *hunter", want: "not valid YAML"},
		{content: sonarr + "    api_key: !secret hunter", want: "api_key begins with !"},
		{content: sonarr + "    api_key: “hunter”", want: "curly quotes"},
		{content: sonarr + "    api_key: [hunter]", want: "api_key must be a single value"},
		{content: sonarr + "    api_key_file: hunter", want: "line 4: instances.sonarr.api_key_file"},
		{content: keyed + "api_key: hunter", want: "line 5: instances.sonarr has a name that is given twice"},
		{content: keyed + "api_key_file: hunter", want: "Keep api_key or api_key_file"},
		{content: keyed + "readonly: true", want: "instances.sonarr.readonly is not a setting"},
		{content: keyed + "read_only: hunter", want: "read_only must be true or false"},
		{content: keyed + "timeout: 30", want: "timeout must be a time"},
		{content: keyed + "ca_file: config.yaml", want: "no PEM certificate"},
		{content: keyed + "basic_auth: {me: hunter}", want: "needs both"},
		{content: keyed + "basic_auth: {username: me, password: abc,hunter}", want: "is not a setting"},
		{content: keyed + "basic_auth: {username: me, password: a}\n    headers: {authorization: hunter}", want: "Keep one"},
		{content: keyed + "headers: {Bearer hunter: x}", want: "not a header name"},
		{content: keyed + "headers: {A: b,hunter}", want: "has no value"},
		{content: keyed + `headers: {A: "hunter\nb"}`, want: "line break"},
		{content: keyed + "headers: {x-api-key: hunter}", want: "Give the key as api_key"},
		{content: "instances:\n  sonarr: &a\n    <<: *a", want: "merges itself"},
	} {
		_, err := load(t, map[string]string{cmp.Or(c.name, FileName): c.content}, strings.Split(c.environ, "|")...)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s%s\n got %v\nwant %s", c.environ, c.content, err, c.want)
		}
	}
}

func TestOpenFileIsAWarningAndCanBeLeftUnread(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	s, err := load(t, file("profile: admin"))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(filepath.Join(s.Home, FileName), 0o644); err != nil {
		t.Fatal(err)
	}
	environ := []string{"BOSUN_HOME=" + s.Home}
	if s, err := Load(KnownApps, environ); err != nil || len(s.Warnings) != 1 {
		t.Errorf("Load: %+v, %v", s, err)
	}
	if s, err := FromEnvironment(KnownApps, environ); err != nil || s.Profile.Value != "" {
		t.Errorf("FromEnvironment: %+v, %v", s, err)
	}
}

func TestSecretCannotBePrinted(t *testing.T) {
	secret := NewSecret("hunter")
	holder := struct{ Open, closed Secret }{secret, secret}
	encoded, err := json.Marshal(holder)
	if got := fmt.Sprintf("%v %+v %#v %s %s", holder, &holder, holder, secret, encoded); err != nil || strings.Contains(got, "hunter") {
		t.Errorf("printed %s, %v", got, err)
	}
}
