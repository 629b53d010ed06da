package core

import (
	"context"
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
func (c *Core) Reload() error { return c.swap((*config.Settings).Reload) }

func (c *Core) swap(next func(*config.Settings) (*config.Settings, error)) error {
	c.swapping.Lock()
	defer c.swapping.Unlock()
	old := c.Catalog.Stack()
	settings, err := next(old.Settings)
	if err != nil {
		return err
	}
	c.Catalog.Swap(c.Catalog.Tools(), stack.New(settings, c.Now))
	old.Close()
	return nil
}

// FollowSettings reloads config.yaml whenever an editor or another bosun has changed it, until ctx ends.
func (c *Core) FollowSettings(ctx context.Context, every time.Duration) {
	home := c.Settings().Home
	if home == "" {
		return
	}
	type mark struct{ changed, size int64 }
	look := func() mark {
		info, err := os.Stat(filepath.Join(home, config.FileName))
		if err != nil {
			return mark{}
		}
		return mark{info.ModTime().UnixNano(), info.Size()}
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
		current := look()
		if current != loaded && current == previous {
			loaded = current
			if err := c.Reload(); err != nil {
				c.Log.Warn("The changed settings have a mistake, so the old ones stay. " + err.Error())
			}
		}
		previous = current
	}
}
