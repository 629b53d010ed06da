package apps

import (
	"context"
	"fmt"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/lists"
	"bosun/internal/stack"
)

// describing names the operation that a call without one goes to.
const describing = "describe"

type describeInput struct {
	App string `json:"app"`
}

type appLine struct {
	App       string   `json:"app"`
	Instances []string `json:"instances,omitempty"`
	Read      []string `json:"apps_read,omitempty"`
	Run       []string `json:"apps_run,omitempty"`
}

type operationLine struct {
	Operation string `json:"operation"`
	Tool      string `json:"tool"`
	Risk      string `json:"risk"`
	Doc       string `json:"does"`
	Arguments string `json:"arguments,omitzero"`
	Paged     bool   `json:"paged,omitzero"`
}

type description struct {
	App        string          `json:"app,omitzero"`
	Instances  []string        `json:"instances,omitempty"`
	Hint       string          `json:"hint"`
	Apps       []appLine       `json:"apps,omitempty"`
	Operations []operationLine `json:"operations,omitempty"`
}

func describe(_ context.Context, c *catalog.Call, in *describeInput) (catalog.Result, error) {
	all := offered(c)
	if in.App == "" {
		brief := description{Hint: "Call apps_read with only app for what each operation does and takes."}
		for _, app := range appsOf(all) {
			own := only(app, all)
			brief.Apps = append(brief.Apps, appLine{app, severalInstances(c.Stack, app), namesIn(readTool, own), namesIn(runTool, own)})
		}
		return catalog.Answer(brief), nil
	}
	full := description{App: in.App, Instances: severalInstances(c.Stack, in.App), Hint: "Put these in the object named arguments. ? is optional, [] a list."}
	for _, op := range only(in.App, all) {
		_, name := split(op)
		line := operationLine{Operation: name, Tool: toolOf(op), Risk: op.Risk.String(), Doc: op.Doc}
		var arguments []string
		for _, a := range op.Arguments() {
			if line.Paged = line.Paged || a.Name == "cursor"; !isFixed(a) {
				arguments = append(arguments, explain(a))
			}
		}
		line.Arguments = strings.Join(arguments, "; ")
		full.Operations = append(full.Operations, line)
	}
	return catalog.Answer(full), nil
}

// explain words an argument for a model that has no schema for it.
func explain(a *catalog.Argument) string {
	kind := a.Type
	switch {
	case a.Enum != nil:
		kind = "one of " + strings.Join(a.Enum, ", ")
	case a.Format == "date":
		kind = "YYYY-MM-DD"
	case a.Format == "time":
		kind = "timestamp"
	case a.Min != nil && a.Max != nil:
		kind = fmt.Sprintf("%s %d-%d", kind, *a.Min, *a.Max)
	}
	if doc := a.Description(); doc != "" {
		kind += ": " + doc
	}
	return fmt.Sprintf("%s (%s)", a.Signature(), kind)
}

func instancesOf(s *stack.Stack, app string) []stack.Member[stack.Adapter] {
	return lists.Where(s.Members, func(m stack.Member[stack.Adapter]) bool { return m.App.Name == app })
}

// severalInstances names an app's instances if there is a choice.
func severalInstances(s *stack.Stack, app string) (names []string) {
	if members := instancesOf(s, app); len(members) > 1 {
		for _, member := range members {
			names = append(names, member.Name)
		}
	}
	return names
}
