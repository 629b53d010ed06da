package servarr

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/testkit/replay"
)

// reading is what the adapter made of one record, by the path of each field in the app's answer.
type reading map[string]any

// readAll is never nil, which stands for an answer that is not read.
func readAll[T any](records []T, read func(T) reading) []reading {
	all := []reading{}
	for _, record := range records {
		all = append(all, read(record))
	}
	return all
}

// call makes the call that a recording answers. It may change x.rows to those that the call is to return.
func (run *recordedRun) call(ctx context.Context, t *testing.T, x *exchange, recording replay.Recording) ([]reading, error) {
	if recording.Method != http.MethodGet {
		return run.write(ctx, t, x, recording)
	}

	for _, read := range []func(context.Context, *exchange) ([]reading, error){run.readLibrary, run.readActivity, run.readSystem, run.readSettings} {
		if records, err := read(ctx, x); records != nil {
			return records, err
		}
	}

	t.Fatalf("no call of the adapter is known for %s", x.route)
	return nil, nil
}

func (run *recordedRun) readLibrary(ctx context.Context, x *exchange) ([]reading, error) {
	c := run.client

	switch x.route {
	case "GET series":
		var titles []*media.Title
		err := c.EachTitle(ctx, func(title *media.Title) { titles = append(titles, title) })
		return readAll(titles, readTitle), err

	case "GET series/{id}":
		title, err := c.Title(ctx, x.id)
		if err != nil {
			return []reading{}, err
		}
		return []reading{readTitle(title)}, nil

	case "GET series/lookup":
		titles, err := c.Lookup(ctx, x.query.Get("term"))
		return readAll(titles, readTitle), err

	case "GET importlist/series":
		films, err := c.readSuggestions(ctx)
		return readAll(films, func(film media.FilmSuggestion) reading {
			return reading{
				"tmdbId": film.IDs.TMDB, "title": film.Name, "year": film.Year, "runtime": film.Runtime, "inCinemas": film.Released,
				"certification": film.AgeRatings[0].Label, "genres.0": film.Genres[0], "collection.tmdbId": film.Collection.ID,
				"isExisting": film.Standing == media.StandingWanted, "isTrending": film.Trending, "isPopular": film.Popular, "isRecommendation": film.Recommended,
			}
		}), err

	case "GET credit":
		directors, cast, err := c.Credits(ctx, x.titleID())
		return slices.Concat(
			readAll(cast, func(name string) reading { return reading{"personName": name, "type": "cast"} }),
			readAll(directors, func(name string) reading { return reading{"personName": name, "job": "Director"} }),
		), err

	case "GET collection":
		if x.query.Has("tmdbId") {
			found, err := c.CollectionFilms(ctx, x.number("tmdbId"))
			return readAll(found, func(collection media.OutsideCollection) reading {
				last := collection.Titles[2]
				return reading{
					"title": collection.Name, "movies.#": len(collection.Titles), "movies.0.isExisting": collection.Titles[0].Standing == media.StandingWanted,
					"movies.2.tmdbId": last.IDs.TMDB, "movies.2.year": last.Year, "movies.2.isExisting": last.Standing == media.StandingWanted,
				}
			}), err
		}

		collections, err := c.Collections(ctx)
		return readAll(collections, func(t *media.Title) reading {
			return reading{"id": t.ID, "title": t.Name, "tmdbId": t.TMDB, "monitored": t.Monitored, "movies.#": t.Movie.MovieCount}
		}), err

	case "GET episode":
		episodes, err := c.Episodes(ctx, x.titleID(), nil)
		return readAll(episodes, readEpisode), err

	case "GET episode/{id}":
		episode, err := c.Episode(ctx, x.id)
		return []reading{readEpisode(episode)}, err

	case "GET episodefile":
		files, err := c.Files(ctx, x.titleID())
		return readAll(files, readFile), err

	case "GET rename":
		renames, err := c.Renames(ctx, x.titleID(), nil)
		return readAll(renames, func(r media.Rename) reading {
			return reading{"episodeFileId|movieFileId": r.FileID, "existingPath": r.From, "newPath": r.To}
		}), err

	case "GET calendar":
		if run.app == Radarr {
			films, err := c.ReleasedMovies(ctx, media.Window{}, true)
			return readAll(films, readTitle), err
		}
		episodes, err := c.AiringEpisodes(ctx, media.Window{}, true)
		return readAll(episodes, readEpisode), err

	case "GET wanted/missing", "GET wanted/cutoff":
		list := Wanted{CutoffUnmet: x.route == "GET wanted/cutoff"}
		if run.app == Radarr {
			page, err := c.WantedMovies(ctx, list, 1, 10)
			return readAll(page.Records, readTitle), err
		}
		page, err := c.WantedEpisodes(ctx, list, 1, 10)
		return readAll(page.Records, readEpisode), err
	}
	return nil, nil
}

