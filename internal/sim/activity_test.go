package sim_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim"
)

func TestSettleLeavesWhatIsStuck(t *testing.T) {
	w := start(t, sim.Options{})
	pack := w.sonarr.get("queue/details?seriesId=2").is("#", 4)
	pack.is("3.downloadId", pack.text("0.downloadId"), "3.size", pack.text("0.size"))
	w.radarr.get("queue").is("totalRecords", 7)
	w.radarr.get("queue?includeUnknownMovieItems=true&page=9&pageSize=3").is("totalRecords", 8, "page", 2, "records.#", 3)
	w.Settle()
	w.radarr.get("queue/status").is("totalCount", 7, "unknownCount", 1, "warnings", true)
	w.sonarr.get("queue/status").is("totalCount", 8, "unknownCount", 1)
	w.sonarr.get("series/2").is("statistics.percentOfEpisodes", 100)
	w.sonarr.get("episode/11").is("hasFile", true)
}

func TestReleases(t *testing.T) {
	w := start(t, sim.Options{})
	found := w.radarr.get("release?movieId=4").is("#", 38, "0.approved", false, "8.approved", true, "0.protocol", "usenet", "0.seeders", nil, "0.indexerFlags.#", 0, "0.id", nil)
	found.where("rejections.0", "Release is blocklisted").is("#", 2)
	w.radarr.call(409, "POST release", grabOf(found.at("36")))
	w.radarr.call(404, "POST release", grabOf(found.at("37"))).mentions("message", "Unable to find matching movie")
	for range 2 {
		w.radarr.call(200, "POST release", grabOf(found.at("8"))).is("approved", false)
	}
	w.radarr.call(200, "POST release", grabOf(found.where("rejected", true).at("0")))
	w.radarr.get("queue/details?movieId=4").is("#", 3)
	w.wait(31 * time.Minute)
	w.radarr.call(404, "POST release", grabOf(found.at("0"))).mentions("message", "in cache")

	pack := w.sonarr.get("release?seriesId=8&seasonNumber=2").where("approved", true).at("0").is("fullSeason", true, "indexerFlags", 0)
	w.sonarr.call(200, "POST release", grabOf(pack))
	for range 4 {
		w.sonarr.get("queue/details?seriesId=8").is("#", 4)
		w.Step()
	}
	w.sonarr.get("series/8").is("statistics.episodeFileCount", 7)
	w.Sonarr.ExpireReleases()
	w.sonarr.call(404, "POST release", grabOf(pack))
	w.sonarr.get("release?seriesId=8").is("0.mappedSeriesId", 1)
	w.sonarr.call(500, "GET release?episodeId=999", "")
}

func TestQueueRemoval(t *testing.T) {
	for _, c := range []struct {
		movie                          int
		flags                          string
		status, rows, files, blocklist int
		event                          string
	}{
		{9, "", 200, 0, 0, 0, "grabbed"},
		{9, "removeFromClient=false", 200, 0, 2, 0, "downloadIgnored"},
		{9, "removeFromClient=false&changeCategory=true", 200, 0, 2, 0, "grabbed"},
		{9, "removeFromClient=false&blocklist=true&skipRedownload=true", 200, 0, 2, 1, "downloadFailed"},
		{9, "blocklist=true", 200, 1, 0, 1, "grabbed"},
		{10, "removeFromClient=false&changeCategory=true", 500, 1, 2, 0, "grabbed"},
		{11, "blocklist=true", 200, 0, 2, 1, "null"},
	} {
		t.Run(fmt.Sprint(c.movie, " ", c.flags), func(t *testing.T) {
			w := start(t, sim.Options{})
			w.radarr.call(c.status, "DELETE queue/"+w.radarr.get("queue/details?movieId=%d", c.movie).text("0.id")+"?"+c.flags, "")
			w.Step()
			w.Step()
			w.radarr.get("queue/details?movieId=%d", c.movie).is("#", c.rows)
			w.radarr.onDisk("His.Girl.Friday", c.files)
			w.radarr.get("blocklist?movieIds=%d", c.movie).is("totalRecords", c.blocklist)
			w.radarr.get("history?movieIds=%d", c.movie).is("records.0.eventType", c.event)
		})
	}
}

