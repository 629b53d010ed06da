package backup_test

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"filippo.io/age"
	"github.com/go-json-experiment/json"

	"bosun/internal/backup"
	"bosun/internal/fault"
)

type entry struct {
	name string
	data []byte
	link string
}

func identity(key []byte) *age.X25519Identity {
	return must(age.ParseIdentities(bytes.NewReader(key)))[0].(*age.X25519Identity)
}

// unseal reads an archive as the age and tar commands would.
func unseal(path string, key []byte) (all []entry) {
	entries := tar.NewReader(must(age.Decrypt(bytes.NewReader(must(os.ReadFile(path))), identity(key))))
	for header, err := entries.Next(); err == nil; header, err = entries.Next() {
		all = append(all, entry{name: header.Name, data: must(io.ReadAll(entries))})
	}
	return all
}

func encrypt(plain, key []byte) []byte {
	var out bytes.Buffer
	w := must(age.Encrypt(&out, identity(key).Recipient()))
	must(w.Write(plain))
	must(0, w.Close())
	return out.Bytes()
}

func seal(all []entry, key []byte) []byte {
	var plain bytes.Buffer
	w := tar.NewWriter(&plain)
	for _, e := range all {
		header := &tar.Header{Name: e.name, Size: int64(len(e.data)), Linkname: e.link}
		if e.link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		must(0, w.WriteHeader(header))
		must(w.Write(e.data))
	}
	must(0, w.Close())
	return encrypt(plain.Bytes(), key)
}

// described puts a true manifest, but for its overrides, in front of entries.
func described(overrides map[string]any, all ...entry) []entry {
	var files []any
	for _, e := range all {
		files = append(files, map[string]any{"path": e.name, "size": len(e.data), "sha256": fmt.Sprintf("%x", sha256.Sum256(e.data))})
	}
	m := map[string]any{"product": "bosun", "format": 1, "version": "9.0.0", "database": 1, "files": files}
	maps.Copy(m, overrides)
	return append([]entry{{name: "manifest.json", data: must(json.Marshal(m, json.Deterministic(true)))}}, all...)
}

func TestAnArchiveHoldsTheHomeAndNeverTheKey(t *testing.T) {
	h := open(t, t.TempDir())
	h.become("old")
	h.write("unrelated.txt", "x")
	key := h.key()
	h.write("copy.pem", string(key))
	h.write("config.yaml", h.read("config.yaml")+"remote: {tls_cert_file: backup.key, tls_key_file: copy.pem}")
	path := h.run()
	var names []string
	for _, e := range unseal(path, key) {
		if names = append(names, e.name); bytes.Contains(e.data, []byte(identity(key).String())) {
			t.Errorf("%s holds the key", e.name)
		}
	}
	if want := "[manifest.json bosun.db home/config.yaml home/secrets/sonarr home/radarr.key]"; fmt.Sprint(names) != want {
		t.Errorf("it holds %v", names)
	}
	for _, private := range []string{path, filepath.Join(h.dir, "backup.key")} {
		if mode := must(os.Stat(private)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %o", private, mode)
		}
	}
}

