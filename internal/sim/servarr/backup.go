package servarr

import (
	"archive/zip"
	"bytes"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

type backupResource struct {
	Name string    `json:"name"`
	Path string    `json:"path"`
	Type string    `json:"type"`
	Size int64     `json:"size"`
	Time time.Time `json:"time"`
	ID   int       `json:"id"`
}

type backups struct {
	// folder is blank unless the files are really written.
	folder string
	// made is newest first.
	made []backupResource
}

// KeepBackupsIn makes the Backup command write real files under a folder, as if that were mounted.
// The command fails if it cannot.
func (a *App) KeepBackupsIn(folder string) { a.Locked(func() { a.backups.folder = folder }) }

func (a *App) backupAt(kind string, at time.Time, size int) backupResource {
	name := a.slug() + "_backup_v" + a.version + at.Format("_2006.01.02_15.04.05") + ".zip"
	id := int(crc32.ChecksumIEEE([]byte(kind+name)) >> 1)
	return backupResource{name, "/backup/" + kind + "/" + name, kind, int64(size), at, id}
}

func (a *App) routeBackups() {
	Define(a, "Backup", struct{}{}, func(struct{}) string {
		content := a.backupZip()
		made := a.backupAt("manual", a.Now(), len(content))
		if a.backups.folder != "" {
			folder := filepath.Join(a.backups.folder, made.Type)
			if os.MkdirAll(folder, 0o700) != nil || os.WriteFile(filepath.Join(folder, made.Name), content, 0o600) != nil {
				panic(Crash("Backup folder /config/Backups/manual is not writable"))
			}
		}
		// A second backup in one second has the same name, and overwrites the first.
		others := slices.DeleteFunc(a.backups.made, func(b backupResource) bool { return b.Name == made.Name })
		a.backups.made = slices.Insert(others, 0, made)
		return "Backup zip created"
	})
	a.Route("GET system/backup", func(*Request) Reply {
		return OK(append(slices.Clone(a.backups.made), a.backupAt("scheduled", a.started.AddDate(0, 0, -2), 3<<20)))
	})
}

// backupZip holds the app's key, as a real one does.
func (a *App) backupZip() []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, file := range [][2]string{
		{"config.xml", "<Config><ApiKey>" + a.Key + "</ApiKey></Config>"},
		{a.slug() + ".db", "SQLite format 3\x00"},
		{"INFO", "v" + a.version + "\n" + a.Now().Format(time.DateTime) + "\n"},
	} {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: file[0]}) // Memory does not fail.
		_, _ = io.WriteString(entry, file[1])
	}
	_ = archive.Close()
	return content.Bytes()
}
