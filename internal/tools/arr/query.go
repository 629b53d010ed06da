package arr

import (
	"context"
	"reflect"
	"sync"

	"bosun/internal/catalog"
	"bosun/internal/catalog/jsontree"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/stack"
)

// scopeArgs choose the instances that a read covers and how much it shows.
type scopeArgs struct {
	Applications []string `json:"applications" arg:"enum=sonarr,radarr,prowlarr items=3"`
	onInstance
	Detail string `json:"detail" arg:"enum=summary,full"`
}

func (s scopeArgs) selection() selection { return selection{s.Applications, s.Instance} }

// queryArgs are taken by all five query tools.
type queryArgs struct {
	scopeArgs
	catalog.Paging
	Projection []string `json:"projection" arg:"len=64 items=64" doc:"paths in data to keep"`
}

func (q queryArgs) common() queryArgs { return q }

type queryInput interface{ common() queryArgs }

// checked is an input with a rule between its arguments.
type checked interface{ check() error }

// referring is an input with arguments that take either a name or a reference.
type referring interface{ references() []string }

// query makes a read that runs on each of its instances at once, so that a dead one costs only its own part.
func query[In queryInput, Data any](spec catalog.Spec, read func(context.Context, *task, *In) (Data, error)) *catalog.Operation {
	spec.Data = []reflect.Type{reflect.TypeFor[Data]()}
	shape := sync.OnceValue(func() *jsontree.Shape { return jsontree.ShapeOf(spec.Data...) })
	return catalog.Read(spec, func(ctx context.Context, c *catalog.Call, in *In) (catalog.Result, error) {
		args := (*in).common()
		if rules, ok := any(in).(checked); ok {
			if err := rules.check(); err != nil {
				return nil, err
			}
		}
		if more, ok := any(in).(referring); ok {
			c.References = append(c.References, more.references()...)
		}
		all, err := tasks(c, args.selection())
		if err != nil {
			return nil, err
		}
		result := newEnvelope(inParallel(withPagers(all, args.Paging), func(t *task) (data any, err error) {
			err = t.attempt(ctx, func() error {
				found, err := read(ctx, t, in)
				if err == nil {
					data, err = trim(found, shape(), args.Detail, args.Projection)
				}
				return err
			})
			return data, err
		})...)
		result.Warnings = projectionWarnings(shape(), args)
		return result, nil
	})
}

// withPagers gives each task its pager. A cursor selects the one instance that it came from.
func withPagers(all []*task, paging catalog.Paging) []*task {
	for _, t := range all {
		if t.refusal != nil {
			continue
		}
		pager, err := t.Pager(t.arr.Name, paging)
		if t.pager, t.refusal = pager, fault.From(err); err == nil && pager.Resumed {
			return []*task{t}
		}
	}
	return all
}

func inParallel(all []*task, work func(*task) (any, error)) []outcome {
	parts := stack.Gather(all, func(t *task) (any, error) {
		if t.refusal != nil {
			return nil, t.refusal
		}
		return work(t)
	})
	return lists.Map(parts, func(part stack.Part[*task, any]) outcome {
		o := part.From.outcome(part.Err)
		if part.Err == nil {
			o.Data = part.Value
		}
		return o
	})
}
