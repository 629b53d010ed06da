package pvr

import (
	"strings"
	"time"
)

const (
	mainRoot = iota
	archiveRoot
)

const (
	tagFavourites = iota + 1
	tagKids
	tag4K
	tagGenre // "anime" in Sonarr, "silent" in Radarr
)

// oldFilm is a film that is long out. genres is a comma list.
func oldFilm(tmdbID int, imdbID, name string, year, runtime int, genres string, alternates ...string) *metadata {
	premiere := time.Date(year, time.March, 4, 0, 0, 0, 0, time.UTC)
	return &metadata{
		externalID: tmdbID, imdbID: imdbID, name: name, year: year, runtime: runtime, genres: strings.Split(genres, ","),
		alternates: alternates, inCinemas: premiere, physical: premiere.AddDate(0, 6, 0),
	}
}

func (m *metadata) in(language string) *metadata {
	m.language = language
	return m
}

func (m *metadata) about(overview string) *metadata {
	m.overview = overview
	return m
}

func (a *App) seedMovies() {
	add := func(m *metadata, profileID, qualityID int, tags ...int) *title {
		root := mainRoot
		if profileID == profileUltra || m.year < 1920 {
			root = archiveRoot
		}
		t := a.seedTitle(m, root, profileID, tags...)
		if qualityID != 0 {
			a.seedFile(t.items, qualityID)
		}
		return t
	}
	const noFile = 0

	nosferatu := add(oldFilm(653, "tt0013442", "Nosferatu", 1922, 94, "Horror,Fantasy", "Nosferatu, eine Symphonie des Grauens", "A Symphony of Horror").
		in("German").about("An estate agent's client turns out to be a vampire, and follows him home."), profile1080, hdtv720, tagFavourites, tagGenre)
	add(oldFilm(19, "tt0017136", "Metropolis", 1927, 148, "Drama,Science Fiction").
		in("German").about("The heir to a towering city discovers the workers who keep it running."), profileHD, hdtv720, tagGenre)
	general := add(oldFilm(961, "tt0017925", "The General", 1926, 79, "Comedy,Action").
		about("A railway engineer chases his stolen locomotive behind enemy lines."), profile1080, noFile, tagFavourites, tagGenre)
	general.path = a.roots[mainRoot] + "/General, The (1926)"
	a.misname(a.seedFile(general.items, bluray1080))
	night := add(oldFilm(10331, "tt0063350", "Night of the Living Dead", 1968, 96, "Horror,Thriller", "Night of the Flesh Eaters").
		about("Strangers barricade a farmhouse against the risen dead."), profile1080, noFile)
	sintel := add(oldFilm(45745, "tt1727587", "Sintel", 2010, 15, "Animation,Fantasy").
		about("A girl searches for the dragon she once nursed."), profileUltra, bluray2160, tag4K)
	bunny := add(oldFilm(10378, "tt1254207", "Big Buck Bunny", 2008, 10, "Animation,Comedy,Family").
		about("A gentle rabbit gets even with three bullies."), profile1080, web1080, tagKids)
	tears := add(oldFilm(133701, "tt2285752", "Tears of Steel", 2012, 12, "Science Fiction").
		about("Scientists restage a break-up to save the world from robots."), profile1080, noFile)
	caligari := add(oldFilm(234, "tt0010323", "The Cabinet of Dr. Caligari", 1920, 77, "Horror,Crime", "Das Cabinet des Dr. Caligari").
		in("German").about("Murders follow a showman and his sleepwalker."), profile1080, noFile, tagGenre)
	friday := add(oldFilm(3085, "tt0032599", "His Girl Friday", 1940, 92, "Comedy,Romance").
		about("An editor schemes to keep his best reporter from remarrying."), profile1080, noFile)
	charade := add(oldFilm(4808, "tt0056923", "Charade", 1963, 113, "Comedy,Mystery,Romance").
		about("A widow is hunted through Paris for a fortune she has never seen."), profile1080, bluray1080, tagFavourites)
	detour := add(oldFilm(20367, "tt0037638", "Detour", 1945, 68, "Thriller,Crime").
		about("A hitchhiker takes a dead man's car and name."), profile1080, noFile)
	kid := add(oldFilm(10098, "tt0012349", "The Kid", 1921, 68, "Comedy,Drama").
		about("A tramp brings up a foundling."), profile1080, noFile, tagKids, tagGenre)
	safety := add(oldFilm(22596, "tt0014429", "Safety Last!", 1923, 73, "Comedy,Romance").
		about("A shop clerk climbs a tower for a publicity stunt."), profile1080, noFile, tagGenre)
	add(oldFilm(900014, "tt0018097", "London After Midnight", 1927, 69, "Horror,Mystery").
		about("A lost film about a hypnotist's murder inquiry."), profile1080, noFile, tagGenre).scarce = true
	add(oldFilm(900015, "", "L'Été des méduses", 2016, 101, "Drama,Romance", "The Jellyfish Summer").in("French"), profile1080, web1080)
	add(oldFilm(900016, "", "Mała Latarnia", 2018, 88, "Family,Adventure", "The Little Lighthouse").in("Polish"), profile1080, web1080, tagKids)
	rodby := add(oldFilm(900017, "", "Rødby Ferry", 2019, 97, "Crime,Drama").in("Danish"), profileHD, noFile)
	add(oldFilm(900018, "tt0014516", "Die Straße", 1923, 74, "Drama", "The Street").
		in("German").about("A bored man walks out into the city for one night."), profileAny, dvd, tagGenre)
	add(oldFilm(900019, "", "Salt & Cinder", 2021, 118, "Adventure,Drama"), profileUltra, web1080, tag4K)
	add(oldFilm(900020, "", "Ebb/Flow", 2014, 84, "Documentary"), profile1080, bluray1080)
	add(oldFilm(643, "tt0015648", "Броненосец Потёмкин", 1925, 75, "Drama,History", "Battleship Potemkin").
		in("Russian").about("A warship's crew mutinies over rotten meat."), profile1080, bluray1080, tagGenre)
	add(oldFilm(900022, "tt0000420", "Alice in Wonderland", 1903, 9, "Fantasy,Family").
		about("A girl follows a rabbit underground."), profileAny, dvd, tagKids).monitored = false
	add(oldFilm(900023, "tt0004873", "Alice in Wonderland", 1915, 52, "Fantasy,Family").
		about("A girl dreams her way through a land of talking animals."), profileAny, noFile).monitored = false

	today := a.Now().Truncate(day)
	for _, film := range []struct {
		tmdbID                     int
		name                       string
		cinemas, digital, physical int
	}{{900024, "Winter Signal", -40, 3, 30}, {900025, "The Glass Orchard", 5, 70, 100}} {
		m := oldFilm(film.tmdbID, "", film.name, today.AddDate(0, 0, film.cinemas).Year(), 109, "Drama,Mystery")
		m.inCinemas, m.digital, m.physical = today.AddDate(0, 0, film.cinemas), today.AddDate(0, 0, film.digital), today.AddDate(0, 0, film.physical)
		add(m, profile1080, noFile)
	}

	open := &collection{id: 1, tmdbID: 900100, name: "Open Movie Collection", collectionSettings: collectionSettings{
		SearchOnAdd: true, QualityProfileID: profile1080, RootFolderPath: a.roots[mainRoot], MinimumAvailability: "released",
	}}
	open.members = []*metadata{bunny.metadata, sintel.metadata, tears.metadata, a.seedMovieCatalogue()}
	for _, m := range open.members {
		m.collection = open
	}
	a.collections[open.id] = open

	a.seedHistory(nosferatu.items, night.items, rodby.items)
	a.seedQueue(queueSeed{
		downloading: tears.items, stalled: caligari.items, paused: safety.items, blocked: friday.items,
		notAnUpgrade: charade.items, delayed: detour.items, clientDown: kid.items,
	})
	a.seedSeeding(a.titles[15].items, privateIndexer)
	a.seedSeeding(a.titles[21].items, publicIndexer)
}

