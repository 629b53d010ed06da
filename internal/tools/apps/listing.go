package apps

import (
	"context"

	"bosun/internal/catalog"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// listing is one page of records.
type listing[T any] struct {
	Page  *catalog.Continuation `json:"page"`
	Items []T                   `json:"items"`
}

// pageOfAll pages a list that the app only sends whole. Later pages come from the same reading.
func pageOfAll[Client, T any](t target[Client], paging catalog.Paging, all func() ([]T, error)) (listing[T], error) {
	pager, err := t.Call.Pager(t.Name, paging)
	if err != nil {
		return listing[T]{}, err
	}
	page, next, err := catalog.PageOf(pager, func() (catalog.Listing[T, none], error) {
		records, err := all()
		return catalog.Listing[T, none]{Records: records}, err
	})
	return listing[T]{next, page.Records}, err
}

// pageOf reads one page, counted from 1, of a list that the app pages itself.
func pageOf[Client, T any](ctx context.Context, t target[Client], paging catalog.Paging, page func(ctx context.Context, number, size int) (media.Page[T], error)) (listing[T], error) {
	pager, err := t.Call.Pager(t.Name, paging)
	if err != nil {
		return listing[T]{}, err
	}
	records, next, err := catalog.Walk(ctx, pager, page, nil)
	return listing[T]{next, records}, err
}

// listed is the read of a list that the app only sends whole.
func listed[Client, T any](all func(Client, context.Context) ([]T, error)) func(context.Context, target[Client], *catalog.Paging) (listing[T], error) {
	return func(ctx context.Context, t target[Client], paging *catalog.Paging) (listing[T], error) {
		return pageOfAll(t, *paging, func() ([]T, error) { return all(t.Client, ctx) })
	}
}

type nameSearch struct {
	Search string `json:"search" arg:"len=200" doc:"part of the name"`
	catalog.Paging
}

// searchable is listed with a search by name.
func searchable[Client, T any](all func(Client, context.Context) ([]T, error), name func(T) string) func(context.Context, target[Client], *nameSearch) (listing[T], error) {
	return func(ctx context.Context, t target[Client], in *nameSearch) (listing[T], error) {
		return pageOfAll(t, in.Paging, func() ([]T, error) {
			records, err := all(t.Client, ctx)
			return matching(in.Search, records, name), err
		})
	}
}

// resumed narrows the instances to the one that the call's cursor came from. Any other would only refuse it.
func resumed[Client any](c *catalog.Call, members []stack.Member[Client]) []stack.Member[Client] {
	var paging catalog.Paging
	if paging.Cursor, _ = c.Arguments["cursor"].(string); paging.Cursor == "" {
		return members
	}
	paging.PageSize, _ = c.Arguments["pageSize"].(int)
	for _, member := range members {
		if _, err := c.Pager(member.Name, paging); err == nil {
			return []stack.Member[Client]{member}
		}
	}
	return members
}
