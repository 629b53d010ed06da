package jellyfin

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// collected is the film that a collection stands in for, unless a listing says otherwise.
const collected = "Sintel"

func typeName(item *shelf.Item) string {
	if isVersion(item) {
		return "Video"
	}
	return [...]string{shelf.Movie: "Movie", shelf.Series: "Series", shelf.Episode: "Episode"}[item.Kind]
}

// values reads a list, which is either repeated or one value with commas.
func values(r *http.Request, name string) []string {
	given := r.URL.Query()[name]
	if len(given) == 1 {
		return strings.Split(given[0], ",")
	}
	return given
}

// run returns the episodes that share an item's file, itself among them.
func run(item *shelf.Item) []*shelf.Item {
	if item.Series == nil {
		return []*shelf.Item{item}
	}
	return slices.DeleteFunc(slices.Clone(item.Series.Episodes), func(e *shelf.Item) bool { return e.Path != item.Path })
}

// scope returns the items that ids or parentId select, and false for a parent that is not there.
func (s *state) scope(w *world, r *http.Request, user *shelf.User) (items []*shelf.Item, ok bool) {
	if ids := slices.DeleteFunc(values(r, "ids"), func(id string) bool { return !isGUID(id) }); len(ids) > 0 {
		for _, id := range ids {
			number := numberOf(itemIDs, id)
			if item := cmp.Or(w.Item(number), s.versions[number-versionIDs]); item != nil {
				items = append(items, item)
			}
		}
		return items, true
	}
	parent := r.URL.Query().Get("parentId")
	if series := w.Item(numberOf(itemIDs, parent)); series != nil {
		items = slices.Clone(series.Episodes)
		if !slices.Contains(values(r, "excludeLocationTypes"), "Virtual") {
			items = append(items, placeholder(series))
		}
		return items, true
	}
	for _, library := range w.Libraries {
		// With an API key, a user's access matters only when no library is named.
		if parent == guid(libraryIDs, library.ID) || parent == "" && (user == nil || s.hasLibrary(user, library)) {
			items = append(items, library.Items(shelf.Movie, shelf.Series, shelf.Episode)...)
		}
	}
	for _, item := range items {
		if s.placeholdersEverywhere && item.Kind == shelf.Series {
			items = append(items, placeholder(item))
		}
	}
	return items, parent == "" || libraryOf(w, parent) != nil
}

// placeholder is an episode that has been announced. It is newer than any file.
func placeholder(series *shelf.Item) *shelf.Item {
	return &shelf.Item{
		ID: series.ID + 8_000_000, Kind: shelf.Episode, Name: "TBA", Added: series.Added.AddDate(10, 0, 0),
		Series: &shelf.Item{ID: series.ID}, Season: 9, Number: 1,
	}
}

var processingError = shelf.Raw{ContentType: "text/plain", Text: "Error processing request."}

func userOf(w *world, id string) *shelf.User {
	return rest.Find(w.Users, func(u *shelf.User) bool { return guid(userIDs, u.ID) == id })
}

func (s *state) listItems(w *world, r *http.Request) (int, any) {
	query := r.URL.Query()
	user := userOf(w, query.Get("userId"))
	switch {
	case user == nil && query.Has("userId"):
		return http.StatusNotFound, processingError
	case user != nil && w.HistoryBroken:
		return http.StatusInternalServerError, processingError
	}

	types := values(r, "includeItemTypes")
	if slices.Equal(types, []string{"Playlist"}) {
		return s.listPlaylists(user)
	}
	items, ok := s.scope(w, r, user)
	if !ok {
		return http.StatusBadRequest, processingError
	}

	filters := values(r, "filters")
	people := askedPeople(r)
	term := strings.ToLower(query.Get("searchTerm"))
	items = slices.DeleteFunc(items, func(item *shelf.Item) bool {
		return types != nil && !slices.Contains(types, typeName(item)) ||
			s.hides(user, item) ||
			!hasPerson(item, people) ||
			!s.record(w, user, item).passes(filters) ||
			term != "" && !strings.Contains(strings.ToLower(item.Name), term) ||
			item.Kind == shelf.Episode && item.Path != "" && run(item)[0] != item
	})
	sortItems(items, r, func(item *shelf.Item) time.Time { return s.record(w, user, item).at })

	fields := values(r, "fields")
	start := rest.Int(query.Get("startIndex"), 0)
	return http.StatusOK, object{
		"StartIndex": start, "TotalRecordCount": len(items),
		"Items": rest.Page(items, start, rest.Int(query.Get("limit"), len(items)), func(item *shelf.Item) object {
			if item.Name == collected && query.Get("collapseBoxSetItems") != "false" && !query.Has("ids") {
				return object{"Id": guid(otherIDs, 1), "Name": "Open Movie Collection", "Type": "BoxSet", "IsFolder": true}
			}

			record := s.describe(item, fields)
			addImages(record, item, r)
			if user != nil && query.Get("enableUserData") != "false" {
				record["UserData"] = s.userData(w, user, item)
			}
			return record
		}),
	}
}