func TestQueueTraps(t *testing.T) {
	w := start(t, sim.Options{})
	queue := w.sonarr.get("queue/details")
	pack := queue.where("seriesId", 2)
	w.sonarr.call(404, "POST queue/grab/"+pack.text("0.id"), "")
	w.sonarr.call(200, "DELETE queue/"+pack.text("0.id"), "")
	w.sonarr.call(404, "DELETE queue/"+pack.text("1.id"), "")

	w.sonarr.call(200, "DELETE queue/"+queue.where("seriesId", 5).text("0.id")+"?removeFromClient=false&blocklist=true&skipRedownload=true", "")
	w.sonarr.onDisk("Signal.Noise.S01E02", 0)

	held := queue.where("status", "downloadClientUnavailable").at("0").is("downloadId", nil, "trackedDownloadState", nil)
	w.sonarr.call(200, "POST queue/grab/"+held.text("id"), "")
	w.sonarr.get("queue/details?episodeIds=48").is("#", 1, "0.status", "downloading")

	w.sonarr.call(200, "DELETE queue/"+queue.where("seriesId", nil).text("0.id")+"?removeFromClient=false", "")
	w.sonarr.get("queue/status").is("unknownCount", 0)
	w.Step()
	w.sonarr.get("queue/status").is("unknownCount", 1)
}

func TestHistory(t *testing.T) {
	w := start(t, sim.Options{})
	w.sonarr.get("history?eventType=6").is("records.0.eventType", "episodeFileRenamed")
	w.radarr.get("history?eventType=6").is("records.0.eventType", "movieFileDeleted")
	w.radarr.call(400, "GET history?eventType=grabbed", "")
	w.radarr.get("history/since?date=2026-03-02T12:00:00Z&eventType=grabbed").is("0.movieId", 1, "0.data.protocol", "1")

	w.radarr.call(200, "POST history/failed/"+w.radarr.get("history/movie?movieId=8").text("0.id"), "")
	w.radarr.get("blocklist").is("totalRecords", 3, "records.0.movieId", 8, "records.0.protocol", "torrent")
	w.Settle()
	w.radarr.get("movie/8").is("hasFile", true)
	w.radarr.call(200, "DELETE blocklist/999", "")
}

func TestManualImport(t *testing.T) {
	w := start(t, sim.Options{})
	scan := func(series int) value {
		return w.sonarr.get("manualimport?downloadId=%s", w.sonarr.get("queue/details?seriesId=%d", series).text("0.downloadId"))
	}
	entry := func(row value) string {
		return fmt.Sprintf(`{"path":%q,"downloadId":%q,"seriesId":%s,"episodeIds":[%s],"quality":%s,"languages":%s}`,
			row.text("path"), row.text("downloadId"), row.text("series.id"), row.text("episodes.0.id"), row.text("quality"), row.text("languages"))
	}
	blocked := scan(4).is("#", 2, "0.episodes.0.id", 33, "1.episodes.0.id", 34, "0.rejections.#", 0, "0.quality.quality.name", "WEBDL-1080p")
	w.sonarr.get("manualimport?seriesId=4&downloadId=%s", blocked.text("0.downloadId")).mentions("0.path", "/media/tv/")
	w.sonarr.call(500, "GET manualimport?downloadId="+w.sonarr.get("queue/details?seriesId=2").text("0.downloadId"), "")
	w.sonarr.call(200, "POST manualimport", "["+entry(blocked.at("0"))+"]").is("0.seriesId", 4, "0.episodes.0.id", 33, "0.episodeIds", nil, "0.size", nil)
	w.sonarr.call(404, "POST manualimport", "["+blocked.text("0")+"]")
	w.sonarr.call(400, "POST manualimport", `{"files":[]}`)

	w.sonarr.command(`{"name":"ManualImport","importMode":"move","files":[%s]}`, entry(blocked.at("0")))
	w.Settle()
	w.sonarr.get("queue/details?seriesId=4").is("#", 2)
	w.sonarr.command(`{"name":"ManualImport","files":[%s]}`, entry(blocked.at("1")))
	w.Settle()
	w.sonarr.get("episode/34").is("hasFile", true)
	w.sonarr.get("queue/details?seriesId=4").is("#", 2)
	w.sonarr.onDisk(blocked.text("0.path"), 0)
	w.sonarr.onDisk(blocked.text("1.path"), 1)

	worse := scan(5).at("0")
	worse.mentions("rejections.0.reason", "Not an upgrade")
	w.sonarr.command(`{"name":"ManualImport","files":[%s]}`, entry(worse))
	vanished := w.sonarr.command(`{"name":"ManualImport","files":[%s]}`, entry(blocked.at("0")))
	w.Settle()
	w.sonarr.get("queue/details?seriesId=5").is("#", 0)
	w.sonarr.get("episode/40").is("episodeFile.quality.quality.name", "WEBDL-720p")
	w.sonarr.get("command/%s", vanished).is("status", "failed", "result", "unknown")

	w.radarr.get("manualimport?folder=/downloads").is("#", 5, "0.rejections.0.reason", "Unknown Movie", "1.movie.id", 10, "2.movie.id", 9, "2.rejections.#", 0)
}

