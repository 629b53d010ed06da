package dashboard

import (
	"cmp"
	"context"
	"errors"
	"math"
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
	// Total is 0 for a share, of which the apps give only the free space.
	Total int64 `json:"totalBytes,omitzero"`

	// mounts are the ways in which the apps see it.
	mounts []media.Disk
}

// Used is a percentage, for a disk with a Total.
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
		DisksAndShares(context.Context) ([]media.Disk, error)
	}
	ctx, cancel := context.WithTimeout(ctx, diskPatience)
	defer cancel()
	managers := lists.Where(stack.Having[measurer](apps), func(m stack.Member[measurer]) bool {
		return m.App.Can(media.ManagesTitles | media.ManagesMusic)
	})
	for _, part := range stack.Gather(managers, func(m stack.Member[measurer]) ([]media.Disk, error) { return m.Client.DisksAndShares(ctx) }) {
		if part.Err != nil {
			unread = append(unread, *catalog.ProblemOf(part.From.Name, part.Err))
		}
		for _, mount := range part.Value {
			disks = withMount(disks, part.From.Name, mount)
		}
	}

	// The library is on a share if there is one, or else likely on the largest disk.
	size := func(d disk) int64 { return cmp.Or(d.Total, math.MaxInt64) }
	slices.SortStableFunc(disks, func(a, b disk) int { return cmp.Compare(size(b), size(a)) })
	return disks, unread
}

func withMount(disks []disk, instance string, mount media.Disk) []disk {
	if mount.Free == nil || mount.Total != nil && *mount.Total <= 0 {
		return disks
	}

	at := slices.IndexFunc(disks, func(d disk) bool { return mount.IsOneOf(d.mounts) })
	if at < 0 {
		at = len(disks)
		disks = append(disks, disk{Label: cmp.Or(mount.Label, "/"), Free: *mount.Free})
	}

	d := &disks[at]
	d.mounts = append(d.mounts, mount)
	d.Instances = lists.AppendNew(d.Instances, instance)
	if mount.Total != nil {
		d.Total = *mount.Total
	}
	return disks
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
