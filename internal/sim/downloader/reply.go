package downloader

import (
	"cmp"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Object is a JSON object.
type Object = map[string]any

// Rows is a JSON array whose rows are made as it is sent, so that a long one is never in memory.
type Rows struct {
	Items []*Item
	Row   func(*Item) Object
	// ByID makes it an object, with each row under its item's id.
	ByID bool
}

// MarshalJSONTo implements json.MarshalerTo.
func (r Rows) MarshalJSONTo(encoder *jsontext.Encoder) error {
	begin, end := jsontext.BeginArray, jsontext.EndArray
	if r.ByID {
		begin, end = jsontext.BeginObject, jsontext.EndObject
	}
	err := encoder.WriteToken(begin)
	for _, i := range r.Items {
		if r.ByID {
			err = cmp.Or(err, encoder.WriteToken(jsontext.String(i.ID)))
		}
		if err = cmp.Or(err, json.MarshalEncode(encoder, r.Row(i))); err != nil {
			return err
		}
	}
	return cmp.Or(err, encoder.WriteToken(end))
}

// Send answers with JSON.
func Send(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, value) // It fails only when the caller has gone.
}

// Say answers with plain text.
func Say(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=UTF-8")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(text))
}

// Unix gives an unset time as never.
func Unix(t time.Time, never int64) int64 {
	if t.IsZero() {
		return never
	}
	return t.Unix()
}
