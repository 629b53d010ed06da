package config

import (
	"os"
	"path/filepath"
	"strings"
)

// Home is the home folder that an environment chooses.
func Home(environ []string) string { return home(parseEnvironment(environ)) }

func home(env environment) string {
	if dir := env["BOSUN_HOME"]; dir != "" {
		return expandHome(dir)
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "" // No home is fine: the environment alone is enough.
	}
	return filepath.Join(dir, "bosun")
}

// InHome returns a path as it is seen from the home folder, and whether it lies inside.
func (s *Settings) InHome(path string) (name string, inside bool) {
	home, _ := filepath.Abs(s.Home)
	path, _ = filepath.Abs(path)
	name, err := filepath.Rel(home, path)
	return name, err == nil && filepath.IsLocal(name)
}

// resolve finds a file that a setting names, and notes it for backups.
func (l *loader) resolve(path string) string {
	path = l.absolute(path)
	l.Files = append(l.Files, path)
	if name, inside := l.InHome(path); inside && l.staged != "" {
		if _, err := os.Stat(filepath.Join(l.staged, name)); err == nil {
			return filepath.Join(l.staged, name)
		}
	}
	return path
}

// absolute makes a relative path mean "beside config.yaml", since hosts start
// bosun in a folder that the user did not choose.
func (l *loader) absolute(path string) string {
	path = expandHome(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.Home, path)
}

func expandHome(path string) string {
	rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/")
	dir, err := os.UserHomeDir()
	if !ok || err != nil {
		return path
	}
	return filepath.Join(dir, rest)
}
