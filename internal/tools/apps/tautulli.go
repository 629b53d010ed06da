package apps

import (
	"cmp"
	"context"

	"bosun/internal/apps/tautulli"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/media"
)

type onTautulli = target[*tautulli.Client]

func tautulliOperations() []*catalog.Operation {
	return []*catalog.Operation{
		read("tautulli.status", "version, its Plex server, when its history begins and what it leaves out", tautulliStatus),
		read("tautulli.streams", "what is playing, with bandwidth", listed((*tautulli.Client).Streams)),
		read("tautulli.history", "plays, unfinished ones too, newest first", tautulliHistory),
		read("tautulli.watchers", "who has played a title, within what status says is recorded", tautulliWatchers),
		read("tautulli.top", "the most played films or series, or the most active users", tautulliTop),
	}
}

func tautulliStatus(ctx context.Context, t onTautulli, _ *none) (tautulli.Status, error) {
	return t.Client.Status(ctx)
}

type tautulliHistoryInput struct {
	User  string `json:"user" arg:"len=200"`
	Kind  string `json:"kind" arg:"enum=movie,episode,track,live"`
	Since string `json:"since" arg:"date"`
	Until string `json:"until" arg:"date"`
	catalog.Paging
}

func tautulliHistory(ctx context.Context, t onTautulli, in *tautulliHistoryInput) (listing[tautulli.Play], error) {
	if in.Until != "" && in.Until < in.Since {
		return listing[tautulli.Play]{}, fault.New(fault.InvalidInput, "until is before since.").Fix("Swap them.")
	}

	filter := tautulli.Filter{User: in.User, Kind: in.Kind, Since: in.Since, Until: in.Until}
	return pageOf(ctx, t, in.Paging, func(ctx context.Context, page, size int) (media.Page[tautulli.Play], error) {
		return t.Client.History(ctx, filter, page, size)
	})
}

type tautulliWatchersInput struct {
	Title string `json:"title" arg:"required len=200" doc:"part of a film's or series' name, without the year"`
	catalog.Paging
}

func tautulliWatchers(ctx context.Context, t onTautulli, in *tautulliWatchersInput) (listing[tautulli.Watcher], error) {
	return pageOfAll(t, in.Paging, func() ([]tautulli.Watcher, error) {
		return t.Client.Watchers(ctx, in.Title)
	})
}

type tautulliTopInput struct {
	Of   string `json:"of" arg:"enum=movies,series,users" doc:"movies by default"`
	Days int    `json:"days" arg:"min=1 max=36500" doc:"30 by default"`
	catalog.Paging
}

func tautulliTop(ctx context.Context, t onTautulli, in *tautulliTopInput) (listing[tautulli.Ranked], error) {
	ranking := cmp.Or(tautulli.Ranking(in.Of), tautulli.Movies)
	return pageOfAll(t, in.Paging, func() ([]tautulli.Ranked, error) {
		return t.Client.Top(ctx, ranking, cmp.Or(in.Days, 30))
	})
}
