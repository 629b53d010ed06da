package bosuntest

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/gate"
)

// Args are a call's arguments.
type Args = map[string]any

// Result is what a caller got back.
type Result struct {
	Value
	Text   string
	Failed bool
	// Status is blank for a result that came through a host.
	Status gate.Status
	// NotOffered is set when the tool does not exist for the caller.
	NotOffered bool
	// Question is what the person was asked, if anything.
	Question string
}

// Try calls a tool and, if it asks, puts the question to Person.
func (b *Bosun) Try(name string, args Args) Result {
	b.T.Helper()
	encoded, err := json.Marshal(args)
	if err != nil {
		b.T.Fatal(err)
	}
	request := catalog.Request{Caller: b.Caller, Tool: name, Arguments: encoded, Progress: func(note string) { Screen(b.T, "progress", note) }}
	if b.Person != nil {
		request.Approver = b.Core.Prompts.First()
	}
	if b.Caller.Approvals == gate.ByQueue {
		request.Approver = b.Core.Queue
	}
	var result Result
	reply, err := b.Core.Catalog.Call(b.T.Context(), request)
	if ask := reply.Ask; ask != nil {
		result.Question = ask.Text
		request.Approver = b.Core.Prompts.Answered(b.Caller, gate.Answer{ID: ask.ID, Yes: b.Person(ask.Text)})
		reply, err = b.Core.Catalog.Call(b.T.Context(), request)
	}
	if errors.Is(err, catalog.ErrNotOffered) {
		return Result{Failed: true, NotOffered: true}
	}
	if err = errors.Join(err, json.Unmarshal(reply.Structured, &result.Raw)); err != nil {
		b.T.Fatalf("%s %s: %v", name, encoded, err)
	}
	result.Text = reply.Text
	result.Failed = reply.Failed
	result.Status = reply.Status
	admitsGaps := len(result.List("unchecked"))+len(result.List("unreadInstances")) > 0 || result.Str("status") == "partial" && result.Get("applications").Raw == nil
	if admitsGaps && reply.Status == gate.StatusSuccess {
		b.T.Errorf("%s %s has the status success, but answers:\n%s", name, encoded, reply.Text)
	}
	Screen(b.T, name, result.Question+"\n"+reply.Text+"\n"+string(reply.Structured))
	return result
}

// Call is Try for a call that must succeed.
func (b *Bosun) Call(name string, args Args) Result {
	b.T.Helper()
	result := b.Try(name, args)
	if result.Failed {
		b.T.Fatalf("%s %v failed (offered: %t):\n%s", name, args, !result.NotOffered, result.Text)
	}
	return result
}

// Fails is Try for a call that must fail with all the given words in its text.
func (b *Bosun) Fails(name string, args Args, words ...string) Result {
	b.T.Helper()
	result := b.Try(name, args)
	if !result.Failed {
		b.T.Fatalf("%s %v succeeded:\n%s", name, args, result.Text)
	}
	for _, word := range words {
		if !strings.Contains(result.Text, word) {
			b.T.Errorf("%s %v failed without saying %q:\n%s", name, args, word, result.Text)
		}
	}
	return result
}

// Value is a piece of decoded JSON. Raw is nil where there is none.
type Value struct{ Raw any }

// Get follows a path such as "applications.0.data.items".
func (v Value) Get(path string) Value {
	at := v.Raw
	for segment := range strings.SplitSeq(path, ".") {
		object, _ := at.(map[string]any)
		list, _ := at.([]any)
		if i, err := strconv.Atoi(segment); err == nil && i < len(list) {
			at = list[i]
		} else {
			at = object[segment]
		}
	}
	return Value{at}
}

// Str returns the scalar at path as text, a list or object as JSON, and "" for nothing.
func (v Value) Str(path string) string { return v.Get(path).String() }

func (v Value) String() string {
	switch raw := v.Raw.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(raw, 'f', -1, 64)
	case string, bool:
		return fmt.Sprint(raw)
	}
	encoded, _ := json.Marshal(v.Raw) // It came from JSON.
	return string(encoded)
}

// List returns the items of the list at path.
func (v Value) List(path string) []Value {
	list, _ := v.Get(path).Raw.([]any)
	items := make([]Value, len(list))
	for i, item := range list {
		items[i] = Value{item}
	}
	return items
}

// Column returns one field of each item of the list at path.
func (v Value) Column(path, field string) (column []string) {
	for _, item := range v.List(path) {
		column = append(column, item.Str(field))
	}
	return column
}

// Row returns the first item of the list at path whose field has that text.
func (v Value) Row(path, field, text string) Value {
	for _, item := range v.List(path) {
		if item.Str(field) == text {
			return item
		}
	}
	return Value{}
}
