package stack

import (
	"context"
	"path"
	"slices"
	"strings"

	"bosun/internal/config"
	"bosun/internal/media"
)

// ContainerNames lists the containers that the settings name, and so make visible.
func (s *Stack) ContainerNames() (names []string) {
	for _, member := range s.Members {
		for _, name := range append([]string{member.Container}, member.Containers...) {
			name = strings.TrimPrefix(name, "/")
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// VisibleContainers reads the containers that bosun may see, each with the instances that run in it.
func (s *Stack) VisibleContainers(ctx context.Context, engine media.ContainerEngine) ([]media.Container, error) {
	containers, err := engine.Containers(ctx, s.ContainerNames())
	for _, member := range s.Members {
		if at := s.containerOf(member.Instance, containers); at >= 0 {
			containers[at].Instances = append(containers[at].Instances, member.Name)
		}
	}
	return containers, err
}

// containerOf goes by the instance's setting, else by its name, else by the image where that leaves no choice.
func (s *Stack) containerOf(instance config.Instance, containers []media.Container) int {
	named := func(name string) int {
		return slices.IndexFunc(containers, func(c media.Container) bool { return c.Name == name })
	}
	if instance.Container != "" {
		return named(strings.TrimPrefix(instance.Container, "/"))
	}
	if at := named(instance.Name); at >= 0 || instance.App.Can(media.RunsContainers) {
		return at
	}
	if slices.ContainsFunc(s.Members, func(m Member[Adapter]) bool { return m.App.Name == instance.App.Name && m.Name != instance.Name }) {
		return -1
	}
	runsApp := func(c media.Container) bool {
		image, _, _ := strings.Cut(path.Base(c.Image), ":")
		return image == instance.App.Name || slices.Contains(instance.App.Images, image)
	}
	at := slices.IndexFunc(containers, runsApp)
	if slices.ContainsFunc(containers[at+1:], runsApp) {
		return -1
	}
	return at
}

// MayServeMedia reports whether a container's name or image is that of any media server, set up or not.
func (s *Stack) MayServeMedia(c media.Container) bool {
	var names []string
	for _, app := range s.Settings.Apps.With(media.ServesMedia) {
		names = append(names, app.Name)
		names = append(names, app.Images...)
	}

	label := strings.ToLower(c.Name + " " + c.Image)

	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(label, name) })
}

// MissingContainers lists the names in the settings that no container has.
func (s *Stack) MissingContainers(visible []media.Container) []string {
	return slices.DeleteFunc(s.ContainerNames(), func(name string) bool {
		return slices.ContainsFunc(visible, func(c media.Container) bool { return c.Name == name })
	})
}
