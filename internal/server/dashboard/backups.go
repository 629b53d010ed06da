package dashboard

import (
	"bosun/internal/backup"
	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
)

type backupList struct {
	Count    int                  `json:"count"`
	Archives []backup.Archive     `json:"archives"`
	Key      backup.KeyState      `json:"key"`
	Schedule string               `json:"schedule"`
	Next     media.Time           `json:"next"`
	Keep     int                  `json:"keep"`
	Warnings []string             `json:"warnings"`
	Page     catalog.Continuation `json:"page"`
}

func (v *visit) backupsPage() error {
	var list backupList
	err := v.look(v.ctx, backup.Tool, v.given(args{"intent": "list", "pageSize": 50}, "cursor"), &list)
	if fault.Is(err, fault.Unconfigured) {
		return v.show("needsapp", "backups", "Backups", nil)
	} else if err != nil {
		return err
	}
	data := args{"List": list}
	// Not the tool's status, which waits for the job.
	if job, err := v.Core.Backups.Job(v.owner, ""); err == nil && job.Running() {
		v.w.Header().Set("Refresh", "2; url="+v.base()+"/backups?watching=1")
		data["Progress"] = job.Progress()
	} else if err == nil && v.field("watching") != "" {
		var o outcome
		if err := v.look(v.ctx, backup.Tool, args{"intent": "status"}, &o); err != nil {
			return v.goTo("/backups", noticeOf(fault.From(err)))
		}
		return v.goTo("/backups", o.notice())
	}
	return v.show("backups", "backups", "Backups", data)
}

func (v *visit) runBackup() error {
	return v.apply(backup.Tool, args{"intent": "run", "skipApps": v.field("skipApps") != ""}, "/backups")
}

func (v *visit) validateBackup() error {
	var o outcome
	if err := v.call(backup.Tool, args{"intent": "validate", "archive": v.field("archive")}, &o); err != nil {
		return err
	}
	return v.goTo("/backups", o.notice())
}

func (v *visit) restoreBackup() error {
	return v.propose(backup.Tool, args{"intent": "restore", "archive": v.field("archive")}, proposal{Title: "Restore this backup?", Verb: "Restore", Back: "/backups", Danger: true})
}

// scheduleBackups leaves backups.keep to the file, since lowering it deletes archives.
func (v *visit) scheduleBackups() error {
	change := config.Change{Path: []string{"backups", "schedule"}, Value: v.field("schedule")}
	if _, err := v.Core.Settings().Preview(change); err != nil {
		return err
	}
	if err := v.recorded("backup_schedule", "Change the backup schedule.", func() error { return v.Core.Save(change) }); err != nil {
		return err
	}
	if due := v.Core.Settings().Backups.Schedule; !due.IsZero() {
		return v.done("/backups", "Backups run "+due.String()+".")
	}
	return v.done("/backups", "Backups run only when asked for.")
}
