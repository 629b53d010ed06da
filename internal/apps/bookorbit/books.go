package bookorbit

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type object = map[string]any

// bookJSON is what a list's row and a book's own record share. Their authors differ.
type bookJSON struct {
	ID          int           `json:"id"`
	Presence    string        `json:"status"`
	Title       string        `json:"title"`
	Series      string        `json:"seriesName"`
	SeriesIndex upstream.Text `json:"seriesIndex"` // A number before 2.8.
	Year        int           `json:"publishedYear"`
	Percent     float64       `json:"readingProgress"`
	Added       media.Time    `json:"addedAt"`
	Files       []struct {
		Format string `json:"format"`
		Role   string `json:"role"`
	} `json:"files"`
	Reading struct {
		Status string `json:"status"`
	} `json:"readStatus"`
}

type cardJSON struct {
	bookJSON
	Authors []string `json:"authors"`
}

func (row *bookJSON) book(authors []string) media.Book {
	book := media.Book{
		ID: row.ID, Title: redact.Name(row.Title), Authors: redact.Names(authors), Series: redact.Name(row.Series),
		SeriesIndex: media.SeriesIndex(redact.Label(string(row.SeriesIndex))),
		Year:        row.Year, Status: redact.Label(cmp.Or(row.Reading.Status, "unread")), Percent: int(row.Percent), Added: row.Added, Missing: row.Presence == "missing",
	}
	for _, file := range row.Files {
		if format := redact.Label(file.Format); format != "" && file.Role != "cover" && file.Role != "metadata" && !slices.Contains(book.Formats, format) {
			book.Formats = append(book.Formats, format)
		}
	}
	return book
}

func booksOf(cards []cardJSON) (books []media.Book) {
	for i := range cards {
		books = append(books, cards[i].book(cards[i].Authors))
	}
	return books
}

// statusFilter selects by reading status. A book that was never opened has none, and is unread too.
func statusFilter(status string) object {
	rule := object{"type": "rule", "field": "readStatus", "operator": "includesAny", "value": []string{status}}
	if status == "unread" {
		rule["operator"], rule["value"] = "excludesAll", []string{"want_to_read", "reading", "on_hold", "rereading", "read", "skimmed", "abandoned"}
	}
	return object{"type": "group", "join": "AND", "rules": []object{rule}}
}

// Books reads one page, counted from 1.
func (c *Client) Books(ctx context.Context, q media.BookQuery, number, size int) (page media.Page[media.Book], err error) {
	path, body := "books/query", object{"sort": []object{{"field": "title", "dir": "asc"}}, "pagination": object{"page": number - 1, "size": size}}
	if q.LibraryID > 0 {
		path = fmt.Sprintf("libraries/%d/books", q.LibraryID)
	}
	if q.Newest {
		body["sort"] = []object{{"field": "addedAt", "dir": "desc"}}
	}
	if q.Search != "" {
		body["q"] = q.Search
	}
	if q.Status != "" {
		body["filter"] = statusFilter(q.Status)
	}
	var found struct {
		Items []cardJSON `json:"items"`
		Total *int       `json:"total"`
	}
	if err := c.do(ctx, upstream.Request{Method: http.MethodPost, Path: path, Body: body, Harmless: true}, &found); err != nil {
		return page, err
	}
	if found.Total == nil {
		return page, c.api.Lacks("a page of books")
	}
	return media.Page[media.Book]{Records: booksOf(found.Items), Total: *found.Total}, nil
}

// Unfinished lists the books that were last read and not finished, fifty at most.
func (c *Client) Unfinished(ctx context.Context) ([]media.Book, error) {
	var cards []cardJSON
	err := c.do(ctx, upstream.Request{Path: "dashboard/scrollers/continue-reading", Query: url.Values{"limit": {"50"}}}, &cards)
	return booksOf(cards), err
}

func (c *Client) Book(ctx context.Context, id int) (media.BookDetail, error) {
	var row struct {
		bookJSON
		Authors     []media.Named `json:"authors"`
		Library     string        `json:"libraryName"`
		Publisher   string        `json:"publisher"`
		ISBN        string        `json:"isbn13"`
		Pages       int           `json:"pageCount"`
		Genres      []string      `json:"genres"`
		Description string        `json:"description"`
	}
	err := c.do(ctx, upstream.Request{Path: fmt.Sprint("books/", id)}, &row)
	if err == nil && row.ID != id {
		err = c.api.Lacks("the book")
	}
	return media.BookDetail{
		Book: row.book(media.Names(row.Authors)), Library: redact.Name(row.Library), Publisher: redact.Name(row.Publisher), ISBN: redact.Name(row.ISBN),
		Pages: row.Pages, Genres: redact.Names(row.Genres), Description: redact.Message(withoutTags(row.Description)),
	}, err
}

// As in HTML, a "<" before a space or a digit opens no tag.
var tag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[a-zA-Z/!?][^>]*>?`) })

// withoutTags drops the markup of a description, which comes from the book's own file as HTML.
func withoutTags(markup string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tag().ReplaceAllString(markup, " "))), " ")
}

// SetStatus sets the account's reading status of a book.
func (c *Client) SetStatus(ctx context.Context, id int, status string) error {
	return c.do(ctx, upstream.Request{Method: http.MethodPatch, Path: fmt.Sprintf("books/%d/status", id), Body: object{"status": status}}, nil)
}
