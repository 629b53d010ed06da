package replay

import (
	"slices"
	"strconv"
	"strings"
)

type kindedID struct{ kind, id string }

// translation turns the recording's ids and names into the simulator's.
type translation struct {
	places    map[string][]string
	simulated map[kindedID]string
	recorded  map[kindedID]string
	renamed   []string
}

func newTranslation(places map[string][]string) *translation {
	return &translation{places: places, simulated: map[kindedID]string{}, recorded: map[kindedID]string{}}
}

// kindAt is "" where there is no id.
func (t *translation) kindAt(at place) string {
	for kind, patterns := range t.places {
		if slices.ContainsFunc(patterns, at.is) {
			return kind
		}
	}
	return ""
}

// pair reports whether two ids go together, as they do from now on if both are new.
func (t *translation) pair(kind, recorded, simulated string) bool {
	if known, ok := t.simulated[kindedID{kind: kind, id: recorded}]; ok {
		return known == simulated
	}
	if _, taken := t.recorded[kindedID{kind: kind, id: simulated}]; taken {
		return false
	}

	t.simulated[kindedID{kind: kind, id: recorded}] = simulated
	t.recorded[kindedID{kind: kind, id: simulated}] = recorded
	return true
}

// id leaves one that was never paired as it is: a recording may ask for what does not exist.
func (t *translation) id(kind, recorded string) string {
	if simulated, ok := t.simulated[kindedID{kind: kind, id: recorded}]; ok {
		return simulated
	}
	return recorded
}

func (t *translation) text(recorded string) string {
	return strings.NewReplacer(t.renamed...).Replace(recorded)
}

func (t *translation) path(recorded string) string {
	segments := strings.Split(recorded, "/")
	translated := slices.Clone(segments)

	for kind, patterns := range t.places {
		for _, pattern := range patterns {
			index := slices.Index(strings.Split(pattern, "/"), "{}")
			if index >= 0 && matchesPrefix(pattern, recorded) {
				translated[index] = t.id(kind, segments[index])
			}
		}
	}
	return t.text(strings.Join(translated, "/"))
}

// value translates a part of a request.
func (t *translation) value(at place, recorded any) any {
	switch recorded := recorded.(type) {
	case map[string]any:
		object := map[string]any{}
		for name, member := range recorded {
			object[name] = t.value(at.member(name), member)
		}
		return object

	case []any:
		list := make([]any, len(recorded))
		for i, item := range recorded {
			list[i] = t.value(at, item)
		}
		return list

	case string:
		return t.parameter(at, recorded)

	case float64:
		number, err := strconv.ParseFloat(t.id(t.kindAt(at), scalarText(recorded)), 64)
		if err == nil {
			return number
		}
	}
	return recorded
}

// parameter translates text, which may be several ids with commas between them.
func (t *translation) parameter(at place, recorded string) string {
	kind := t.kindAt(at)
	if kind == "" {
		return t.text(recorded)
	}

	ids := strings.Split(recorded, ",")
	for i, id := range ids {
		ids[i] = t.id(kind, id)
	}
	return strings.Join(ids, ",")
}
