package media

import (
	"strings"
	"testing"

	"bosun/internal/testkit/fuzztest"
)

// FuzzPaths guards the comparisons that decide whether a deletion would take another title's files.
func FuzzPaths(f *testing.F) {
	fuzztest.Seed(f, []string{"/media/movies/A Film (1922)/", `D:\Films\A`, `\\nas\share\a/b`, "/", `C:\`}, "..", "//", `\\`, "./", "C:")
	f.Fuzz(func(t *testing.T, folder string) {
		// Apps give paths from a root.
		if !strings.HasPrefix(folder, "/") && (!isWindows(folder) || len(strings.Trim(folder, `\/`)) < 2) || strings.HasPrefix(folder, "/:") {
			return
		}
		clean, inside := CleanPath(folder), JoinPath(folder, "name")
		if CleanPath(clean) != clean || !SamePath(clean, folder) {
			t.Fatalf("it is cleaned to %q", clean)
		}
		if !Within(inside, folder) || Within(folder, inside) || BaseName(inside) != "name" || Within(inside+"2", inside) {
			t.Fatalf("%q is not simply inside it", inside)
		}
	})
}
