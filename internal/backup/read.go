package backup

import (
	"archive/tar"
	"bufio"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"filippo.io/age"
	"github.com/go-json-experiment/json"

	"bosun/internal/fault"
	"bosun/internal/store"
)

// Source is an archive to read.
type Source struct {
	name string
	open func() (*os.File, error)
	// ifAbsent is the way forward when there is no such file.
	ifAbsent string
}

// Named is an archive in the backup folder. Neither the name nor a link can lead out of it.
func (s *Service) Named(name string) Source {
	const takeFromList = "Take one from the list of archives."
	return Source{name: name, ifAbsent: takeFromList, open: func() (*os.File, error) {
		if filepath.Base(name) != name || !filepath.IsLocal(name) || name == "." {
			return nil, fault.New(fault.InvalidInput, "An archive is chosen by its name in the backup folder, not a path.").Fix(takeFromList)
		}
		if !local(name) {
			return nil, fault.New(fault.InvalidInput, "That name holds a colon, a backslash or an invisible character, so the file cannot be used until it is renamed.")
		}
		root, err := os.OpenRoot(s.settings().Backups.Folder)
		if err != nil {
			return nil, err
		}
		defer func() { _ = root.Close() }()
		return openRegular(root.Stat, root.Open, name)
	}}
}

// AtPath is an archive anywhere. It is for the terminal alone.
func AtPath(path string) Source {
	return Source{
		name: filepath.Base(path), ifAbsent: "Check the path, or take a name from `bosun backup list`.",
		open: func() (*os.File, error) { return openRegular(os.Stat, os.Open, path) },
	}
}

// openRegular looks first, since opening a pipe would wait for ever.
func openRegular(stat func(string) (fs.FileInfo, error), open func(string) (*os.File, error), name string) (*os.File, error) {
	if info, err := stat(name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Err: errors.New("it is not a file")}
	}
	return open(name)
}

// reader is an open archive whose manifest and end are sound.
type reader struct {
	manifest
	file    *os.File
	size    int64
	plain   io.Reader
	entries *tar.Reader
}

func (s *Service) open(from Source) (*reader, error) {
	file, err := from.open()
	if _, worded := errors.AsType[*fault.Error](err); worded {
		return nil, err
	} else if err != nil {
		fix := "Check that it is a plain file, and that bosun may read it."
		if errors.Is(err, fs.ErrNotExist) {
			fix = from.ifAbsent
		}
		return nil, fault.New(fault.InvalidInput, "That archive cannot be opened (%s).", cause(err)).Fix("%s", fix)
	}
	r := &reader{file: file}
	keys, err := s.keys()
	if err == nil {
		err = r.begin(keys)
	}
	if err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *reader) close() { _ = r.file.Close() }

func (r *reader) begin(keys keyring) error {
	const magic, importIt = "age-encryption.org/", "Nothing was replaced. Run `bosun backup key import` in a terminal with the key that was exported where it was made."
	start := make([]byte, len(magic))
	info, err := r.file.Stat()
	if _, _ = r.file.ReadAt(start, 0); err != nil || string(start) != magic {
		return foreign()
	}
	if len(keys) == 0 {
		return refused("There is no backup key here to open that archive.").Fix(importIt)
	}
	r.size = info.Size()
	plain, size, err := age.DecryptReaderAt(r.file, r.size, keys.identities()...)
	if _, wrongKey := errors.AsType[*age.NoIdentityMatchError](err); wrongKey {
		return refused("The backup key here does not open that archive.").Fix(importIt)
	} else if err != nil {
		return damaged()
	}
	r.plain = bufio.NewReaderSize(io.NewSectionReader(plain, 0, size), 64<<10)
	r.entries = tar.NewReader(r.plain)
	header, err := r.entries.Next()
	if err != nil && !errors.Is(err, tar.ErrHeader) && size > 1024 {
		return damaged()
	}
	if err != nil || header.Name != manifestName || header.Size > maxManifest {
		return foreign()
	}
	text, err := io.ReadAll(r.entries)
	if err != nil {
		return damaged()
	}
	if json.Unmarshal(text, &r.Maker) != nil || r.Format <= format && json.Unmarshal(text, &r.manifest) != nil {
		return foreign()
	}
	return r.check()
}

// extract checks each entry against the manifest, and writes those that target gives a path for.
// Unless whole is set it stops at the apps' files, which can be very large.
func (r *reader) extract(ctx context.Context, progress *meter, whole bool, target func(file) string) error {
	for _, f := range r.Files {
		if !whole && f.instance() != "" {
			return nil
		}
		header, err := r.entries.Next()
		if err == nil && (header.Typeflag != tar.TypeReg || !local(header.Name)) {
			return escaping()
		}
		if err != nil || header.Name != f.Path || header.Size != f.Size {
			return damaged()
		}
		check := func(w io.Writer) error {
			sum, err := hashed(ctx, progress, w, intact{r.entries})
			if err == nil && sum != f.SHA256 {
				return damaged()
			}
			return err
		}
		if path := target(f); path != "" {
			err = writeFile(path, check)
		} else {
			err = check(io.Discard)
		}
		if err != nil {
			return err
		}
	}
	if header, err := r.entries.Next(); err == nil && !local(header.Name) {
		return escaping()
	} else if !errors.Is(err, io.EOF) {
		return damaged()
	}
	_, err := io.Copy(io.Discard, intact{r.plain})
	return err
}

// intact tells a fault in the archive from one in where it is copied to.
type intact struct{ io.Reader }

func (r intact) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged()
	}
	return n, err
}

// hashed copies, and returns the checksum of what it copied.
func hashed(ctx context.Context, progress *meter, to io.Writer, from io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.Copy(io.MultiWriter(counter{ctx, progress}, sum, to), from)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// unpack puts the database, brought up to this bosun's format, and the home's files into a workspace.
func (r *reader) unpack(ctx context.Context, progress *meter, whole bool, folder string) error {
	progress.begin("Checking the archive", r.size)
	err := r.extract(ctx, progress, whole, func(f file) string {
		if f.instance() != "" {
			return ""
		}
		return filepath.Join(folder, filepath.FromSlash(f.Path))
	})
	if err != nil {
		return err
	}
	if err := checkDatabase(ctx, filepath.Join(folder, store.FileName), r.Version); err != nil {
		return err
	}
	return store.Upgrade(filepath.Join(folder, store.FileName))
}

func checkDatabase(ctx context.Context, path, madeBy string) error {
	db, err := sql.Open("sqlite", store.Address(path))
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	var verdict string
	var version int
	err = db.QueryRowContext(ctx, `SELECT integrity_check, user_version FROM pragma_integrity_check, pragma_user_version`).Scan(&verdict, &version)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil || verdict != "ok" || version == 0:
		return refused("The database in that archive is damaged.")
	case version > store.Version():
		return newer(madeBy)
	}
	return nil
}
