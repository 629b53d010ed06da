package activity

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"bosun/internal/gate"
	"bosun/internal/store"
)

// lease is a locked file that stands for one change in flight. The system
// frees the lock when its process dies, which no process id could show across containers.
type lease struct {
	name string
	lock *flock.Flock
}

func leaseFolder(home string) string { return filepath.Join(home, "in-flight") }

// takeLease needs no file for a store in memory, which dies with its process.
func takeLease(home string) (lease, error) {
	l := lease{name: rand.Text()}
	if home == "" {
		return l, nil
	}
	if err := os.MkdirAll(leaseFolder(home), 0o700); err != nil {
		return l, err
	}
	l.lock = flock.New(filepath.Join(leaseFolder(home), l.name))
	return l, l.lock.Lock()
}

func (l lease) release() {
	if l.lock != nil {
		_ = l.lock.Close()
		_ = os.Remove(l.lock.Path())
	}
}

// settleAbandoned marks the changes whose process is gone. On a full disk they stay started, and the log can still be read.
func (l *Log) settleAbandoned(ctx context.Context) {
	if l.Store.Home() == "" {
		return
	}
	names, _ := store.Rows(ctx, l.Store, store.Column[string], `SELECT lease FROM activity WHERE lease IS NOT NULL`)
	folder := leaseFolder(l.Store.Home())
	for _, name := range names {
		_ = os.MkdirAll(folder, 0o700) // A restored home has none.
		abandoned := lease{name, flock.New(filepath.Join(folder, filepath.Base(name)))}
		if free, _ := abandoned.lock.TryLock(); !free {
			continue
		}
		_, _ = l.Store.Exec(ctx, `UPDATE activity SET status = ?, outcome = ? || outcome, lease = NULL WHERE lease = ?`,
			gate.StatusUnknown, "bosun stopped before it knew the result. Check the app. ", name)
		abandoned.release()
	}
}