func (run *recordedRun) readActivity(ctx context.Context, x *exchange) ([]reading, error) {
	c := run.client

	switch x.route {
	case "GET queue":
		// The recorded page may be one of several, which Queue would go on to ask for.
		page, err := ReadPage(ctx, c, "queue", x.query, 1, queuePageSize, (*queueJSON).download)
		return readQueue(x, merge(page.Records)), err

	case "GET queue/details":
		downloads, err := c.QueueOf(ctx, x.titleID())
		return readQueue(x, downloads), err

	case "GET queue/status":
		s, err := c.QueueStatus(ctx)
		return []reading{{"totalCount": s.TotalCount, "unknownCount": s.UnknownCount, "warnings": s.Warnings, "errors": s.Errors}}, err

	case "GET history":
		page, err := c.History(ctx, 1, 100)
		return readAll(page.Records, readEvent), err

	case "GET history/series":
		events, err := c.HistoryOf(ctx, x.titleID())
		return readAll(events, readEvent), err

	case "GET history/since":
		slices.Reverse(x.rows) // This route alone is oldest first.
		events, err := c.HistorySince(ctx, 1)
		return readAll(events, readEvent), err

	case "GET blocklist":
		page, err := c.Blocklist(ctx, nil, 1, 20)
		return readAll(page.Records, func(b media.Blocked) reading {
			return reading{
				"id": b.ID, "sourceTitle": b.Name, "date": b.Date, "seriesId|movieId": b.TitleID, "episodeIds": b.EpisodeIDs,
				"quality.quality.name": b.Quality.Name, "protocol": b.Protocol, "indexer": b.Indexer,
			}
		}), err

	case "GET release":
		releases, err := c.searchIndexers(ctx, "release", x.query)
		return readAll(releases, readRelease), err

	case "GET search":
		releases, err := c.IndexerReleases(ctx, 1, x.query.Get("query"))
		return readAll(releases, readRelease), err

	case "GET manualimport":
		files, err := c.Scan(ctx, media.Scan{Folder: x.query.Get("folder"), ClientID: x.query.Get("downloadId"), TitleID: x.titleID()})
		return readAll(files, func(file media.Candidate) reading {
			read := readCandidate(file)
			read["size"] = file.Size
			read["folderName"] = file.FolderName
			return read
		}), err

	case "GET command":
		commands, err := c.Commands(ctx)
		return readAll(commands, readCommand), err

	case "GET command/{id}":
		command, err := c.Command(ctx, x.id)
		return []reading{readCommand(command)}, err
	}
	return nil, nil
}

