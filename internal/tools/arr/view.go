package arr

import (
	"context"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// view is the payload of most library and activity reads.
type view[Row any] struct {
	View  string `json:"view"`
	Items []Row  `json:"items"`
}

func viewOf[T, Row any](t *task, records []T, row func(T) Row) view[Row] {
	return view[Row]{t.Operation.Name, lists.Map(records, row)}
}

// paged returns the call's page of a list that the app only gives whole.
func paged[T any](t *task, read func() ([]T, error)) ([]T, error) {
	page, _, err := pagedWith(t, func() ([]T, struct{}, error) {
		records, err := read()
		return records, struct{}{}, err
	})
	return page, err
}

// pagedWith also keeps a note, and the warnings of the reading, for later pages.
func pagedWith[T, Note any](t *task, read func() ([]T, Note, error)) ([]T, Note, error) {
	type kept struct {
		note     Note
		warnings []string
	}
	page, continuation, err := catalog.PageOf(t.pager, func() (catalog.Listing[T, kept], error) {
		records, note, err := read()
		return catalog.Listing[T, kept]{Records: records, Note: kept{note, t.warnings}}, err
	})
	t.continuation, t.warnings = continuation, slices.Clip(page.Note.warnings)
	return page.Records, page.Note.note, err
}

// walked returns the call's page of a list that the app pages. filter may be nil.
func walked[T any](ctx context.Context, t *task, read func(context.Context, int, int) (media.Page[T], error), filter func(T) catalog.Verdict) (page []T, err error) {
	page, t.continuation, err = catalog.Walk(ctx, t.pager, read, filter)
	return page, err
}

// is reports whether an optional filter lets value through.
func is[T comparable](filter *T, value T) bool { return filter == nil || *filter == value }
