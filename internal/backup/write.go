package backup

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"filippo.io/age"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/store"
)

const (
	namePrefix = "bosun-"
	nameSuffix = ".tar.age"
)

// part is one file on its way into an archive.
type part struct {
	path string
	data *io.SectionReader
}

func textPart(path string, text []byte) part {
	return part{path, io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))}
}

// homeParts reads config.yaml, the files inside the home that the settings name, and any others given.
func (s *Service) homeParts(others []string) (parts []part, leftOut []string, err error) {
	settings := s.settings()
	if fresh, err := settings.Reload(); err == nil {
		settings = fresh
	}
	if text, err := os.ReadFile(filepath.Join(settings.Home, config.FileName)); err == nil {
		parts = append(parts, textPart(homePrefix+config.FileName, text))
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	root, err := os.OpenRoot(settings.Home)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = root.Close() }()
	seen, outside := map[string]bool{config.FileName: true}, 0
	add := func(name string) error {
		if seen[name] {
			return nil
		}
		seen[name] = true
		info, err := root.Stat(name)
		if err != nil || !restorable(name) || !info.Mode().IsRegular() || info.Size() > maxHomeFile {
			return fs.ErrInvalid
		}
		text, err := root.ReadFile(name)
		if err == nil && !bytes.Contains(text, []byte("AGE-SECRET-KEY-")) {
			parts = append(parts, textPart(homePrefix+name, text))
			return nil
		}
		return fs.ErrInvalid
	}
	for _, path := range settings.Files {
		if name, _ := settings.InHome(path); add(filepath.ToSlash(name)) != nil {
			outside++
		}
	}
	for _, name := range others {
		_ = add(name) // Most are not there yet.
	}
	if outside > 0 {
		leftOut = append(leftOut, media.Count(outside, "secret or certificate file")+" that bosun does not keep in its home")
	}
	var inEnvironment []string
	for _, instance := range settings.Instances {
		if instance.InEnvironment {
			inEnvironment = append(inEnvironment, instance.Name)
		}
	}
	if inEnvironment != nil {
		leftOut = append(leftOut, "the environment variables of "+strings.Join(inEnvironment, ", "))
	}
	return parts, leftOut, nil
}

// contents is what an archive is made of.
type contents struct {
	reason   string
	database *store.Store
	// alsoOfHome names files to take besides those that the settings name.
	alsoOfHome []string
	apps       []part
}

// write makes an archive. It has its name only once it is whole and has been read back.
func (s *Service) write(ctx context.Context, progress *meter, c contents) (Archive, error) {
	keys, err := s.addKeys(nil)
	if err != nil {
		return Archive{}, err
	}
	work, remove, err := s.workspace()
	if err != nil {
		return Archive{}, err
	}
	defer remove()
	progress.begin("Copying the database", 0)
	if err := c.database.CopyTo(filepath.Join(work, store.FileName)); err != nil {
		return Archive{}, err
	}
	lineage, err := ownLineage(ctx, c.database)
	if err != nil {
		return Archive{}, err
	}
	database, size, err := openSized(filepath.Join(work, store.FileName))
	if err != nil {
		return Archive{}, err
	}
	defer func() { _ = database.Close() }()
	ofHome, leftOut, err := s.homeParts(c.alsoOfHome)
	if err != nil {
		return Archive{}, err
	}
	parts := slices.Concat([]part{{store.FileName, io.NewSectionReader(database, 0, size)}}, ofHome, c.apps)
	m := manifest{Maker: Maker{"bosun", format, s.Version}, Database: store.Version(), Created: media.At(s.Now()), Reason: c.reason, Lineage: lineage, LeftOut: leftOut}
	if m.Files, err = checksums(ctx, progress, parts); err != nil {
		return Archive{}, err
	}

	folder := s.settings().Backups.Folder
	// One name a home, so that the next run clears away what a killed one left.
	partial := filepath.Join(folder, "."+namePrefix+gate.Digest(keys[0].String(), s.Store.Home())+".partial")
	_ = os.Remove(partial)
	defer func() { _ = os.Remove(partial) }()
	err = writeFile(partial, func(w io.Writer) error {
		if s.disk != nil {
			w = s.disk(w)
		}
		return seal(ctx, progress, w, keys[0].Recipient(), m, parts)
	})
	if err != nil {
		return Archive{}, err
	}
	archive, err := s.readBack(ctx, progress, partial)
	if err != nil {
		return Archive{}, err
	}
	s.reach("archive written")
	archive.Name = freeName(folder, m)
	return archive, rename(partial, filepath.Join(folder, archive.Name))
}

func openSized(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

func totalSize(parts []part) (total int64) {
	for _, p := range parts {
		total += p.data.Size()
	}
	return total
}

func (p part) fromStart() io.Reader { return io.NewSectionReader(p.data, 0, p.data.Size()) }

// checksums costs a pass of its own, so that the manifest can come first and be listed cheaply.
func checksums(ctx context.Context, progress *meter, parts []part) (files []file, err error) {
	progress.begin("Taking checksums", totalSize(parts))
	for _, p := range parts {
		sum, err := hashed(ctx, progress, io.Discard, p.fromStart())
		if err != nil {
			return nil, err
		}
		files = append(files, file{p.path, p.data.Size(), sum})
	}
	return files, nil
}

func seal(ctx context.Context, progress *meter, to io.Writer, recipient age.Recipient, m manifest, parts []part) error {
	progress.begin("Writing the archive", totalSize(parts))
	text, err := json.Marshal(m, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	encrypted, err := age.Encrypt(to, recipient)
	if err != nil {
		return err
	}
	entries := tar.NewWriter(encrypted)
	for _, p := range slices.Insert(slices.Clone(parts), 0, textPart(manifestName, text)) {
		if err := entries.WriteHeader(&tar.Header{Name: p.path, Size: p.data.Size(), Mode: 0o600, ModTime: m.Created.UTC()}); err != nil {
			return err
		}
		if _, err := io.Copy(io.MultiWriter(counter{ctx, progress}, entries), p.fromStart()); err != nil {
			return err
		}
	}
	if err := entries.Close(); err != nil {
		return err
	}
	return encrypted.Close()
}

func (s *Service) readBack(ctx context.Context, progress *meter, path string) (archive Archive, err error) {
	r, err := s.open(AtPath(path))
	if err == nil {
		defer r.close()
		progress.begin("Reading it back", r.size)
		archive, err = r.describe(""), r.extract(ctx, progress, true, func(file) string { return "" })
	}
	if fault.Is(err, fault.InvalidInput) {
		err = fault.New(fault.Storage, "The new archive did not read back as it was written, so it was thrown away.").
			Fix("Run the backup again. If this repeats, check the disk.")
	}
	return archive, err
}

// stemOf begins the name of an archive made at that time. Stems sort in order of time.
func stemOf(created media.Time) string { return namePrefix + created.UTC().Format("20060102-150405") }

func freeName(folder string, m manifest) string {
	stem := stemOf(m.Created)
	taken, _ := os.ReadDir(folder)
	// After the highest number and not in a gap, so that names stay in order of making.
	last := 0
	for _, entry := range taken {
		if rest, ok := strings.CutPrefix(entry.Name(), stem); ok {
			number := 1
			_, _ = fmt.Sscanf(rest, "-%d", &number)
			last = max(last, number)
		}
	}
	if last > 0 {
		stem += fmt.Sprint("-", last+1)
	}
	if m.Reason == BeforeRestore {
		stem += "-before-restore"
	}
	return stem + nameSuffix
}
