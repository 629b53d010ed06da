package facts

import (
	"context"
	"fmt"

	"bosun/internal/media"
)

// Reporter is the Seerr user whom a report would come from.
type Reporter struct {
	User      media.Requester
	MayReport bool
}

// Reporter reads the user that a Seerr's client acts as.
func (r *Reader) Reporter(from Seerr) (Reporter, error) {
	k := key{fact: fmt.Sprint("reporter ", from.Client.User()), instance: from.Name}
	return readOnce(r, k, "who may report a problem", func(ctx context.Context) (Reporter, error) {
		user, may, err := from.Client.MayReport(ctx)
		return Reporter{User: user, MayReport: may}, err
	})
}

// ReportTarget is a title as Seerr has it, for a report about it.
type ReportTarget struct {
	Title media.Requestable
	// RecordID is 0 for a title that Seerr does not track.
	RecordID int
}

// ReportTarget finds a title in Seerr by its ids.
func (r *Reader) ReportTarget(from Seerr, entry *Entry) (ReportTarget, error) {
	if entry.TMDB == 0 && entry.TVDB == 0 {
		return ReportTarget{}, nil
	}

	title, err := r.findInSeerr(from, &Title{Title: &media.Title{Kind: entry.Kind, TMDB: entry.TMDB, TVDB: entry.TVDB}})
	if err != nil || !title.Tracked {
		return ReportTarget{}, err
	}

	k := key{fact: fmt.Sprint("record ", title.Type, " ", title.TMDBID), instance: from.Name}
	id, err := readOnce(r, k, "whether it has the title", func(ctx context.Context) (int, error) {
		return from.Client.RecordID(ctx, title.Type, title.TMDBID)
	})
	return ReportTarget{Title: title, RecordID: id}, err
}
