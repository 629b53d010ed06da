package upstream

import (
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Each is a field of an answer that is handed a list's records one at a time so
// that they are never all in memory. For an object it gets each member with its name.
type Each[T any] func(name string, record *T)

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (visit *Each[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	open, err := decoder.ReadToken()
	kind := open.Kind()
	if err != nil || kind == 'n' {
		return err
	}
	if kind != '[' && kind != '{' {
		return &json.SemanticError{}
	}
	var record, blank T
	for count := 0; decoder.PeekKind() != ']' && decoder.PeekKind() != '}'; count++ {
		if count == MaxStreamRecords {
			return errTooMany
		}
		name := ""
		if kind == '{' {
			if err := json.UnmarshalDecode(decoder, &name); err != nil {
				return err
			}
		}
		record = blank
		if err := json.UnmarshalDecode(decoder, &record); err != nil {
			return err
		}
		(*visit)(name, &record)
	}
	_, err = decoder.ReadToken()
	return err
}

// Text is a value that an app sends as a string in one place and a number in another.
type Text string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Text) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	switch kind := token.Kind(); {
	case err != nil:
		return err
	case kind == '[' || kind == '{':
		return &json.SemanticError{}
	case kind != 'n':
		*t = Text(token.String())
	}
	return nil
}

// Float reads the text as a number, or as 0.
func (t Text) Float() float64 {
	n, err := strconv.ParseFloat(strings.TrimSpace(string(t)), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0
	}
	return n
}

// Int is Float without its fraction.
func (t Text) Int() int64 { return int64(t.Float()) }
