package catalog

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"time"

	"bosun/internal/fault"
	"bosun/internal/media"
)

// Paging is the arguments of every paged read.
type Paging struct {
	PageSize int    `json:"pageSize" arg:"min=1 max=100"`
	Cursor   string `json:"cursor" arg:"len=512" doc:"from the last page; keep the other arguments"`
}

const (
	defaultPageSize = 25
	// A listing is kept for its cursors, so that paging neither reads nor searches again.
	listingLifetime = 10 * time.Minute
	maxListings     = 32
	// One call reads at most this many rows of a list that it has to filter itself.
	maxRowsWalked = 5000
	walkPageSize  = 250
)

// Continuation tells a caller how to get the next page.
type Continuation struct {
	PageSize int    `json:"pageSize"`
	Returned int    `json:"returned"`
	Total    *int   `json:"total,omitzero"`
	HasMore  bool   `json:"hasMore"`
	Cursor   string `json:"cursor,omitzero"`
}

// Pager pages one query on one instance.
type Pager struct {
	call *Call
	size int
	// query ties cursors to the caller, the operation, its arguments and the instance.
	query   string
	listing string
	offset  int
	// Resumed is set when the call brought a cursor.
	Resumed bool
}

// Pager returns the pager for one instance. It fails if the call's cursor was made for anything else.
func (c *Call) Pager(instance string, paging Paging) (*Pager, error) {
	p := &Pager{call: c, size: cmp.Or(paging.PageSize, defaultPageSize), Resumed: paging.Cursor != ""}
	filters := Canonical(c.Arguments, "cursor", "pageSize", "detail", "projection", "applications", "instance", "fresh")
	p.query = fmt.Sprintf("%s %s %s %d %t %s", c.Tool.Name, c.Operation.Name, instance, p.size, c.Arguments["detail"] == "full", filters)
	if !p.Resumed {
		return p, nil
	}
	if parts := strings.Split(paging.Cursor, "-"); len(parts) == 3 {
		p.listing = parts[1]
		if p.offset, _ = strconv.Atoi(parts[2]); p.cursor(p.offset) == paging.Cursor {
			return p, nil
		}
	}
	return nil, invalid("That cursor is not from this query on %s.", instance).
		Fix("Repeat the call that gave the cursor, with the same filters, detail and pageSize, or start again without it.")
}

func (p *Pager) cursor(offset int) string {
	place := fmt.Sprintf("%s-%d", p.listing, offset)
	return p.call.Refs.Digest(p.query+place) + "-" + place
}

func (p *Pager) continuation(returned, next int, total *int, more bool) *Continuation {
	c := &Continuation{PageSize: p.size, Returned: returned, Total: total, HasMore: more}
	if more {
		c.Cursor = p.cursor(next)
	}
	return c
}

// Listing is a whole list, with whatever was learnt about it when it was read.
type Listing[T, Note any] struct {
	Records []T
	Note    Note
}

// PageOf returns one page of a list that can only be read whole. Later pages come from the same reading.
func PageOf[T, Note any](p *Pager, read func() (Listing[T, Note], error)) (page Listing[T, Note], _ *Continuation, err error) {
	listings := p.call.catalog.listings
	if !p.Resumed {
		if page, err = read(); err != nil {
			return page, nil, err
		}
		if len(page.Records) > p.size {
			p.listing = strings.ToLower(rand.Text()[:8])
			listings.Put(p.listing, page)
		}
	} else if kept, ok := listings.Get(p.listing); ok {
		page = kept.(Listing[T, Note])
		listings.Put(p.listing, page) // It lasts for as long as someone keeps paging.
	} else {
		return page, nil, fault.New(fault.StaleReference, "That cursor has expired.").Fix("Start again without it.")
	}
	total := len(page.Records)
	end := min(p.offset+p.size, total)
	page.Records = page.Records[p.offset:end]
	return page, p.continuation(len(page.Records), end, &total, end < total), nil
}

// Verdict is a filter's judgement of one row.
type Verdict int

// The verdicts. Stop also says that no later row can match.
const (
	Keep Verdict = iota
	Skip
	Stop
)

// Walk returns one page of a list that the app pages. With a filter it reads on until the page is full.
func Walk[T any](ctx context.Context, p *Pager, read func(ctx context.Context, number, size int) (media.Page[T], error), filter func(T) Verdict) ([]T, *Continuation, error) {
	if filter == nil {
		page, err := read(ctx, p.offset/p.size+1, p.size)
		next := p.offset + p.size
		page.Records = page.Records[:min(len(page.Records), p.size)]
		return page.Records, p.continuation(len(page.Records), next, &page.Total, next < page.Total), err
	}
	var kept []T
	at := p.offset
	for at-p.offset < maxRowsWalked {
		page, err := read(ctx, at/walkPageSize+1, walkPageSize)
		if err != nil {
			return nil, nil, err
		}
		rest := page.Records[min(at%walkPageSize, len(page.Records)):]
		for _, row := range rest {
			switch verdict := filter(row); {
			case verdict == Stop:
				return kept, p.continuation(len(kept), at, nil, false), nil
			case verdict == Keep && len(kept) == p.size:
				return kept, p.continuation(len(kept), at, nil, true), nil
			case verdict == Keep:
				kept = append(kept, row)
			}
			at++
		}
		if len(rest) == 0 || at >= page.Total {
			return kept, p.continuation(len(kept), at, nil, false), nil
		}
	}
	return kept, p.continuation(len(kept), at, nil, true), nil
}