// seedMovieCatalogue adds films that are not in the library, and returns the one that belongs to the collection.
func (a *App) seedMovieCatalogue() *metadata {
	dream := oldFilm(9761, "tt0807840", "Elephants Dream", 2006, 11, "Animation,Science Fiction").about("Two men explore a vast machine.")
	excluded := oldFilm(37833, "tt0028346", "Reefer Madness", 1936, 66, "Drama,Crime").about("A lurid warning to parents.")
	for _, m := range []*metadata{
		dream, excluded,
		oldFilm(992, "tt0015324", "Sherlock Jr.", 1924, 45, "Comedy,Mystery").about("A projectionist dreams himself into the film as a detective."),
		oldFilm(900201, "tt0013597", "Sherlock Holmes", 1922, 85, "Mystery,Drama").about("The detective meets his arch-enemy."),
		oldFilm(962, "tt0015864", "The Gold Rush", 1925, 95, "Comedy,Adventure").about("A lone prospector winters in the Klondike."),
		oldFilm(25768, "tt0019421", "Steamboat Bill, Jr.", 1928, 70, "Comedy,Romance").about("A riverboat captain's son proves himself in a cyclone."),
		oldFilm(775, "tt0000417", "A Trip to the Moon", 1902, 15, "Adventure,Science Fiction", "Le Voyage dans la Lune").
			in("French").about("Astronomers are fired at the Moon from a cannon."),
		oldFilm(701, "tt0014341", "Our Hospitality", 1923, 74, "Comedy,Romance").about("A man inherits a feud, and is safe only as his enemies' guest."),
		oldFilm(32318, "tt0015163", "The Navigator", 1924, 59, "Comedy,Romance").about("Two rich people drift out to sea on an empty liner."),
		oldFilm(10728, "tt0016847", "Faust", 1926, 106, "Fantasy,Drama,Horror").in("German").about("An old scholar bargains with the devil to end a plague."),
		oldFilm(631, "tt0018455", "Sunrise", 1927, 94, "Drama,Romance").about("A farmer who meant to drown his wife falls in love with her again."),
		oldFilm(29267, "tt0012494", "Destiny", 1921, 98, "Fantasy,Drama").in("German").about("Death gives a woman three chances to win back her lover."),
	} {
		a.catalogue[m.externalID] = m
	}
	a.exclude(excluded)
	return dream
}
