// Package containers is the tools that look at the stack's containers, and start and stop them.
package containers

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	usualLines = 50
	// A log's text is cut to the first size, or to the second when lines is given.
	usualLogBytes, mostLogBytes = 6 << 10, 32 << 10
	howToShow                   = "To show a container, label it bosun.enable=true or list it under instances.docker.containers in " + config.FileName + "."
)

func Tools() []*catalog.Tool {
	needs := apps.All.With(media.RunsContainers).Names()
	return []*catalog.Tool{{
		Name: "containers_query", Group: "containers", Needs: needs, Selector: "view", Unsteady: true,
		Doc: "Read the stack's Docker or Podman containers.",
		Operations: []*catalog.Operation{
			catalog.Read(catalog.Spec{Name: "overview", Doc: "state, health, restarts, image, ports; mounts of a named one"}, overview),
			catalog.Read(catalog.Spec{Name: "stats", Doc: "CPU, memory"}, stats),
			catalog.Read(catalog.Spec{Name: "logs", Doc: "redacted tail", AdminOnly: true}, logs),
		},
	}, {
		Name: "containers_change", Group: "containers", Needs: needs, Selector: "intent",
		Doc:        "Start, stop or restart one container. The plan says who is watching and what else is cut off.",
		Operations: []*catalog.Operation{change(media.StartContainer), change(media.StopContainer), change(media.RestartContainer)},
	}}
}

type engine = stack.Member[media.ContainerEngine]

// engineOf relies on the tools being offered only while an engine is enabled.
func engineOf(c *catalog.Call) (engine, error) {
	return stack.One(stack.Having[media.ContainerEngine](c.Stack), "")
}

// pick finds a container by its name or its app's. One that is not visible is answered as one that does not exist.
func pick(visible []media.Container, name string) (media.Container, error) {
	name = strings.TrimPrefix(strings.TrimSpace(name), "/")
	at := slices.IndexFunc(visible, func(c media.Container) bool { return c.Name == name })
	if at < 0 {
		at = slices.IndexFunc(visible, func(c media.Container) bool { return slices.Contains(c.Instances, strings.ToLower(name)) })
	}
	if at >= 0 {
		return visible[at], nil
	}
	names := lists.Map(visible, func(c media.Container) string { return c.Name })
	return media.Container{}, fault.New(fault.InvalidInput, "container names no container that bosun may see.").
		Fix("Use one of: %s. %s", cmp.Or(strings.Join(names, ", "), "(none)"), howToShow)
}

type listInput struct {
	Container string `json:"container" arg:"len=128" doc:"a container's or an instance's name"`
	catalog.Paging
}

type listing[Row any] struct {
	// Status is ok, or unavailable when the engine could not be read.
	Status     string                `json:"status"`
	Containers []Row                 `json:"containers"`
	Missing    []string              `json:"configuredButMissing,omitempty"`
	Note       string                `json:"note,omitzero"`
	Unchecked  []catalog.Problem     `json:"unchecked,omitempty"`
	Page       *catalog.Continuation `json:"continuation,omitzero"`
}

// list answers with one page of containers, which describe turns into rows.
func list[Row any](ctx context.Context, c *catalog.Call, in *listInput, describe func(engine, []media.Container) ([]Row, []catalog.Problem)) (catalog.Result, error) {
	e, err := engineOf(c)
	if err != nil {
		return nil, err
	}
	pager, err := c.Pager(e.Name, in.Paging)
	if err != nil {
		return nil, err
	}
	var unreadable *catalog.Problem
	page, continuation, err := catalog.PageOf(pager, func() (all catalog.Listing[media.Container, []string], err error) {
		if all.Records, err = c.Stack.VisibleContainers(ctx, e.Client); err != nil {
			unreadable = catalog.ProblemOf(e.Name, fault.From(err))
			return all, err
		}
		if in.Container == "" {
			all.Note = c.Stack.MissingContainers(all.Records)
			return all, nil
		}
		one, err := pick(all.Records, in.Container)
		all.Records = []media.Container{one}
		return all, err
	})
	if unreadable != nil {
		return catalog.Answer(listing[Row]{Status: "unavailable", Unchecked: []catalog.Problem{*unreadable}}), nil
	}
	if err != nil {
		return nil, err
	}
	answer := listing[Row]{Status: "ok", Missing: page.Note}
	answer.Containers, answer.Unchecked = describe(e, page.Records)
	if continuation.HasMore || pager.Resumed {
		answer.Page = continuation
	}
	if len(page.Records) == 0 {
		answer.Note = "No container is visible. " + howToShow
	}
	return catalog.Answer(answer), nil
}

func overview(ctx context.Context, c *catalog.Call, in *listInput) (catalog.Result, error) {
	return list(ctx, c, in, func(_ engine, page []media.Container) ([]media.Container, []catalog.Problem) {
		rows := slices.Clone(page)
		if in.Container == "" {
			for i := range rows {
				rows[i].Mounts = nil // They would double the answer.
			}
		}
		return rows, nil
	})
}

type useRow struct {
	Name  string `json:"name"`
	State string `json:"state"`
	media.ContainerUse
}

func stats(ctx context.Context, c *catalog.Call, in *listInput) (catalog.Result, error) {
	return list(ctx, c, in, func(e engine, page []media.Container) (rows []useRow, unchecked []catalog.Problem) {
		for _, part := range stack.Gather(page, func(container media.Container) (media.ContainerUse, error) {
			if container.State != media.ContainerRunning {
				return media.ContainerUse{}, nil
			}
			return e.Client.ContainerUse(ctx, container)
		}) {
			rows = append(rows, useRow{part.From.Name, part.From.State, part.Value})
			if part.Err != nil {
				unchecked = append(unchecked, *catalog.ProblemOf(part.From.Name, part.Err))
			}
		}
		return rows, unchecked
	})
}

// Grade implements catalog.Graded.
func (l listing[Row]) Grade() gate.Status { return catalog.PartialIf(len(l.Unchecked) > 0) }
