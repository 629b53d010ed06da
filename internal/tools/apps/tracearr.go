package apps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"bosun/internal/apps/tracearr"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type onTracearr = target[*tracearr.Client]

func tracearrOperations() []*catalog.Operation {
	return []*catalog.Operation{
		read("tracearr.status", "version, the servers it watches, totals", func(ctx context.Context, t onTracearr, _ *none) (tracearr.Status, error) {
			return t.Client.Status(ctx)
		}),
		read("tracearr.streams", "what is playing on every server", listed((*tracearr.Client).Streams)),
		read("tracearr.history", "plays on every server, newest first", tracearrHistory),
		read("tracearr.watchers", "who has watched one title, by one provider id; needs Tracearr 2", tracearrWatchers),
		read("tracearr.activity", "plays by weekday, platform and delivery", tracearrActivity),
		read("tracearr.users", "accounts with their trust scores", func(ctx context.Context, t onTracearr, in *catalog.Paging) (listing[tracearr.User], error) {
			return pageOf(ctx, t, *in, t.Client.Users)
		}),
		read("tracearr.violations", "broken sharing rules, newest first", tracearrViolations),
		change("tracearr.end_stream", "cut off a viewer", gate.Destructive, tracearrEndStream),
	}
}

type tracearrHistoryInput struct {
	Kind  string `json:"kind" arg:"enum=movie,episode,track,live"`
	Since string `json:"since" arg:"date"`
	Until string `json:"until" arg:"date"`
	catalog.Paging
}

func tracearrHistory(ctx context.Context, t onTracearr, in *tracearrHistoryInput) (listing[tracearr.Play], error) {
	if in.Until != "" && in.Until < in.Since {
		return listing[tracearr.Play]{}, fault.New(fault.InvalidInput, "until is before since.").Fix("Swap them.")
	}
	return pageOf(ctx, t, in.Paging, func(ctx context.Context, page, size int) (media.Page[tracearr.Play], error) {
		return t.Client.History(ctx, in.Kind, in.Since, in.Until, page, size)
	})
}

type tracearrWatchersInput struct {
	Kind string `json:"kind" arg:"required enum=movie,series"`
	TMDB int    `json:"tmdbId" arg:"min=1"`
	TVDB int    `json:"tvdbId" arg:"min=1"`
	IMDB string `json:"imdbId" arg:"len=20"`
	catalog.Paging
}

func tracearrWatchers(ctx context.Context, t onTracearr, in *tracearrWatchersInput) (listing[tracearr.Watcher], error) {
	return pageOfAll(t, in.Paging, func() ([]tracearr.Watcher, error) {
		switch kind := media.Kind(in.Kind); {
		case in.TMDB != 0:
			return t.Client.Watchers(ctx, kind, "tmdb", strconv.Itoa(in.TMDB))
		case in.TVDB != 0:
			return t.Client.Watchers(ctx, kind, "tvdb", strconv.Itoa(in.TVDB))
		case in.IMDB != "":
			return t.Client.Watchers(ctx, kind, "imdb", in.IMDB)
		}
		return nil, fault.New(fault.InvalidInput, "No title is named.").Fix("Give tmdbId, tvdbId or imdbId.")
	})
}

type tracearrActivityInput struct {
	Period string `json:"period" arg:"enum=week,month,year" doc:"month by default"`
}

func tracearrActivity(ctx context.Context, t onTracearr, in *tracearrActivityInput) (tracearr.Activity, error) {
	return t.Client.Activity(ctx, cmp.Or(in.Period, "month"))
}

type tracearrViolationsInput struct {
	Severity string `json:"severity" arg:"enum=low,warning,high"`
	catalog.Paging
}

func tracearrViolations(ctx context.Context, t onTracearr, in *tracearrViolationsInput) (listing[tracearr.Violation], error) {
	return pageOf(ctx, t, in.Paging, func(ctx context.Context, page, size int) (media.Page[tracearr.Violation], error) {
		return t.Client.Violations(ctx, in.Severity, page, size)
	})
}

// Tracearr may list a stream until it next asks the media server.
const streamEndPatience = 20 * time.Second

type tracearrEndStreamInput struct {
	ID     string `json:"id" arg:"required len=64" doc:"from streams"`
	Reason string `json:"reason" arg:"len=200" doc:"shown to the viewer"`
}

func tracearrEndStream(ctx context.Context, t onTracearr, in *tracearrEndStreamInput) (*gate.Change, error) {
	find := func(ctx context.Context) (*tracearr.Play, error) {
		streams, err := t.Client.Streams(ctx)
		if at := slices.IndexFunc(streams, func(s tracearr.Play) bool { return s.ID == in.ID }); at >= 0 {
			return &streams[at], nil
		}
		return nil, err
	}
	stream, err := find(ctx)
	if err != nil {
		return nil, err
	}
	if stream == nil {
		return nil, fault.New(fault.StaleReference, "No stream with that id is playing.").Fix("Read streams again, and give one of its ids.")
	}
	reason := redact.Plain(in.Reason, redact.TitleCap)
	summary := fmt.Sprintf("Cut off %q, who is watching %q on %q.", stream.User, stream.Title, stream.Server)
	if reason != "" {
		summary += fmt.Sprintf(" They are shown %q.", reason)
	}

	step := gate.NewStep(t.Instance, "stream "+stream.ID, "end "+reason)
	step.Say(gate.Irreversible, "%s", summary)
	step.Patience = streamEndPatience

	step.Guard = func(ctx context.Context) error {
		now, err := find(ctx)
		switch {
		case err != nil:
			return err
		case now == nil:
			return fault.New(fault.StaleReference, "Not sent, because that stream has ended.").Fix("Read streams again.")
		case now.User != stream.User || now.Title != stream.Title:
			return changedMeanwhile("that stream is now %q watching %q", now.User, now.Title)
		}
		return nil
	}
	step.Send = func(ctx context.Context) error { return t.Client.Terminate(ctx, stream.ID, reason) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		still, err := find(ctx)
		return still == nil, err
	}

	ending := steps(step)
	// Not its position, which moves while the person thinks.
	ending.Depend("stream "+stream.ID, stream.User, stream.Title)
	return ending, nil
}
