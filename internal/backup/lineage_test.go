package backup_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/gate/connections"
	"bosun/internal/store"
)

func TestNeitherDamageNorAFreshStartCostsAnArchive(t *testing.T) {
	h := open(t, t.TempDir(), "BOSUN_BACKUP_KEEP=1")
	_, token := h.connect("tablet", gate.Manage)
	good := h.run()
	database := filepath.Join(h.dir, store.FileName)
	h.Store.Close()
	check(t, os.Truncate(database, 0))

	_, err := h.tryRun()
	wantError(t, err, "is damaged")
	_, err = h.restore(good)
	wantError(t, err, "Move bosun.db out of BOSUN_HOME")
	if files := h.files(); !slices.Equal(files, []string{filepath.Base(good)}) {
		t.Fatalf("the folder holds %v", files)
	}

	check(t, os.Remove(database))
	for range 3 {
		h.clock.Advance(24 * time.Hour)
		result := must(h.tryRun())
		if warnings := strings.Join(result.Warnings, " "); !strings.Contains(warnings, "The newest is "+filepath.Base(good)) {
			t.Errorf("the warnings are %q", warnings)
		}
	}
	if files := h.files(); len(files) != 2 || files[0] != filepath.Base(good) {
		t.Fatalf("the folder holds %v, want the good archive and the latest", files)
	}

	h.mustRestore(good)
	h.switchOn()
	if _, works := h.admits(token); !works {
		t.Error("the connection did not come back")
	}

	if result := must(h.tryRun()); len(result.Pruned) != 1 || result.Pruned[0] == filepath.Base(good) || strings.Contains(strings.Join(result.Warnings, " "), "another database") {
		t.Errorf("after the restore, a backup gave %+v, want only the fresh start's archive deleted", result)
	}
}

// made is a connection that another makes.
func (h *home) made(name, makerToken string) (token string) {
	maker, _ := h.admits(makerToken)
	return must(h.Connections.Create(h.t.Context(), maker.Caller(), connections.Connection{Name: name, Profile: maker.Profile, Approvals: gate.ByPrompt}))
}

func TestARestoreCarriesMakersAndEveryNewColumn(t *testing.T) {
	h := open(t, t.TempDir())
	deputyID, deputy := h.connect("deputy", gate.Admin)
	child := h.made("child", deputy)
	tabletID, _ := h.connect("tablet", gate.Observe)
	asDeputy, _ := h.admits(deputy)
	tablet := must(h.Connections.Rotate(t.Context(), asDeputy.Caller(), tabletID))
	h.log("a read")
	h.exec(`UPDATE activity SET process = 'first' WHERE outcome = 'a read'`)

	next := h.successor()
	next.mustRestore(h.run())
	next.switchOn()

	if got := next.column(`SELECT process FROM activity WHERE outcome = 'a read'`); !slices.Equal(got, []string{"first"}) {
		t.Errorf("the entry's process is %q", got)
	}
	for _, want := range []bool{true, false} {
		for _, token := range []string{child, tablet} {
			if _, works := next.admits(token); works != want {
				t.Errorf("%s works: %t, want %t", token[:12], works, want)
			}
		}
		must(next.Connections.Revoke(t.Context(), deputyID))
	}
}

func TestARestoreLetsNoConnectionOutliveItsMaker(t *testing.T) {
	t.Run("one that comes back to a revoked maker", func(t *testing.T) {
		h := open(t, t.TempDir())
		deputyID, deputy := h.connect("deputy", gate.Admin)
		early := h.run()
		child := h.made("child", deputy)
		late := h.run()

		next := h.successor()
		next.mustRestore(early)
		must(next.Connections.Revoke(t.Context(), deputyID))

		if effects := next.effects(late); !strings.Contains(effects, `"child" is then revoked with "deputy"`) {
			t.Errorf("the preview is:\n%s", effects)
		}
		if got := next.column(`SELECT name FROM policies`); !slices.Equal(got, []string{"deputy"}) {
			t.Errorf("the preview left %v", got)
		}

		next.mustRestore(late)
		next.switchOn()
		if _, works := next.admits(child); works {
			t.Error("child works")
		}
	})

	t.Run("one whose maker goes back to narrower terms", func(t *testing.T) {
		h := open(t, t.TempDir())
		_, deputy := h.connect("deputy", gate.Observe)
		archive := h.run()
		h.exec(`UPDATE policies SET profile = 'admin'`)
		child := h.made("child", deputy)

		h.mustRestore(archive)

		if got, works := h.admits(child); !works || got.Profile != gate.Observe {
			t.Errorf("child is %+v", got)
		}
	})
}
