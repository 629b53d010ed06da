package docker

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	visibleLabel   = "bosun.enable"
	usualGrace     = 10 * time.Second
	longestGrace   = 5 * time.Minute
	inspectsAtOnce = 8
)

type summaryJSON struct {
	ID     string `json:"Id"`
	Names  []string
	Labels map[string]string
	Ports  []struct {
		PrivatePort, PublicPort int
		Type                    string
	}
}

// name passes over the aliases that links add, which read /other/alias.
func (s summaryJSON) name() string {
	for _, name := range s.Names {
		if name = strings.TrimPrefix(name, "/"); !strings.Contains(name, "/") {
			return name
		}
	}
	return ""
}

// ports lists the published ones, which the engine repeats for IPv4 and IPv6.
func (s summaryJSON) ports() (ports []string) {
	for _, port := range s.Ports {
		if port.PublicPort != 0 {
			ports = append(ports, fmt.Sprintf("%d:%d/%s", port.PublicPort, port.PrivatePort, redact.Label(port.Type)))
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

type detailJSON struct {
	RestartCount int
	State        struct {
		Status, StartedAt string
		ExitCode          int
		OOMKilled         bool
		Health            struct{ Status string }
	}
	Config struct {
		Image       string
		Tty         bool
		Env         []string
		StopTimeout int
	}
	HostConfig struct{ NetworkMode string }
	Mounts     []struct {
		Source, Destination string
		RW                  bool
	}
}

func (c *Client) inspect(ctx context.Context, id string) (detail detailJSON, err error) {
	err = c.about(ctx, id, upstream.Request{Path: "json"}, &detail)
	return detail, err
}

// Containers returns the visible containers. The others are never asked about.
func (c *Client) Containers(ctx context.Context, named []string) ([]media.Container, error) {
	var rows []summaryJSON
	if err := c.get(ctx, "containers/json", url.Values{"all": {"true"}}, &rows); err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row summaryJSON) bool {
		return row.name() == "" || row.Labels[visibleLabel] != "true" && !slices.Contains(named, row.name())
	})
	slices.SortFunc(rows, func(a, b summaryJSON) int { return strings.Compare(a.name(), b.name()) })

	details, failures := make([]detailJSON, len(rows)), make([]error, len(rows))
	turns := make(chan struct{}, inspectsAtOnce)
	var group sync.WaitGroup
	for i, row := range rows {
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			failures[i] = fault.Guard(func() (err error) {
				details[i], err = c.inspect(ctx, row.ID)
				return err
			})
		})
	}
	group.Wait()

	containers := []media.Container{}
	for i, row := range rows {
		if failures[i] == nil {
			containers = append(containers, details[i].container(row, rows))
		} else if !fault.Is(failures[i], fault.StaleReference) { // Else it was removed after the listing.
			return nil, failures[i]
		}
	}
	return containers, nil
}

func (d detailJSON) container(row summaryJSON, visible []summaryJSON) media.Container {
	image, _, _ := strings.Cut(d.Config.Image, "@")
	c := media.Container{
		ID: row.ID, Name: redact.Plain(row.name(), redact.LabelCap), Image: redact.Plain(image, redact.LabelCap),
		State: cmp.Or(redact.Label(d.State.Status), "unknown"), Restarts: d.RestartCount, Run: d.State.StartedAt, Ports: row.ports(),
		Grace: min(max(time.Duration(d.Config.StopTimeout)*time.Second, usualGrace), longestGrace),
	}
	_ = c.Started.UnmarshalText([]byte(d.State.StartedAt))
	switch c.State {
	case media.ContainerRunning:
		// A stopped container keeps its last verdict, which says nothing any more.
		if d.State.Health.Status != "none" {
			c.Health = redact.Label(d.State.Health.Status)
		}
	case "exited", "stopped", "dead", media.ContainerRestarting:
		c.ExitCode, c.OutOfMemory = &d.State.ExitCode, d.State.OOMKilled
	}
	owner, shares := strings.CutPrefix(d.HostConfig.NetworkMode, "container:")
	c.OwnNetwork = !shares && owner != "host"
	for _, other := range visible {
		if shares && (other.ID == owner || other.name() == owner) {
			c.NetworkOf = redact.Plain(other.name(), redact.LabelCap)
		}
	}
	for _, m := range d.Mounts {
		c.Mounts = append(c.Mounts, media.Mount{Source: m.Source, Destination: m.Destination, ReadOnly: !m.RW})
	}
	slices.SortFunc(c.Mounts, func(a, b media.Mount) int { return strings.Compare(a.Destination, b.Destination) })
	return c
}

type cpuJSON struct {
	Usage struct {
		Total  float64   `json:"total_usage"`
		PerCPU []float64 `json:"percpu_usage"`
	} `json:"cpu_usage"`
	System float64 `json:"system_cpu_usage"`
	Online int     `json:"online_cpus"`
}

// Counters are floats because "no limit" is the largest unsigned number.
type statsJSON struct {
	CPU    cpuJSON `json:"cpu_stats"`
	Before cpuJSON `json:"precpu_stats"`
	Memory struct {
		Usage float64            `json:"usage"`
		Limit float64            `json:"limit"`
		Stats map[string]float64 `json:"stats"`
	} `json:"memory_stats"`
	Networks map[string]struct {
		Received int64 `json:"rx_bytes"`
		Sent     int64 `json:"tx_bytes"`
	} `json:"networks"`
}

// ContainerUse takes a second or two, which the engine spends between its two samples.
func (c *Client) ContainerUse(ctx context.Context, container media.Container) (media.ContainerUse, error) {
	var stats statsJSON
	err := c.about(ctx, container.ID, upstream.Request{Path: "stats", Query: url.Values{"stream": {"false"}}}, &stats)
	return stats.use(), err
}

func (s statsJSON) use() (use media.ContainerUse) {
	spent, passed := s.CPU.Usage.Total-s.Before.Usage.Total, s.CPU.System-s.Before.System
	if cores := cmp.Or(s.CPU.Online, len(s.CPU.Usage.PerCPU)); s.Before.System > 0 && passed > 0 && spent >= 0 && cores > 0 {
		use.CPUPercent = new(math.Round(spent/passed*float64(cores)*1000) / 10)
	}
	// Without the memory cgroup, as on a stock Raspberry Pi, all of these are missing.
	if memory := s.Memory; memory.Usage > 0 {
		if cached := cmp.Or(memory.Stats["cache"], memory.Stats["inactive_file"]); cached < memory.Usage {
			memory.Usage -= cached
		}
		use.Memory = new(int64(memory.Usage))
		if memory.Limit > 0 && memory.Limit < 1<<60 {
			use.MemoryLimit = new(int64(memory.Limit))
		}
	}
	var received, sent int64
	for _, network := range s.Networks {
		received, sent = received+network.Received, sent+network.Sent
		use.Received, use.Sent = &received, &sent
	}
	return use
}
