// Package backup writes, checks and restores encrypted archives of bosun's
// settings and database, and of the backups that the apps make of themselves.
package backup

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"bosun/internal/activity"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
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

// explain words a failure of the disk, without its path.
func explain(err error) error {
	if _, worded := errors.AsType[*fault.Error](err); worded || err == nil {
		return err
	}
	if errors.Is(err, context.Canceled) {
		return fault.New(fault.Conflict, "It was stopped before it had changed anything.").Fix("Start it again.")
	}
	return fault.New(fault.Storage, "The disk refused (%s). Every archive that was there is untouched.", cause(err)).
		Fix("Check that BOSUN_HOME and the backup folder have free space, and that bosun can write them.")
}

func cause(err error) string {
	if number, ok := errors.AsType[syscall.Errno](err); ok {
		return number.Error()
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return "an unexpected fault"
}

// writeFile makes a private file that is on the disk when it returns, and leaves none if it fails.
func writeFile(path string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = fill(file); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

func content(text []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	}
}

// rename survives a power cut where the file system can promise that.
func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	syncFolder(filepath.Dir(to))
	return nil
}

func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		if runtime.GOOS != "windows" {
			_ = folder.Sync() // Some network file systems refuse.
		}
		_ = folder.Close()
	}
}
