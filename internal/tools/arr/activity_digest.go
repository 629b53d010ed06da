package arr

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/lists"
	"bosun/internal/media"
)

const digestDays = 7

type digestArgs struct {
	Days int `json:"days" arg:"min=1 max=90" doc:"default 7"`
	queryArgs
}

// digestRow is all that happened to one title in one way.
type digestRow struct {
	Event    string `json:"event"`
	Title    string `json:"title"`
	Episodes string `json:"episodes,omitzero"`
	Quality  string `json:"quality,omitzero"`
	Reason   string `json:"reason,omitzero"`
}

// digestTotals counts episodes or films, each once.
type digestTotals struct {
	Since    media.Time `json:"since"`
	Arrived  int        `json:"arrived"`
	Upgraded int        `json:"upgraded"`
	Failed   int        `json:"failed"`
	Deleted  int        `json:"deleted"`
}

type digest struct {
	View   string       `json:"view"`
	Totals digestTotals `json:"totals"`
	Items  []digestRow  `json:"items"`
}

func digestView(ctx context.Context, t *task, in *digestArgs) (digest, error) {
	rows, totals, err := pagedWith(t, func() ([]digestRow, digestTotals, error) {
		since := media.At(t.Now().Add(-time.Duration(cmp.Or(in.Days, digestDays)) * 24 * time.Hour))
		events, err := t.arr.HistorySince(ctx, since)
		rows, totals := digestOf(events)
		totals.Since = since
		t.warn("A title that was removed took its history with it, and is not counted.")
		return rows, totals, err
	})
	return digest{t.Operation.Name, totals, rows}, err
}

// digestItem is one episode or film.
type digestItem struct{ titleID, episodeID int }

func itemOf(e media.Event) digestItem { return digestItem{e.TitleID, e.Episode.ID} }

func isImport(e media.Event) bool { return strings.HasSuffix(e.Type, "_imported") }

func isDeletion(e media.Event) bool { return strings.HasSuffix(e.Type, "_file_deleted") }

// classify names what each event, newest first, means to a person. Blank leaves it out.
func classify(events []media.Event) []string {
	kinds := make([]string, len(events))
	first, replaced := map[digestItem]media.Time{}, map[digestItem]bool{}
	for _, e := range events {
		if isImport(e) {
			first[itemOf(e)] = e.Date
		}
	}
	for _, e := range events {
		// The old file goes just before the new one is recorded. One that went later had itself only just arrived.
		if isDeletion(e) && isReplacement(e) && e.Date <= first[itemOf(e)] {
			replaced[itemOf(e)] = true
		}
	}
	for i, e := range events {
		switch {
		case isImport(e) && replaced[itemOf(e)]:
			kinds[i] = "upgraded"
		case isImport(e):
			kinds[i] = "arrived"
		case e.Type == "download_failed":
			kinds[i] = "failed"
		case isDeletion(e) && (!isReplacement(e) || first[itemOf(e)] == 0):
			kinds[i] = "deleted"
		}
	}
	return kinds
}

func isReplacement(e media.Event) bool {
	return strings.EqualFold(e.Details.Reason, "Upgrade") || strings.EqualFold(e.Details.Reason, "ManualOverride")
}

// digestOf gives a row for each title and kind of event, with what needs attention first.
func digestOf(events []media.Event) (rows []digestRow, totals digestTotals) {
	kinds := classify(events)
	for _, section := range []struct {
		kind  string
		total *int
	}{{"failed", &totals.Failed}, {"deleted", &totals.Deleted}, {"arrived", &totals.Arrived}, {"upgraded", &totals.Upgraded}} {
		seen, byTitle := map[digestItem]bool{}, map[int][]media.Event{}
		var titles []int
		for i, e := range events {
			if kinds[i] != section.kind || seen[itemOf(e)] {
				continue
			}
			if seen[itemOf(e)] = true; byTitle[e.TitleID] == nil {
				titles = append(titles, e.TitleID)
			}
			byTitle[e.TitleID] = append(byTitle[e.TitleID], e)
		}
		*section.total = len(seen)
		for _, id := range titles {
			rows = append(rows, digestRowOf(section.kind, byTitle[id]))
		}
	}
	return rows, totals
}

func digestRowOf(kind string, events []media.Event) digestRow {
	distinct := func(text func(media.Event) string) string {
		texts := lists.Where(lists.Map(events, text), func(text string) bool { return text != "" })
		slices.Sort(texts)
		texts = slices.Compact(texts)
		return strings.Join(texts[:min(len(texts), 3)], "; ")
	}
	episodes := lists.Where(lists.Map(events, func(e media.Event) media.Episode { return e.Episode }), func(e media.Episode) bool { return e.ID != 0 })
	return digestRow{
		Event: kind, Title: cmp.Or(events[0].TitleName, events[0].Name), Episodes: episodeRanges(episodes),
		Quality: distinct(func(e media.Event) string { return e.Quality.Name }),
		Reason:  distinct(func(e media.Event) string { return cmp.Or(e.Details.Message, e.Details.Reason) }),
	}
}

// episodeRanges writes episodes as "S01E01-E03, S02E05".
func episodeRanges(episodes []media.Episode) string {
	slices.SortFunc(episodes, media.CompareEpisodes)
	var ranges []string
	for i := 0; i < len(episodes); i++ {
		first := episodes[i]
		for i+1 < len(episodes) && episodes[i+1].Season == first.Season && episodes[i+1].Number == episodes[i].Number+1 {
			i++
		}
		text := first.Code()
		if last := episodes[i].Number; last != first.Number {
			text += fmt.Sprintf("-E%02d", last)
		}
		ranges = append(ranges, text)
	}
	return strings.Join(ranges, ", ")
}
