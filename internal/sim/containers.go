package sim

import (
	"strings"

	"bosun/internal/sim/docker"
	"bosun/internal/sim/host"
)

// Containers is the container engine.
type Containers struct{ Docker *docker.Engine }

// buildContainers comes last, and gives every app before it a container.
func (s *Stack) buildContainers(config host.Config) []Member {
	var apps []string
	for _, line := range s.Env() {
		variable, _, _ := strings.Cut(line, "=")
		if app, ok := strings.CutSuffix(variable, "_URL"); ok {
			apps = append(apps, strings.ReplaceAll(strings.ToLower(app), "_", "-"))
		}
	}
	s.Docker = docker.New(config, apps)
	return []Member{s.Docker}
}
