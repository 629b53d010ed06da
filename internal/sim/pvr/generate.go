package pvr

import (
	"fmt"
	"strings"
	"time"
)

// Word lists for invented titles and blurbs.
const (
	adjectives = "Amber,Broken,Crimson,Distant,Electric,Fading,Golden,Hollow,Iron,Jagged,Kindly,Lonely,Midnight,Northern,Open,Painted," +
		"Quiet,Restless,Silver,Tangled,Unseen,Velvet,Wandering,Yellow,Ashen,Bitter,Copper,Drowned,Endless,Frozen,Gentle,Hidden," +
		"Idle,Last,Marble,Narrow,Patient,Rusted,Secret,Twelfth,Burning"
	nouns = "Anchor,Bridge,Compass,Desert,Engine,Forest,Garden,Harvest,Island,Journey,Kingdom,Ladder,Mirror,Needle,Ocean,Parade,Quarry," +
		"River,Station,Tower,Umbrella,Valley,Window,Avalanche,Balloon,Canyon,Daughter,Empire,Furnace,Glacier,Horizon,Inkwell,Jubilee," +
		"Kite,Letter,Meadow,Notebook,Outpost,Pilgrim,Railway,Sparrow,Thunder,Voyage"
	places = "Dawn,the Marsh,Autumn,the Coast,Yesterday,the Hills,Smoke,the Capital,Stone,the Plains,Rain,the Border,Dust,the Lakes," +
		"Summer,the Deep,Embers,the South,Clouds,the Delta,Snow,the Moors,Echoes"
	genres        = "Drama,Comedy,Thriller,Action,Horror,Romance,Documentary,Science Fiction,Animation,Adventure,Crime,Mystery,Family"
	studios       = "Lantern Pictures,Northlight Films,Paper Moon Studio,Tidewater Company,Old Mill Productions"
	networks      = "Harbour TV,Channel Meridian,Northlight"
	protagonists  = "A retired signal keeper,A young mapmaker,An exiled cook,A night porter,A travelling clock mender,A ferry pilot,A shy archivist"
	complications = "A letter arrives forty years late and nobody will admit to having sent it.," +
		"A storm cuts the only road and the neighbours must share what little they have.," +
		"A stranger offers to buy the whole street and will not say what for.," +
		"An old debt is called in on the eve of the festival.,The lights go out across the valley and one house stays lit."
	keywords = "small town,letter,storm,friendship,journey,family secret,railway,island,winter,inheritance,festival,rivalry," +
		"coming of age,lighthouse,mistaken identity,redemption,road trip"
	episodeNames = "First Light,Low Water,The Inspector Calls Twice,Spare Keys,A Change in the Wind,Old Accounts,The Long Way Round," +
		"Night Shift,Borrowed Time,Safe Harbour,Loose Ends,The Visitor,High Summer"
)

// pick returns the nth entry of a comma list, going round.
func pick(list string, n int) string {
	for range max(n, 0) % (strings.Count(list, ",") + 1) {
		_, list, _ = strings.Cut(list, ",")
	}
	entry, _, _ := strings.Cut(list, ",")
	return entry
}

func inventedOverview(seed int) string {
	return pick(protagonists, seed) + " comes home after many years away and finds that very little is where it was left. " +
		pick(complications, seed) + " " + pick(complications, seed+2) + " What follows tests old loyalties and makes some unlikely new ones."
}

func inventedKeywords(seed int) []string {
	list := make([]string, 6+seed%9)
	for i := range list {
		list[i] = pick(keywords, seed+i)
	}
	return list
}

// inventedName is different for every n: the lists' lengths are distinct primes.
func inventedName(n int) string {
	name := fmt.Sprintf("%s %s of %s", pick(adjectives, n), pick(nouns, n), pick(places, n))
	if n%3 == 0 {
		name = "The " + name
	}
	if sequel := n / (41 * 43 * 23); sequel > 0 {
		name = fmt.Sprintf("%s %d", name, sequel+1)
	}
	return name
}

// generate adds count titles. build gives the nth its metadata and puts it in the library.
func (a *App) generate(count int, build func(n int, t *title)) {
	profiles := []int{profile1080, profile1080, profileHD, profileAny, profile1080, profileUltra, profileHD}
	for n := range count {
		t := a.candidate(&metadata{
			externalID: 2_000_000 + n, imdbID: fmt.Sprintf("tt%d", 90_000_000+n), name: inventedName(n),
			genres: []string{pick(genres, n), pick(genres, n+1+n/13%12)},
		})
		t.generated, t.monitored, t.profileID = true, n%11 != 5, profiles[n%len(profiles)]
		t.added = a.Now().Add(-30*day - time.Duration(n%2000)*day)
		if n%4 == 1 {
			t.tags = []int{1 + n/4%4}
		}
		build(n, t)
	}
}

// generatedQuality meets the profile's cutoff for most titles.
func generatedQuality(n int, t *title) int {
	switch {
	case n%17 == 3:
		return hdtv720
	case t.profileID == profileUltra:
		return bluray2160
	}
	return bluray1080
}

func (a *App) generateMovie(n int, t *title) {
	t.year, t.runtime = 1950+n*7%71, 80+n%70
	t.inCinemas = time.Date(t.year, time.Month(1+n%12), 1+n%28, 0, 0, 0, 0, time.UTC)
	t.digital, t.physical = t.inCinemas.Add(100*day), t.inCinemas.Add(130*day)
	for i := range 4 + n%12 {
		t.alternates = append(t.alternates, t.name+" ("+pick("FR,DE,ES,IT,PL,SE,BR,JP,NL,DK,FI,CZ,HU,GR,TR", i)+")")
	}
	a.shelve(t, a.roots[n%5/4])
	if n%10 != 7 {
		a.seedFile(t.items, generatedQuality(n, t))
	}
}

func (a *App) generateSeries(n int, t *title) {
	t.year, t.runtime, t.ended = 1985+n*7%35, 25+n%2*20, n%3 != 0
	for number := 1; number <= 1+n%2; number++ {
		t.seasons = append(t.seasons, season{number, 3, time.Date(t.year+number-1, time.Month(1+n%12), 1+n%28, 20, 0, 0, 0, time.UTC)})
	}
	a.shelve(t, a.roots[n%5/4])
	for i := range t.items {
		if n%10 != 7 || i == 0 {
			a.seedFile(t.items[i:i+1], generatedQuality(n, t))
		}
	}
}
