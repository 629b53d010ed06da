package apps

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/redact"
)

// offered lists the named operations that the caller may use, reads first.
func offered(c *catalog.Call) (all []*catalog.Operation) {
	for _, t := range c.Offer() {
		if t.Name == readTool || t.Name == runTool {
			all = append(all, t.Operations...)
		}
	}
	return slices.DeleteFunc(all, func(op *catalog.Operation) bool { return op.Name == describing })
}

func only(app string, all []*catalog.Operation) []*catalog.Operation {
	return lists.Where(all, func(op *catalog.Operation) bool { return strings.HasPrefix(op.Name, app+".") })
}

// namesIn lists one tool's share of the operations, without their app.
func namesIn(toolName string, all []*catalog.Operation) (names []string) {
	for _, op := range all {
		if _, name := split(op); toolOf(op) == toolName {
			names = append(names, name)
		}
	}
	return names
}

// route finds the operation that a call means. It also takes "app.operation"
// as the operation, and an instance's name as the app.
func route(c *catalog.Call, fixed map[string]any) (string, map[string]any, error) {
	text := func(name string) string {
		value, _ := fixed[name].(string)
		return strings.ToLower(value)
	}
	app, name := strings.ReplaceAll(text("app"), "_", "-"), text("operation")
	if owner, ok := c.Stack.Settings.Apps.Of(app); ok && owner.Name != app {
		fixed["instance"], app = cmp.Or(text("instance"), app), owner.Name
	}
	if prefix, rest, dotted := strings.Cut(name, "."); dotted && (app == "" || app == prefix) {
		app, name = prefix, rest
	}
	all := offered(c)
	describes := c.Tool.Name == readTool && (name == "" || name == describing)
	if describes && app == "" {
		return describing, nil, nil
	}
	own := only(app, all)
	if len(own) == 0 {
		return "", nil, noSuchApp(app, appsOf(all))
	}
	if describes {
		return describing, map[string]any{"app": app}, nil
	}
	at := slices.IndexFunc(own, func(op *catalog.Operation) bool { return op.Name == app+"."+name })
	if at < 0 {
		return "", nil, noSuchOperation(c, app, name, own)
	}
	op := own[at]
	if right := toolOf(op); right != c.Tool.Name {
		return "", nil, fault.New(fault.InvalidInput, "%s is a %s operation, which %s does not do.", op.Name, op.Risk, c.Tool.Name).
			Fix("Call %s with the same app, operation and arguments.", right)
	}
	arguments, err := merged(op, fixed)
	return op.Name, arguments, err
}

// merged gives the operation its own arguments and those fixed ones that it takes, wherever the caller put them.
func merged(op *catalog.Operation, fixed map[string]any) (map[string]any, error) {
	arguments := map[string]any{}
	own, _ := fixed["arguments"].(map[string]any)
	maps.Copy(arguments, own)
	for _, a := range op.Arguments() {
		outer, given := fixed[a.Name]
		if !given || !isFixed(a) {
			continue
		}
		if inner, _ := arguments[a.Name].(string); inner != "" && inner != outer {
			return nil, fault.New(fault.InvalidInput, "%s is given twice, with different values.", a.Name).Fix("Give it once.")
		}
		if n, checked := outer.(int); checked {
			outer = float64(n) // It is checked again, as JSON.
		}
		arguments[a.Name] = outer
	}
	return arguments, nil
}

func isFixed(a *catalog.Argument) bool {
	return a.Name == "instance" || a.Name == "pageSize" || a.Name == "cursor"
}

func noSuchApp(app string, on []string) *fault.Error {
	choices := strings.Join(on, ", ")
	switch {
	case app == "":
		return fault.New(fault.InvalidInput, "app is missing.").Fix("Give it as one of: %s.", choices)
	case slices.Contains(appsOf(operations()), app):
		return fault.New(fault.Unconfigured, "%s is not set up, or is switched off.", app).Fix("Its owner can add it with `bosun setup`. The apps that are on: %s.", choices)
	}
	return fault.New(fault.InvalidInput, "%q is not an app with named operations.", redact.Plain(app, 40)).Fix("Use one of: %s.", choices)
}

func noSuchOperation(c *catalog.Call, app, name string, own []*catalog.Operation) *fault.Error {
	var choices []string
	for _, toolName := range []string{readTool, runTool} {
		if names := namesIn(toolName, own); names != nil {
			choices = append(choices, toolName+" has: "+strings.Join(names, ", ")+".")
		}
	}
	valid := strings.Join(choices, " ")
	switch {
	case name == "":
		return fault.New(fault.InvalidInput, "operation is missing.").Fix("For %s, %s", app, valid)
	case slices.ContainsFunc(operations(), func(op *catalog.Operation) bool { return op.Name == app+"."+name }):
		return fault.New(fault.NotPermitted, "The %s profile may not use %s.%s.", c.Caller.Profile, app, name).Fix("Ask bosun's owner for another profile. For %s, %s", app, valid)
	}
	return fault.New(fault.InvalidInput, "%s has no operation %q.", app, redact.Plain(name, 40)).Fix("For %s, %s", app, valid)
}