func (run *recordedRun) readSystem(ctx context.Context, x *exchange) ([]reading, error) {
	c := run.client

	switch x.route {
	case "GET system/status":
		version, err := c.Check(ctx, 0)
		return []reading{{"version": version}}, err

	case "GET health":
		checks, err := c.Health(ctx)
		return readAll(checks, func(h media.Health) reading { return reading{"type": h.Severity, "source": h.Source} }), err

	case "GET diskspace":
		disks, err := c.Disks(ctx)
		return readAll(disks, func(d media.Disk) reading { return reading{"path": d.Path, "freeSpace": d.Free, "totalSpace": d.Total} }), err

	case "GET rootfolder":
		roots, err := c.RootFolders(ctx)
		return readAll(roots, func(r media.RootFolder) reading {
			return reading{"id": r.ID, "path": r.Path, "accessible": r.Accessible, "freeSpace": r.Free}
		}), err

	case "GET filesystem":
		names, err := c.Entries(ctx, x.query.Get("path"))
		x.rows = slices.Concat(rowsOf(member(x.rows[0], "directories")), rowsOf(member(x.rows[0], "files")))
		slices.SortFunc(x.rows, func(a, b any) int { return cmp.Compare(fmt.Sprint(member(a, "name")), fmt.Sprint(member(b, "name"))) })
		return readAll(slices.Sorted(maps.Keys(names)), func(name string) reading { return reading{"name": name} }), err

	case "GET system/backup":
		backups, err := c.Backups(ctx)
		return readAll(backups, func(b media.AppBackup) reading {
			return reading{"name": b.Name, "type": b.Kind, "size": b.Size, "time": b.Time}
		}), err

	case "GET indexerstatus":
		backoffs, err := c.Backoffs(ctx)
		return readAll(backoffs, func(b media.Backoff) reading {
			return reading{"indexerId": b.IndexerID, "disabledTill": b.Until, "initialFailure": b.FirstFailed, "mostRecentFailure": b.LastFailed}
		}), err

	case "GET indexerstats":
		uses, err := c.IndexerUse(ctx, media.Window{})
		return readAll(uses, func(u media.IndexerUse) reading {
			return reading{
				"indexerId": u.Indexer.ID, "numberOfQueries": u.Queries, "numberOfGrabs": u.Grabs,
				"numberOfRssQueries": u.RSSQueries, "numberOfFailedQueries": u.FailedQueries, "averageResponseTime": u.ResponseMs,
			}
		}), err
	}
	return nil, nil
}

func (run *recordedRun) readSettings(ctx context.Context, x *exchange) ([]reading, error) {
	c := run.client
	named := func(n media.Named) reading { return reading{"id": n.ID, "name|label": n.Name} }

	switch x.route {
	case "GET tag":
		tags, err := c.Tags(ctx)
		return readAll(tags, named), err

	case "GET language":
		languages, err := c.Languages(ctx)
		return readAll(languages, named), err

	case "GET qualitydefinition":
		qualities, err := c.Qualities(ctx)
		return readAll(qualities, func(q media.Quality) reading {
			return reading{"quality.id": q.ID, "quality.name": q.Name, "quality.resolution": q.Resolution}
		}), err

	case "GET remotepathmapping":
		mappings, err := c.PathMappings(ctx)
		return readAll(mappings, func(m media.PathMapping) reading { return reading{"remotePath": m.Remote, "localPath": m.Local} }), err

	case "GET config/mediamanagement":
		d, err := c.Disposal(ctx)
		return []reading{{"copyUsingHardlinks": d.Hardlinks, "recycleBin": d.Bin, "recycleBinCleanupDays": d.BinDays}}, err

	case "GET config/downloadclient":
		r, err := c.Redownload(ctx)
		return []reading{{"autoRedownloadFailed": r.Automatic, "autoRedownloadFailedFromInteractiveSearch": r.AfterInteractive}}, err

	case "GET importlistexclusion/paged":
		page, err := c.Exclusions(ctx, domainAt(""), 1, 10)
		return readAll(page.Records, readSetting), err
	}

	domain := domainAt(strings.TrimPrefix(x.route, "GET "))
	if domain.Name == "" {
		return nil, nil
	}
	settings, err := c.Settings(ctx, domain)
	return readAll(settings, readSetting), err
}

func domainAt(route string) Domain {
	for _, domain := range Domains() {
		if domain.route == route {
			return domain
		}
	}
	return Domain{}
}

