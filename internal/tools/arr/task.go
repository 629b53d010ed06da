package arr

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/stack"
)

// task is one call's work on one instance.
type task struct {
	*catalog.Call
	app string
	// arr is nil when refusal says why there is nothing to work on.
	arr     *stack.Arr
	refusal *fault.Error
	// held is what each of the call's references stands for.
	held map[string]*handle

	version     string
	unavailable bool
	warnings    []string

	pager        *catalog.Pager
	continuation *catalog.Continuation
	snapshotAge  *int
}

// onInstance is the argument that every tool takes.
type onInstance struct {
	Instance string `json:"instance" arg:"len=64"`
}

func (o onInstance) selection() selection { return selection{instance: o.Instance} }

// selection is what a call says about where it goes, besides its references.
type selection struct {
	apps     []string
	instance string
}

func (t *task) warn(format string, args ...any) {
	t.warnings = lists.AppendNew(t.warnings, fmt.Sprintf(format, args...))
}

// tasks works out the instances that a call is for: those of its references,
// else the one it names, else every one of the apps it names or supports.
func tasks(c *catalog.Call, s selection) ([]*task, error) {
	held, only, err := referenced(c)
	if err != nil {
		return nil, err
	}
	if s.instance != "" {
		name := strings.ToLower(strings.ReplaceAll(s.instance, "_", "-"))
		named := c.Stack.Arr(name)
		switch {
		case only != nil && named != only:
			return nil, fault.New(fault.InvalidInput, "The references are %s's, but instance names another.", only.Name).
				Fix("Leave instance out, or use references from that instance.")
		case named == nil && slices.Contains(allApps, name) && !c.Stack.Has(name):
			s.apps = []string{name}
		case named == nil:
			return nil, fault.New(fault.InvalidInput, "instance names no enabled instance.").Fix("Use one of: %s.", strings.Join(stack.NamesOf(c.Stack.Arrs), ", "))
		case only == nil && s.apps != nil && !slices.Contains(s.apps, named.App.Name):
			return nil, fault.New(fault.InvalidInput, "instance %s is not one of the applications named.", name).Fix("Give only one of the two.")
		}
		only = named
	}
	if only != nil {
		s.apps = []string{only.App.Name}
	} else if s.apps == nil {
		s.apps = c.Operation.Apps
	}
	var all []*task
	for _, app := range allApps {
		if !slices.Contains(s.apps, app) {
			continue
		}
		arrs := c.Stack.ArrsOf(app)
		if only != nil {
			arrs = []*stack.Arr{only}
		}
		if refusal := refuseApp(c, app, len(arrs) > 0); refusal != nil {
			all = append(all, &task{Call: c, app: app, refusal: refusal})
			continue
		}
		for _, arr := range arrs {
			all = append(all, &task{Call: c, app: app, arr: arr, held: held})
		}
	}
	return all, nil
}

func referenced(c *catalog.Call) (held map[string]*handle, on *stack.Arr, err error) {
	held = map[string]*handle{}
	for _, token := range c.References {
		if held[token], err = resolve(c, token); err != nil {
			return nil, nil, err
		}
	}
	for _, token := range c.References {
		arr := c.Stack.Arr(held[token].instance)
		if on != nil && arr != on {
			return nil, nil, fault.New(fault.InvalidInput, "The references are from both %s and %s.", on.Name, arr.Name).Fix("Make one call for each.")
		}
		on = arr
	}
	return held, on, nil
}

func refuseApp(c *catalog.Call, app string, configured bool) *fault.Error {
	if !slices.Contains(c.Operation.Apps, app) {
		return fault.New(fault.Unsupported, "%s does not apply to %s.", strings.TrimSpace(c.Tool.Name+" "+c.Operation.Name), app).
			Fix("Use it with %s, and with references from there.", strings.Join(c.Operation.Apps, " or "))
	}
	if !configured {
		return fault.New(fault.Unconfigured, "%s is not configured.", app).
			Fix("Name only the applications you have. The owner adds one with `bosun setup`, or with %s_URL and %[1]s_API_KEY and a restart.", strings.ToUpper(app))
	}
	return nil
}

// attempt runs work once the instance has passed its version check.
func (t *task) attempt(ctx context.Context, work func() error) (err error) {
	if t.version, err = t.arr.Check(ctx, servarr.VersionMaxAge); err != nil {
		t.unavailable = true
		return err
	}

	// A later page comes from the first one's reading.
	if t.pager == nil || !t.pager.Resumed {
		err = t.checkReferences()
	}
	if err == nil {
		err = work()
	}
	if fault.Is(err, fault.Unavailable) || fault.Is(err, fault.Authentication) {
		// The check passed from memory. Ask again, so that the status does not depend on its age.
		_, recheck := t.arr.Check(ctx, 0)
		t.unavailable = recheck != nil
	}
	return err
}

// outcome reports the task as done, or as failed with failure.
func (t *task) outcome(failure *fault.Error) outcome {
	o := outcome{Application: t.app, Status: statusError, Warnings: t.warnings, Error: newProblem(failure, t.app)}
	if t.arr != nil {
		o.Instance = t.arr.Name
	}
	switch {
	case failure == nil:
		o.Status, o.Continuation, o.SnapshotAge = statusOK, t.continuation, t.snapshotAge
	case failure.Code == fault.Unconfigured:
		o.Status = statusUnconfigured
	case failure.Code == fault.Unsupported:
		o.Status = statusUnsupported
	case t.unavailable:
		o.Status = statusUnavailable
	}
	return o
}
