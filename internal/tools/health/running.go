package health

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

const (
	// A container that has been restarted this often, and was again this recently, is crashing.
	crashRestarts = 3
	crashWindow   = 10 * time.Minute
	// After a reboot the engine starts all containers at once.
	startedTogether = 5
	readLog         = "Read its log (containers_query, view logs), correct the cause"
)

func (f *facts) silent() bool {
	return f.down != nil && (f.down.Code == fault.Unavailable || f.down.Code == fault.Timeout || f.down.Status >= 500)
}

// access finds the instances that bosun cannot use. Where a container's state is the cause, that is the finding.
func access(w world) (found []Finding) {
	for _, f := range w {
		if c, linked := w.containerOf(f.Name); f.down == nil || f.silent() && linked && c.State != media.ContainerRunning {
			continue
		}
		severity, problem := Error, "bosun cannot use it."
		switch {
		case f.App.Can(media.RunsContainers):
			severity, problem = Warning, "Containers cannot be seen." // The stack itself works without.
		case f.silent():
			problem = "It does not answer."
		case f.down.Code == fault.Authentication:
			problem = "It does not accept bosun's credential."
		case f.down.Code == fault.Unsupported:
			problem = "Its version is not supported."
		}
		found = append(found, f.found(severity, Access, problem, f.down.Message, f.down.Remedy))
	}
	return found
}

func containers(w world, now time.Time) (found []Finding) {
	for _, engine := range w {
		for _, name := range engine.missing {
			found = append(found, engine.found(Warning, Containers, fmt.Sprintf("There is no container named %s.", name),
				"bosun's settings name it, but it was removed or renamed.", "Create it again, or correct the name in "+config.FileName+"."))
		}
		for _, c := range engine.containers {
			f, faulty := containerFault(c, engine.containers, now)
			// An app that answers is not in a container that is down, whatever that is called.
			answering := lists.Where(c.Instances, func(name string) bool {
				return slices.ContainsFunc(w, func(f *facts) bool { return f.Name == name && f.down == nil })
			})
			if !c.Up() && len(c.Instances) > 0 && len(answering) == len(c.Instances) {
				f.Severity = Notice
			}
			if faulty {
				if f.Instances == nil {
					f.Instances = []string{engine.Name}
				}
				found = append(found, f)
			}
		}
	}
	return found
}

// containerFault judges one container. One that nothing depends on may be meant to be stopped.
func containerFault(c media.Container, all []media.Container, now time.Time) (f Finding, faulty bool) {
	f = Finding{Severity: Warning, Area: Containers, Instances: c.Instances}
	riders := lists.Where(all, func(other media.Container) bool { return other.NetworkOf == c.Name })
	needed := len(c.Instances)+len(riders) > 0
	if needed {
		f.Severity = Error
	}
	exit := *cmp.Or(c.ExitCode, new(0))
	network, _ := lists.Find(all, func(other media.Container) bool { return other.Name == c.NetworkOf })
	var state string
	switch {
	case c.OutOfMemory:
		state, f.Cause, f.Fix = "was killed", "It ran out of memory.", "Raise its memory limit, or free memory on the host, and start it"
	case c.State == media.ContainerRestarting:
		state, f.Cause, f.Fix = "keeps restarting", fmt.Sprintf("It exits with code %d as it starts.", exit), readLog+", and restart it"
	case c.State == media.ContainerPaused:
		state, f.Cause, f.Fix = "is paused", "Someone, or a backup job, paused it.", "Unpause it on the host"
	// 137 and 143 are what being told to stop leaves behind.
	case !c.Up() && !slices.Contains([]int{0, 137, 143}, exit):
		state, f.Cause, f.Fix = "has crashed", fmt.Sprintf("It exited with code %d.", exit), readLog+", and start it"
	case !c.Up() && needed:
		state, f.Cause, f.Fix = "is not running", "It was stopped, or never started.", "Start it (containers_change)"
	case c.Health == media.ContainerUnhealthy:
		state, f.Cause, f.Fix = "is unhealthy", "Its own health check fails.", readLog+", and restart it"
	case c.Up() && c.Restarts >= crashRestarts && now.Sub(c.Started.UTC()) < crashWindow:
		f.Severity = Warning
		state, f.Cause, f.Fix = "keeps restarting", fmt.Sprintf("The engine has had to restart it %d times, last a few minutes ago.", c.Restarts), readLog
	case c.Up() && network.State == media.ContainerRunning && network.Started > c.Started+startedTogether:
		state, f.Cause, f.Fix = "has lost its network", fmt.Sprintf("It uses the network of %s, which has been restarted since.", network.Name), "Restart it (containers_change)"
	default:
		return f, false
	}
	f.Problem = fmt.Sprintf("The container %s %s.", c.Name, state)
	if len(riders) > 0 {
		f.Problem += " These use its network: " + listed(lists.Map(riders, func(c media.Container) string { return c.Name })) + "."
		f.Fix += ", then restart those that use its network"
	}
	for _, rider := range riders {
		f.Instances = lists.AppendNew(slices.Clip(f.Instances), rider.Instances...)
	}
	f.Fix += "."
	return f, true
}

func downloadClients(w world) (found []Finding) {
	for _, f := range w {
		if f.status.Value.Connection == media.Disconnected {
			found = append(found, f.found(Error, Downloads, "It is offline, so nothing downloads.", "It reports no connection to the internet, as when its VPN is down.",
				"Restore the VPN or the network interface that it is bound to. Blocklist nothing: the releases are not at fault."))
		}
		if f.status.Value.Paused {
			found = append(found, f.found(Warning, Downloads, "Its whole queue is paused.", "A person, a schedule, a quota or a lack of disk space paused it.",
				"Resume it (downloads_change) if that is not meant."))
		}
	}
	return found
}
