//go:build unix

package main

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// statusWith is how the endpoint answers a token.
func statusWith(t *testing.T, url, token string) int {
	t.Helper()
	answer, err := bosuntest.OverHTTP(url, token).HTTPClient.Post(url, "application/json", strings.NewReader(listTools))
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	return answer.StatusCode
}

func pageAt(t *testing.T, url string) string {
	t.Helper()
	answer, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(answer.Body)
	return string(body)
}

func TestTheDocumentedRecoveryWorksWhileServing(t *testing.T) {
	harms := map[string]func(file *os.File, size int64) error{
		"cut to nothing": func(file *os.File, _ int64) error { return file.Truncate(0) },
		"overwritten in the middle": func(file *os.File, size int64) error {
			_, err := file.WriteAt(bytes.Repeat([]byte("junk"), 4096), size/2)
			return err
		},
	}

	for name, harm := range harms {
		t.Run(name, func(t *testing.T) {
			stack, env := simulate(t, sim.Options{})
			env = append([]string{"BOSUN_BACKUP_KEEP=1"}, env...)
			kept := newToken(t, env, "tablet")
			lost := newToken(t, env, "lost", "--profile", "unrestricted")
			archive := parse(t, output(t, command(t, env, "backup", "run", "--skip-apps", "--json"))).Str("archive.name")

			_, url := listen(t, command(t, env, serveWords...))
			dashboard := strings.TrimSuffix(url, "mcp")
			local := overStdio(t, command(t, env, "mcp", "serve", "--profile", "unrestricted"), bosuntest.NewEra)
			deletion := bosuntest.Deletion(local, "nosferatu")
			thief := bosuntest.Connect(t, bosuntest.OverHTTP(url, lost), bosuntest.NewEra, nil)
			theft := bosuntest.Deletion(thief, "nosferatu")

			database := filepath.Join(homeOf(env), "bosun.db")
			file, err := os.OpenFile(database, os.O_WRONLY, 0)
			if err != nil {
				t.Fatal(err)
			}
			info, _ := file.Stat()
			if err := harm(file, info.Size()); err != nil || file.Close() != nil {
				t.Fatal(err)
			}

			report := []string{"bosun.db is damaged", "Move bosun.db out of BOSUN_HOME"}
			for _, words := range [][]string{{"doctor"}, {"backup", "run", "--skip-apps"}} {
				said, err := command(t, env, words...).CombinedOutput()
				if wantText(t, string(said), report...); err == nil {
					t.Errorf("%v succeeded", words)
				}
			}
			wantText(t, local.Call("health_check", nil).Text, report...)
			wantText(t, local.Call("stack_status", nil).Text, report...)
			wantText(t, local.Try("arr_library_change", deletion).Text, report...)
			wantText(t, pageAt(t, dashboard), report...)
			if status := statusWith(t, url, kept); status != http.StatusServiceUnavailable {
				t.Errorf("on a damaged database, a token got %d", status)
			}

			away := t.TempDir()
			for _, suffix := range []string{"", "-wal", "-shm"} {
				if err := os.Rename(database+suffix, filepath.Join(away, "bosun.db"+suffix)); err != nil && !os.IsNotExist(err) {
					t.Fatal(err)
				}
			}
			if status := statusWith(t, url, kept); status != http.StatusUnauthorized {
				t.Errorf("after a fresh start, a token got %d", status)
			}
			if status := local.Call("stack_status", nil).Text; strings.Contains(status, "damaged") {
				t.Errorf("after a fresh start, the status is %s", status)
			}

			output(t, command(t, env, "backup", "run", "--skip-apps"))
			output(t, command(t, env, "backup", "restore", archive, "--yes"))
			if status := statusWith(t, url, kept); status != http.StatusUnauthorized {
				t.Errorf("before it was switched on, a restored token got %d", status)
			}
			output(t, command(t, env, "connections", "revoke", "lost"))
			output(t, command(t, env, "connections", "enable"))
			output(t, command(t, env, "doctor"))

			if result := thief.Try("arr_library_change", theft); !result.Failed || len(stack.Radarr.Writes()) != 0 {
				t.Errorf("the revoked token got %s, and Radarr %v", result.Text, stack.Radarr.Writes())
			}
			tablet := bosuntest.Connect(t, bosuntest.OverHTTP(url, kept), bosuntest.NewEra, nil)
			tablet.Call("arr_library_change", bosuntest.Unmonitoring(tablet, "nosferatu"))
			wantText(t, rows(t, env, "activity")[0].String(), "tablet", "set_monitoring")

			link := output(t, command(t, env, "dashboard", "link", "--url", dashboard))
			wantText(t, pageAt(t, strings.TrimSpace(string(link))), `name="link"`)
		})
	}
}
