package pvr

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/servarr"
)

// deadGroup's releases are listed, but the indexer cannot deliver them.
const deadGroup = "DEADLINK"

type release struct {
	servarr.Listing
	traits
	// items is empty when the app cannot tell what the release is of.
	items      []*item
	rejections []string
	// gone is set if the indexer lists it but cannot deliver it.
	gone bool
	// plight is what becomes of it once it is grabbed.
	plight Plight
}

func (a *App) newRelease(items []*item, qualityID int, group string, ix servarr.Indexer, age time.Duration, seeders int) *release {
	t := items[0].title
	r := &release{items: items, traits: traits{quality: a.quality(qualityID), languages: []language{a.originalLanguage(t.metadata)}, group: group}}
	if group == "MOTH" && qualityID == web1080 {
		r.quality.Revision.Version = 2
	}
	if ix.ID == 2 {
		r.indexerFlags = 1 // freeleech
	}
	r.Listing = ix.List(renumber(a.releaseName(items, r.traits), items), a.typicalSize(t, qualityID)*int64(len(items))+int64(len(group))<<20, a.Now(), age, seeders)
	return r
}

func (a *App) typicalSize(t *title, qualityID int) int64 {
	height := int64(max(a.quality(qualityID).Quality.Resolution, 480))
	return int64(t.runtime) * height * height * int64(30+a.weight(qualityID))
}

// findReleases judges all that the indexers have of the items. The best quality comes first, rejected or not.
func (a *App) findReleases(items []*item) []*release {
	t, sources := items[0].title, indexers()
	if _, isPublished := a.published[t.externalID]; isPublished {
		return a.findPublished(items)
	}
	if t.offers != nil {
		return a.offered(items)
	}
	barren := t.scarce || a.tv && !a.passed(items[len(items)-1].airs) || !a.tv && a.movieStatus(t.metadata) != "released"
	queued := servarr.Filter(a.downloads, func(d *download) bool { return !d.failed && overlap(d.items, items) })
	if a.stock != nil {
		return a.stocked(items, queued)
	}

	var found []*release
	for q, qualityID := range []int{bluray2160, web2160, bluray1080, web1080, webRip1080, bluray720, web720, hdtv720, dvd} {
		for g, group := range []string{formatGroup, "HARBOUR", "REEL", "MOTH"} {
			n, seeders := q*4+g, 240/(q+g+1)
			if barren || group == "REEL" && q%2 == 1 {
				seeders = 0
			}
			r := a.newRelease(items, qualityID, group, sources[g%3], time.Duration(n*n+3)*time.Hour, seeders)
			a.judge(r, items, queued)
			if barren && r.Protocol == "usenet" {
				r.rejections = append(r.rejections, "Sample")
			}
			found = append(found, r)
		}
	}

	dead := a.newRelease(items, sdtv, deadGroup, sources[1], 900*day, 0)
	dead.rejections = []string{"Invalid torrent file at " + dead.DownloadURL}
	dead.gone = true
	stray := &release{
		Listing:    sources[2].List("Unrelated.Home.Video.2011.720p.HDTV.x264-STRAY", gib, a.Now(), 400*day, 3),
		rejections: []string{a.word("Unknown Series", "Unknown Movie. Unable to identify correct movie using release name.")},
	}
	stray.traits = a.parseTraits(stray.Title, nil)
	return append(found, dead, stray)
}

// searchIndexers is any search, interactive or not. A failing indexer only adds nothing to it.
func (a *App) searchIndexers(items []*item) []*release {
	answering, asked := a.askIndexers()
	if asked {
		a.noteSearch(items)
	}
	if asked && a.onSearch != nil {
		a.onSearch()
	}
	return servarr.Filter(a.findReleases(items), func(r *release) bool { return slices.Contains(answering, r.IndexerID) })
}

// search grabs the best approved release, if there is one, and returns how many it grabbed.
func (a *App) search(items []*item) int {
	found := a.searchIndexers(items)
	best := slices.IndexFunc(found, func(r *release) bool { return len(r.rejections) == 0 })
	if best < 0 || a.outages.clientsDown {
		return 0
	}

	source := "Search"
	if a.RunsByHand() {
		source = "UserInvokedSearch"
	}
	a.grab(found[best], source)
	return 1
}

func (a *App) noteSearch(items []*item) {
	for _, i := range items {
		i.lastSearch = a.Now()
		i.title.changed()
	}
}

