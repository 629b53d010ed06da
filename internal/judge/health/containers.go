package health

import (
	"fmt"
	"slices"
	"time"

	"bosun/internal/lists"
	"bosun/internal/media"
)

const (
	// A container that has been restarted this often, and was again this recently, is crashing.
	crashRestarts = 3
	crashWindow   = 10 * time.Minute
	// After a reboot the engine starts all containers within this many seconds.
	startedTogether = 5

	readLog = "Read its log (containers_query, view logs), correct the cause"
)

// cleanExits are the codes of a container that ended by itself, or was told to stop.
var cleanExits = []int{0, 137, 143}

func (f *Facts) containers() []Finding {
	var findings []Finding
	for _, instance := range f.Instances {
		for _, name := range instance.MissingContainers {
			findings = append(findings, instance.about(Finding{
				Severity: Warning,
				Area:     Containers,
				Problem:  fmt.Sprintf("There is no container named %s.", name),
				Cause:    "bosun's settings name it, but it was removed or renamed.",
				Fix:      "Create it again, or correct the name in config.yaml.",
			}))
		}

		for _, container := range instance.Containers {
			if finding, faulty := f.containerFinding(instance, container); faulty {
				findings = append(findings, finding)
			}
		}
	}

	return findings
}

// containerFinding weighs a container's fault by what depends on it.
func (f *Facts) containerFinding(engine *Instance, c media.Container) (Finding, bool) {
	dependents := lists.Where(engine.Containers, func(other media.Container) bool { return other.NetworkOf == c.Name })
	needed := len(c.Instances)+len(dependents) > 0

	trouble, faulty := troubleOf(c, engine.Containers, needed, f.Now)
	if !faulty {
		return Finding{}, false
	}

	finding := Finding{
		Severity:  Warning,
		Area:      Containers,
		Instances: slices.Clone(c.Instances),
		Problem:   fmt.Sprintf("The container %s %s.", c.Name, trouble.state),
		Cause:     trouble.cause,
		Fix:       trouble.fix,
	}

	switch {
	case !c.Up() && f.allAnswer(c.Instances):
		// An app that answers is not in a container that is down, whatever that is called.
		finding.Severity = Notice
	case needed && !trouble.recovered:
		finding.Severity = Error
	}

	if len(dependents) > 0 {
		names := lists.Map(dependents, func(dependent media.Container) string { return dependent.Name })
		finding.Problem += " These use its network: " + listed(names) + "."
		finding.Fix += ", then restart those that use its network"
	}
	finding.Fix += "."

	for _, dependent := range dependents {
		finding.Instances = lists.AppendNew(finding.Instances, dependent.Instances...)
	}
	if len(finding.Instances) == 0 {
		finding = engine.about(finding)
	}

	return finding, true
}

// allAnswer reports whether there are any instances, and bosun can use each.
func (f *Facts) allAnswer(names []string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(f.Instances, func(i *Instance) bool { return i.Name == name && i.Down == nil }) {
			return false
		}
	}

	return len(names) > 0
}

// containerTrouble is what is wrong with one container. Its fix lacks the full stop.
type containerTrouble struct {
	state string
	cause string
	fix   string
	// recovered is set when the container works for now.
	recovered bool
}

// troubleOf judges one container. One that is not needed may be meant to be stopped.
func troubleOf(c media.Container, all []media.Container, needed bool, now time.Time) (containerTrouble, bool) {
	exitCode := 0
	if c.ExitCode != nil {
		exitCode = *c.ExitCode
	}
	network, _ := lists.Find(all, func(other media.Container) bool { return other.Name == c.NetworkOf })

	var trouble containerTrouble
	switch {
	case c.OutOfMemory:
		trouble.state = "was killed"
		trouble.cause = "It ran out of memory."
		trouble.fix = "Raise its memory limit, or free memory on the host, and start it"
	case c.State == media.ContainerRestarting:
		trouble.state = "keeps restarting"
		trouble.cause = fmt.Sprintf("It exits with code %d as it starts.", exitCode)
		trouble.fix = readLog + ", and restart it"
	case c.State == media.ContainerPaused:
		trouble.state = "is paused"
		trouble.cause = "Someone, or a backup job, paused it."
		trouble.fix = "Unpause it on the host"
	case !c.Up() && !slices.Contains(cleanExits, exitCode):
		trouble.state = "has crashed"
		trouble.cause = fmt.Sprintf("It exited with code %d.", exitCode)
		trouble.fix = readLog + ", and start it"
	case !c.Up() && needed:
		trouble.state = "is not running"
		trouble.cause = "It was stopped, or never started."
		trouble.fix = "Start it (containers_change)"
	case c.Health == media.ContainerUnhealthy:
		trouble.state = "is unhealthy"
		trouble.cause = "Its own health check fails."
		trouble.fix = readLog + ", and restart it"
	case c.Up() && c.Restarts >= crashRestarts && now.Sub(c.Started.UTC()) < crashWindow:
		trouble.state = "keeps restarting"
		trouble.cause = fmt.Sprintf("The engine has had to restart it %d times, last a few minutes ago.", c.Restarts)
		trouble.fix = readLog
		trouble.recovered = true
	case c.Up() && network.State == media.ContainerRunning && network.Started > c.Started+startedTogether:
		trouble.state = "has lost its network"
		trouble.cause = fmt.Sprintf("It uses the network of %s, which has been restarted since.", network.Name)
		trouble.fix = "Restart it (containers_change)"
	default:
		return trouble, false
	}

	return trouble, true
}
