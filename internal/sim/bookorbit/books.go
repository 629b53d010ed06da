package bookorbit

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

const bookSize = 1_200_000

type book struct {
	id, library, year     int
	title, author, series string
	// status is blank until the book is first opened or marked.
	status   string
	progress float64
	missing  bool
}

func (b *book) format() string { return []string{1: "epub", 2: "m4b"}[b.library] }

// Status returns a book's reading status.
func (a *App) Status(id int) (status string) {
	a.Locked(func() { status = a.books[id-1].status })
	return status
}

// SetSeriesIndex sets the place of book 4 in its series: text as from 2.8, or a number as before.
func (a *App) SetSeriesIndex(index any) { a.Locked(func() { a.seriesIndex = index }) }

func (a *App) withBook(handle func(*http.Request, *book) (int, any)) rest.Handler {
	return func(r *http.Request) (int, any) {
		id := rest.Int(r.PathValue("id"), 0)
		if id < 1 || id > len(a.books) {
			return refuse(http.StatusNotFound, "Book "+r.PathValue("id")+" not found")
		}
		return handle(r, a.books[id-1])
	}
}

func (a *App) card(b *book) object {
	o := object{
		"id": b.id, "status": "present", "title": b.title, "authors": []string{b.author}, "publishedYear": b.year,
		"seriesName": rest.OrNull(b.series), "seriesIndex": nil, "readingProgress": rest.OrNull(b.progress), "readStatus": nil,
		"files":   []object{{"id": b.id, "format": b.format(), "role": "primary", "sizeBytes": bookSize}},
		"addedAt": time.Date(2026, 1, b.id, 9, 0, 0, 0, time.UTC), "genres": []string{"Classics"}, "publisher": nil, "isbn13": nil, "pageCount": 320,
	}
	if b.series != "" {
		o["seriesIndex"] = a.seriesIndex
	}
	if b.missing {
		o["status"] = "missing"
	}
	if b.status != "" {
		o["readStatus"] = object{"status": b.status, "source": "manual", "startedAt": nil, "finishedAt": nil}
	}
	return o
}

// detail has authors as objects, and no progress.
func (a *App) detail(_ *http.Request, b *book) (int, any) {
	o, folder := a.card(b), "/"+host.SecretFolder+"/"+b.title
	delete(o, "readingProgress")
	o["authors"], o["libraryId"], o["libraryName"] = []object{{"id": b.id, "name": b.author, "sortName": nil}}, b.library, libraries[b.library]
	o["description"], o["personalNote"], o["folderPath"] = "<p>A classic &amp; a <i>favourite</i></p>", host.SecretPasskey, folder
	o["files"].([]object)[0]["absolutePath"] = folder + "/book." + b.format()
	return http.StatusOK, o
}

type query struct {
	Q      string
	Filter struct {
		Type, Join string
		Rules      []struct {
			Type, Field, Operator string
			Value                 []string
		}
	}
	Sort       []struct{ Field, Dir string }
	Pagination struct{ Page, Size int }
}

func (q *query) selects(b *book) bool {
	for _, rule := range q.Filter.Rules {
		if rule.Field != "readStatus" || slices.Contains(rule.Value, b.status) != (rule.Operator == "includesAny") {
			return false
		}
	}
	return rest.Holds(b.title+"\n"+b.author+"\n"+b.series, q.Q)
}

// query counts pages from 0 and, being a POST, answers 201.
func (a *App) query(r *http.Request, library int) (int, any) {
	var q query
	if q.Pagination.Size = 50; !rest.Decode(r, &q) || q.Pagination.Page < 0 || q.Pagination.Size < 1 || q.Pagination.Size > 200 {
		return refuse(http.StatusBadRequest, "Bad Request")
	}
	found := slices.DeleteFunc(slices.Clone(a.books), func(b *book) bool { return cmp.Or(library, b.library) != b.library || !q.selects(b) })
	for _, order := range q.Sort {
		if order.Field == "title" {
			slices.SortFunc(found, func(x, y *book) int { return strings.Compare(x.title, y.title) })
		}
		if order.Dir == "desc" {
			slices.Reverse(found)
		}
	}
	page, size := q.Pagination.Page, q.Pagination.Size
	return http.StatusCreated, object{"items": rest.Page(found, page*size, size, a.card), "total": len(found), "page": page, "size": size}
}

func (a *App) setStatus(r *http.Request, b *book) (int, any) {
	var body struct{ Status string }
	if !rest.Decode(r, &body) || !slices.Contains(strings.Fields("unread want_to_read reading on_hold rereading read skimmed abandoned"), body.Status) {
		return refuse(http.StatusBadRequest, []string{"status must be one of the allowed values"})
	}
	b.status = body.Status
	return http.StatusOK, a.card(b)["readStatus"]
}