// stocked judges the stock's releases that hold any of the items.
func (a *App) stocked(items []*item, queued []*download) (found []*release) {
	for _, listed := range a.stock {
		if r := *listed; overlap(r.items, items) {
			a.judge(&r, items, queued)
			found = append(found, &r)
		}
	}

	slices.SortStableFunc(found, func(x, y *release) int { return a.weight(y.quality.Quality.ID) - a.weight(x.quality.Quality.ID) })
	return found
}

func (a *App) routeReleases() {
	a.Route("GET release", func(r *request) reply {
		found := a.releasesFor(r)
		for _, release := range found {
			a.CacheRelease(release.IndexerID, release.GUID, release)
		}
		return servarr.OK(servarr.Map(found, func(one *release) releaseResource { return a.renderRelease(one, slices.Index(found, one)) }))
	})
	a.Route("POST release", a.grabRelease)
}

func (a *App) releasesFor(r *request) []*release {
	var items []*item
	switch single := a.word("episodeId", "movieId"); {
	case r.Has(single):
		i := a.items[r.Int(single, 0)]
		if i == nil {
			panic(servarr.Crash("%s with ID %d does not exist", a.word("Episode", "Movie"), r.Int(single, 0)))
		}
		items = []*item{i}
	case a.tv && r.Has("seriesId") && r.Has("seasonNumber"):
		t := a.titles[r.Int("seriesId", 0)]
		if t == nil {
			panic(servarr.Crash("Series with ID %d does not exist", r.Int("seriesId", 0)))
		}
		if items = t.season(r.Int("seasonNumber", 0)); len(items) == 0 {
			return nil
		}
	default:
		return a.rssFeed()
	}
	return a.searchIndexers(items)
}

// rssFeed is the answer to a search without a usable selector: releases of all sorts of titles.
func (a *App) rssFeed() (feed []*release) {
	for _, t := range inOrder(a.titles, func(t *title) bool { return t.id <= 8 && len(t.items) > 0 }) {
		found := a.findReleases(t.items[:1])
		feed = append(feed, found[:min(len(found), 2)]...)
	}
	return feed
}

type grabInput struct {
	owner
	GUID                 string
	IndexerID, EpisodeID int
	EpisodeIDs           []int
	ShouldOverride       bool
	Quality              *qualityModel
	Languages            []language
}

// grabRelease neither enforces rejections nor notices a repeat.
func (a *App) grabRelease(r *request) reply {
	var in grabInput
	r.Decode(&in)
	chosen := *a.CachedRelease(in.IndexerID, in.GUID).(*release)
	hint := in.MovieID
	if a.tv {
		hint = in.EpisodeID
	}
	switch {
	case in.ShouldOverride:
		if !a.tv {
			in.EpisodeIDs = []int{in.MovieID}
		}
		if a.ownerID(in.owner) == 0 || len(in.EpisodeIDs) == 0 || in.Quality == nil || in.Languages == nil {
			panic(servarr.Crash("Value can not be null."))
		}
		chosen.items = servarr.Rows(a.items, in.EpisodeIDs)
		chosen.quality, chosen.languages = a.storedQuality(*in.Quality), a.storedLanguages(in.Languages)
	case len(chosen.items) > 0:
		a.title(chosen.items[0].title.id)
	case hint != 0:
		chosen.items = []*item{servarr.Row(a.items, a.word("Episode", "Movie"), hint)}
	case a.tv && in.SeriesID != 0:
		panic(servarr.Exception(http.StatusNotFound, "Unable to parse episodes in the release, will need to be manually provided"))
	default:
		panic(servarr.Exception(http.StatusNotFound, "Unable to find matching %s, will need to be manually provided", a.word("series and episodes", "movie")))
	}
	if chosen.gone {
		panic(servarr.Exception(http.StatusConflict, "Getting release from indexer failed"))
	}
	if a.outages.clientsDown {
		panic(servarr.Crash("%s", a.clientRefusal()))
	}
	a.grab(&chosen, "InteractiveSearch")
	// The answer is the request with defaults filled in. It says nothing about the grab.
	answer := object{
		"guid": in.GUID, "indexerId": in.IndexerID, "approved": false, "rejected": false, "temporarilyRejected": false,
		"downloadAllowed": false, "size": 0, "age": 0, "protocol": "unknown", "publishDate": time.Time{},
	}
	for name := range strings.FieldsSeq("ageMinutes customFormatScore " + a.word("indexerFlags seasonNumber tvdbId", "imdbId tmdbId")) {
		answer[name] = 0
	}
	if a.tv {
		answer["fullSeason"] = false
	}
	return servarr.OK(answer)
}

