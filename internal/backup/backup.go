// Package backup writes, checks and restores encrypted archives of bosun's
// settings and database, and of the backups that the apps make of themselves.
package backup

import (
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/stack"
	"bosun/internal/store"
)

// Tool is the name under which backups are offered and logged.
const Tool = "backups_manage"

// Group is the tool's group.
const Group gate.Group = "backups"

// Names inside the home folder.
const (
	lockName    = "backup.lock"
	workName    = "backup-work"
	pendingName = "restoring"
)

// Service is the backups of one home. Making one does no I/O.
type Service struct {
	Store *store.Store
	Gate  *gate.Gate
	Log   *activity.Log
	Stack func() *stack.Stack
	// Reload puts restored settings in force.
	Reload  func() error
	Now     func() time.Time
	Version string

	mu   sync.Mutex
	jobs []*Job

	// Tests stop a restore at each of its steps, and fill the disk.
	reached func(step string)
	disk    func(io.Writer) io.Writer
}

func (s *Service) settings() *config.Settings { return s.Stack().Settings }

func (s *Service) home() (string, error) {
	if s.Store.Home() == "" {
		return "", fault.New(fault.Unconfigured, "This bosun stores nothing, so it has no backups.").Fix("Run it without --demo, and with BOSUN_HOME set to a folder.")
	}
	return s.Store.Home(), nil
}

// exclusive keeps every other process from backing up or restoring until release.
func (s *Service) exclusive() (release func(), err error) {
	home, err := s.home()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, explain(err)
	}
	lock := flock.New(filepath.Join(home, lockName))
	if free, err := lock.TryLock(); err != nil {
		return nil, explain(err)
	} else if !free {
		return nil, fault.New(fault.Conflict, "A backup or a restore is already running.").Fix("Wait for it to end.")
	}
	release = func() { _ = lock.Close() }
	if err := Recover(home); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// workspace is a private folder on the home's disk. Those that a killed process left are cleared away first.
func (s *Service) workspace() (folder string, remove func(), err error) {
	home, err := s.home()
	if err != nil {
		return "", nil, err
	}
	parent := filepath.Join(home, workName)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", nil, err
	}
	// Held so that no folder is seen between its making and its locking.
	making := flock.New(parent + ".lock")
	if err := making.Lock(); err != nil {
		return "", nil, err
	}
	defer func() { _ = making.Close() }()
	discard := func(folder string, lock *flock.Flock) {
		_ = lock.Close()
		_ = os.RemoveAll(folder)
	}
	left, _ := os.ReadDir(parent)
	for _, entry := range left {
		lock := flock.New(filepath.Join(parent, entry.Name(), "in-use"))
		if free, _ := lock.TryLock(); free {
			discard(filepath.Join(parent, entry.Name()), lock)
		}
	}
	if folder, err = os.MkdirTemp(parent, ""); err != nil {
		return "", nil, err
	}
	lock := flock.New(filepath.Join(folder, "in-use"))
	return folder, func() { discard(folder, lock) }, lock.Lock()
}
