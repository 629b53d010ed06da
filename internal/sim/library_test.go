package sim_test

import (
	"testing"
	"time"

	"bosun/internal/sim"
)

func TestAddingAMovieEndsWithAFile(t *testing.T) {
	w := start(t, sim.Options{})
	w.radarr.get("movie/lookup?term=sherlock jr").is("#", 1, "0.tmdbId", 992, "0.id", nil)
	const body = `{"tmdbId":992,"qualityProfileId":4,"rootFolderPath":"/media/movies","addOptions":{"monitor":"none","searchForMovie":true}}`
	w.radarr.call(201, "POST movie", body).is("id", 26, "monitored", true, "hasFile", false, "path", "/media/movies/Sherlock Jr. (1924)")
	w.radarr.call(400, "POST movie", body).is("0.errorMessage", "This movie has already been added")
	w.Settle()
	w.radarr.get("movie/26").is("hasFile", true, "addOptions", nil, "movieFile.quality.quality.name", "Bluray-1080p")
	w.radarr.get("history/movie?movieId=26").is("0.eventType", "downloadFolderImported", "1.eventType", "grabbed")
	w.radarr.onDisk("Sherlock", 1)
	w.radarr.get("movie/lookup?term=imdb:tt0015324").is("0.id", 26, "0.hasFile", nil)
	w.radarr.get("movie/lookup/tmdb?tmdbId=992").is("id", nil)
}

func TestAddValidators(t *testing.T) {
	w := start(t, sim.Options{})
	for body, message := range map[string]string{
		`{"tmdbId":992,"qualityProfileId":9,"rootFolderPath":"/media/movies"}`: "Quality Profile does not exist",
		`{"tmdbId":992,"qualityProfileId":4,"rootFolderPath":"/films"}`:        "Root folder '/films' does not exist",
		`{"tmdbId":992,"qualityProfileId":4,"path":"/media"}`:                  "ancestor of an existing movie",
		`{"tmdbId":992,"qualityProfileId":4,"path":"/media/movies"}`:           "configured as a root folder",
		`{"tmdbId":1,"qualityProfileId":4,"rootFolderPath":"/media/movies"}`:   "A movie with this ID was not found",
	} {
		w.radarr.call(400, "POST movie", body).mentions("0.errorMessage", message)
	}
	w.radarr.call(400, "POST movie", `{"minimumAvailability":"in_cinemas"}`).is("status", 400)
	w.OfferMovie(1, "Offered", 2001)
	w.radarr.call(201, "POST movie", `{"tmdbId":1,"qualityProfileId":4,"rootFolderPath":"/media/movies"}`).is("title", "Offered")
}

func TestANewSeriesGetsItsEpisodesLater(t *testing.T) {
	w := start(t, sim.Options{})
	w.OfferSeries(5, "Offered", 2001, 4, 3)
	w.sonarr.call(201, "POST series", `{"title":"x","tvdbId":5,"qualityProfileId":4,"rootFolderPath":"/media/tv","monitored":true,
		"addOptions":{"monitor":"lastSeason","searchForMissingEpisodes":true}}`).is("id", 9, "title", "Offered", "seasonFolder", false)
	w.sonarr.get("episode?seriesId=9").is("#", 0)
	w.sonarr.call(201, "POST series", `{"title":"x","tvdbId":810103,"qualityProfileId":4,"rootFolderPath":"/media/tv","monitored":true,
		"addOptions":{"monitor":"none"}}`).is("monitored", false)
	w.Settle()
	w.sonarr.get("series/9").is("seasons.0.monitored", false, "seasons.1.monitored", true, "statistics.totalEpisodeCount", 7, "statistics.episodeFileCount", 3)
}

func TestPutReplacesAndTheEditorPatches(t *testing.T) {
	w := start(t, sim.Options{})
	series := w.sonarr.get("series/1")
	series.at("seasons.1").with("monitored", false)
	w.sonarr.call(202, "PUT series/1", series.with("rootFolderPath", "/archive/tv")).is("rootFolderPath", "/media/tv")
	w.sonarr.get("episode?seriesId=1&seasonNumber=1").where("monitored", false).is("#", 6)
	w.sonarr.call(202, "PUT series/2", `{"id":1,"path":"/media/tv/Elsewhere","qualityProfileId":4}`).is("id", 1, "tags.#", 0, "seasons.#", 0, "monitored", false)

	w.radarr.call(202, "PUT movie/editor", `{"movieIds":[1],"tags":[2]}`).is("0.tags", []int{1, 2, 4}, "0.monitored", true, "0.hasFile", nil)
	w.radarr.call(202, "PUT movie/editor", `{"movieIds":[1],"tags":[1],"applyTags":"remove"}`).is("0.tags", []int{2, 4})
	w.radarr.call(500, "PUT movie/editor", `{"movieIds":[1,1]}`).is("message", "Expected query to return 2 rows but returned 1")
}

