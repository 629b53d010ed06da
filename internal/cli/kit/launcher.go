package kit

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Launcher is how a host starts this bosun.
type Launcher struct {
	// Words is the command and its first arguments.
	Words          []string
	Windows, MacOS bool
	// Temporary marks a binary that `go run` built, and InContainer one in bosun's image.
	Temporary, InContainer bool
}

// ThisProcess describes the running binary.
func ThisProcess(environ []string) Launcher {
	variable := func(name string) string {
		if at := slices.IndexFunc(environ, func(line string) bool { return strings.HasPrefix(line, name+"=") }); at >= 0 {
			return environ[at][len(name)+1:]
		}
		return ""
	}
	windows := runtime.GOOS == "windows"
	macOS := runtime.GOOS == "darwin"

	// The npm launcher sets it. The binary's own path is in a cache that npm may empty.
	if name := variable("BOSUN_NPM_PACKAGE"); name != "" {
		launcher := Npx(name, windows)
		launcher.MacOS = macOS
		return launcher
	}
	path, err := os.Executable()
	if err != nil {
		path = "bosun"
	}
	return Launcher{Words: []string{path}, Windows: windows, MacOS: macOS, Temporary: strings.Contains(path, "go-build"), InContainer: variable("BOSUN_IN_CONTAINER") != ""}
}

// Npx starts an npm package. On Windows npx is a script, which hosts cannot start directly.
func Npx(name string, windows bool) Launcher {
	words := []string{"npx", "-y", name}
	if windows {
		words = append([]string{"cmd", "/c"}, words...)
	}
	return Launcher{Words: words, Windows: windows}
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && !strings.Contains(path, `:\`) {
		return full
	}
	return path
}
