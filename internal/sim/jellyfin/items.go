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

func typeName(kind shelf.Kind) string {
	return [...]string{shelf.Movie: "Movie", shelf.Series: "Series", shelf.Episode: "Episode"}[kind]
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
func scope(w *world, r *http.Request, user *shelf.User) (items []*shelf.Item, ok bool) {
	if ids := slices.DeleteFunc(values(r, "ids"), func(id string) bool { return !isGUID(id) }); len(ids) > 0 {
		for _, id := range ids {
			if item := w.Item(numberOf(itemIDs, id)); item != nil {
				items = append(items, item)
			}
		}
		return items, true
	}
	parent := r.URL.Query().Get("parentId")
	if series := w.Item(numberOf(itemIDs, parent)); series != nil {
		items = slices.Clone(series.Episodes)
		if !slices.Contains(values(r, "excludeLocationTypes"), "Virtual") {
			items = append(items, &shelf.Item{ID: series.ID + 8_000_000, Kind: shelf.Episode, Name: "TBA", Series: &shelf.Item{ID: series.ID}, Season: 9, Number: 1})
		}
		return items, true
	}
	for _, library := range w.Libraries {
		// With an API key, a user's access matters only when no library is named.
		if parent == guid(libraryIDs, library.ID) || parent == "" && (user == nil || !slices.Contains(user.Hidden, library)) {
			items = append(items, library.Items(shelf.Movie, shelf.Series, shelf.Episode)...)
		}
	}
	return items, parent == "" || libraryOf(w, parent) != nil
}

func listItems(w *world, r *http.Request) (int, any) {
	query := r.URL.Query()
	var user *shelf.User
	if query.Has("userId") {
		at := slices.IndexFunc(w.Users, func(u *shelf.User) bool { return guid(userIDs, u.ID) == query.Get("userId") })
		if at < 0 {
			return notFound()
		}
		if user = w.Users[at]; w.HistoryBroken {
			return http.StatusInternalServerError, shelf.Raw{ContentType: "text/plain", Text: "Error processing request."}
		}
	}
	items, ok := scope(w, r, user)
	if !ok {
		return http.StatusBadRequest, nil
	}
	mark := func(item *shelf.Item) shelf.Mark {
		if user == nil {
			return shelf.Mark{}
		}
		return w.Mark(user, item)
	}
	types, filters, term := values(r, "includeItemTypes"), values(r, "filters"), strings.ToLower(query.Get("searchTerm"))
	items = slices.DeleteFunc(items, func(item *shelf.Item) bool {
		return types != nil && !slices.Contains(types, typeName(item.Kind)) ||
			slices.Contains(filters, "IsPlayed") && mark(item).Plays == 0 ||
			slices.Contains(filters, "IsResumable") && mark(item).Percent == 0 ||
			term != "" && !strings.Contains(strings.ToLower(item.Name), term) ||
			item.Kind == shelf.Episode && item.Path != "" && run(item)[0] != item
	})
	sortItems(items, r, mark)
	fields, start := values(r, "fields"), rest.Int(query.Get("startIndex"), 0)
	return http.StatusOK, object{
		"StartIndex": start, "TotalRecordCount": len(items),
		"Items": rest.Page(items, start, rest.Int(query.Get("limit"), len(items)), func(item *shelf.Item) object {
			if item.Name == collected && query.Get("collapseBoxSetItems") != "false" && !query.Has("ids") {
				return object{"Id": guid(otherIDs, 1), "Name": "Open Movie Collection", "Type": "BoxSet", "IsFolder": true}
			}
			record := describe(item, fields)
			if user != nil {
				record["UserData"] = userData(item, mark(item))
			}
			return record
		}),
	}
}

func sortItems(items []*shelf.Item, r *http.Request, mark func(*shelf.Item) shelf.Mark) {
	order := func(a, b *shelf.Item) int { return strings.Compare(a.Name, b.Name) }
	switch by := append(values(r, "sortBy"), "")[0]; {
	case by == "DateCreated":
		order = func(a, b *shelf.Item) int { return a.Added.Compare(b.Added) }
	case by == "DatePlayed":
		order = func(a, b *shelf.Item) int { return mark(a).At.Compare(mark(b).At) }
	case r.URL.Query().Has("searchTerm"):
		order = func(a, b *shelf.Item) int { return len(a.Name) - len(b.Name) }
	}
	slices.SortFunc(items, func(a, b *shelf.Item) int { return cmp.Or(order(a, b), a.ID-b.ID) })
	if r.URL.Query().Get("sortOrder") == "Descending" {
		slices.Reverse(items)
	}
}

func date(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.0000000Z") }

func ticks(item *shelf.Item, percent int) int64 {
	return item.Runtime.Nanoseconds() / 100 * int64(percent) / 100
}

// describe leaves out the optional fields that were not asked for.
func describe(item *shelf.Item, fields []string) object {
	record := object{
		"Id": guid(itemIDs, item.ID), "ServerId": otherIDs, "Name": item.Name, "Type": typeName(item.Kind), "IsFolder": item.Kind == shelf.Series,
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
		if together := run(item); len(together) > 1 {
			record["IndexNumberEnd"] = together[len(together)-1].Number
		}
	}
	if item.Path == "" {
		record["LocationType"] = "Virtual"
		delete(record, "Path")
	}
	return record
}

func userData(item *shelf.Item, mark shelf.Mark) object {
	data := object{"Key": strconv.Itoa(item.ID), "Played": mark.Plays > 0, "PlayCount": mark.Plays, "PlaybackPositionTicks": ticks(item, mark.Percent)}
	if !mark.At.IsZero() {
		data["LastPlayedDate"] = date(mark.At)
	}
	return data
}
