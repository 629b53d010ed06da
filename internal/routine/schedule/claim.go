package schedule

import (
	"context"
	"database/sql"
	"time"
)

// keptClaims is how many of a job's due times are remembered.
const keptClaims = 60

// overtakenWithin is how far ahead a claim or a restore rules out earlier due times, which
// come round again when the clock is set back. One further ahead was made by a
// clock that was wrong, and must not stop the job until then.
const overtakenWithin = 8 * 24 * time.Hour

// claim reports whether this process is the one to run the job for its last
// due time. Claims name the wall clock's reading, so a change of zone repeats none.
func (s *Scheduler) claim(ctx context.Context, job Job) (claimed bool, err error) {
	if job.Schedule.IsZero() {
		return false, nil
	}
	zone := s.Zone()
	due := job.Schedule.lastReading(s.Now(), zone)
	dueAt := instant(due, zone)
	if !dueAt.After(job.Since) {
		return false, nil
	}
	err = s.Store.Transact(ctx, func(tx *sql.Tx) error {
		// A restore brings back schedules that were not in force at their last due time.
		var restored bool
		err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM restores WHERE at BETWEEN ? AND ?)`,
			dueAt.Unix(), dueAt.Add(overtakenWithin).Unix()).Scan(&restored)
		if err != nil || restored {
			return err
		}

		// A claim on a later hour of the same day was made under another schedule.
		nextDay := due.Truncate(24*time.Hour).AddDate(0, 0, 1)
		var taken bool
		err = tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM schedule_claims WHERE job = ? AND (due = ? OR due BETWEEN ? AND ?))`,
			job.ID, due.Unix(), nextDay.Unix(), due.Add(overtakenWithin).Unix()).Scan(&taken)
		if claimed = !taken; err != nil || taken {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO schedule_claims (job, due) VALUES (?, ?)`, job.ID, due.Unix()); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM schedule_claims WHERE job = ?1 AND
			rowid <= (SELECT rowid FROM schedule_claims WHERE job = ?1 ORDER BY rowid DESC LIMIT 1 OFFSET ?2)`, job.ID, keptClaims)
		return err
	})
	return claimed && err == nil, err
}

// Forget drops the claims of a job that no longer exists.
func (s *Scheduler) Forget(ctx context.Context, id string) error {
	_, err := s.Store.Exec(ctx, `DELETE FROM schedule_claims WHERE job = ?`, id)
	return err
}