func TestBadArchivesAreRefusedAndNothingIsReplaced(t *testing.T) {
	h := open(t, filepath.Join(t.TempDir(), "home"))
	h.become("old")
	key, path := h.key(), h.run()
	good, parts := must(os.ReadFile(path)), unseal(path, key)
	db := parts[1]
	with := func(extra entry) []byte { return seal(described(nil, db, extra), key) }
	withDatabase := func(edit func([]byte)) []byte {
		data := slices.Clone(db.data)
		edit(data)
		return seal(described(nil, entry{name: db.name, data: data}), key)
	}
	flipped := func(data []byte, at int) []byte {
		data = slices.Clone(data)
		data[at] ^= 1
		return data
	}
	large := with(entry{name: "apps/sonarr/a.zip", data: make([]byte, 1<<20)})
	const damaged, foreign, outside, newer = "damaged", "not a bosun archive", "points outside", "newer bosun (9.0.0)"
	type bad struct {
		data  []byte
		words string
	}
	cases := map[string]bad{
		"empty":             {nil, foreign},
		"a zip":             {[]byte("PK\x03\x04 and so on and so forth"), foreign},
		"other plain text":  {encrypt(bytes.Repeat([]byte("notes "), 500), key), foreign},
		"another tar":       {seal([]entry{db}, key), foreign},
		"another product":   {seal(described(map[string]any{"product": "other"}, db), key), foreign},
		"wrong key":         {seal(parts, open(t, t.TempDir()).key()), "key import"},
		"cut in the header": {good[:60], damaged},
		"cut by a byte":     {good[:len(good)-1], damaged},
		"lengthened":        {append(slices.Clone(good), 0), damaged},
		"altered app file":  {flipped(large, len(large)/2), damaged},
		"wrong checksum":    {seal([]entry{parts[0], {name: db.name, data: flipped(db.data, 9000)}, parts[2], parts[3], parts[4]}, key), damaged},
		"missing entry":     {seal(parts[:3], key), damaged},
		"unlisted entry":    {seal(append(slices.Clone(parts), entry{name: "home/extra"}), key), damaged},
		"unlisted escape":   {seal(append(slices.Clone(parts), entry{name: "../escaped"}), key), outside},
		"no database":       {seal(described(nil, parts[2]), key), damaged},
		"twice":             {with(db), damaged},
		"broken database":   {withDatabase(func(data []byte) { clear(data[4096:]) }), damaged},
		"a link":            {with(entry{name: "home/config.yaml", link: "../escaped"}), outside},
		"newer format":      {seal(described(map[string]any{"format": 2}, db), key), newer},
		"newer manifest":    {seal(described(map[string]any{"format": 2, "files": "elsewhere"}, db), key), "newer bosun"},
		"newer database":    {seal(described(map[string]any{"database": 99}, db), key), newer},
		"hidden newer one":  {withDatabase(func(data []byte) { data[63] = 99 }), newer},
	}
	for _, name := range []string{"../escaped", "home/../../escaped", filepath.ToSlash(filepath.Join(h.dir, "../escaped")), `home/..\escaped`, "apps/../../escaped", "home/backup.key", "home/BOSUN.DB-wal", "home/restoring/id"} {
		cases[name] = bad{with(entry{name: name, data: []byte("x")}), outside}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		at := 200 + random.IntN(len(good)-200)
		cases[fmt.Sprint("cut at ", at)], cases[fmt.Sprint("altered at ", at)] = bad{good[:at], damaged}, bad{flipped(good, at), damaged}
	}
	h.become("new")
	for name, c := range cases {
		h.write("bad.tar.age", string(c.data))
		_, invalid := h.validate(filepath.Join(h.dir, "bad.tar.age"))
		_, unrestored := h.restore(filepath.Join(h.dir, "bad.tar.age"))
		for _, err := range []error{invalid, unrestored} {
			if !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error(), c.words) {
				t.Errorf("%s: got %v, want %q", name, err, c.words)
			}
		}
		if h.state() != stateOf("new") || h.read("../escaped") != "" || len(h.files()) != 1 || !bytes.Equal([]byte(h.read("backup.key")), key) {
			t.Fatalf("%s left %s and %v", name, h.state(), h.files())
		}
	}
	h.write("resealed", string(large))
	if _, err := h.validate(filepath.Join(h.dir, "resealed")); err != nil {
		t.Errorf("the same making without a fault is refused too: %v", err)
	}
}

type disk struct {
	io.Writer
	free int
}

func (d *disk) Write(p []byte) (int, error) {
	if d.free -= len(p); d.free < 0 {
		return 0, syscall.ENOSPC
	}
	return d.Writer.Write(p)
}

type forgetful struct{ io.Writer }

func (f forgetful) Write(p []byte) (int, error) {
	if len(p) > 60_000 {
		p = make([]byte, len(p))
	}
	return f.Writer.Write(p)
}

func TestAFullOrFaultyDiskLeavesNoPartialArchiveAndPrunesNone(t *testing.T) {
	h := open(t, t.TempDir(), "BOSUN_BACKUP_KEEP=1")
	h.become("old")
	archive := h.run()
	h.become("new")
	size := int(must(os.Stat(archive)).Size())
	for _, free := range []int{0, 300, size / 2, size - 1} {
		h.Backups.WriteThrough(func(w io.Writer) io.Writer { return &disk{w, free} })
		_, err := h.tryRun()
		wantError(t, err, syscall.ENOSPC.Error())
		_, err = h.restore(archive)
		wantError(t, err, syscall.ENOSPC.Error())
	}
	h.Backups.WriteThrough(func(w io.Writer) io.Writer { return forgetful{w} })
	_, err := h.tryRun()
	wantError(t, err, "did not read back")
	if !slices.Equal(h.files(), []string{filepath.Base(archive)}) || open(t, h.dir).state() != stateOf("new") {
		t.Errorf("left %v and %s", h.files(), h.state())
	}
	if failures := h.column(`SELECT id FROM activity WHERE operation = 'run_ended' AND status = 'error'`); len(failures) != 5 {
		t.Errorf("%d failed runs are logged", len(failures))
	}
}

func TestRetentionDeletesOnlyItsOwnSoundArchives(t *testing.T) {
	h := open(t, t.TempDir(), "BOSUN_BACKUP_KEEP=2")
	first := h.run()
	whole := string(must(os.ReadFile(first)))
	kept := h.mustRestore(first).Kept
	h.write("backups/precious.tar.age", whole)
	h.write("backups/bosun-20990101-000000.tar.age", whole[:len(whole)-9])
	h.run()
	want := []string{kept, filepath.Base(h.run()), "", "bosun-20990101-000000.tar.age", "precious.tar.age"}
	h.clock.Advance(-time.Hour) // The newest is kept even if the clock says otherwise.
	want[2] = filepath.Base(h.run())
	if slices.Sort(want); !slices.Equal(h.files(), want) {
		t.Errorf("left %v, want %v", h.files(), want)
	}
}