func (run *recordedRun) write(ctx context.Context, t *testing.T, x *exchange, recording replay.Recording) ([]reading, error) {
	c := run.client

	switch x.route {
	case "POST series":
		title, err := c.Add(ctx, &Record{Title: &media.Title{}, raw: []byte("{}")}, media.Addition{})
		if err != nil {
			return nil, err
		}
		return []reading{readTitle(title)}, nil

	case "PUT series/{id}", "PUT collection/{id}":
		return nil, run.rewrite(ctx, x)

	case "PUT series/editor":
		return nil, c.Edit(ctx, &media.Title{Kind: c.kind, ID: 1}, media.Patch{Edit: media.Edit{Monitored: new(false)}})

	case "DELETE series/{id}":
		return nil, c.DeleteTitle(ctx, x.id, true, false)

	case "PUT episode/monitor":
		return nil, c.MonitorEpisodes(ctx, []int{1}, false)

	case "PUT episodefile/bulk":
		return nil, c.EditFile(ctx, 1, media.FileEdit{ReleaseGroup: "OTHER"})

	case "DELETE episodefile/{id}":
		return nil, c.DeleteFile(ctx, x.id)

	case "POST release", "POST search":
		return nil, c.Grab(ctx, fmt.Sprint(x.sent["guid"]), 1)

	case "POST queue/grab/{id}":
		return nil, c.GrabPending(ctx, x.id)

	case "DELETE queue/{id}":
		return nil, c.RemoveDownload(ctx, x.id, media.Removal{})

	case "DELETE queue/bulk":
		return nil, c.RemoveDownloads(ctx, []int{1}, media.Removal{})

	case "POST history/failed/{id}":
		return nil, c.MarkFailed(ctx, x.id)

	case "DELETE blocklist/{id}":
		return nil, c.Unblock(ctx, x.id)

	case "POST manualimport":
		return run.reprocess(ctx, t, x, recording)

	case "POST command":
		command, err := c.Start(ctx, Order{Name: fmt.Sprint(x.sent["name"])})
		return []reading{readCommand(command)}, err

	case "DELETE command/{id}":
		withdrawn, err := c.Cancel(ctx, x.id)
		if err == nil && !withdrawn {
			// To the adapter this is an answer and no failure.
			return nil, fault.New(fault.Conflict, "Unable to cancel")
		}
		return nil, err
	}

	t.Fatalf("no call of the adapter is known for %s", x.route)
	return nil, nil
}

// rewrite edits a whole record, which the adapter reads first.
func (run *recordedRun) rewrite(ctx context.Context, x *exchange) error {
	run.player.Fallback = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintf(w, `{"id":%d}`, x.id) })
	defer func() { run.player.Fallback = nil }()

	title := &media.Title{Kind: run.client.kind, ID: x.id}
	if x.route == "PUT collection/{id}" {
		title.Kind = media.KindCollection
	}
	return run.client.Move(ctx, title, media.Edit{})
}

func (run *recordedRun) reprocess(ctx context.Context, t *testing.T, x *exchange, recording replay.Recording) ([]reading, error) {
	file, err := run.client.Reprocess(ctx, media.Candidate{Path: fmt.Sprint(x.sent["path"])})
	if len(x.rows) == 1 {
		return []reading{readCandidate(file)}, err
	}

	// bosun asks about one file at a time, so verdicts on several are not an answer to it.
	if !fault.Is(err, fault.Unexpected) {
		t.Errorf("%s: verdicts on %d files gave %v", recording.Name, len(x.rows), err)
	}
	return nil, nil
}

func readTitle(t *media.Title) reading {
	read := reading{
		"id": t.ID, "title": t.Name, "year": t.Year, "status": t.Status, "added": t.Added, "monitored": t.Monitored,
		"qualityProfileId": t.ProfileID, "tags": t.TagIDs, "path": t.Path, "rootFolderPath": t.RootFolder,
		"tvdbId|tmdbId": t.ExternalID(), "imdbId": t.IMDB, "statistics.sizeOnDisk": t.SizeOnDisk,
	}

	if s := t.Series; s != nil {
		read["statistics.episodeFileCount"] = t.FileCount
		read["seriesType"] = s.Type
		read["ended"] = s.Ended
		read["seasons.#"] = len(s.Seasons)
		for i, season := range s.Seasons {
			read[fmt.Sprintf("seasons.%d.monitored", i)] = season.Monitored
			read[fmt.Sprintf("seasons.%d.statistics.episodeFileCount", i)] = season.FileCount
		}
		return read
	}

	if t.FileCount == 0 {
		read["movieFileId"] = 0
	}
	read["isAvailable"] = t.Movie.Available
	read["minimumAvailability"] = t.Movie.MinimumAvailability
	read["inCinemas"] = t.Movie.Cinema
	read["digitalRelease"] = t.Movie.Digital
	read["lastSearchTime"] = t.Movie.LastSearched
	read["movieFile.quality.quality.name"] = t.Movie.Quality
	read["collection.tmdbId"] = t.Movie.CollectionTMDB
	return read
}

func readEpisode(e media.Episode) reading {
	return reading{
		"id": e.ID, "seriesId": e.SeriesID, "seasonNumber": e.Season, "episodeNumber": e.Number, "absoluteEpisodeNumber": e.AbsoluteNumber,
		"title": e.Name, "airDateUtc": e.Airs, "monitored": e.Monitored, "hasFile": e.HasFile, "episodeFileId": e.FileID,
		"lastSearchTime": e.LastSearched, "series.title": e.SeriesName,
	}
}

