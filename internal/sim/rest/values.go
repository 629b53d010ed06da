package rest

import (
	"slices"
	"strconv"
	"strings"
)

// Int reads a number, or else gives fallback.
func Int(text string, fallback int) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return fallback
}

// Find returns the first record that matches, or nil.
func Find[T any](records []*T, matches func(*T) bool) *T {
	if at := slices.IndexFunc(records, matches); at >= 0 {
		return records[at]
	}
	return nil
}

// Render converts the records to keep, or with a nil keep all of them. The result encodes as [] when empty.
func Render[T any](records []T, keep func(T) bool, render func(T) Object) []Object {
	rendered := []Object{}
	for _, record := range records {
		if keep == nil || keep(record) {
			rendered = append(rendered, render(record))
		}
	}
	return rendered
}

// Window returns at most length records from offset on.
func Window[T any](records []T, offset, length int) []T {
	offset = min(max(offset, 0), len(records))
	return records[offset : offset+min(max(length, 0), len(records)-offset)]
}

// Page renders a Window.
func Page[T any](records []T, offset, length int, render func(T) Object) []Object {
	return Render(Window(records, offset, length), nil, render)
}

// Fill gives one value to each of the fields, whose names are separated by spaces.
func Fill(object Object, value any, fields string) Object {
	for field := range strings.FieldsSeq(fields) {
		object[field] = value
	}
	return object
}

// OrNull is nil for a zero value.
func OrNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

// Holds is a search without regard to case.
func Holds(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// If picks between two values.
func If[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
