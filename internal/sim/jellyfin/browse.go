package jellyfin

import (
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

const personIDs = "9e11f1a0c0de4b0a8f0000a1"

// SetCountry changes the country whose metadata and age ratings the server fetches. It is US at first.
func (a *App) SetCountry(code string) {
	a.Locked(func(*world) { a.state.country = code })
}

func (s *state) configuration(*world, *http.Request) (int, any) {
	return http.StatusOK, object{"MetadataCountryCode": s.country, "PreferredMetadataLanguage": "en"}
}

// ratingOf is blank for an item without one. A version goes with its film.
func (s *state) ratingOf(item *shelf.Item) string {
	if rating, isSet := s.ratings[item.ID%versionIDs]; isSet {
		return rating
	}
	return item.About.AgeRating
}

func (s *state) tagsOf(item *shelf.Item) []string {
	return slices.Concat(item.About.Tags, s.tags[item.ID%versionIDs])
}

func (s *state) describeTitle(record object, item *shelf.Item, fields []string) {
	about := item.About
	if about.Rating > 0 {
		record["CommunityRating"] = about.Rating
	}
	if item.Kind == shelf.Series {
		record["Status"] = rest.If(about.Ended, "Ended", "Continuing")
	}

	if slices.Contains(fields, "Genres") {
		record["Genres"] = about.Genres
	}
	if slices.Contains(fields, "Overview") && about.Overview != "" {
		record["Overview"] = about.Overview
	}
	if slices.Contains(fields, "People") {
		record["People"] = slices.Concat(credited(about.Cast, "Actor"), credited(about.Directors, "Director"))
	}
}

func credited(names []string, role string) []object {
	return rest.Render(names, nil, func(name string) object { return object{"Id": personID(name), "Name": name, "Type": role} })
}

func personID(name string) string { return guid(personIDs, shelf.PersonID(name)) }

func hasPoster(item *shelf.Item) bool { return item.Kind != shelf.Episode && !item.About.NoPoster }

// addImages follows enableImages, which is on unless it is turned off.
func addImages(record object, item *shelf.Item, r *http.Request) {
	if r.URL.Query().Get("enableImages") != "false" {
		record["ImageTags"] = imageTags(item)
	}
}

func imageTags(item *shelf.Item) object {
	tags := object{}
	if hasPoster(item) {
		tags["Primary"] = guid(otherIDs, item.ID)
	}
	return tags
}

// askedPeople drops an id that does not parse, as every filter does.
func askedPeople(r *http.Request) []string {
	return slices.DeleteFunc(values(r, "personIds"), func(id string) bool { return !isGUID(id) })
}

func hasPerson(item *shelf.Item, ids []string) bool {
	return len(ids) == 0 || slices.ContainsFunc(shelf.People([]*shelf.Item{item}), func(name string) bool { return slices.Contains(ids, personID(name)) })
}

// persons capitalises the names in SQLite, which knows only ASCII letters, and the term in full.
func persons(w *world, r *http.Request) (int, any) {
	upperASCII := func(r rune) rune { return rest.If(r <= unicode.MaxASCII, unicode.ToUpper(r), r) }
	term := strings.ToUpper(r.URL.Query().Get("searchTerm"))
	names := slices.DeleteFunc(shelf.People(w.Titles()), func(name string) bool { return !strings.Contains(strings.Map(upperASCII, name), term) })

	found := rest.Page(names, 0, rest.Int(r.URL.Query().Get("limit"), len(names)), func(name string) object {
		return object{"Id": personID(name), "Name": name, "Type": "Person"}
	})
	return http.StatusOK, object{"StartIndex": 0, "TotalRecordCount": len(found), "Items": found}
}

// listFor answers with those of the items that a user may open. A nil user is nobody.
func (s *state) listFor(w *world, r *http.Request, user *shelf.User, items []*shelf.Item) (int, any) {
	items = slices.DeleteFunc(items, func(item *shelf.Item) bool { return user != nil && !s.opens(user, item) })

	return http.StatusOK, object{
		"StartIndex": 0, "TotalRecordCount": len(items),
		"Items": rest.Page(items, 0, rest.Int(r.URL.Query().Get("limit"), len(items)), func(item *shelf.Item) object {
			record := s.describe(item, values(r, "fields"))
			addImages(record, item, r)
			if user != nil {
				record["UserData"] = s.userData(w, user, item)
			}
			return record
		}),
	}
}

func (s *state) similar(w *world, r *http.Request) (int, any) {
	item := w.Item(numberOf(itemIDs, r.PathValue("id")))
	if item == nil {
		return notFound()
	}
	return s.listFor(w, r, userOf(w, r.URL.Query().Get("userId")), w.Similar(item))
}

func (s *state) resume(w *world, r *http.Request) (int, any) {
	user := userOf(w, r.URL.Query().Get("userId"))
	if user == nil {
		return http.StatusBadRequest, processingError
	}

	var items []*shelf.Item
	for _, title := range w.Titles() {
		for _, leaf := range title.Leaves() {
			if s.record(w, user, leaf).percent > 0 && run(leaf)[0] == leaf {
				items = append(items, leaf)
			}
		}
	}

	slices.SortStableFunc(items, func(a, b *shelf.Item) int { return s.record(w, user, b).at.Compare(s.record(w, user, a).at) })
	return s.listFor(w, r, user, items)
}

func (s *state) nextUp(w *world, r *http.Request) (int, any) {
	user := userOf(w, r.URL.Query().Get("userId"))
	if user == nil {
		return http.StatusBadRequest, processingError
	}

	var items []*shelf.Item
	for _, series := range w.Titles() {
		next := shelf.NextUp(series, func(episode *shelf.Item) bool { return s.record(w, user, run(episode)[0]).played })

		// A series that was begun and has no finished episode is at its first.
		begun := slices.ContainsFunc(series.Episodes, func(episode *shelf.Item) bool { return !s.record(w, user, episode).at.IsZero() })
		finishedAny := slices.ContainsFunc(series.Episodes, func(episode *shelf.Item) bool { return s.record(w, user, episode).played })
		if begun && !finishedAny {
			next = series.Episodes[0]
		}

		if next != nil && (s.record(w, user, next).percent == 0 || r.URL.Query().Get("enableResumable") != "false") {
			items = append(items, next)
		}
	}

	// The series whose last finished episode is the latest comes first.
	lastFinished := func(next *shelf.Item) (last time.Time) {
		for _, episode := range next.Series.Episodes {
			if record := s.record(w, user, episode); record.played && record.at.After(last) {
				last = record.at
			}
		}
		return last
	}
	slices.SortStableFunc(items, func(a, b *shelf.Item) int { return lastFinished(b).Compare(lastFinished(a)) })
	return s.listFor(w, r, user, items)
}

// unplayedEpisodes counts files, and only those that the user is shown.
func (s *state) unplayedEpisodes(w *world, user *shelf.User, series *shelf.Item) int {
	count := 0
	for _, episode := range series.Episodes {
		if run(episode)[0] == episode && !s.hides(user, episode) && !s.record(w, user, episode).played {
			count++
		}
	}
	return count
}

func poster(w *world, r *http.Request) (int, any) {
	item := w.Item(numberOf(itemIDs, r.PathValue("id")))
	switch {
	case item == nil:
		return notFound()
	case !hasPoster(item):
		return http.StatusNotFound, item.Name + " does not have an image of type Primary"
	}
	return http.StatusOK, shelf.Poster(item)
}
