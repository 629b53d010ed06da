package immich

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

const videoSize = 180_000_000

type asset struct {
	id, name, city, shows string
	taken                 time.Time
	size                  int64
	length                time.Duration
	favorite, duplicate   bool
	people                []int
}

// The third has no name yet, and the fourth is hidden.
var people = []string{1: "Owner", 2: "Guest", 3: "", 4: host.SecretUsername}

func (a *App) add(s asset) {
	s.id = ID(1, len(a.assets)+1)
	a.assets = append(a.assets, &s)
}

func (a *App) seed() {
	first := time.Date(2025, 5, 1, 18, 30, 0, 0, time.UTC)
	for n := range 30 {
		s := asset{name: fmt.Sprintf("IMG_%04d.jpg", n+1), taken: first.AddDate(0, 0, n), size: 3_000_000, shows: "a street"}
		if n < 10 {
			s.city, s.people = "Lisbon", []int{1, 3, 4}
		}
		a.add(s)
	}
	summer := first.AddDate(0, 3, 0)
	a.add(asset{name: "dog copy.jpg", city: "Faro", shows: "a dog on a beach", taken: summer, size: 1_000_000, duplicate: true})
	a.add(asset{name: "dog.jpg", city: "Faro", shows: "a dog on a beach", taken: summer.Add(time.Second), size: 5_000_000, duplicate: true, favorite: true, people: []int{1, 2}})
	a.add(asset{name: "surf.mp4", city: "Faro", shows: "waves on a beach", taken: summer.Add(time.Hour), size: videoSize, length: 90500 * time.Millisecond})
	a.albums = []*album{
		{id: ID(2, 1), name: "Lisbon", assets: slices.Clone(a.assets[:10]), owner: 1},
		{id: ID(2, 2), name: "Family", assets: slices.Clone(a.assets[10:12]), owner: 1, guest: 2},
		{id: ID(2, 3), name: "Guest's picks", owner: 2, guest: 1},
	}
}

func (a *App) person(n int) object {
	return object{"id": ID(3, n), "name": people[n], "isHidden": n == 4, "birthDate": "1980-02-29", "thumbnailPath": "/data/" + host.SecretFolder + "/face.jpeg"}
}

func (a *App) people(r *http.Request) (int, any) {
	// Hidden people are left out only on request.
	shown := rest.Render([]int{1, 2, 3, 4}, func(n int) bool { return n != 4 || r.FormValue("withHidden") != "false" }, a.person)
	page, size := rest.Int(r.FormValue("page"), 1), rest.Int(r.FormValue("size"), 500)
	return http.StatusOK, object{"people": rest.Window(shown, (page-1)*size, size), "total": 4, "hidden": 1, "hasNextPage": page*size < len(shown)}
}

func (s *asset) kind() string {
	if s.length > 0 {
		return "VIDEO"
	}
	return "IMAGE"
}

func (s *asset) country() string {
	if s.city == "" {
		return ""
	}
	return "Portugal"
}

func (a *App) render(s *asset) object {
	o := object{
		"id": s.id, "originalFileName": s.name, "originalPath": "/data/" + host.SecretFolder + "/" + s.name, "type": s.kind(),
		"ownerId": ID(4, 1), "owner": a.user(1), "checksum": "c2hhMQ==", "thumbhash": nil, "width": 4032, "height": 3024,
		"isFavorite": s.favorite, "hasMetadata": true, "visibility": "timeline", "duration": rest.OrNull(s.length.Milliseconds()),
		"people": rest.Render(s.people, nil, func(n int) object {
			if a.major == 2 {
				return rest.Fill(a.person(n), []object{}, "faces")
			}
			return a.person(n)
		}),
		"exifInfo": object{
			"city": rest.OrNull(s.city), "country": rest.OrNull(s.country()), "latitude": Latitude, "longitude": Longitude,
			"make": "Acme", "model": "Snap 2", "lensModel": nil, "description": "", "fileSizeInByte": s.size,
		},
	}
	if a.major == 2 {
		o["duration"], o["deviceId"], o["deviceAssetId"] = time.Time{}.Add(s.length).Format("15:04:05.000"), host.SecretHost, s.name
	}
	rest.Fill(o, false, "isArchived isEdited isOffline isTrashed")
	return rest.Fill(o, s.taken, "createdAt updatedAt fileCreatedAt fileModifiedAt localDateTime")
}

func (a *App) find(id string) *asset {
	return rest.Find(a.assets, func(s *asset) bool { return s.id == id })
}

func (a *App) asset(r *http.Request) (int, any) {
	s := a.find(r.PathValue("id"))
	if s == nil {
		return refuse(http.StatusBadRequest, "Not found or no asset.read access")
	}
	return http.StatusOK, a.render(s)
}

type query struct {
	Query, OriginalFileName, City, Country, Type string
	AlbumIDs, PersonIDs                          []string
	TakenAfter, TakenBefore                      time.Time
	IsFavorite                                   *bool
	WithExif                                     bool
	Page, Size                                   int
}

func (a *App) selects(q *query, s *asset) bool {
	for _, id := range q.AlbumIDs {
		if in := a.album(id); in == nil || !slices.Contains(in.assets, s) {
			return false
		}
	}
	for _, id := range q.PersonIDs {
		if !slices.ContainsFunc(s.people, func(n int) bool { return ID(3, n) == id }) {
			return false
		}
	}
	return rest.Holds(s.name, q.OriginalFileName) && cmp.Or(q.City, s.city) == s.city && cmp.Or(q.Country, s.country()) == s.country() &&
		cmp.Or(q.Type, s.kind()) == s.kind() && (q.IsFavorite == nil || *q.IsFavorite == s.favorite) &&
		!s.taken.Before(q.TakenAfter) && (q.TakenBefore.IsZero() || !s.taken.After(q.TakenBefore))
}

// search serves both kinds. A smart search leaves nothing out, and only ranks. The total counts one page.
func (a *App) search(r *http.Request) (int, any) {
	q := query{Page: 1, Size: 250}
	if !rest.Decode(r, &q) || q.Page < 1 || q.Size < 1 || q.Size > 1000 {
		return refuse(http.StatusBadRequest, "Validation failed")
	}
	likeness := func(s *asset) int {
		return len(slices.DeleteFunc(strings.Fields(q.Query), func(word string) bool { return !rest.Holds(s.shows, word) }))
	}
	found := slices.DeleteFunc(slices.Clone(a.assets), func(s *asset) bool { return !a.selects(&q, s) })
	slices.SortFunc(found, func(x, y *asset) int { return cmp.Or(likeness(y)-likeness(x), y.taken.Compare(x.taken)) })
	items := rest.Page(found, (q.Page-1)*q.Size, q.Size, a.render)
	for _, item := range items {
		if delete(item, "people"); !q.WithExif {
			delete(item, "exifInfo")
		}
	}
	assets := object{"items": items, "total": len(items), "count": len(items), "facets": []object{}, "nextPage": nil}
	if q.Page*q.Size < len(found) {
		assets["nextPage"] = strconv.Itoa(q.Page + 1)
	}
	return http.StatusOK, object{"assets": assets, "albums": object{"items": []object{}, "total": 0, "count": 0, "facets": []object{}}}
}

func (a *App) duplicates(*http.Request) (int, any) {
	group := object{"duplicateId": ID(5, 3), "assets": rest.Render(a.assets, func(s *asset) bool { return s.duplicate }, a.render)}
	if a.major > 2 {
		group["suggestedKeepAssetIds"] = []string{ID(1, 32)}
	}
	return http.StatusOK, []object{group}
}
