package health

import (
	"bosun/internal/fault"
	"bosun/internal/media"
)

// access finds the instances that bosun cannot use.
func (f *Facts) access() []Finding {
	var findings []Finding
	for _, instance := range f.Instances {
		if instance.Down == nil {
			continue
		}

		// Where a container's state is the cause, that is the finding.
		container, linked := f.containerOf(instance.Name)
		if instance.silent() && linked && container.State != media.ContainerRunning {
			continue
		}

		findings = append(findings, accessFault(instance))
	}

	return findings
}

func accessFault(instance *Instance) Finding {
	finding := Finding{
		Severity: Error,
		Area:     Access,
		Problem:  "bosun cannot use it.",
		Cause:    instance.Down.Message,
		Fix:      instance.Down.Remedy,
	}

	switch {
	case instance.App.Capabilities.Can(media.RunsContainers):
		finding.Severity = Warning // The stack itself works without.
		finding.Problem = "Containers cannot be seen."
	case instance.silent():
		finding.Problem = "It does not answer."
	case instance.Down.Code == fault.Authentication:
		finding.Problem = "It does not accept bosun's credential."
	case instance.Down.Code == fault.Unsupported:
		finding.Problem = "Its version is not supported."
	}

	return instance.about(finding)
}
