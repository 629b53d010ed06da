package pvr

import (
	"fmt"
	"strings"
	"time"
)

func show(tvdbID int, name string, runtime int, genres string, seasons ...season) *metadata {
	m := &metadata{externalID: tvdbID, imdbID: fmt.Sprint("tt99", tvdbID), name: name, runtime: runtime, genres: strings.Split(genres, ","), seasons: seasons}
	for _, s := range seasons {
		if s.number == 1 {
			m.year = s.premiere.Year()
		}
	}
	return m
}

func (m *metadata) finished() *metadata {
	m.ended = true
	return m
}

func (m *metadata) alias(names ...string) *metadata {
	m.alternates = names
	return m
}

func past(number, episodes, year int) season {
	return season{number, episodes, time.Date(year, time.September, 12, 20, 0, 0, 0, time.UTC)}
}

func (a *App) seedSeries() {
	today := a.Now().Truncate(day)
	// running is a season whose fifth episode airs at the given time from today's midnight.
	running := func(number, episodes int, fifth time.Duration) season {
		return season{number, episodes, today.Add(fifth - 28*day)}
	}
	episodes := func(t *title, season, first, last int) []*item { return t.season(season)[first-1 : last] }
	fill := func(items []*item, qualityID int) (files []*file) {
		for i := range items {
			files = append(files, a.seedFile(items[i:i+1], qualityID))
		}
		return files
	}

	ledger := a.seedTitle(show(810001, "The Lighthouse Ledger", 45, "Drama,Mystery",
		past(0, 1, 2022), past(1, 6, 2021), running(2, 8, day+23*time.Hour+30*time.Minute)).alias("Lighthouse Ledger"), mainRoot, profile1080, tagFavourites)
	fill(ledger.season(1)[1:], web1080)
	fill(episodes(ledger, 1, 1, 1), hdtv720)
	fill(episodes(ledger, 2, 1, 2), web1080)

	copper := a.seedTitle(show(810002, "Copper & Tide", 50, "Adventure,History", past(1, 5, 2017), past(2, 4, 2018)).finished(), mainRoot, profile1080)
	a.misname(a.seedFile(episodes(copper, 1, 1, 2), bluray1080))
	for _, f := range fill(episodes(copper, 1, 3, 5), bluray1080)[:2] {
		a.misname(f)
	}

	fjord := a.seedTitle(show(810003, "Fjørd Patrol", 42, "Crime,Drama", past(1, 6, 2019)).finished().in("Norwegian"), mainRoot, profileHD)
	fill(episodes(fjord, 1, 1, 3), hdtv720)

	cafe := a.seedTitle(show(810004, "Café Meridian", 25, "Comedy", running(1, 8, 3*day+15*time.Minute)), mainRoot, profile1080, tagFavourites)
	fill(episodes(cafe, 1, 1, 2), web1080)

	signal := a.seedTitle(show(810005, "Signal/Noise", 55, "Documentary", past(1, 4, 2020)).finished(), mainRoot, profile1080)
	fill(signal.items, bluray1080)

	post := a.seedTitle(show(810006, "星の郵便局", 24, "Animation,Family", past(1, 6, 2022)).
		in("Japanese").alias("Hoshi no Yuubinkyoku", "The Star Post Office"), mainRoot, profile1080, tagKids, tagGenre)
	post.seriesType = "anime"
	fill(episodes(post, 1, 1, 4), web1080)

	clocks := a.seedTitle(show(810007, "Straße der Uhren", 45, "Drama", past(1, 4, 2015), running(2, 6, 4*day+19*time.Hour)).in("German"), archiveRoot, profileAny)
	clocks.monitored = false
	fill(episodes(clocks, 1, 1, 2), dvd)

	mill := a.seedTitle(show(810008, "Biały Młyn", 48, "Drama,History", past(1, 3, 2012), past(2, 4, 2013)).
		finished().in("Polish").alias("The White Mill"), archiveRoot, profile1080)
	fill(mill.season(1), bluray1080)

	excluded := show(810105, "Shopping Hour", 60, "Reality", past(1, 3, 2010)).finished()
	for _, m := range []*metadata{
		show(810101, "The Cartographers' Club", 44, "Adventure,Mystery", past(0, 1, 2021), past(1, 4, 2020), past(2, 4, 2021)).finished(),
		show(810102, "Orbit Kitchen", 30, "Comedy,Science Fiction", running(1, 8, 2*day+18*time.Hour)),
		show(810103, "Moss Valley Vets", 28, "Family", past(1, 6, 2016)).finished(),
		show(810104, "The Lighthouse Ledger: Origins", 45, "Drama", past(1, 3, 2023)).finished(),
		excluded,
	} {
		a.catalogue[m.externalID] = m
	}
	a.exclude(excluded)

	a.seedHistory(episodes(ledger, 1, 1, 1), episodes(ledger, 2, 3, 3), episodes(fjord, 1, 6, 6))
	a.seedProgress(a.seedRelease(copper.season(2), bluray1080, viaTorrent))
	a.seedQueue(queueSeed{
		downloading: episodes(ledger, 2, 4, 4), stalled: episodes(fjord, 1, 4, 4), paused: episodes(fjord, 1, 5, 5),
		blocked: episodes(cafe, 1, 3, 4), notAnUpgrade: episodes(signal, 1, 2, 2),
		delayed: episodes(post, 1, 5, 5), clientDown: episodes(post, 1, 6, 6),
	})
	a.seedSeeding(mill.season(1), privateIndexer)
}
