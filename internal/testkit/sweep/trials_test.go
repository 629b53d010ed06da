package sweep

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim"
	"bosun/internal/sim/host"
)

const (
	// impatience is the apps' time limit while one of them hangs.
	impatience = 500 * time.Millisecond
	// overdue is far past any limit then in force, even on a busy machine.
	overdue = 3 * time.Minute
	// The default run tries so many faults on each call, besides losing each write, losing its answer
	// and having a proxy answer in the app's place.
	readSample, changeSample = 4, 2
)

// trial is one way for one call to go wrong.
type trial struct {
	// fault hits the request like target: a write once, so that a second one would arrive, and a read every time.
	target sim.Exchange
	fault  host.Fault
	// then hits every read after the target, as when an app goes down in the middle of a write.
	then host.Fault
	// With no target the fault hits every request, and with no fault either, faults fall at random.
	seed uint64
}

func (tr trial) String() string {
	if tr.fault == "" {
		return fmt.Sprint("random faults ", tr.seed)
	}
	if tr.target.App == "" {
		return fmt.Sprint(tr.fault, " everywhere, seed ", tr.seed)
	}
	return fmt.Sprintf("%s then %s at %.150s, seed %d", tr.fault, cmp.Or(tr.then, "none"), identity(tr.target), tr.seed)
}

func (tr trial) choose() func(sim.Exchange) host.Fault {
	if tr.fault == "" {
		return host.Random(tr.seed, 4, slices.DeleteFunc(host.AllFaults(), func(f host.Fault) bool { return waits(f) || f == host.Blank || f == host.EmptyOK })...)
	}
	if tr.target.App == "" {
		return func(sim.Exchange) host.Fault { return tr.fault }
	}
	target, hit := identity(tr.target), false
	return func(x sim.Exchange) host.Fault {
		switch {
		case identity(x) == target && (!hit || !isWrite(x)):
			hit = true
			return tr.fault
		case hit && !isWrite(x):
			return tr.then
		}
		return ""
	}
}

// believable is set where an app says something untrue that bosun cannot tell from the truth: a null is no value.
func (tr trial) believable() bool { return tr.fault == host.Blank }

func waits(f host.Fault) bool { return f == host.Hang || f == host.Stall }

// slow writes are given up to two minutes more than the time limit. Only the full run waits that out, once a call.
func slow(x sim.Exchange) bool {
	return isWrite(x) && (slices.Contains([]string{"bazarr", "docker", "maintainerr"}, x.App) || strings.HasSuffix(x.Path, "/queue/bulk"))
}

var ids = regexp.MustCompile(`[0-9a-fA-F]{8,}|\d+`)

// trials aims at the requests that a call makes when nothing is wrong.
func trials(c call, passed []host.Passage) (all []trial) {
	var always []trial
	seen, waited := map[string]bool{}, false
	for _, p := range passed {
		shape := identity(p.Exchange)
		if !isWrite(p.Exchange) {
			shape = ids.ReplaceAllString(shape, "")
		}
		if seen[shape] {
			continue
		}
		seen[shape] = true
		for _, fault := range host.AllFaults() {
			tr := trial{target: p.Exchange, fault: fault, seed: host.Draw(seed, c.name, shape)}
			switch {
			case !isWrite(p.Exchange) && fault == host.EmptyOK:
				// A container's log or a folder's name can truly be empty.
			case isWrite(p.Exchange) && (fault == host.Drop || fault == host.Reset || fault == host.EmptyOK):
				always = append(always, tr)
			case !slow(p.Exchange) || !waits(fault):
				all = append(all, tr)
			case full && !waited:
				all, waited = append(all, tr), true
			}
		}
		for n := range uint64(3) { // Other fields, and more or fewer of them.
			all = append(all, trial{target: p.Exchange, fault: host.Retype, seed: host.Draw(seed, c.name, shape) + n + 1})
		}
		if isWrite(p.Exchange) {
			// The write never arrives, and reading it back finds nothing either.
			always = append(always, trial{target: p.Exchange, fault: host.Unavailable, then: host.EmptyNotFound})
			for _, then := range []host.Fault{host.Reset, host.NoRoute, host.WebPage, host.Retype} {
				all = append(all, trial{target: p.Exchange, fault: host.Reset, then: then, seed: host.Draw(seed, c.name, shape)})
			}
		}
	}
	if len(seen) > 1 {
		for _, fault := range []host.Fault{host.Hang, host.Reset, host.NoRoute, host.EmptyNotFound, host.WebPage, host.Crash, host.Retype, host.Blank} {
			all = append(all, trial{fault: fault, seed: host.Draw(seed, c.name)})
		}
		all = append(all, trial{seed: host.Draw(seed, c.name, 1)}, trial{seed: host.Draw(seed, c.name, 2)})
	}
	if !full {
		slices.SortFunc(all, func(a, b trial) int { return cmp.Compare(host.Draw(seed, c.name, a), host.Draw(seed, c.name, b)) })
		all = all[:min(len(all), map[bool]int{false: readSample, true: changeSample}[c.changes()])]
	}
	return append(all, always...)
}
