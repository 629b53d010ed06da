package admin

import (
	"context"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/stack"
)

// service is an instance without its address or credentials.
type service struct {
	Instance string `json:"instance"`
	App      string `json:"app"`
	// State is disabled or enabled, or once checked, ok or failing.
	State          string           `json:"state"`
	Version        string           `json:"version,omitzero"`
	ReadOnly       bool             `json:"readOnly,omitzero"`
	QualityProfile string           `json:"defaultQualityProfile,omitzero"`
	RootFolder     string           `json:"defaultRootFolder,omitzero"`
	Error          *catalog.Problem `json:"error,omitzero"`
}

func services(ctx context.Context, s *stack.Stack, instances []config.Instance, check bool) []service {
	rows := make([]service, len(instances))
	for at, part := range stack.Gather(instances, func(i config.Instance) (string, error) {
		member := slices.IndexFunc(s.Members, func(m stack.Member[stack.Adapter]) bool { return m.Name == i.Name })
		if !check || member < 0 {
			return "", nil
		}
		return s.Members[member].Client.Check(ctx, 0)
	}) {
		i := part.From
		rows[at] = service{i.Name, i.App.Name, "enabled", part.Value, i.ReadOnly, i.QualityProfile, i.RootFolder, catalog.ProblemOf("", part.Err)}
		switch {
		case !i.Enabled:
			rows[at].State = "disabled"
		case part.Err != nil:
			rows[at].State = "failing"
		case check:
			rows[at].State = "ok"
		}
	}
	return rows
}

func instanceNamed(settings *config.Settings, name string) (config.Instance, error) {
	instance, found := settings.Instance(name)
	if found {
		return instance, nil
	}
	var names []string
	for _, i := range settings.Instances {
		names = append(names, i.Name)
	}
	failure := fault.New(fault.InvalidInput, "instance names no configured app.").Fix("The owner adds apps with `bosun setup` or in the dashboard.")
	if names != nil {
		failure = failure.Fix("Use one of: %s. %s", strings.Join(names, ", "), failure.Remedy)
	}
	return instance, failure
}

type servicesArgs struct {
	View     string `json:"view" arg:"enum=configured,check,supported" doc:"configured (default); check also tests each; supported lists what can be added"`
	Instance string `json:"instance" arg:"len=64"`
}

type supported struct {
	App        string `json:"app"`
	Configured bool   `json:"configured"`
	Variables  string `json:"variables"`
}

func servicesQueryTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "services_query", Group: "services", Doc: "List the apps that bosun is connected to, with their defaults. Never shows an address or credential.",
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{}, func(ctx context.Context, c *catalog.Call, in *servicesArgs) (catalog.Result, error) {
			settings := c.Stack.Settings
			if in.View == "supported" {
				return catalog.Answer(map[string]any{
					"apps": supportedApps(settings),
					"note": "The owner enters addresses and credentials with `bosun setup`, in the dashboard or as these variables. Never in chat.",
				}), nil
			}
			instances := settings.Instances
			if in.Instance != "" {
				instance, err := instanceNamed(settings, in.Instance)
				if err != nil {
					return nil, err
				}
				instances = []config.Instance{instance}
			}
			return catalog.Answer(map[string]any{"count": len(instances), "services": services(ctx, c.Stack, instances, in.View == "check")}), nil
		})},
	}
}

func supportedApps(settings *config.Settings) (rows []supported) {
	for _, app := range settings.Apps {
		configured := slices.ContainsFunc(settings.Instances, func(i config.Instance) bool { return i.App.Name == app.Name })
		suffixes := []string{"URL"}
		switch {
		case app.Login == config.UserAndPassword:
			suffixes = append(suffixes, "USERNAME", "PASSWORD")
		case app.Login == config.PasswordAlone:
			suffixes = append(suffixes, "PASSWORD")
		case app.Key != "":
			suffixes = append(suffixes, app.Key)
		}
		for i, suffix := range suffixes {
			suffixes[i] = config.Instance{Name: app.Name, App: app}.Variable(suffix)
		}
		rows = append(rows, supported{app.Name, configured, strings.Join(suffixes, " ")})
	}
	return rows
}
