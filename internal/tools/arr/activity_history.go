package arr

import (
	"context"
	"strconv"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type periodArgs struct {
	Since string `json:"since" arg:"time" doc:"as 2026-01-31T18:00:00Z"`
	Until string `json:"until" arg:"time"`
}

func (p periodArgs) window() (w media.Window) {
	_ = w.From.UnmarshalText([]byte(p.Since))
	_ = w.To.UnmarshalText([]byte(p.Until))
	return w
}

func (p periodArgs) check() error {
	if p.Since != "" && p.Until != "" && p.Until < p.Since {
		return fault.New(fault.InvalidInput, "until is before since.").Fix("Swap them.")
	}
	return nil
}

// newestFirst filters a list that runs backwards in time. It is nil when everything passes.
func newestFirst[T any](w media.Window, date func(T) media.Time) func(T) catalog.Verdict {
	if w == (media.Window{}) {
		return nil
	}
	return func(row T) catalog.Verdict {
		switch at := date(row); {
		case w.Holds(at):
			return catalog.Keep
		case at < w.From:
			return catalog.Stop
		}
		return catalog.Skip
	}
}

type historyArgs struct {
	mediaArgs
	periodArgs
}

type eventRow struct {
	fromApp
	Reference  string             `json:"reference"`
	ID         string             `json:"id"`
	EventType  string             `json:"eventType"`
	Date       media.Time         `json:"date,omitzero"`
	Title      string             `json:"title,omitzero"`
	Media      *link              `json:"media,omitzero"`
	Episode    *link              `json:"episode,omitzero"`
	Quality    string             `json:"quality,omitzero"`
	Identity   string             `json:"downloadIdentity,omitzero"`
	Successful *bool              `json:"successful,omitzero"`
	Indexer    *indexerLink       `json:"indexer,omitzero"`
	Data       media.EventDetails `json:"data,omitzero" detail:"full"`
}

func historyView(ctx context.Context, t *task, in *historyArgs) (view[eventRow], error) {
	events, err := t.history(ctx, in)
	var indexer func(int) *indexerLink
	if t.arr.App.Can(media.ManagesIndexers) && len(events) > 0 {
		indexer = t.indexerLinks(ctx)
	}
	return viewOf(t, events, func(e media.Event) eventRow {
		row := eventRow{
			fromApp: fromApp{t.app}, Reference: t.mint(ref.History, handle{id: e.ID, titleID: e.TitleID, externalID: e.TitleExternalID}), ID: strconv.Itoa(e.ID),
			EventType: e.Type, Date: e.Date, Title: e.Name, Media: t.titleLink(e.TitleID, e.TitleExternalID, e.TitleName), Episode: t.episodeLink(e.Episode),
			Quality: e.Quality.Name, Identity: e.Identity, Successful: e.Successful, Data: e.Details,
		}
		if indexer != nil {
			row.Indexer = indexer(e.IndexerID)
		}
		return row
	}), err
}

func (t *task) history(ctx context.Context, in *historyArgs) ([]media.Event, error) {
	window := in.window()
	ids, err := t.ids("media", in.Media, t.arr.TitleKind())
	if err != nil {
		return nil, err
	}
	if ids == nil && window.From == 0 {
		return walked(ctx, t, t.arr.History, newestFirst(window, func(e media.Event) media.Time { return e.Date }))
	}
	return paged(t, func() (events []media.Event, err error) {
		if ids == nil {
			events, err = t.arr.HistorySince(ctx, window.From)
		}
		for _, id := range ids {
			own, err := t.arr.HistoryWithEpisodes(ctx, id)
			if err == nil && len(own) == 0 {
				_, err = t.Facts.Title(t.arr, id) // Radarr's history of a deleted film is merely empty.
			}
			if len(ids) > 1 && fault.Is(err, fault.StaleReference) {
				t.warn("%s no longer has %s %d, so it has no history.", t.arr.Name, t.arr.TitleKind(), id)
			} else if err != nil {
				return nil, err
			}
			events = append(events, own...)
		}
		servarr.SortEvents(events)
		return lists.Where(events, func(e media.Event) bool { return window.Holds(e.Date) }), err
	})
}

type blockedRow struct {
	fromApp
	Reference string     `json:"reference"`
	ID        string     `json:"id"`
	Title     string     `json:"title"`
	Date      media.Time `json:"date,omitzero"`
	Media     *link      `json:"media,omitzero"`
	Episodes  []*link    `json:"episodes,omitzero"`
	Quality   string     `json:"quality,omitzero"`
	Protocol  string     `json:"protocol,omitzero"`
	Indexer   string     `json:"indexer,omitzero"`
	Message   string     `json:"message,omitzero"`
}

func blocklistView(ctx context.Context, t *task, in *historyArgs) (view[blockedRow], error) {
	ids, err := t.ids("media", in.Media, t.arr.TitleKind())
	if err != nil {
		return view[blockedRow]{}, err
	}
	blocked, err := walked(ctx, t, func(ctx context.Context, number, size int) (media.Page[media.Blocked], error) {
		return t.arr.Blocklist(ctx, ids, number, size)
	}, newestFirst(in.window(), func(b media.Blocked) media.Time { return b.Date }))
	numbered := t.blockedEpisodes(blocked)
	return viewOf(t, blocked, func(b media.Blocked) blockedRow {
		episodes := lists.Map(b.EpisodeIDs, func(id int) media.Episode {
			return media.Episode{ID: id, SeriesID: b.TitleID, SeriesTVDB: b.TitleExternalID, Season: numbered[id].Season, Number: numbered[id].Number}
		})
		return blockedRow{
			fromApp{t.app}, t.mint(ref.Blocked, handle{id: b.ID, titleID: b.TitleID, externalID: b.TitleExternalID}), strconv.Itoa(b.ID), b.Name, b.Date,
			t.titleLink(b.TitleID, b.TitleExternalID, b.TitleName), t.episodeLinks(episodes), b.Quality.Name, b.Protocol, b.Indexer, b.Message,
		}
	}), err
}

// blockedEpisodes reads the episodes behind blocklist rows, which have only their ids.
func (t *task) blockedEpisodes(blocked []media.Blocked) map[int]media.Episode {
	var seriesIDs []int
	for _, row := range blocked {
		if len(row.EpisodeIDs) > 0 {
			seriesIDs = lists.AppendNew(seriesIDs, row.TitleID)
		}
	}

	episodes, err := t.Facts.EpisodesOfAll(t.arr, seriesIDs)
	if err != nil {
		t.warn("Some episodes' numbers could not be read. %s", fault.From(err).Message)
	}
	return episodes
}
