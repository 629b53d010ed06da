package dashboard

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"bosun/internal/cache"
	"bosun/internal/catalog"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/store"
	"bosun/internal/tools/admin"
)

const (
	checkLifetime = time.Minute
	// pagePatience is how long a page waits for a check before it says that one is under way.
	pagePatience = 2 * time.Second
	diskPatience = 18 * time.Second
)

// checkup is the state of the stack at one time.
type checkup struct {
	Health  admin.HealthReport `json:"health"`
	Disks   []disk             `json:"disks"`
	Checked media.Time         `json:"checked"`
	// Unread names the apps whose disks could not be read.
	Unread []catalog.Problem `json:"unchecked,omitempty"`
}

type disk struct {
	Label     string   `json:"label"`
	Instances []string `json:"instances"`
	Free      int64    `json:"freeBytes"`
	Total     int64    `json:"totalBytes"`
}

// Used is a percentage.
func (d disk) Used() int64 { return min(max(100-100*d.Free/d.Total, 0), 100) }

// checks shares one checkup between pages, until it is old or the apps have changed.
type checks struct {
	mu     sync.Mutex
	of     *stack.Stack
	latest *cache.Value[*checkup]
}

func (d *Dashboard) checkup(ctx context.Context) (*checkup, error) {
	// With a damaged database no page works, so its fix is all that there is to show.
	if err := d.Core.Store.Verify(); store.IsDamage(err) {
		return nil, err
	}

	c := &d.checks
	c.mu.Lock()
	if apps := d.Core.Catalog.Stack(); apps != c.of {
		c.of, c.latest = apps, cache.NewValue(d.Core.Now, d.check)
	}
	latest := c.latest
	c.mu.Unlock()
	return latest.Get(ctx, checkLifetime)
}

func (d *Dashboard) check(ctx context.Context) (*checkup, error) {
	c := &checkup{Checked: media.At(d.Core.Now())}
	var disks sync.WaitGroup
	disks.Go(func() { c.Disks, c.Unread = readDisks(ctx, d.Core.Catalog.Stack()) })
	defer disks.Wait()
	return c, d.look(ctx, "health_check", args{"all": true}, &c.Health)
}

// readDisks lists each disk once, however many apps see it.
func readDisks(ctx context.Context, apps *stack.Stack) (disks []disk, unread []catalog.Problem) {
	type measurer interface {
		Disks(context.Context) ([]media.Disk, error)
	}
	ctx, cancel := context.WithTimeout(ctx, diskPatience)
	defer cancel()
	managers := lists.Where(stack.Having[measurer](apps), func(m stack.Member[measurer]) bool {
		return m.App.Can(media.ManagesTitles | media.ManagesMusic)
	})
	for _, part := range stack.Gather(managers, func(m stack.Member[measurer]) ([]media.Disk, error) { return m.Client.Disks(ctx) }) {
		if part.Err != nil {
			unread = append(unread, *catalog.ProblemOf(part.From.Name, part.Err))
		}
		for _, seen := range part.Value {
			if seen.Free == nil || seen.Total == nil || *seen.Total <= 0 {
				continue
			}
			const drift = 1e8 // Apps read a busy disk moments apart.
			at := slices.IndexFunc(disks, func(d disk) bool { return d.Total == *seen.Total && max(d.Free-*seen.Free, *seen.Free-d.Free) < drift })
			if at < 0 {
				at, disks = len(disks), append(disks, disk{Label: cmp.Or(seen.Label, "/"), Free: *seen.Free, Total: *seen.Total})
			}
			if !slices.Contains(disks[at].Instances, part.From.Name) {
				disks[at].Instances = append(disks[at].Instances, part.From.Name)
			}
		}
	}
	slices.SortStableFunc(disks, func(a, b disk) int { return cmp.Compare(b.Total, a.Total) })
	return disks, unread
}

// promptCheckup is nil while an app is slow to answer. The page then loads itself again.
func (v *visit) promptCheckup() (*checkup, error) {
	ctx, cancel := context.WithTimeout(v.ctx, pagePatience)
	defer cancel()
	c, err := v.checkup(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		v.w.Header().Set("Refresh", "2")
		return nil, nil
	}
	return c, err
}

func (v *visit) overviewPage() error {
	c, err := v.promptCheckup()
	if err != nil {
		return err
	}
	var recent activityList
	if err := v.look(v.ctx, activityTool, args{"changesOnly": true, "status": "success", "pageSize": 3}, &recent); err != nil {
		return err
	}
	apps, answering := v.appRows(c), 0
	for _, app := range apps {
		if app.State == "ok" {
			answering++
		}
	}
	return v.show("overview", "overview", "Overview", args{
		"Checkup": c, "Apps": apps, "Answering": answering, "Enabled": len(v.Core.Catalog.Stack().Members),
		"Recent": recent.Entries, "Warnings": v.Core.Settings().Warnings,
	})
}

func (v *visit) checkAgain() error {
	v.checks.mu.Lock()
	v.checks.of = nil
	v.checks.mu.Unlock()
	return v.goTo("/", nil)
}