type releaseResource struct {
	servarr.Listing
	formats
	Quality             qualityModel `json:"quality"`
	QualityWeight       int          `json:"qualityWeight"`
	ReleaseGroup        string       `json:"releaseGroup"`
	Languages           []language   `json:"languages"`
	SceneSource         bool         `json:"sceneSource"`
	Approved            bool         `json:"approved"`
	TemporarilyRejected bool         `json:"temporarilyRejected"`
	Rejected            bool         `json:"rejected"`
	Rejections          []string     `json:"rejections"`
	DownloadAllowed     bool         `json:"downloadAllowed"`
	ReleaseWeight       int          `json:"releaseWeight"`
	// IndexerFlags is a bit mask in Sonarr and a list of names in Radarr.
	IndexerFlags any `json:"indexerFlags"`
	// ImdbID is a string in Sonarr and a number in Radarr.
	ImdbID any `json:"imdbId,omitempty"`
	*episodeRelease
	*movieRelease
}

type episodeRelease struct {
	SeriesTitle            string `json:"seriesTitle"`
	FullSeason             bool   `json:"fullSeason"`
	SeasonNumber           int    `json:"seasonNumber"`
	EpisodeNumbers         []int  `json:"episodeNumbers"`
	AbsoluteEpisodeNumbers []int  `json:"absoluteEpisodeNumbers"`
	MappedSeriesID         int    `json:"mappedSeriesId,omitempty"`
	MappedEpisodeNumbers   []int  `json:"mappedEpisodeNumbers"`
	EpisodeRequested       bool   `json:"episodeRequested"`
	TvdbID                 int    `json:"tvdbId"`
	AirDate                string `json:"airDate,omitempty"`
	IsDaily                bool   `json:"isDaily"`
	IsAbsoluteNumbering    bool   `json:"isAbsoluteNumbering"`
}

type movieRelease struct {
	MovieTitles    []string `json:"movieTitles"`
	Edition        string   `json:"edition"`
	MappedMovieID  int      `json:"mappedMovieId,omitempty"`
	MovieRequested bool     `json:"movieRequested"`
	TmdbID         int      `json:"tmdbId"`
}

func (a *App) renderRelease(r *release, position int) releaseResource {
	mapped := len(r.items) > 0
	out := releaseResource{
		Listing: r.Listing, formats: a.formats(r.traits), Quality: r.quality, QualityWeight: a.weight(r.quality.Quality.ID)*100 + r.quality.Revision.Version,
		ReleaseGroup: r.group, Languages: r.languages, Approved: len(r.rejections) == 0, Rejected: len(r.rejections) > 0,
		Rejections: append([]string{}, r.rejections...), DownloadAllowed: mapped, ReleaseWeight: position,
	}
	t, seasonNumber := &title{metadata: &metadata{name: "Unrelated Home Video"}}, 0
	if mapped {
		t, seasonNumber = r.items[0].title, r.items[0].season
	}
	name := strings.Join(words(t.name), " ")
	if !a.tv {
		out.ImdbID, _ = strconv.Atoi(cmp.Or(strings.TrimPrefix(t.imdbID, "tt"), "0"))
		out.IndexerFlags = []string{"G_Freeleech"}[:r.indexerFlags]
		out.movieRelease = &movieRelease{MovieTitles: []string{name}, MappedMovieID: t.id, MovieRequested: mapped, TmdbID: t.externalID}
		return out
	}
	out.IndexerFlags = r.indexerFlags
	if t.imdbID != "" {
		out.ImdbID = t.imdbID
	}
	out.episodeRelease = &episodeRelease{
		SeriesTitle: name, FullSeason: isPack(r.items), SeasonNumber: seasonNumber, EpisodeNumbers: episodeNumbers(r.items),
		AbsoluteEpisodeNumbers: []int{}, MappedSeriesID: t.id, MappedEpisodeNumbers: episodeNumbers(r.items),
		EpisodeRequested: mapped, TvdbID: t.externalID,
	}
	if out.FullSeason {
		out.EpisodeNumbers = []int{}
	}
	out.showNumbering(r.items)
	return out
}
