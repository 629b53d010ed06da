package config

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"bosun/internal/schedule"
)

// Backups is where archives go, when they are made and how many stay.
type Backups struct {
	// Folder is blank only when there is no home.
	Folder   string
	Schedule schedule.Schedule
	// Keep is 0 to keep every archive.
	Keep int
}

// MakesBackups reports whether the app can be told to back itself up.
func (a App) MakesBackups() bool {
	return slices.Contains([]string{"sonarr", "radarr", "prowlarr", "lidarr"}, a.Name)
}

func (l *loader) readBackups(n node) {
	l.fields(n, map[string]func(node){
		"folder":   func(n node) { l.Backups.Folder = l.absolute(l.text(n)) },
		"schedule": func(n node) { l.setBackupSchedule(n.setting(), l.text(n)) },
		"keep":     func(n node) { l.setBackupsKept(n.setting(), l.text(n)) },
	})
}

func (l *loader) readBackupEnvironment(env environment) {
	if folder := env["BOSUN_BACKUP_FOLDER"]; folder != "" {
		l.Backups.Folder = l.absolute(folder)
	} else if l.Backups.Folder == "" && l.Home != "" {
		l.Backups.Folder = filepath.Join(l.Home, "backups")
	}
	if text := env["BOSUN_BACKUP_SCHEDULE"]; text != "" {
		l.setBackupSchedule("BOSUN_BACKUP_SCHEDULE", text)
	}
	if text := env["BOSUN_BACKUP_KEEP"]; text != "" {
		l.setBackupsKept("BOSUN_BACKUP_KEEP", text)
	}
	for _, d := range l.drafts {
		if folder := env[d.Variable("BACKUP_FOLDER")]; folder != "" && d.App.MakesBackups() {
			d.BackupFolder = l.absolute(folder)
		}
	}
}

func (l *loader) setBackupSchedule(setting, text string) {
	var err error
	if l.Backups.Schedule, err = schedule.Parse(text); err != nil {
		l.fail(setting, "%v", err)
	}
}

func (l *loader) setBackupsKept(setting, text string) {
	keep, err := strconv.ParseUint(text, 10, 16)
	if err != nil || keep == 0 {
		l.fail(setting, "must be a number of archives from 1 to 65535. Leave it out to keep them all")
	}
	l.Backups.Keep = int(keep)
}

// resolve finds a file that a setting names, and notes it for backups.
func (l *loader) resolve(path string) string {
	path = l.absolute(path)
	l.Files = append(l.Files, path)
	if name, inside := l.InHome(path); inside && l.staged != "" {
		if _, err := os.Stat(filepath.Join(l.staged, name)); err == nil {
			return filepath.Join(l.staged, name)
		}
	}
	return path
}

// InHome returns a path as it is seen from the home folder, and whether it lies inside.
func (s *Settings) InHome(path string) (name string, inside bool) {
	home, _ := filepath.Abs(s.Home)
	path, _ = filepath.Abs(path)
	name, err := filepath.Rel(home, path)
	return name, err == nil && filepath.IsLocal(name)
}

// Staged returns the settings as they would be if the files in a folder replaced those of the home.
func (s *Settings) Staged(folder string) (*Settings, error) {
	src := *s.source()
	src.staged = folder
	text, _ := readText(filepath.Join(folder, FileName)) // No file is no settings.
	return src.load(&text)
}

// Home is the home folder that an environment chooses.
func Home(environ []string) string { return home(parseEnvironment(environ)) }

// Bare is the home and nothing of any app, so that settings that do not load can still be restored over.
func Bare(environ []string) (*Settings, error) {
	full := &source{env: parseEnvironment(environ), home: Home(environ)}
	kept := environment{"BOSUN_BACKUP_FOLDER": full.env["BOSUN_BACKUP_FOLDER"]}
	settings, err := (&source{env: kept, home: full.home}).load(new(""))
	if err == nil {
		settings.source = func() *source { return full }
	}
	return settings, err
}