func TestCommands(t *testing.T) {
	w := start(t, sim.Options{})
	search := w.radarr.command(`{"name":"MoviesSearch","movieIds":[4,14,25]}`)
	equal(t, "a repeat's id", w.radarr.command(`{"name":"moviessearch","movieIds":[25,14,4]}`), search)
	backlog := w.sonarr.command(`{"name":"MissingEpisodeSearch"}`)
	equal(t, "the id of a command that differs only after a null", w.sonarr.command(`{"name":"MissingEpisodeSearch","monitored":false}`), backlog)
	w.radarr.call(500, "POST command", `{"name":"EpisodeSearch"}`)

	w.sonarr.call(200, "DELETE command/"+backlog, "")
	w.Step()
	w.radarr.call(409, "DELETE command/"+search, "")
	w.Step()
	w.sonarr.get("command").where("name", "MissingEpisodeSearch").is("#", 0)
	w.sonarr.get("command/%s", backlog).is("status", "queued")
	w.radarr.get("command/%s", search).is("status", "completed", "result", "successful", "message", "Completed search for 3 movies. 1 reports downloaded.")
	w.wait(6 * time.Minute)
	w.radarr.get("command").is("#", 0)
	w.radarr.get("command/%s", search).is("status", "completed", "result", "unknown", "message", nil)
	w.wait(25 * time.Hour)
	w.radarr.call(404, "GET command/"+search, "")
}

func TestSearchesAndRescans(t *testing.T) {
	w := start(t, sim.Options{})
	w.sonarr.command(`{"name":"SeriesSearch","seriesId":8}`)
	w.sonarr.command(`{"name":"CutoffUnmetEpisodeSearch"}`)
	w.Radarr.RemoveFile(w.radarr.get("movie/1").text("movieFile.path"))
	w.radarr.command(`{"name":"RefreshMovie","movieId":2}`)
	w.Settle()
	w.sonarr.get("history/series?seriesId=8&seasonNumber=2&eventType=grabbed").is("#", 4, "0.sourceTitle", "Biały.Młyn.S02.1080p.BluRay.x264-LANTERN")
	w.sonarr.get("wanted/cutoff").is("totalRecords", 0)
	w.sonarr.onDisk("HDTV-720p", 0)
	w.radarr.get("movie/1").is("hasFile", false)
}

func TestProwlarr(t *testing.T) {
	w := start(t, sim.Options{})
	found := w.prowlarr.get("search?query=sintel&limit=5").is("#", 15)
	w.prowlarr.get("search?query=sintel&indexerIds=-2").is("#", 24)
	w.prowlarr.call(400, "GET search?query=sintel&indexerIds=4&indexerIds=5", "")
	w.prowlarr.call(200, "POST search", grabOf(found.at("0")))
	w.prowlarr.get("history").is("records.0.eventType", "releaseGrabbed")
	w.prowlarr.get("indexerstats").is("indexers.0.numberOfGrabs", 2, "indexers.3.numberOfFailedQueries", 1)
	w.prowlarr.get("indexerstatus").is("#", 1, "0.indexerId", 4, "0.id", nil)
	w.prowlarr.get("command/1").is("status", "completed", "result", nil)
	if password := w.prowlarr.get("indexer/2").at("fields").where("name", "password").is("0.privacy", "normal").text("0.value"); strings.Contains(password, "*") {
		t.Errorf("a Cardigann password reads %q", password)
	}
}
