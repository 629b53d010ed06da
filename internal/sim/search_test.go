package sim_test

import (
	"testing"
	"time"

	"bosun/internal/sim"
)

func TestFailingIndexersShowOnlyInHealthAndOnlyLater(t *testing.T) {
	w := start(t, sim.Options{})
	w.Films().BreakIndexers(1, 2, 3)

	w.radarr.get("release?movieId=4").is("#", 0)
	w.radarr.get("health").where("source", "IndexerSearchCheck").is("#", 0)

	w.wait(5 * time.Second)
	w.radarr.get("health").where("source", "IndexerStatusCheck").is("#", 1, "0.type", "error")

	w.Films().BreakIndexers()
	w.radarr.get("release?movieId=4").is("#", 0)
	w.wait(time.Minute)
	w.radarr.get("release?movieId=4").is("#", 38)
}

func TestNothingIsQueuedWhileTheClientsAreDown(t *testing.T) {
	w := start(t, sim.Options{})
	w.Shows().SetClientsDown(true)

	w.sonarr.call(500, "POST release", grabOf(w.sonarr.get("release?episodeId=62").at("8")))
	w.sonarr.call(201, "POST command", `{"name":"EpisodeSearch","episodeIds":[62]}`)
	w.Step()
	w.Step()

	w.sonarr.get("command").where("name", "EpisodeSearch").is("0.result", "successful", "0.message", "Episode search completed. 0 reports downloaded.")
	w.sonarr.get("queue/details?seriesId=8").is("#", 0)
}

func TestALookupKnowsADailyShowButNoAnime(t *testing.T) {
	w := start(t, sim.Options{})
	w.Shows().OfferNumbered(820001, "Starfall Academy", 2023, "anime")
	w.Shows().OfferNumbered(820002, "Evening Ledger", 2024, "daily")

	w.sonarr.get("series/lookup?term=tvdb:820001").is("0.seriesType", "standard", "0.genres.0", "Anime", "0.originalLanguage.name", "Japanese")
	w.sonarr.get("series/lookup?term=tvdb:820002").is("0.seriesType", "daily")
}
