package config

import (
	"path/filepath"
	"strconv"

	"bosun/internal/media"
	"bosun/internal/routine/schedule"
)

// Backups is where archives go, when they are made and how many stay.
type Backups struct {
	// Folder is blank only when there is no home.
	Folder   string
	Schedule schedule.Schedule
	// Keep is 0 to keep every archive.
	Keep int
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
		if folder := env[d.Variable("BACKUP_FOLDER")]; folder != "" && d.App.Can(media.MakesBackups) {
			d.BackupFolder = l.absolute(folder)
		}
	}
}

func (l *loader) setBackupSchedule(setting, text string) {
	var err error
	l.Backups.Schedule, err = schedule.Parse(text)
	if err != nil {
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
