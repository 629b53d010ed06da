package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
	var err error
	if src.unstored, err = readText(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unsaved(err)
	}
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

// edited applies changes to the source's unstored text and loads the result.
func (src *source) edited(changes []Change) (*Settings, error) {
	l := &loader{}
	root, found := l.parse(src.unstored)
	if err := errors.Join(l.problems...); err != nil {
		return nil, refusedEdit(err)
	}
	var document yaml.Node
	prefix := ""
	if !found || yaml.Unmarshal([]byte(src.unstored), &document) != nil || len(document.Content) == 0 || isBlank(document.Content[0]) {
		if !found {
			prefix, root = commentsOf(src.unstored), node{Node: &yaml.Node{Kind: yaml.MappingNode}}
		}
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{root.Node}}
	}
	for _, change := range changes {
		set(document.Content[0], change.Path, change.Value)
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if errors.Join(encoder.Encode(&document), encoder.Close()) != nil {
		return nil, refusedEdit(errors.New("A value cannot be written as YAML."))
	}
	src.unstored = prefix + out.String()
	settings, err := src.load(&src.unstored)
	if err != nil {
		return nil, refusedEdit(err)
	}
	return settings, nil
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

func set(mapping *yaml.Node, path []string, value string) {
	at := -1
	for i := 0; i < len(mapping.Content); i += 2 {
		if instanceName(strings.TrimSpace(mapping.Content[i].Value)) == instanceName(path[0]) {
			at = i
		}
	}
	if at < 0 && value == "" && !merges(mapping) {
		return
	}
	if at < 0 {
		at = len(mapping.Content)
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, &yaml.Node{})
	}
	old := mapping.Content[at+1]
	switch {
	case len(path) > 1:
		mapping.Content[at+1] = ownMapping(old)
		set(mapping.Content[at+1], path[1:], value)
	case value == "" && !merges(mapping):
		mapping.Content = slices.Delete(mapping.Content, at, at+2)
	default: // A blank value hides one that is merged in.
		mapping.Content[at+1] = scalar(value, old)
	}
}

func merges(mapping *yaml.Node) bool {
	return slices.ContainsFunc(mapping.Content, func(n *yaml.Node) bool { return n.Value == "<<" })
}

// ownMapping returns a mapping that can be edited without editing an anchor that it points to.
func ownMapping(n *yaml.Node) *yaml.Node {
	switch n.Kind {
	case yaml.MappingNode:
		return n
	case yaml.AliasNode:
		return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "<<"}, n}}
	}
	return &yaml.Node{Kind: yaml.MappingNode, HeadComment: n.LineComment}
}

func scalar(value string, old *yaml.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: value, Anchor: old.Anchor, HeadComment: old.HeadComment, LineComment: old.LineComment, FootComment: old.FootComment}
	if value != "true" && value != "false" {
		n.Tag = "!!str" // Quoted wherever YAML would read it as anything else.
	}
	return n
}
