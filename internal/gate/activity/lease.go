package activity

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"bosun/internal/gate"
	"bosun/internal/store"
)

// The folders of a home that hold leases.
const (
	inFlightFolder  = "in-flight"
	processesFolder = "processes"
)

// lease is a locked file that stands for a change in flight, or for a running process. The system
// frees the lock when its process dies, which no process id could show across containers.
type lease struct {
	name string
	lock *flock.Flock
}

// takeLease needs no file for a store in memory, which dies with its process.
func takeLease(home, folder string) (lease, error) {
	l := lease{name: rand.Text()}
	if home == "" {
		return l, nil
	}
	if err := os.MkdirAll(filepath.Join(home, folder), 0o700); err != nil {
		return l, err
	}
	l.lock = flock.New(filepath.Join(home, folder, l.name))
	return l, l.lock.Lock()
}

// takeOver takes a lease that its process has let go of.
func takeOver(home, folder, name string) (l lease, free bool) {
	_ = os.MkdirAll(filepath.Join(home, folder), 0o700) // A restored home has none.
	l = lease{name: name, lock: flock.New(filepath.Join(home, folder, filepath.Base(name)))}
	free, _ = l.lock.TryLock()
	return l, free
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
	for _, name := range names {
		abandoned, free := takeOver(l.Store.Home(), inFlightFolder, name)
		if !free {
			continue
		}
		_, _ = l.Store.Exec(ctx, `UPDATE activity SET status = ?, outcome = ? || outcome, lease = NULL WHERE lease = ?`,
			gate.StatusUnknown, "bosun stopped before it knew the result. Check the app. ", name)
		abandoned.release()
	}
}

// process is this process's lease, from its first change on.
type process struct {
	mu    sync.Mutex
	lease lease
}

func (p *process) name(home string) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()

	if p.lease.name == "" {
		taken, err := takeLease(home, processesFolder)
		if err != nil {
			return "", err
		}
		p.lease = taken
	}
	return p.lease.name, nil
}

func (p *process) is(name string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return name != "" && name == p.lease.name
}

// hasEnded reports whether the process that made an entry is gone.
func (l *Log) hasEnded(process string) bool {
	if process == "" || l.Store.Home() == "" {
		return true
	}
	left, free := takeOver(l.Store.Home(), processesFolder, process)
	if free {
		left.release()
	}
	return free
}

// Close lets other processes know that this one has ended.
func (l *Log) Close() {
	l.process.mu.Lock()
	defer l.process.mu.Unlock()

	l.process.lease.release()
	l.process.lease = lease{}
}