func TestMoves(t *testing.T) {
	w := start(t, sim.Options{})
	w.radarr.command(`{"name":"MoveMovie","movieId":2,"sourcePath":"/media/movies/Metropolis (1927)","destinationPath":"/archive/movies/Metropolis (1927)"}`)
	w.radarr.call(202, "PUT movie/1?moveFiles=true", w.radarr.get("movie/1").with("path", "/archive/movies/N"))
	w.radarr.call(202, "PUT movie/6", w.radarr.get("movie/6").with("path", "/archive/movies/Bunny"))
	w.radarr.call(202, "PUT movie/editor", `{"movieIds":[3],"rootFolderPath":"/archive/movies","moveFiles":true}`)
	w.radarr.onDisk("/archive/movies/N/", 0)
	w.Settle()
	w.radarr.onDisk("/archive/movies/Metropolis", 1)
	w.radarr.get("movie/2").is("path", "/media/movies/Metropolis (1927)")
	w.radarr.onDisk("/archive/movies/N/", 1)
	w.radarr.onDisk("/archive/movies/Bunny", 0)
	w.radarr.onDisk("/archive/movies/The General (1926)/", 1)

	w.Sonarr.SetFreeSpace("/archive/tv", 1)
	w.sonarr.call(202, "PUT series/5?moveFiles=true", w.sonarr.get("series/5").with("path", "/archive/tv/S"))
	w.Settle()
	w.sonarr.get("command").where("name", "MoveSeries").is("0.status", "completed")
	w.sonarr.get("series/5").is("path", "/media/tv/Signal+Noise")
}

func TestDeletes(t *testing.T) {
	w := start(t, sim.Options{})
	w.radarr.call(200, "DELETE movie/1?deleteFiles=true&addImportListExclusion=true", "")
	w.radarr.get("exclusions/paged").is("totalRecords", 1)
	w.radarr.call(200, "DELETE movie/2?addImportExclusion=true", "")
	w.radarr.get("exclusions/paged").is("totalRecords", 2)
	w.radarr.get("history?movieIds=1").is("totalRecords", 0)
	w.radarr.onDisk("Nosferatu", 1)
	w.Step()
	w.radarr.onDisk("Nosferatu", 0)
	w.radarr.onDisk("Metropolis", 1)
	w.radarr.call(404, "DELETE movie/1", "")
	w.sonarr.call(500, "DELETE series/99", "")

	w.radarr.call(202, "PUT config/mediamanagement/1", `{"recycleBin":"/media/bin"}`)
	w.radarr.call(200, "DELETE moviefile/bulk", `{"movieFileIds":[`+w.radarr.get("movie/5").text("movieFileId")+`,`+w.radarr.get("movie/6").text("movieFileId")+`]}`)
	w.radarr.onDisk("/media/bin/Sintel", 1)
	w.radarr.onDisk("/media/movies/Big Buck Bunny", 1)
	w.radarr.get("movie/6").is("hasFile", false)
}

func TestFileEdits(t *testing.T) {
	w := start(t, sim.Options{})
	const french = `"languages":[{"id":2}]`
	w.sonarr.call(202, "PUT episodefile/1", `{`+french+`}`).is("languages.0.name", "English", "quality.quality.name", "Unknown")
	w.sonarr.call(202, "PUT episodefile/bulk", `[{"id":2,`+french+`}]`).is("0.languages.0.name", "French", "0.quality.quality.name", "WEBDL-1080p")
	w.radarr.call(500, "PUT moviefile/2", `{`+french+`}`)
	w.radarr.call(202, "PUT moviefile/2", `{"indexerFlags":0,"quality":{"quality":{"id":7,"name":"DVD"}},`+french+`}`).
		is("languages.0.name", "French", "quality.quality.name", "Bluray-1080p")
}

func TestRename(t *testing.T) {
	w := start(t, sim.Options{})
	double := w.sonarr.get("rename?seriesId=2").is("#", 3).at("2").is("episodeNumbers", []int{1, 2})
	w.sonarr.command(`{"name":"RenameFiles","seriesId":2,"files":[%s]}`, double.text("episodeFileId"))
	w.Settle()
	w.sonarr.get("rename?seriesId=2").is("#", 2)
	w.sonarr.onDisk("/media/tv/Copper & Tide/"+double.text("newPath"), 1)
	w.sonarr.onDisk(double.text("existingPath"), 0)
}

func TestWantedAndCalendar(t *testing.T) {
	w := start(t, sim.Options{})
	w.radarr.get("wanted/missing?pageSize=50").at("records").where("isAvailable", false).is("#", 2)
	w.radarr.get("wanted/missing?monitored=false").is("totalRecords", 1, "records.0.id", 23)
	w.radarr.get("wanted/cutoff?sortKey=nonsense").is("sortDirection", "descending", "records.0.title", "Salt & Cinder", "records.1.title", "Metropolis")
	w.radarr.get("calendar?end=2026-03-17").is("#", 2, "0.title", "Winter Signal", "1.title", "The Glass Orchard")

	w.sonarr.get("calendar?end=2026-03-11").is("#", 0)
	w.sonarr.get("calendar?end=2026-03-15").is("#", 2, "0.airDateUtc", "2026-03-11T23:30:00Z", "1.airDateUtc", "2026-03-13T00:15:00Z", "1.airDate", "2026-03-12")
	w.sonarr.get("calendar?end=2026-03-15&unmonitored=true").is("#", 3)
	w.wait(35*time.Hour + 40*time.Minute)
	w.sonarr.get("wanted/missing").is("records.0.id", 34)
	w.wait(time.Hour)
	w.sonarr.get("wanted/missing").is("records.0.id", 12)
}
