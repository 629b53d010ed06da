package host

import (
	"fmt"

	"github.com/go-json-experiment/json"
)

// EditJSON lets edit change every object, innermost first. It leaves any other body alone.
func EditJSON(body []byte, edit func(object map[string]any)) []byte {
	var root any
	if json.Unmarshal(body, &root) != nil {
		return body
	}
	var walk func(any)
	walk = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				walk(item)
			}
		case map[string]any:
			for _, member := range value {
				walk(member)
			}
			edit(value)
		}
	}
	walk(root)
	edited, _ := json.Marshal(root, json.Deterministic(true)) // It came from JSON.
	return edited
}

// spoiler changes a field wherever it stands, as a new version of an app would. The seed picks from a half to a sixteenth of them.
func spoiler(fault Fault, seed uint64) func(map[string]any) {
	return func(object map[string]any) {
		for name, value := range object {
			if Draw(seed, name)%(2<<(seed%4)) != 0 {
				continue
			}
			if object[name] = nil; fault == Retype && value != nil {
				object[name] = retyped(value)
			}
		}
	}
}

func retyped(value any) any {
	switch value := value.(type) {
	case float64, bool:
		encoded, _ := json.Marshal(value)
		return string(encoded)
	case []any:
		return fmt.Sprint(len(value))
	}
	return []any{value}
}
