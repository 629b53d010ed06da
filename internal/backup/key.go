package backup

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"filippo.io/age"
	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"bosun/internal/fault"
	"bosun/internal/gate"
)

const (
	// keyName is an age identity file. Its first key encrypts, and any of them decrypts.
	keyName = "backup.key"
	// exportedName lists a digest of each key that has a copy elsewhere.
	exportedName = keyName + ".exported"
)

// KeyState is all that may be shown of the key.
type KeyState string

// The states.
const (
	NoKey       KeyState = "none"
	NotExported KeyState = "not_exported"
	Exported    KeyState = "exported"
)

// Warning is blank unless the owner has something to do.
func (k KeyState) Warning() string {
	if k != NotExported {
		return ""
	}
	return "The backup key has not been exported. If this disk dies, no archive can be opened. Run `bosun backup key export` in a terminal and keep the key somewhere else."
}

type keyring []*age.X25519Identity

func parseKeys(r io.Reader) (keys keyring, ok bool) {
	text, err := io.ReadAll(io.LimitReader(r, 64<<10))
	// Editors and password managers add a byte order mark, indentation and carriage returns.
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		key, err := age.ParseX25519Identity(line)
		if err != nil {
			return nil, false
		}
		keys = append(keys, key)
	}
	return keys, err == nil && len(keys) > 0
}

func (keys keyring) text() []byte {
	text := []byte("# The key to bosun's backups. Restore it with: bosun backup key import FILE\n")
	for _, key := range keys {
		text = append(text, key.String()+"\n"...)
	}
	return text
}

func (keys keyring) identities() (identities []age.Identity) {
	for _, key := range keys {
		identities = append(identities, key)
	}
	return identities
}

func digestOf(key *age.X25519Identity) []byte { return []byte(gate.Digest(key.String()) + "\n") }

// keys returns none if no key has been made.
func (s *Service) keys() (keyring, error) {
	if s.Store.Home() == "" {
		return nil, nil
	}
	text, err := os.ReadFile(filepath.Join(s.Store.Home(), keyName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fault.New(fault.Storage, "%s cannot be read (%s).", keyName, cause(err)).Fix("Check its permissions.")
	}
	keys, ok := parseKeys(bytes.NewReader(text))
	if !ok {
		return nil, fault.New(fault.Storage, "%s is damaged, and was left as it is.", keyName).Fix("Move it away, then run `bosun backup key import` with your copy.")
	}
	return keys, nil
}

// addKeys stores those that are new. Given none, it makes the first key if there is no other.
func (s *Service) addKeys(more keyring) (keyring, error) {
	home, err := s.home()
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(home, keyName+".lock"))
	if err := errors.Join(os.MkdirAll(home, 0o700), lock.Lock()); err != nil {
		return nil, explain(err)
	}
	defer func() { _ = lock.Close() }()
	keys, err := s.keys()
	if err != nil {
		return nil, err
	}
	had := len(keys)
	for _, key := range more {
		if !slices.ContainsFunc(keys, func(known *age.X25519Identity) bool { return known.String() == key.String() }) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		key, err := age.GenerateX25519Identity()
		if err != nil {
			return nil, err
		}
		keys = keyring{key}
	}
	if len(keys) > had {
		err = atomic.WriteFile(filepath.Join(home, keyName), bytes.NewReader(keys.text()))
		syncFolder(home)
	}
	return keys, explain(err)
}

// exported is empty if it cannot be read, which only brings the warning back.
func (s *Service) exported() []byte {
	digests, _ := os.ReadFile(filepath.Join(s.Store.Home(), exportedName))
	return digests
}

func (s *Service) markExported(keys keyring) error {
	digests := s.exported()
	for _, key := range keys {
		if !bytes.Contains(digests, digestOf(key)) {
			digests = append(digests, digestOf(key)...)
		}
	}
	return explain(os.WriteFile(filepath.Join(s.Store.Home(), exportedName), digests, 0o600))
}

// KeyState says whether there is a key, and whether it has a copy elsewhere.
func (s *Service) KeyState() (KeyState, error) {
	keys, err := s.keys()
	if len(keys) == 0 {
		return NoKey, err
	}
	digests := s.exported()
	if slices.ContainsFunc(keys, func(key *age.X25519Identity) bool { return !bytes.Contains(digests, digestOf(key)) }) {
		return NotExported, nil
	}
	return Exported, nil
}

// ExportKey hands the key, made now if need be, to deliver. No tool may call it.
func (s *Service) ExportKey(ctx context.Context, owner gate.Caller, deliver func(key []byte) error) error {
	return s.recorded(ctx, owner, "key_export", "Export the backup key.", func() error {
		keys, err := s.addKeys(nil)
		if err != nil {
			return err
		}
		if err := deliver(keys.text()); err != nil {
			return err
		}
		return s.markExported(keys)
	})
}

// ImportKey adds an exported key. One that is already here stays, and goes on encrypting.
func (s *Service) ImportKey(ctx context.Context, owner gate.Caller, from io.Reader) error {
	keys, ok := parseKeys(from)
	if !ok {
		return fault.New(fault.InvalidInput, "That is not a backup key.").Fix("Give what `bosun backup key export` wrote: a whole line that begins with AGE-SECRET-KEY-1.")
	}
	return s.recorded(ctx, owner, "key_import", "Import a backup key.", func() error {
		if _, err := s.addKeys(keys); err != nil {
			return err
		}
		return s.markExported(keys)
	})
}

func (s *Service) recorded(ctx context.Context, owner gate.Caller, name, summary string, act func() error) error {
	return gate.Recorded(ctx, s.Log, gate.Record{
		Caller: owner, Operation: gate.Operation{Tool: "backup", Name: name, Group: Group, Risk: gate.Write},
		Steps: []gate.StepRecord{{Key: name, Summary: summary}},
	}, act)
}
