package docker

import (
	"fmt"

	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes a container engine, which may be Podman.
var App = config.App{
	Name:           "docker",
	Title:          "Docker",
	Subject:        "containers",
	Capabilities:   media.RunsContainers,
	MinimumVersion: fmt.Sprintf("API 1.%d", oldestLevel),
	New:            config.Constructor(New),

	// DOCKER_HOST and its like belong to Docker's own tools.
	AddressVariable: "BOSUN_DOCKER_HOST",
	Options:         config.ContainersOption | config.VersionOption,
	Open:            true,

	Socket: "/var/run/docker.sock",
}