func TestABurstOfRunsPushesOutNoEarlierDay(t *testing.T) {
	h := open(t, t.TempDir(), "BOSUN_BACKUP_KEEP=3")
	var made []string
	for _, days := range []time.Duration{0, 1, 1, 1, 0, 0, 0} {
		h.clock.Advance(days * 24 * time.Hour)
		made = append(made, filepath.Base(h.run()))
	}
	if want := slices.Concat(made[1:3], made[4:]); !slices.Equal(h.files(), want) {
		t.Errorf("left %v, want %v", h.files(), want)
	}
}

func TestAScheduledBackupThatWasNotWrittenIsAWarning(t *testing.T) {
	h := open(t, t.TempDir(), "BOSUN_BACKUP_SCHEDULE=daily 03:30")
	h.key()
	warnings := func() string { return strings.Join(h.Backups.Warnings(func() bool { return true }), " ") }
	if h.Scheduler.RunDue(t.Context()); warnings() != "" {
		t.Errorf("after a run: %s", warnings())
	}
	h.Backups.WriteThrough(func(w io.Writer) io.Writer { return forgetful{w} })
	h.clock.Advance(24 * time.Hour)
	if h.Scheduler.RunDue(t.Context()); !strings.Contains(warnings(), "No archive has been written") {
		t.Errorf("after a failed run: %q", warnings())
	}
}

func TestAnArchiveThatCannotBeOpenedIsGivenItsOwnRemedy(t *testing.T) {
	h := open(t, t.TempDir())
	h.write("backups/folder/file", "")
	for words, from := range map[string]backup.Source{
		"from the list of archives": h.Backups.Named("absent.tar.age"),
		"`bosun backup list`":       backup.AtPath(h.path("absent.tar.age")),
		"that it is a plain file":   backup.AtPath(h.path("folder")),
		"not a path":                h.Backups.Named("folder/file"),
	} {
		_, err := h.Backups.Preview(t.Context(), from)
		wantError(t, err, words)
	}
	if runtime.GOOS != "windows" {
		h.write("backups/at 03:30.tar.age", "")
		if problem := must(h.Backups.List())[0].Problem; !strings.Contains(problem, "until it is renamed") {
			t.Errorf("a name with a colon is listed with %q", problem)
		}
	}
}

func TestOneBackupOrRestoreAtATimeAcrossProcesses(t *testing.T) {
	h := open(t, t.TempDir())
	archive, other := h.run(), open(t, h.dir)
	var run, restore error
	h.Backups.AtEachStep(func(string) {
		_, run = other.tryRun()
		_, restore = other.restore(archive)
	})
	h.run()
	wantError(t, run, "already running")
	wantError(t, restore, "already running")
}

func TestAScheduledBackupRunsOnceADay(t *testing.T) {
	h := open(t, t.TempDir(), "BOSUN_BACKUP_SCHEDULE=daily 03:30")
	other := open(t, h.dir, "BOSUN_BACKUP_SCHEDULE=daily 03:30")
	for _, step := range []struct {
		hours time.Duration
		want  int
	}{{0, 1}, {15, 1}, {1, 2}, {1, 2}} {
		for _, process := range []*home{h, other} {
			process.clock.Advance(step.hours * time.Hour)
			process.Scheduler.RunDue(t.Context())
		}
		archives := must(h.Backups.List())
		if len(archives) != step.want || archives[0].Reason != backup.Scheduled {
			t.Fatalf("at %v: %v", h.Now(), archives)
		}
		h.exec(`DELETE FROM schedule_claims`)
		h.mustRestore(h.path(archives[0].Name)) // It brings the claims back.
		for _, kept := range must(filepath.Glob(h.path("*before-restore*"))) {
			check(t, os.Remove(kept))
		}
	}
}

func TestTheKeyIsMadeOnFirstUseAndWarnsUntilExported(t *testing.T) {
	h := open(t, t.TempDir())
	wantState := func(want backup.KeyState) {
		t.Helper()
		if got := must(h.Backups.KeyState()); got != want {
			t.Errorf("the key is %s, want %s", got, want)
		}
	}
	wantState(backup.NoKey)
	own := h.run()
	wantError(t, h.Backups.ExportKey(t.Context(), owner, func([]byte) error { return io.ErrClosedPipe }), "closed pipe")
	wantState(backup.NotExported)

	other := open(t, t.TempDir())
	pasted := "\ufeff  " + strings.ReplaceAll(string(other.key()), "\n", "\r\n")
	check(t, h.Backups.ImportKey(t.Context(), owner, strings.NewReader(pasted)))
	must(h.validate(own))
	must(h.validate(other.run()))
	_, err := other.validate(h.run())
	wantError(t, err, "does not open")
	wantState(backup.NotExported)
	h.key()
	wantState(backup.Exported)

	h.write("backup.key", "AGE-SECRET-KEY-1CUT")
	_, err = h.tryRun()
	if wantError(t, err, "backup.key is damaged"); h.read("backup.key") != "AGE-SECRET-KEY-1CUT" {
		t.Error("a damaged key was overwritten")
	}
}