// sortItems gives each key its own order, or else the first key's. Ties go by id.
func sortItems(items []*shelf.Item, r *http.Request, playedAt func(*shelf.Item) time.Time) {
	keys := values(r, "sortBy")
	orders := values(r, "sortOrder")
	searches := r.URL.Query().Has("searchTerm")

	compare := func(key string, a, b *shelf.Item) int {
		switch {
		case key == "DateCreated":
			return a.Added.Compare(b.Added)
		case key == "DatePlayed":
			return playedAt(a).Compare(playedAt(b))
		case searches:
			return len(a.Name) - len(b.Name)
		}
		return strings.Compare(sortName(a), sortName(b))
	}
	if keys == nil {
		keys = []string{"SortName"}
	}

	slices.SortFunc(items, func(a, b *shelf.Item) int {
		for i, key := range keys {
			order := compare(key, a, b)
			if i >= len(orders) {
				i = 0
			}
			if len(orders) > 0 && orders[i] == "Descending" {
				order = -order
			}
			if order != 0 {
				return order
			}
		}
		return a.ID - b.ID
	})
}

func sortName(item *shelf.Item) string {
	name := strings.ToLower(item.Name)
	for _, article := range []string{"the ", "a ", "an "} {
		name = strings.TrimPrefix(name, article)
	}
	return name
}

// date keeps the closing zeros only of a whole second.
func date(t time.Time) string {
	if t.Nanosecond() == 0 {
		return t.UTC().Format("2006-01-02T15:04:05.0000000Z")
	}
	return t.UTC().Format("2006-01-02T15:04:05.9999999Z")
}

func ticks(item *shelf.Item, percent int) int64 {
	return item.Runtime.Nanoseconds() / 100 * int64(percent) / 100
}

// describe leaves out the optional fields that were not asked for.
func (s *state) describe(item *shelf.Item, fields []string) object {
	record := object{
		"Id": guid(itemIDs, item.ID), "ServerId": otherIDs, "Name": item.Name, "Type": typeName(item), "IsFolder": item.Kind == shelf.Series,
		"ProductionYear": item.Year, "RunTimeTicks": ticks(item, 100), "ChannelId": nil, "LocationType": "FileSystem",
	}
	ids := object{}
	for provider, id := range map[string]string{"Tmdb": strconv.Itoa(item.TMDB), "Tvdb": strconv.Itoa(item.TVDB), "Imdb": item.IMDB} {
		if id != "" && id != "0" {
			ids[provider] = id
		}
	}
	for name, value := range (object{"ProviderIds": ids, "Path": item.Path, "DateCreated": date(item.Added)}) {
		if slices.Contains(fields, name) {
			record[name] = value
		}
	}
	if item.Series != nil {
		record["SeriesId"], record["SeriesName"] = guid(itemIDs, item.Series.ID), item.Series.Name
		record["ParentIndexNumber"], record["IndexNumber"] = item.Season, item.Number
		record["SeasonId"] = guid(seasonIDs, item.Series.ID*100+item.Season)
		if together := run(item); len(together) > 1 {
			record["IndexNumberEnd"] = together[len(together)-1].Number
		}
	}
	if item.Path == "" {
		record["LocationType"] = "Virtual"
		delete(record, "Path")
	}
	if item.Kind == shelf.Series && item.Runtime == 0 {
		delete(record, "RunTimeTicks")
	}

	if rating := s.ratingOf(item); rating != "" {
		record["OfficialRating"] = rating
	}
	if slices.Contains(fields, "Tags") {
		record["Tags"] = s.tagsOf(item)
	}
	s.describeTitle(record, item, fields)
	s.describeVersions(record, item, fields)
	return record
}
