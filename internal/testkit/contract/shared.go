// Package contract checks HTTP exchanges against the apps' published OpenAPI documents. It is for
// tests only. The documents are not in the repository: they are read from ../shared, next to it.
package contract

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// These are found once, as tests may change directory later. They are "" outside the module.
var (
	moduleRoot = findModuleRoot()
	sharedDir  = findShared()
)

// ModuleRoot is the folder that holds go.mod.
func ModuleRoot() string { return moduleRoot }

func findShared() string {
	if moduleRoot == "" {
		return ""
	}
	return filepath.Join(filepath.Dir(moduleRoot), "shared")
}

func findModuleRoot() string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return ""
}

var hasShared = sync.OnceValue(func() bool {
	_, err := os.Stat(filepath.Join(sharedDir, "upstream"))
	return sharedDir != "" && err == nil
})

// HasShared reports whether the documents and recordings are there.
func HasShared() bool { return hasShared() }

// Shared returns a path inside ../shared. If there is nothing at that path it calls [Skip].
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{sharedDir}, elem...)...)
	if _, err := os.Stat(path); sharedDir == "" || err != nil {
		Skip(t, "needs "+filepath.Join(append([]string{"..", "shared"}, elem...)...)+", which is missing")
	}
	return path
}

// Skip skips the test, or fails it where BOSUN_TEST_NO_SKIP=1 says that everything must run.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("BOSUN_TEST_NO_SKIP") == "1" {
		t.Fatalf("%s (BOSUN_TEST_NO_SKIP=1 forbids skipping)", reason)
	}
	t.Skip(reason)
}
