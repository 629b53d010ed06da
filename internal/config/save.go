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
			prefix, root = commentsOf(src.unstored), node{Node: &yaml.Node{Kind: yaml.MappingNode}}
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
	if src.unstored = prefix + spacedLike(src.unstored, out.String()); windows {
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

// set changes one setting, and no other that shares its value through an anchor.
func set(document, mapping *yaml.Node, path []string, value string) {
	named := func(key *yaml.Node) bool { return instanceName(strings.TrimSpace(key.Value)) == instanceName(path[0]) }
	at := -1
	for i := 0; i < len(mapping.Content); i += 2 {
		if named(mapping.Content[i]) {
			at = i
		}
	}
	if at < 0 && value == "" && !merges(mapping) {
		return
	}
	if at < 0 {
		start := &yaml.Node{}
		for _, pair := range (&loader{}).pairs(node{Node: mapping}, 0) {
			if named(pair[0]) && len(path) > 1 && !isBlank(followAlias(pair[1])) {
				start = merging(pair[1]) // A bare entry would hide all that is merged in.
			}
		}
		at = len(mapping.Content)
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, start)
	}
	old := mapping.Content[at+1]
	if len(path) == 1 {
		handOver(document, old)
	}
	switch {
	case len(path) > 1:
		mapping.Content[at+1] = ownMapping(old, firstAlias(document, old) != nil)
		set(document, mapping.Content[at+1], path[1:], value)
	case value == "" && !merges(mapping):
		remove(document, mapping, at)
	default: // A blank value hides one that is merged in.
		mapping.Content[at+1] = scalar(value, old)
	}
}

// handOver moves each anchor in a value that is about to go to where it is next used.
func handOver(document, old *yaml.Node) {
	user := firstAlias(document, old)
	if user == nil {
		for _, child := range old.Content {
			handOver(document, child)
		}
		return
	}
	*user = yaml.Node{Kind: old.Kind, Style: old.Style, Tag: old.Tag, Value: old.Value, Content: old.Content, Anchor: old.Anchor, LineComment: user.LineComment}
	old.Content = nil
	for next := firstAlias(document, old); next != nil; next = firstAlias(document, old) {
		next.Alias = user
	}
}

func merges(mapping *yaml.Node) bool {
	return slices.ContainsFunc(mapping.Content, func(n *yaml.Node) bool { return n.Value == "<<" })
}

// ownMapping returns a mapping that can be edited without editing what others share.
func ownMapping(n *yaml.Node, shared bool) *yaml.Node {
	switch {
	case n.Kind == yaml.AliasNode, n.Kind == yaml.MappingNode && shared:
		return merging(n)
	case n.Kind == yaml.MappingNode && len(n.Content) > 0: // An empty {} would keep what is added on one line.
		return n
	}
	return &yaml.Node{Kind: yaml.MappingNode, HeadComment: n.LineComment, FootComment: n.FootComment}
}

func merging(n *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "<<"}, n}}
}

func firstAlias(within, of *yaml.Node) *yaml.Node {
	if within.Alias == of {
		return within
	}
	for _, child := range within.Content {
		if alias := firstAlias(child, of); alias != nil {
			return alias
		}
	}
	return nil
}

func scalar(value string, old *yaml.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: value, HeadComment: old.HeadComment, LineComment: old.LineComment, FootComment: old.FootComment}
	if value != "true" && value != "false" {
		n.Tag = "!!str" // Quoted wherever YAML would read it as anything else.
	}
	return n
}