func readFile(f media.File) reading {
	return reading{
		"id": f.ID, "seriesId|movieId": f.TitleID, "seasonNumber": f.Season, "path": f.Path, "size": f.Size, "dateAdded": f.Added,
		"quality.quality.name": f.Quality.Name, "languages.0.name": f.Languages[0].Name, "releaseGroup": f.ReleaseGroup,
		"mediaInfo.videoCodec": f.Streams.VideoCodec,
	}
}

// readQueue gives each recorded row the download that it was merged into.
func readQueue(x *exchange, downloads []media.Download) []reading {
	return readAll(x.rows, func(row any) reading {
		id := int(member(row, "id").(float64))
		at := slices.IndexFunc(downloads, func(d media.Download) bool { return slices.Contains(d.RowIDs, id) })
		if at < 0 {
			return reading{"id": "in no download"}
		}

		d := downloads[at]
		read := reading{
			"title": d.Name, "seriesId|movieId": d.TitleID, "downloadId": d.ClientID, "outputPath": d.OutputPath,
			"status": d.Evidence.Status, "trackedDownloadStatus": d.Evidence.TrackedStatus, "trackedDownloadState": d.Evidence.TrackedState,
			"errorMessage": d.Evidence.ErrorMessage, "statusMessages.#": len(d.Evidence.Messages),
			"size": d.Progress.Size, "sizeleft": d.Progress.Remaining, "added": d.Progress.Added,
			"protocol": d.Origin.Protocol, "downloadClient": d.Origin.Client, "quality.quality.name": d.Quality.Name,
			"episodeId": 0,
		}
		for _, episode := range d.Episodes {
			if plain(episode.ID) == plain(member(row, "episodeId")) {
				read["episodeId"] = episode.ID
			}
		}
		return read
	})
}

func readEvent(e media.Event) reading {
	return reading{
		"id": e.ID, "date": e.Date, "eventType": e.Type, "seriesId|movieId": e.TitleID, "episodeId": e.Episode.ID,
		"downloadId": e.ClientID, "quality.quality.name": e.Quality.Name, "indexerId": e.IndexerID, "successful": e.Successful,
		"data.reason": e.Details.Reason, "data.indexer": e.Details.Indexer, "data.size": e.Details.Size,
		"data.downloadClientName|data.downloadClient": e.Details.Client, "data.queryResults": e.Details.QueryResults,
	}
}

func readRelease(r media.Release) reading {
	read := reading{
		"guid": r.GUID, "title": r.Name, "indexerId": r.Indexer.ID, "protocol": r.Protocol, "size": r.Size, "seeders": r.Seeders,
		"quality.quality.name": r.Quality.Name, "publishDate": r.Published, "approved": r.Approved, "rejections.#": len(r.Rejections),
	}

	for i, rejection := range r.Rejections {
		read[fmt.Sprint("rejections.", i)] = rejection.Reason
	}
	if e := r.Episodes; e != nil {
		read["fullSeason"] = e.FullSeason
		read["episodeNumbers"] = e.Numbers
		read["absoluteEpisodeNumbers"] = e.AbsoluteNumbers
	}
	return read
}

func readCandidate(file media.Candidate) reading {
	read := reading{
		"path": file.Path, "seriesId|movieId|series.id|movie.id": file.TitleID, "seasonNumber": file.Season, "episodes.#": len(file.Episodes),
		"quality.quality.name": file.Quality.Name, "releaseGroup": file.ReleaseGroup, "rejections.#": len(file.Rejections),
	}

	for i, rejection := range file.Rejections {
		read[fmt.Sprintf("rejections.%d.reason", i)] = rejection.Reason
	}
	return read
}

func readCommand(c media.Command) reading {
	return reading{"id": c.ID, "name": c.Name, "status": c.Status, "result": c.Result, "trigger": c.Trigger, "queued": c.Queued, "ended": c.Ended}
}

func readSetting(s media.Setting) reading {
	return reading{
		"id": s.ID, "name|title|movieTitle": s.Name, "implementation": s.Implementation,
		"protocol": s.Protocol, "priority": s.Priority, "syncLevel": s.SyncLevel, "misshapen": s.Misshapen,
	}
}
