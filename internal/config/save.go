package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v4"

	"bosun/internal/fault"
)

// Change sets one setting of the file. A blank Value removes it.
type Change struct {
	Path  []string
	Value string
}

// SetInstance is the change of one instance's setting.
func SetInstance(instance, setting, value string) Change {
	return Change{[]string{"instances", instance, setting}, value}
}

// Preview returns the settings that Save would, and writes nothing.
func (s *Settings) Preview(changes ...Change) (*Settings, error) {
	src := *s.source()
	return src.edited(changes)
}

// Save makes changes to config.yaml, keeping its comments, and returns the new
// settings. If they would not load or cannot be written, the file stays as it was.
func (s *Settings) Save(changes ...Change) (*Settings, error) {
	src := *s.source()
	if src.home == "" {
		return src.edited(changes)
	}
	path := filepath.Join(src.home, FileName)
	lock := flock.New(path + ".lock")
	if err := errors.Join(os.MkdirAll(src.home, 0o700), lock.Lock()); err != nil {
		return nil, unsaved(err)
	}
	defer func() { _ = lock.Close() }()
	settings, err := src.edited(changes)
	if err != nil {
		return nil, err
	}
	// A link into a dotfiles folder stays a link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	_ = os.Chmod(path, 0o600) // The new file takes the old one's mode.
	if err := atomic.WriteFile(path, strings.NewReader(src.unstored)); err != nil {
		return nil, unsaved(err)
	}
	return settings, nil
}

func unsaved(err error) error {
	cause := "the folder or the file cannot be written"
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		cause = pathErr.Err.Error()
	}
	return fault.New(fault.Storage, "%s was not saved (%s), and is as it was.", FileName, cause).
		Fix("Check that bosun can write BOSUN_HOME, that the disk is not full, and that the folder is mounted and not the file alone.")
}

// edited applies changes to the text of the file, leaves the result in unstored, and loads it.
func (src *source) edited(changes []Change) (*Settings, error) {
	if src.home != "" {
		var err error
		src.unstored, err = readText(filepath.Join(src.home, FileName))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, unsaved(err)
		}
	}
	unedited := src.unstored
	// The YAML library would read each CRLF in a comment as two line ends.
	windows := strings.Contains(src.unstored, "\r\n")
	src.unstored = strings.ReplaceAll(src.unstored, "\r\n", "\n")
	l := &loader{}
	root, found := l.parse(src.unstored)
	if err := errors.Join(l.problems...); err != nil {
		return nil, refusedEdit(err)
	}
	var document yaml.Node
	prefix := ""
	if !found || yaml.Unmarshal([]byte(src.unstored), &document) != nil || len(document.Content) == 0 || isBlank(document.Content[0]) {
		if !found {
			prefix = commentsOf(src.unstored)
			root = node{Node: &yaml.Node{Kind: yaml.MappingNode}}
		}
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{root.Node}}
	}
	for i, change := range changes {
		// A value that is cleared and then set again keeps its place and its comments.
		if !slices.ContainsFunc(changes[i+1:], func(later Change) bool { return slices.Equal(later.Path, change.Path) }) {
			set(&document, document.Content[0], change.Path, change.Value)
		}
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if errors.Join(encoder.Encode(&document), encoder.Close()) != nil {
		return nil, refusedEdit(errors.New("A value cannot be written as YAML."))
	}
	src.unstored = prefix + spacedLike(src.unstored, out.String())
	if windows {
		src.unstored = strings.ReplaceAll(src.unstored, "\n", "\r\n")
	}
	settings, err := src.load(&src.unstored)
	if err == nil {
		return settings, nil
	}
	if _, standing := src.load(&unedited); standing != nil {
		return nil, refusedEdit(standing)
	}
	// The mistake is in the changes, and its line is in no file that the owner could open.
	return nil, refusedEdit(errors.New(regexp.MustCompile(`(?m)^config\.yaml line \d+: `).ReplaceAllString(err.Error(), "")))
}

func refusedEdit(err error) error {
	return fault.New(fault.InvalidInput, "Nothing was saved.").Fix("%s", strings.ReplaceAll(err.Error(), "\n", " "))
}

func commentsOf(text string) (comments string) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			comments += strings.TrimSpace(line) + "\n"
		}
	}
	return comments
}
