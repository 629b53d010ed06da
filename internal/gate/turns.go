package gate

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"bosun/internal/config"
	"bosun/internal/fault"
)

// turnsFolder, in the home, holds one lock file for each instance that has been written to.
const turnsFolder = "turns"

// lines lets one holder at a time through for each name, in the order of arrival.
type lines struct {
	mu     sync.Mutex
	byName map[string]*line
}

type line struct {
	front chan struct{}
	// members counts the holder and those who wait, so that an empty line can be forgotten.
	members int
}

func (l *lines) wait(ctx context.Context, name string) (leave func(), err error) {
	l.mu.Lock()
	if l.byName == nil {
		l.byName = map[string]*line{}
	}
	if l.byName[name] == nil {
		l.byName[name] = &line{front: make(chan struct{}, 1)}
	}
	own := l.byName[name]
	own.members++
	l.mu.Unlock()

	forget := func() {
		l.mu.Lock()
		defer l.mu.Unlock()

		own.members--
		if own.members == 0 {
			delete(l.byName, name)
		}
	}

	select {
	case own.front <- struct{}{}:
		return func() {
			<-own.front
			forget()
		}, nil
	case <-ctx.Done():
		forget()
		return nil, ctx.Err()
	}
}

// turn is one call's right to write to an instance. The apps rewrite a whole record
// at every edit, so two writes at once would undo each other, from whatever process.
type turn struct {
	gate *Gate
	// instance is blank while none is held.
	instance string
	leave    func()
}

// take waits for the instance, after giving up any other.
func (t *turn) take(ctx context.Context, instance config.Instance) error {
	if t.instance == instance.Name {
		return nil
	}
	t.release()

	// Two processes may know one server by different names.
	name := Digest(instance.URL.String())
	leave, err := t.gate.writers.wait(ctx, name)
	if err != nil {
		return err
	}
	unlock, err := lockFile(ctx, t.gate.Home, name)
	if err != nil {
		leave()
		return err
	}

	t.instance = instance.Name
	t.leave = func() {
		unlock()
		leave()
	}
	return nil
}

func (t *turn) release() {
	if t.instance != "" {
		t.instance = ""
		t.leave()
	}
}

// lockFile waits for the other processes on a home. The system frees the lock of one that dies.
func lockFile(ctx context.Context, home, name string) (unlock func(), err error) {
	if home == "" {
		return func() {}, nil
	}

	folder := filepath.Join(home, turnsFolder)
	lock := flock.New(filepath.Join(folder, name))
	unlock = func() { _ = lock.Close() }

	// Polling would hardly ever get in between the steps of another process's long change.
	locked := make(chan error, 1)
	go func() {
		err := os.MkdirAll(folder, 0o700)
		if err == nil {
			err = lock.Lock()
		}
		locked <- err
	}()

	select {
	case err := <-locked:
		if err != nil {
			return nil, fault.New(fault.Storage, "The change could not be recorded, so it was not sent. bosun cannot write to its home folder.").
				Fix("Check that BOSUN_HOME is a folder that bosun can write, and that its disk is not full.")
		}
		return unlock, nil
	case <-ctx.Done():
		go func() {
			<-locked
			unlock()
		}()
		return nil, ctx.Err()
	}
}
