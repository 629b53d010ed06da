package media

import (
	"strconv"

	"github.com/go-json-experiment/json"
)

// Book is a book or audiobook, with the signed-in user's reading of it.
type Book struct {
	ID          int         `json:"id"`
	Title       string      `json:"title"`
	Authors     []string    `json:"authors,omitempty"`
	Series      string      `json:"series,omitzero"`
	SeriesIndex SeriesIndex `json:"seriesIndex,omitzero"`
	Year        int         `json:"year,omitzero"`
	Formats     []string    `json:"formats,omitempty"`
	Status      string      `json:"status"`
	Percent     int         `json:"percentRead,omitzero"`
	Added       Time        `json:"added,omitzero"`
	// Missing is set when its files are gone.
	Missing bool `json:"missing,omitzero"`
}

// SeriesIndex is a book's place in its series, as the app spells it.
type SeriesIndex string

// MarshalJSON writes a number, unless that would change it: "1.10" comes after "1.9".
func (i SeriesIndex) MarshalJSON() ([]byte, error) {
	number, err := strconv.ParseFloat(string(i), 64)
	if err != nil {
		return json.Marshal(string(i))
	}

	encoded, err := json.Marshal(number)
	if err != nil || string(encoded) != string(i) {
		return json.Marshal(string(i))
	}
	return encoded, nil
}

// BookDetail is one book in full.
type BookDetail struct {
	Book
	Library     string   `json:"library"`
	Publisher   string   `json:"publisher,omitzero"`
	ISBN        string   `json:"isbn13,omitzero"`
	Pages       int      `json:"pages,omitzero"`
	Genres      []string `json:"genres,omitempty"`
	Description string   `json:"description,omitzero"`
}

// BookQuery selects books. Its zero value is all of them by title.
type BookQuery struct {
	Search, Status string
	LibraryID      int
	Newest         bool
}

// BookCounts sizes a library of books.
type BookCounts struct {
	Books int   `json:"books"`
	Size  int64 `json:"sizeBytes"`
	// Formats holds texts such as "epub 120".
	Formats []string `json:"formats,omitempty"`
}
