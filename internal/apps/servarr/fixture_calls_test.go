package servarr_test

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bosun/internal/apps/servarr"
	"bosun/internal/media"
)

// facts writes the chosen values of each record.
func facts[T any](records []T, err error) func(func(T) []any) ([]string, error) {
	return func(values func(T) []any) (rows []string, _ error) {
		for _, record := range records {
			rows = append(rows, strings.TrimSpace(fmt.Sprintln(values(record)...)))
		}
		return rows, err
	}
}

func one[T any](record T, err error) ([]T, error) {
	if err != nil {
		return nil, err
	}
	return []T{record}, nil
}

func records[T any](page media.Page[T], err error) ([]T, error) { return page.Records, err }

// read makes the adapter call that a fixture answers. It returns the properties
// of the fixture to compare, and what the adapter made of them in each record.
func read(ctx context.Context, c *servarr.Client, app, name string, id int) (properties string, rows []string, err error) {
	as := func(these string) func([]string, error) {
		return func(got []string, failure error) { properties, rows, err = these, got, failure }
	}
	titles := func(all []*media.Title, err error) {
		as("id sortTitle monitored qualityProfileId")(facts(all, err)(func(t *media.Title) []any { return []any{t.ID, t.SortName, t.Monitored, t.ProfileID} }))
	}
	episodes := func(all []media.Episode, err error) {
		as("id seriesId episodeNumber hasFile")(facts(all, err)(func(e media.Episode) []any { return []any{e.ID, e.SeriesID, e.Number, e.HasFile} }))
	}
	files := func(all []media.File, err error) {
		as("id size path")(facts(all, err)(func(f media.File) []any { return []any{f.ID, f.Size, f.Path} }))
	}
	events := func(all []media.Event, err error) {
		as("id eventType")(facts(all, err)(func(e media.Event) []any { return []any{e.ID, strings.ReplaceAll(e.Type, "_", "")} }))
	}
	queue := func(all []media.Download, err error) {
		var ids []int
		for _, d := range all {
			ids = append(ids, d.RowIDs...)
		}
		as("id")(facts(ids, err)(func(id int) []any { return []any{id} }))
	}
	releases := func(all []media.Release, err error) {
		as("guid indexerId size protocol")(facts(all, err)(func(r media.Release) []any { return []any{r.GUID, r.Indexer.ID, r.Size, r.Protocol} }))
	}
	commands := func(all []media.Command, err error) {
		as("id name status")(facts(all, err)(func(c media.Command) []any { return []any{c.ID, c.Name, c.Status} }))
	}
	wanted := servarr.Wanted{CutoffUnmet: name == "wanted-cutoff"}
	switch strings.NewReplacer("series", "title", "movie", "title", "episodefile", "titlefile").Replace(name) {
	case "system-status":
		version, _ := c.Check(ctx, 0) // Too old a version is still read.
		return "version", []string{version}, nil
	case "health":
		as("type source")(facts(c.Health(ctx))(func(h media.Health) []any { return []any{h.Severity, h.Source} }))
	case "diskspace":
		as("path freeSpace")(facts(c.Disks(ctx))(func(d media.Disk) []any { return []any{d.Path, *cmp.Or(d.Free, new(int64))} }))
	case "command":
		commands(c.Commands(ctx))
	case "command-detail":
		commands(one(c.Command(ctx, id)))
	case "config-mediamanagement":
		as("?recycleBin")(facts(one(c.Disposal(ctx)))(func(d media.Disposal) []any { return []any{d.Bin} }))
	case "config-downloadclient":
		as("autoRedownloadFailed")(facts(one(c.Redownload(ctx)))(func(r media.Redownload) []any { return []any{r.Automatic} }))
	case "title":
		var all []*media.Title
		err := c.EachTitle(ctx, func(t *media.Title) { all = append(all, t) })
		titles(all, err)
	case "title-detail":
		titles(one(c.Title(ctx, id)))
	case "title-lookup":
		titles(c.Lookup(ctx, "term"))
	case "collection":
		titles(c.Collections(ctx))
	case "collection-detail":
		as("id")(facts(one(c.Record(ctx, media.KindCollection, id)))(func(r *servarr.Record) []any { return []any{r.Title.ID} }))
	case "episode":
		episodes(c.Episodes(ctx, 1, nil))
	case "episode-detail":
		episodes(one(c.Episode(ctx, id)))
	case "titlefile":
		files(c.Files(ctx, 1))
	case "titlefile-detail":
		files(one(c.File(ctx, id)))
	case "calendar":
		if app == servarr.Sonarr {
			episodes(c.AiringEpisodes(ctx, media.Window{}, true))
		} else {
			titles(c.ReleasedMovies(ctx, media.Window{}, true))
		}
	case "wanted-missing", "wanted-cutoff":
		if app == servarr.Sonarr {
			episodes(records(c.WantedEpisodes(ctx, wanted, 1, 10)))
		} else {
			titles(records(c.WantedMovies(ctx, wanted, 1, 10)))
		}
	case "queue":
		queue(c.Queue(ctx))
	case "queue-details":
		queue(c.QueueOf(ctx, 0))
	case "queue-status":
		as("totalCount warnings")(facts(one(c.QueueStatus(ctx)))(func(s media.QueueStatus) []any { return []any{s.TotalCount, s.Warnings} }))
	case "history":
		events(records(c.History(ctx, 1, 10)))
	case "history-since":
		events(c.HistorySince(ctx, 1))
	case "history-title":
		events(c.HistoryOf(ctx, 1))
	case "blocklist":
		as("id protocol")(facts(records(c.Blocklist(ctx, nil, 1, 10)))(func(b media.Blocked) []any { return []any{b.ID, b.Protocol} }))
	case "release":
		if app == servarr.Sonarr {
			releases(c.EpisodeReleases(ctx, 1))
		} else {
			releases(c.MovieReleases(ctx, 1))
		}
	case "search":
		releases(c.IndexerReleases(ctx, 1, "term"))
	case "rename":
		as("existingPath newPath")(facts(c.Renames(ctx, 1, nil))(func(r media.Rename) []any { return []any{r.From, r.To} }))
	case "manualimport":
		as("path size")(facts(c.Scan(ctx, media.Scan{Folder: "/folder"}))(func(f media.Candidate) []any { return []any{f.Path, f.Size} }))
	case "qualitydefinition":
		as("quality.id quality.name")(facts(c.Qualities(ctx))(func(q media.Quality) []any { return []any{q.ID, q.Name} }))
	case "language":
		as("id name")(facts(c.Languages(ctx))(func(l media.Named) []any { return []any{l.ID, l.Name} }))
	case "indexerstatus":
		as("indexerId")(facts(c.Backoffs(ctx))(func(b media.Backoff) []any { return []any{b.IndexerID} }))
	case "indexerstats":
		as("indexerId numberOfGrabs")(facts(c.IndexerUse(ctx, media.Window{}))(func(u media.IndexerUse) []any { return []any{u.Indexer.ID, u.Grabs} }))
	default:
		as("id implementation")(facts(readSettings(ctx, c, name))(func(s media.Setting) []any { return []any{s.ID, s.Implementation} }))
	}
	return properties, rows, err
}

func readSettings(ctx context.Context, c *servarr.Client, name string) ([]media.Setting, error) {
	for _, d := range servarr.Domains() {
		plural := strings.ReplaceAll(d.Name, "_", "")
		switch {
		case d.Paged() && strings.HasSuffix(name, "-paged"):
			return records(c.Exclusions(ctx, d, 1, 10))
		case plural == name || plural == name+"s" || plural == "proxies" && name == "indexerproxy":
			return c.Settings(ctx, d)
		}
	}
	return nil, fmt.Errorf("no adapter call reads %s", name)
}
