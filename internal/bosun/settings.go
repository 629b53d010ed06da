package bosun

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"time"

	"bosun/internal/backup"
	"bosun/internal/config"
	"bosun/internal/stack"
)

// Settings returns the settings in force.
func (c *Core) Settings() *config.Settings { return c.Catalog.Stack().Settings }

// Save writes changes to config.yaml and puts them in force.
func (c *Core) Save(changes ...config.Change) error {
	return c.swap(func(s *config.Settings) (*config.Settings, error) { return s.Save(changes...) })
}

// Reload puts config.yaml in force as it now stands. If it has a mistake, the old settings stay.
func (c *Core) Reload() error {
	return c.swap(func(s *config.Settings) (*config.Settings, error) {
		settings, err := s.Reload()
		if err != nil {
			c.mistake.Store(new(err.Error()))
		}
		return settings, err
	})
}

// savedSettings reads config.yaml as it stands once any restore has put its files in place.
func (c *Core) savedSettings() (*config.Settings, error) {
	if err := backup.Recover(c.Store.Home()); err != nil {
		return nil, err
	}
	return c.Settings().Reload()
}

// SettingsMistake says why config.yaml as it stands is not in force, or is blank.
func (c *Core) SettingsMistake() string {
	if mistake := c.mistake.Load(); mistake != nil {
		return *mistake
	}
	return ""
}

func (c *Core) swap(next func(*config.Settings) (*config.Settings, error)) error {
	c.swapping.Lock()
	defer c.swapping.Unlock()
	old := c.Catalog.Stack()
	settings, err := next(old.Settings)
	if err != nil {
		return err
	}
	connected := stack.New(settings, c.Now)
	connected.Redactor.Inherit(old.Redactor)
	c.Catalog.Swap(c.Catalog.Tools(), connected)
	c.mistake.Store(nil)
	old.Close()
	return nil
}

// FollowSettings reloads the settings whenever an editor or another bosun has changed
// config.yaml or a file that it names, until ctx ends.
func (c *Core) FollowSettings(ctx context.Context, every time.Duration) {
	home := c.Settings().Home
	if home == "" {
		return
	}
	look := func() marks {
		return marksOf(append([]string{filepath.Join(home, config.FileName)}, c.Settings().Files...))
	}
	loaded := look()
	previous := loaded
	for ticks := time.Tick(every); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		_ = backup.Recover(home) // It is tried again at the next tick, and the next start-up says why it fails.
		// Only a file that has stood still for a tick: half a save could drop a read_only.
		// A mistake is tried again, since it may lie in a file that the settings in force do not name.
		current, known := look(), c.SettingsMistake()
		if maps.Equal(current, previous) && (current.changedSince(loaded) || known != "") {
			if err := c.Reload(); err != nil && err.Error() != known {
				c.Log.Warn("The changed settings have a mistake, so the old ones stay. " + err.Error())
			}
			loaded = look()
			maps.Copy(loaded, current) // What changed during the reload may not have been read.
		}
		previous = current
	}
}

// marks tell, by path, whether files have changed. A missing file has the zero mark.
type marks map[string]mark

type mark struct{ changed, size int64 }

func marksOf(paths []string) marks {
	found := marks{}
	for _, path := range paths {
		found[path] = mark{}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			found[path] = mark{info.ModTime().UnixNano(), info.Size()}
		}
	}
	return found
}

func (m marks) changedSince(earlier marks) bool {
	for path, now := range m {
		if earlier[path] != now {
			return true
		}
	}
	return false
}
