package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

const (
	radarrAt = "url: 'http://radarr:7878', api_key: key"
	noted    = "# The owner's notes.\ninstances:\n  # Films.\n  radarr:\n    url: http://radarr:7878 # on the NAS\n    api_key: '0123'\n    enabled: true # for now\n# The end.\n"
)

func preferences(s *Settings) string {
	var rows []string
	for _, i := range s.Instances {
		rows = append(rows, strings.TrimSpace(fmt.Sprint(i.Name, " ", i.APIKey.Reveal(), " on=", i.Enabled, " ro=", i.ReadOnly, " ", i.QualityProfile)))
	}
	return strings.Join(rows, "; ")
}

func savedText(s *Settings) string {
	text, _ := os.ReadFile(filepath.Join(s.Home, FileName))
	return string(text)
}

func TestSaveChangesOneSettingAndKeepsTheRest(t *testing.T) {
	off, cleared := SetInstance("radarr", "enabled", "false"), SetInstance("radarr", "quality_profile", "")
	for name, c := range map[string]struct {
		file   string
		change Change
		want   string
		kept   []string
	}{
		"comments":        {noted, off, "radarr 0123 on=false ro=false", []string{strings.Replace(noted, "true", "false", 1)}},
		"CRLF":            {strings.ReplaceAll(noted, "\n", "\r\n"), off, "radarr 0123 on=false ro=false", []string{strings.NewReplacer("\n", "\r\n", "true", "false").Replace(noted)}},
		"byte order mark": {"\ufeff" + noted, off, "radarr 0123 on=false ro=false", []string{"# The owner's notes."}},
		"only comments":   {"# Nothing yet.", off, "radarr  on=false ro=false", []string{"# Nothing yet.\n"}},
		"blank entry":     {"instances:\n  Radarr: # later\n", off, "radarr  on=false ro=false", []string{"# later"}},
		"odd value":       {noted, SetInstance("radarr", "quality_profile", "null: #1 *x"), "radarr 0123 on=true ro=false null: #1 *x", nil},
		"an alias": {
			"x-app: &app {" + radarrAt + "}\ninstances: {radarr: *app, radarr-4k: *app}", off,
			"radarr key on=false ro=false; radarr-4k key on=true ro=false", []string{"&app", "radarr-4k: *app"},
		},
		"an anchored instance": {
			"instances:\n  radarr: &app {" + radarrAt + "}\n  radarr-4k:\n    <<: *app\n", off,
			"radarr key on=false ro=false; radarr-4k key on=true ro=false", []string{"&app", "  <<: *app"},
		},
		"an anchored value": {
			"instances:\n  radarr: {" + radarrAt + ", quality_profile: &q HD}\n  sonarr: {" + radarrAt + ", quality_profile: *q}\n  radarr-4k: {" + radarrAt + ", quality_profile: *q}", cleared,
			"sonarr key on=true ro=false HD; radarr key on=true ro=false; radarr-4k key on=true ro=false HD", []string{"&q HD", "*q"},
		},
		"a merged value": {
			"x-app: &app {" + radarrAt + ", quality_profile: HD}\ninstances: {radarr: {<<: *app}}", cleared, "radarr key on=true ro=false", []string{"quality_profile: HD"},
		},
		"a merged instance": {
			"x-all: &all {radarr: {" + radarrAt + ", read_only: true}}\ninstances: {<<: *all}", off, "radarr key on=false ro=true", []string{"*all"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := load(t, file(c.file))
			if err != nil {
				t.Fatal(err)
			}
			saved, saveErr := s.Save(c.change)
			reread, err := s.Reload()
			if err = errors.Join(saveErr, err); err != nil {
				t.Fatal(err)
			}
			text := savedText(s)
			if preferences(saved) != c.want || preferences(reread) != c.want || strings.Contains(text, "!!") {
				t.Errorf("got  %s\nwant %s\n%s", preferences(reread), c.want, text)
			}
			for _, kept := range c.kept {
				if !strings.Contains(text, kept) {
					t.Errorf("%q is missing from %q", kept, text)
				}
			}
		})
	}
}

func TestAFailedSaveLeavesTheFileWhole(t *testing.T) {
	s, err := load(t, file(noted))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Save(SetInstance("radarr", "read_only", "true"), SetInstance("radarr", "timeout", "soon")); err == nil || savedText(s) != noted {
		t.Errorf("a wrong value gave %v, and the file is %q", err, savedText(s))
	}
	const halfTyped = noted + "remote: [\n"
	if err := os.WriteFile(filepath.Join(s.Home, FileName), []byte(halfTyped), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Save(SetInstance("radarr", "enabled", "false")); err == nil || savedText(s) != halfTyped {
		t.Errorf("a file being edited gave %v, and is %q", err, savedText(s))
	}
}

func TestSavesAtOnceAllLastThroughALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no plain links or modes")
	}
	s, err := load(t, map[string]string{"dotfile": noted})
	if err = errors.Join(err, os.Chmod(filepath.Join(s.Home, "dotfile"), 0o644), os.Symlink("dotfile", filepath.Join(s.Home, FileName))); err != nil {
		t.Fatal(err)
	}
	var savers sync.WaitGroup
	for n := range 8 {
		savers.Go(func() {
			if _, err := s.Save(SetInstance(fmt.Sprint("sonarr-", n), "enabled", "false")); err != nil {
				t.Error(err)
			}
		})
	}
	savers.Wait()
	target, _ := os.ReadFile(filepath.Join(s.Home, "dotfile"))
	if info, err := os.Stat(filepath.Join(s.Home, FileName)); err != nil || info.Mode() != 0o600 || strings.Count(string(target), "sonarr-") != 8 {
		t.Errorf("%v, %v:\n%s", info, err, target)
	}
}

func TestSavingForOneHostsInstanceStopsNoOtherBosun(t *testing.T) {
	s, err := load(t, nil, "RADARR_URL=http://radarr:7878", "RADARR_API_KEY=never-saved")
	if err != nil {
		t.Fatal(err)
	}
	saved, err := s.Save(SetInstance("radarr", "enabled", "true"), SetInstance("radarr", "quality_profile", "HD"))
	if err != nil || preferences(saved) != "radarr never-saved on=true ro=false HD" || strings.Contains(savedText(s), "never-saved") {
		t.Fatalf("%v:\n%s", err, savedText(s))
	}
	elsewhere, err := Load(KnownApps, []string{"BOSUN_HOME=" + s.Home})
	if err != nil || len(elsewhere.Instances) != 0 || !strings.Contains(fmt.Sprint(elsewhere.Warnings), "RADARR_URL") {
		t.Errorf("without the host's variables: %+v, %v", elsewhere, err)
	}
}
