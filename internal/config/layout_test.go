package config

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const spaced = `# The owner's notes.

profile: manage

instances:
  # Series.
  sonarr:
    url: http://a
    api_key: 00123456789012345678901234567890 # from Settings

  # Films.
  radarr:
    url: http://b
    # The old one.
    api_key: key

# Reached from outside.

remote:
  enabled: true
`

func saved(t *testing.T, text string, changes ...Change) (*Settings, string) {
	t.Helper()
	s, err := load(t, file(text))
	if err == nil {
		_, err = s.Save(changes...)
	}
	if err == nil {
		s, err = s.Reload()
	}
	if err != nil {
		t.Fatal(err)
	}
	return s, savedText(s)
}

func TestSaveKeepsTheLayoutOfFilesAsPeopleSaveThem(t *testing.T) {
	want := strings.Replace(spaced, "api_key: key", `api_key: "007"`, 1)
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(spaced))
	for name, c := range map[string][2]string{
		"plain":        {spaced, want},
		"Notepad":      {"\ufeff" + crlf(spaced), crlf(want)},
		"PowerShell":   {utf16, crlf(want)},
		"stray spaces": {strings.NewReplacer("\n", "  \n", ": ", ":   ").Replace(spaced), want},
	} {
		s, text := saved(t, c[0], SetInstance("radarr", "api_key", ""), SetInstance("radarr", "api_key", "007"))
		if got := summary(s, nil); got != "sonarr http://a 00123456789012345678901234567890 30s; radarr http://b 007 30s" {
			t.Errorf("%s: %s", name, got)
		}
		if strings.ReplaceAll(text, "  \n", "\n") != c[1] {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestRemovingKeepsCommentsAndAnchors(t *testing.T) {
	drop := func(name string) Change { return Change{Path: []string{"instances", name}} }
	for _, changes := range [][]Change{{drop("sonarr")}, {drop("radarr")}, {drop("sonarr"), drop("radarr")}} {
		s, text := saved(t, spaced, changes...)
		for _, comment := range []string{"# The owner's notes.", "# Series.", "# Films.", "# The old one.", "# Reached from outside."} {
			if strings.Count(text, comment) != 1 || len(s.Instances) != 2-len(changes) {
				t.Errorf("%q after %v:\n%s", comment, changes, text)
			}
		}
	}
	s, _ := saved(t, "instances:\n  sonarr: {url: 'http://a', api_key: &k shared}\n  radarr: {url: 'http://b', api_key: *k}", drop("sonarr"))
	if got := summary(s, nil); got != "radarr http://b shared 30s" {
		t.Error(got)
	}
	if _, text := saved(t, "instances: {}\n", SetInstance("maintainerr", "url", "http://c")); text != "instances:\n  maintainerr:\n    url: http://c\n" {
		t.Error(text)
	}
}

func TestAMisspeltKeyGetsItsLineAndTheNearestName(t *testing.T) {
	for _, c := range [][3]string{
		{"profile", "porfile", "line 3: porfile is not a setting. Did you mean profile?"},
		{"instances", "instance", "line 5: instance is not a setting. Did you mean instances?"},
		{"sonarr", "snoarr", "line 7: instances.snoarr does not name an app. Did you mean sonarr?"},
		{"sonarr", "jellyseerr", "Did you mean seerr?"},
		{"radarr", "radar-4k", "Did you mean radarr?"},
		{"radarr", "radarr4k", "Did you mean radarr, or radarr- and a suffix?"},
		{"url", "ulr", "line 8: instances.sonarr.ulr is not a setting. Did you mean url?"},
		{"url", "host", "line 8: instances.sonarr.(name not shown) is not a setting. Did you mean url?"},
		{"api_key", "apiKey", "line 9: instances.sonarr.apiKey is not a setting. Did you mean api_key?"},
		{"api_key", "api key", "api key is not a setting. Did you mean api_key?"},
		{"enabled", "enable", "line 20: remote.enable is not a setting. Did you mean enabled?"},
		{"  radarr", "radarr", "line 12: radarr is not a setting. An app goes one level under instances"},
		{"api_key", "0123456789abcdef", "line 9: instances.sonarr.(name not shown) is not a setting. Valid here: "},
	} {
		if got := summary(load(t, file(strings.Replace(spaced, c[0]+":", c[1]+":", 1)))); !strings.Contains(got, c[2]) {
			t.Errorf("%s:\n got %s\nwant %s", c[1], got, c[2])
		}
	}
}

func TestAFileThatIsNotUTF8NamesItsLine(t *testing.T) {
	got := summary(load(t, file(strings.Replace(spaced, "Series", "S\xe9ries", 1))))
	if got != "config.yaml line 6 is not UTF-8 text. Save the file as UTF-8." {
		t.Error(got)
	}
}

func TestAFileThatCannotBeWrittenStaysWhole(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no plain links")
	}
	// The name is so long that the new copy's, which has a suffix, is refused.
	long := strings.Repeat("n", 255)
	s, err := load(t, map[string]string{long: spaced})
	if err = errors.Join(err, os.Symlink(long, filepath.Join(s.Home, FileName))); err != nil {
		t.Fatal(err)
	}
	_, err = s.Save(SetInstance("radarr", "api_key", "hunter"))
	if err == nil || !strings.Contains(err.Error(), "is as it was") || strings.Contains(err.Error(), "hunter") || savedText(s) != spaced {
		t.Errorf("got %v, and the file is %q", err, savedText(s))
	}
}
