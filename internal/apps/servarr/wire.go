package servarr

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/go-json-experiment/json"

	"bosun/internal/media"
	"bosun/internal/redact"
)

// loose is an inessential field: an odd shape leaves it zero and sinks nothing.
type loose[T any] struct{ value T }

func (l *loose[T]) UnmarshalJSON(data []byte) error {
	var value T
	if json.Unmarshal(data, &value) == nil {
		l.value = value
	}
	return nil
}

type namedJSON struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

func (n *namedJSON) named() media.Named { return media.Named{ID: n.ID, Name: redact.Label(n.Name)} }

func allNamed(rows loose[[]namedJSON]) []media.Named {
	var all []media.Named
	for _, row := range rows.value {
		all = append(all, media.Named{ID: row.ID, Name: redact.Plain(row.Name, redact.LabelCap)})
	}
	return all
}

type qualityJSON struct {
	Quality struct {
		ID         int    `json:"id"`
		Name       string `json:"name"`
		Source     string `json:"source,omitzero"`
		Resolution int    `json:"resolution"`
		Modifier   string `json:"modifier,omitzero"`
	} `json:"quality"`
	Revision struct {
		Version  int  `json:"version"`
		Real     int  `json:"real"`
		IsRepack bool `json:"isRepack"`
	} `json:"revision"`
}

func (q qualityJSON) quality() media.Quality {
	return media.Quality{
		ID: q.Quality.ID, Name: q.Quality.Name, Source: q.Quality.Source, Resolution: q.Quality.Resolution, Modifier: q.Quality.Modifier,
		Version: q.Revision.Version, Real: q.Revision.Real, Proper: q.Revision.Version > 1, Repack: q.Revision.IsRepack,
	}
}

func qualityBody(q media.Quality) (body qualityJSON) {
	body.Quality.ID, body.Quality.Name, body.Quality.Source = q.ID, q.Name, q.Source
	body.Quality.Resolution, body.Quality.Modifier = q.Resolution, q.Modifier
	body.Revision.Version, body.Revision.Real, body.Revision.IsRepack = max(q.Version, 1), q.Real, q.Repack
	return body
}

type formatsJSON struct {
	CustomFormats loose[[]namedJSON] `json:"customFormats"`
	Score         loose[*int]        `json:"customFormatScore"`
}

func (f formatsJSON) formats() media.Formats {
	return media.Formats{Names: cleanAll(media.Names(allNamed(f.CustomFormats))), Score: f.Score.value}
}

// cleanAll cleans short labels that an indexer or a user wrote.
func cleanAll(labels []string) []string {
	var clean []string
	for _, label := range labels {
		clean = append(clean, redact.Reason(label))
	}
	return clean
}

// flagsJSON is a bit mask in some answers and a list of names in others.
type flagsJSON struct {
	bits  loose[int]
	names loose[[]string]
}

func (f *flagsJSON) UnmarshalJSON(data []byte) error {
	_ = f.bits.UnmarshalJSON(data)
	return f.names.UnmarshalJSON(data)
}

// rejectionJSON is a bare string on a release and an object on an import.
type rejectionJSON struct{ reason, kind string }

func (r *rejectionJSON) UnmarshalJSON(data []byte) error {
	var object struct {
		Reason string `json:"reason"`
		Type   string `json:"type"`
	}
	if json.Unmarshal(data, &r.reason) != nil && json.Unmarshal(data, &object) == nil {
		r.reason, r.kind = object.Reason, object.Type
	}
	return nil
}

func rejections(rows []rejectionJSON, private ...string) []media.Rejection {
	var all []media.Rejection
	for _, row := range rows {
		reason := redact.Reason(row.reason, private...)
		if reason == "" {
			reason = "The app gave no readable reason."
		}
		all = append(all, media.Rejection{Reason: reason, Type: word(row.kind, "permanent", "temporary")})
	}
	return all
}

// word turns a camelCase enum value into one of the known snake_case words, else "unknown".
func word(value string, known ...string) string {
	if at := slices.IndexFunc(known, func(w string) bool { return strings.EqualFold(strings.ReplaceAll(w, "_", ""), value) }); at >= 0 {
		return known[at]
	}
	return "unknown"
}

// optionalWord is word for a value that may be absent.
func optionalWord(value string, known ...string) string {
	if value == "" {
		return ""
	}
	return word(value, known...)
}

func protocol(value string) string { return optionalWord(value, "torrent", "usenet") }

func snakeCase(camel string) string {
	var out strings.Builder
	for i, r := range camel {
		if unicode.IsUpper(r) && i > 0 {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

var identitySalt = sync.OnceValue(rand.Text)

// identity stands in for a download id, which for a torrent is its hash.
func identity(downloadID string) string {
	if downloadID == "" {
		return ""
	}
	mac := hmac.New(sha256.New, []byte(identitySalt()))
	mac.Write([]byte(strings.ToUpper(downloadID)))
	return hex.EncodeToString(mac.Sum(nil)[:8])
}

// numbers builds a query whose key repeats, as these apps read lists.
func numbers(key string, ids ...int) url.Values {
	query := url.Values{}
	for _, id := range ids {
		query.Add(key, strconv.Itoa(id))
	}
	return query
}

func withSeason(query url.Values, season *int) url.Values {
	if season != nil {
		query.Set("seasonNumber", strconv.Itoa(*season))
	}
	return query
}

func instant(t media.Time) string {
	text, _ := t.MarshalText()
	return string(text)
}

func isFalse(flag *bool) bool { return flag != nil && !*flag }

// checkName spares a long class name, which would pass for a token.
func checkName(name string) string {
	if strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz") == "" {
		return redact.Cap(name, redact.LabelCap)
	}
	return redact.Label(name)
}
