package backup

import (
	"bytes"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate/binding"
	"bosun/internal/store"
)

// A restore happens at one instant: the commit that merges the database and
// notes the restore's id in it. The files wait in the pending folder with that
// id, and whoever finds the folder moves them in if the id is there, or else drops them.
const idName = "id"

// lockSettings takes the lock that every save of config.yaml takes.
func lockSettings(home string) (unlock func(), err error) {
	lock := flock.New(filepath.Join(home, config.FileName+".lock"))
	return func() { _ = lock.Close() }, lock.Lock()
}

func (s *Service) replace(ctx context.Context, progress *meter, work string, names []string) (kept string, err error) {
	home := s.Store.Home()
	unlock, err := lockSettings(home)
	if err != nil {
		return "", err
	}
	defer unlock()

	// Settings that do not load hold every viewer.
	restored, _ := s.settings().Staged(filepath.Join(work, homePrefix))

	id, staged := rand.Text(), filepath.Join(work, pendingName)
	if err := stage(home, work, id, names); err != nil {
		return "", err
	}
	s.reach("staged")
	if err := rename(staged, filepath.Join(home, pendingName)); err != nil {
		return "", err
	}
	s.reach("pending")
	err = s.Store.TransactWith(ctx, filepath.Join(work, store.FileName), func(tx *sql.Tx) error {
		// Copied by a second connection while this one holds the write lock, so no change falls between the copy and the merge.
		database := store.In(home)
		defer database.Close()
		archive, err := s.write(ctx, progress, contents{reason: BeforeRestore, database: database, alsoOfHome: names})
		if err != nil {
			return explain(err)
		}
		kept = archive.Name
		s.reach("kept")
		progress.begin("Restoring", 0)
		if _, err := binding.Merge(tx, s.settings(), restored); err != nil {
			return err
		}
		if err := merge(tx); err != nil {
			return err
		}
		if err := mergeLineage(tx, s.settings().Backups); err != nil {
			return err
		}
		_, err = tx.Exec(`INSERT INTO main.restores (id, at) VALUES (?, ?)`, id, s.Now().Unix())
		s.reach("merged")
		return err
	})
	if err == nil {
		s.reach("committed")
	}
	if unsettled := settle(s.Store, s.reach); err == nil {
		err = unsettled
	}
	return kept, err
}

// stage gathers the pending folder inside the workspace, and finds out now whatever would keep a file from its place.
func stage(home, work, id string, names []string) error {
	staged := filepath.Join(work, pendingName)
	if _, err := os.Stat(filepath.Join(home, config.FileName)); err == nil && !slices.Contains(names, config.FileName) {
		if err := writeFile(filepath.Join(work, homePrefix, config.FileName), content(nil)); err != nil {
			return err
		}
		names = append(slices.Clone(names), config.FileName)
	}
	if err := errors.Join(os.MkdirAll(filepath.Join(work, homePrefix), 0o700), writeFile(filepath.Join(staged, idName), content([]byte(id)))); err != nil {
		return err
	}
	root, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, name := range names {
		syncFolder(filepath.Dir(filepath.Join(work, homePrefix, name)))
		if err := rehearse(root, filepath.FromSlash(name)); err != nil {
			return fault.New(fault.Storage, "%s cannot be replaced (%s), so nothing was.", name, cause(err)).
				Fix("Check that it is a file inside the home that bosun can write, and that the folder is mounted and not the file alone.")
		}
	}
	return rename(filepath.Join(work, homePrefix), filepath.Join(staged, homePrefix))
}

// rehearse replaces a file with itself.
func rehearse(home *os.Root, name string) error {
	if err := home.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if _, err := home.Stat(name); err != nil && !errors.Is(err, fs.ErrNotExist) && name != config.FileName {
		return err // Such as a link that leads out of the home.
	}
	path, _ := destination(home.Name(), name)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(text))
}

// destination follows config.yaml into a dotfiles folder, as saving it does.
func destination(home, name string) (path string, linked bool) {
	path = filepath.Join(home, name)
	if _, err := os.Readlink(path); err == nil && name == config.FileName {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target, true
		}
	}
	return path, false
}

// Recover finishes or drops a restore whose process was killed, and waits for
// one that is in its last steps. With neither, it only looks for a folder.
func Recover(home string) error {
	if _, err := os.Stat(filepath.Join(home, pendingName)); home == "" || err != nil {
		return nil //nolint:nilerr // A home that cannot be read is reported by whatever needs it.
	}
	unlock, err := lockSettings(home)
	if err != nil {
		return unfinished(err)
	}
	defer unlock()
	database := store.In(home)
	defer database.Close()
	return settle(database, func(string) {})
}

func unfinished(err error) error {
	return fault.New(fault.Storage, "A restore is half done, and its files cannot be put in place (%s).", cause(err)).
		Fix("Make BOSUN_HOME writable and start bosun again, which finishes it.")
}

// settle can be killed and repeated at any point. Its caller holds the settings' lock.
func settle(database *store.Store, reach func(step string)) error {
	home := database.Home()
	pending := filepath.Join(home, pendingName)
	id, err := os.ReadFile(filepath.Join(pending, idName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unfinished(err)
	}
	committed, err := store.Rows(context.Background(), database, store.Column[string], `SELECT id FROM restores WHERE id = ?`, string(id))
	if err != nil {
		return err
	}
	if len(committed) > 0 {
		if err := moveIn(home, filepath.Join(pending, homePrefix), reach); err != nil {
			return unfinished(err)
		}
	}
	reach("settled")
	if err := os.RemoveAll(pending); err != nil {
		return unfinished(err)
	}
	return nil
}

func moveIn(home, staged string, reach func(step string)) error {
	var names []string
	err := fs.WalkDir(os.DirFS(staged), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case name == config.FileName:
			names = append(names, name) // Last, since other processes reload when it changes.
		default:
			names = slices.Insert(names, 0, name)
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range names {
		from := filepath.Join(staged, name)
		if to, linked := destination(home, name); linked {
			err = copyOver(from, to)
		} else {
			err = rename(from, to)
		}
		if err != nil {
			return err
		}
		reach("moved " + name)
	}
	return nil
}

// copyOver is for a destination that may be on another disk.
func copyOver(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	_ = os.Chmod(to, 0o600) // The new file takes the old one's mode.
	return atomic.WriteFile(to, bytes.NewReader(text))
}
