package arr

import (
	"context"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type indexerLink struct {
	fromApp
	ID   int    `json:"indexerId"`
	Name string `json:"name,omitzero"`
}

// indexerLinks reads the indexers' names, which Prowlarr leaves out of history and status.
func (t *task) indexerLinks(ctx context.Context) func(id int) *indexerLink {
	indexers, err := t.arr.Indexers(ctx)
	if err != nil {
		t.warn("Indexer names are left out: %s", fault.From(err).Message)
	}
	names := lists.Map(indexers, func(i media.Indexer) media.Named { return i.Named })
	return func(id int) *indexerLink { return &indexerLink{fromApp{t.app}, id, nameOf(names, id)} }
}

type backoffRow struct {
	fromApp
	Indexer *indexerLink `json:"indexer"`
	media.Backoff
}

func indexerStatusView(ctx context.Context, t *task, _ *queryArgs) (view[backoffRow], error) {
	backoffs, err := paged(t, func() ([]media.Backoff, error) { return t.arr.Backoffs(ctx) })
	var indexer func(int) *indexerLink
	if len(backoffs) > 0 {
		indexer = t.indexerLinks(ctx)
	}
	return viewOf(t, backoffs, func(b media.Backoff) backoffRow { return backoffRow{fromApp{t.app}, indexer(b.IndexerID), b} }), err
}

type statisticsArgs struct {
	queryArgs
	periodArgs
}

type indexerUseRow struct {
	fromApp
	Link indexerLink `json:"indexer"`
	media.IndexerUse
}

func indexerStatisticsView(ctx context.Context, t *task, in *statisticsArgs) (view[indexerUseRow], error) {
	uses, err := paged(t, func() ([]media.IndexerUse, error) { return t.arr.IndexerUse(ctx, in.window()) })
	return viewOf(t, uses, func(u media.IndexerUse) indexerUseRow {
		return indexerUseRow{fromApp{t.app}, indexerLink{fromApp{t.app}, u.Indexer.ID, u.Indexer.Name}, u}
	}), err
}
