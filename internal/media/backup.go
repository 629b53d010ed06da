package media

import "context"

// AppBackup is a file that an app made of its own settings and database.
type AppBackup struct {
	Name string
	// Kind is manual, scheduled or update, and is also the name of the file's folder.
	Kind string
	Size int64
	Time Time
}

// BackupMaker is an app that can be told to back itself up.
type BackupMaker interface {
	StartBackup(ctx context.Context) (Command, error)
	Command(ctx context.Context, id int) (Command, error)
	Backups(ctx context.Context) ([]AppBackup, error)
}
