package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// largeAppBackup writes a zip of a gibibyte that does not compress, and returns its size.
func largeAppBackup(b *testing.B, path string) int64 {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		b.Fatal(err)
	}
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	archive := zip.NewWriter(file)
	entry, _ := archive.CreateHeader(&zip.FileHeader{Name: "sonarr.db"})
	_, copyErr := io.CopyN(entry, rand.NewChaCha8([32]byte{}), 1<<30)
	closeErr := archive.Close()
	size, seekErr := file.Seek(0, io.SeekCurrent)
	if err := errors.Join(copyErr, closeErr, seekErr, file.Close()); err != nil {
		b.Fatal(err)
	}
	return size
}

func BenchmarkBackup(b *testing.B) {
	program(b)
	stack, env := simulate(b, sim.Options{Pace: 10 * time.Millisecond})
	mounted := b.TempDir()
	size := largeAppBackup(b, filepath.Join(mounted, "manual", "large.zip"))
	stack.Sonarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "system/backup") {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `[{"name":"large.zip","type":"manual","size":%d,"time":%q}]`, size, time.Now().Format(time.RFC3339))
	})
	env = append(env, "SONARR_BACKUP_FOLDER="+mounted, "BOSUN_BACKUP_KEEP=1", "BOSUN_MCP_PROFILE=unrestricted")
	var archive string
	measure := func(name string, arguments func() string) {
		b.Run(name, func(b *testing.B) {
			f := figures{}
			for b.Loop() {
				s, began := start(b, env), time.Now()
				call := func(arguments string) bosuntest.Value {
					return parse(b, s.ask(toolCall("backups_manage", "%s", arguments))).Get("result.structuredContent")
				}
				result := call(arguments())
				for result.Str("status") == "running" {
					result = call(`{"intent":"status"}`)
				}
				f.add(s, time.Since(began), 0)
				s.stop()
				if result.Str("archive.apps.0") == "sonarr" {
					archive = result.Str("archive.name")
				} else if result.Str("kept") == "" {
					b.Fatal(result)
				}
			}
			f.report(b)
		})
	}
	measure("Run", func() string { return `{"intent":"run","mode":"apply"}` })
	measure("Validate", func() string { return fmt.Sprintf(`{"intent":"validate","archive":%q}`, archive) })
	measure("Restore", func() string { return fmt.Sprintf(`{"intent":"restore","mode":"apply","archive":%q}`, archive) })
}
