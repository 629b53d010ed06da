package containers

import (
	"cmp"
	"context"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/media"
)

type logInput struct {
	Container string `json:"container" arg:"required len=128"`
	Lines     int    `json:"lines" arg:"min=1 max=200" doc:"default 50"`
	Minutes   int    `json:"sinceMinutes" arg:"min=1 max=43200"`
}

type logTail struct {
	Container string `json:"container"`
	State     string `json:"state"`
	// Omitted counts the older lines that did not fit.
	Omitted int             `json:"omittedLines,omitzero"`
	Lines   []media.LogLine `json:"lines"`
}

func logs(ctx context.Context, c *catalog.Call, in *logInput) (catalog.Result, error) {
	e, err := engineOf(c)
	if err != nil {
		return nil, err
	}
	visible, err := c.Stack.VisibleContainers(ctx, e.Client)
	if err != nil {
		return nil, err
	}
	container, err := pick(visible, in.Container)
	if err != nil {
		return nil, err
	}
	var since media.Time
	if in.Minutes > 0 {
		since = media.At(c.Now().Add(-time.Duration(in.Minutes) * time.Minute))
	}
	lines, err := e.Client.ContainerLog(ctx, container, cmp.Or(in.Lines, usualLines), since)
	if err != nil {
		return nil, err
	}
	room, first := usualLogBytes, len(lines)
	if in.Lines > 0 {
		room = mostLogBytes
	}
	for ; first > 0 && len(lines[first-1].Text) <= room; first-- {
		room -= len(lines[first-1].Text)
	}
	return catalog.Answer(logTail{container.Name, container.State, first, lines[first:]}), nil
}
