// Package lists holds the few operations on slices that the standard library lacks.
package lists

import "slices"

// Map converts each item. Its result is never nil.
func Map[T, V any](items []T, convert func(T) V) []V {
	converted := make([]V, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Where returns a copy with only the items that pass.
func Where[S ~[]T, T any](items S, passes func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

// Find returns the first item that matches.
func Find[T any](items []T, matches func(T) bool) (found T, ok bool) {
	if at := slices.IndexFunc(items, matches); at >= 0 {
		return items[at], true
	}
	return found, false
}

// AppendNew appends each of more that is not there yet.
func AppendNew[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}
