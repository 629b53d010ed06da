package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func loadPeople(t *testing.T, text string) (*Settings, error) {
	t.Helper()

	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, FileName), []byte("people:\n"+text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(KnownApps, []string{"BOSUN_HOME=" + home, "PLEX_URL=http://plex", "PLEX_TOKEN=t", "SEERR_URL=http://seerr", "SEERR_API_KEY=k"})
}

func TestPeopleAreRead(t *testing.T) {
	settings, err := loadPeople(t, "  Guest:\n    Plex: Living Room, TV\n    seerr: [4, guest]\n  Owner:\n    jellyfin_den: owner\n")
	if err != nil {
		t.Fatal(err)
	}

	want := []Person{
		{Name: "Guest", Accounts: []Account{{Instance: "plex", User: "Living Room, TV"}, {Instance: "seerr", User: "4"}, {Instance: "seerr", User: "guest"}}},
		{Name: "Owner", Accounts: []Account{{Instance: "jellyfin-den", User: "owner"}}},
	}
	if !reflect.DeepEqual(settings.People, want) {
		t.Errorf("people = %+v, want %+v", settings.People, want)
	}
	if len(settings.Warnings) != 1 || !strings.Contains(settings.Warnings[0], "jellyfin-den, which is not configured") {
		t.Errorf("warnings = %q, want one about jellyfin-den", settings.Warnings)
	}
}

func TestMistakesInPeopleNameTheLineAndTheFix(t *testing.T) {
	tests := []struct{ text, line, fix string }{
		{"  - private\n", "line 1", `must hold "name: value" lines`},
		{"  Guest: private\n", "line 2", `as in "plex: guest"`},
		{"  Guest:\n", "line 2", "must list the person's accounts"},
		{"  '':\n    plex: private\n", "line 2", "Put the person's name before the colon"},
		{"  Guest:\n    sonarr: private\n", "line 3", "one of seerr, plex, jellyfin"},
		{"  Guest:\n    plx: private\n", "line 3", "one of seerr, plex, jellyfin"},
		{"  Guest:\n    max_age: private\n", "line 3", "Give a whole number of years"},
		{"  Guest:\n    max_age:\n", "line 3", "Give a whole number of years"},
		{"  Guest:\n    max_age: -1\n", "line 3", "Give a whole number of years"},
		{"  Guest:\n    maxAge: 7\n", "line 3", "Use max_age"},
		{"  Guest:\n    plex:\n", "line 3", "Give the user's name or id in Plex"},
		{"  Guest:\n    plex: []\n", "line 3", "Give the user's name or id in Plex"},
		{"  Guest:\n    plex: {id: private}\n", "line 3", "must be a single value"},
		{"  Guest:\n    plex: private\n  Kids:\n    plex: PRIVATE\n", "line 5", "Keep it under one person"},
		{"  Guest:\n    plex: private\n  guest:\n    seerr: 2\n", "line 4", "given twice"},
	}

	for _, test := range tests {
		_, err := loadPeople(t, test.text)
		if err == nil {
			t.Errorf("%q was accepted", test.text)
			continue
		}

		got := err.Error()
		if !strings.Contains(got, test.line) || !strings.Contains(got, test.fix) || strings.Contains(strings.ToLower(got), "private") {
			t.Errorf("%q gave %q, want %q, %q and no value", test.text, got, test.line, test.fix)
		}
	}
}
