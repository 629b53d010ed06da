package servarr

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/rest"
)

// SortKey is one order that a paged route offers.
type SortKey[T any] struct {
	Name    string
	Compare func(a, b T) int
}

// By sorts by a plain value.
func By[T any, V cmp.Ordered](name string, value func(T) V) SortKey[T] {
	return SortKey[T]{name, func(a, b T) int { return cmp.Compare(value(a), value(b)) }}
}

// ByTime sorts by an instant.
func ByTime[T any](name string, value func(T) time.Time) SortKey[T] {
	return SortKey[T]{name, func(a, b T) int { return value(a).Compare(value(b)) }}
}

// Page is the envelope of a paged route.
type Page struct {
	Page          int    `json:"page"`
	PageSize      int    `json:"pageSize"`
	SortKey       string `json:"sortKey"`
	SortDirection string `json:"sortDirection"`
	TotalRecords  int    `json:"totalRecords"`
	Records       any    `json:"records"`
}

// ReadPage reads the paging parameters. With no direction the order is descending.
func ReadPage(r *Request) Page {
	return Page{
		Page: r.Int("page", 1), PageSize: r.Int("pageSize", 10), SortKey: r.String("sortKey"),
		SortDirection: cmp.Or(r.Enum("sortDirection", "default", "ascending", "descending"), "descending"),
	}
}

// Paged sorts rows in place and answers with one page. An unknown sort key silently becomes the first.
func Paged[T, R any](page Page, rows []T, render func(T) R, keys ...SortKey[T]) Reply {
	key := keys[max(0, slices.IndexFunc(keys, func(k SortKey[T]) bool { return strings.EqualFold(k.Name, page.SortKey) }))]
	slices.SortStableFunc(rows, key.Compare)
	if page.SortDirection == "default" {
		page.SortDirection = "ascending"
		if key.Name == "date" {
			page.SortDirection = "descending"
		}
	}
	if page.SortDirection == "descending" {
		slices.Reverse(rows)
	}
	page.SortKey, page.TotalRecords = key.Name, len(rows)
	page.Records = Map(rest.Window(rows, max(page.Page-1, 0)*page.PageSize, page.PageSize), render)
	return OK(page)
}
