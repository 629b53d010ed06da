package media

import (
	"context"
	"time"
)

// The states and health verdicts of a container that bosun reasons about.
const (
	ContainerRunning    = "running"
	ContainerRestarting = "restarting"
	ContainerPaused     = "paused"
	ContainerUnhealthy  = "unhealthy"
)

// Container is what may be known of a container: never its environment, command line or labels.
type Container struct {
	ID   string `json:"-"`
	Name string `json:"name"`
	// Instances are the configured apps that run in it.
	Instances []string `json:"instances,omitempty"`
	State     string   `json:"state"`
	// Health is blank unless the container runs and has a health check.
	Health   string `json:"health,omitzero"`
	Restarts int    `json:"restarts"`
	// ExitCode is set once it has stopped.
	ExitCode    *int   `json:"exitCode,omitzero"`
	OutOfMemory bool   `json:"outOfMemory,omitzero"`
	Started     Time   `json:"startedAt,omitzero"`
	Image       string `json:"image"`
	// NetworkOf names the visible container, such as a VPN, whose network this one uses.
	NetworkOf string   `json:"networkOf,omitzero"`
	Ports     []string `json:"ports,omitempty"`
	Mounts    []Mount  `json:"mounts,omitempty"`

	// OwnNetwork is set when localhost inside it reaches nothing but itself.
	OwnNetwork bool `json:"-"`
	// Run differs after every start.
	Run string `json:"-"`
	// Grace is how long it is given to stop before it is killed.
	Grace time.Duration `json:"-"`
}

// Up reports whether the container has a process, or is about to have one again.
func (c Container) Up() bool {
	return c.State == ContainerRunning || c.State == ContainerRestarting || c.State == ContainerPaused
}

// Mount is a folder or volume of the host, and where a container sees it.
type Mount struct {
	Source      string `json:"source,omitzero"`
	Destination string `json:"destination"`
	ReadOnly    bool   `json:"readOnly,omitzero"`
}

// ContainerUse is what a running container consumes. What the engine does not measure is nil.
type ContainerUse struct {
	// CPUPercent is 100 for one whole core.
	CPUPercent  *float64 `json:"cpuPercent,omitzero"`
	Memory      *int64   `json:"memoryBytes,omitzero"`
	MemoryLimit *int64   `json:"memoryLimitBytes,omitzero"`
	Received    *int64   `json:"receivedBytes,omitzero"`
	Sent        *int64   `json:"sentBytes,omitzero"`
}

// LogLine is one cleaned line of a container's output.
type LogLine struct {
	Time   Time   `json:"time,omitzero"`
	Stream string `json:"stream,omitzero"`
	Text   string `json:"text"`
}

// ContainerAction is a change to a container's state.
type ContainerAction string

// The actions.
const (
	StartContainer   ContainerAction = "start"
	StopContainer    ContainerAction = "stop"
	RestartContainer ContainerAction = "restart"
)

// ContainerEngine is Docker or Podman. Its other methods take what Containers returned.
type ContainerEngine interface {
	// Containers returns, by name, those that are named and those labelled bosun.enable=true.
	Containers(ctx context.Context, named []string) ([]Container, error)
	ContainerUse(ctx context.Context, c Container) (ContainerUse, error)
	// ContainerLog returns at most the last lines written since a time, which may be zero.
	ContainerLog(ctx context.Context, c Container, lines int, since Time) ([]LogLine, error)
	ChangeContainer(ctx context.Context, c Container, action ContainerAction) error
}
