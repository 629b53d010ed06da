package mcpserver_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/server/mcpserver"
	"bosun/internal/testkit/bosuntest"
)

// These tests hold every tool to what hosts and model providers accept. One
// schema that they refuse often fails every request of a conversation.

const (
	maxTools       = 43
	maxName        = 30
	maxDescription = 2048
	maxSchemas     = 100_000
	maxResult      = 10_000
)

// everyTool is each tool in full, offered or not, and as each profile sees it.
func everyTool(b *bosuntest.Bosun) (tools []*mcp.Tool) {
	for _, t := range b.Core.Catalog.Tools() {
		if len(t.Operations) > 0 {
			tools = append(tools, mcpserver.Describe(catalog.Offered{Tool: t, Operations: t.Operations}))
		}
	}
	for _, profile := range gate.Profiles {
		for _, offered := range b.Core.Catalog.Offer(gate.Caller{Profile: profile}) {
			tools = append(tools, mcpserver.Describe(offered))
		}
	}
	return tools
}

func TestEveryToolIsOneThatHostsAccept(t *testing.T) {
	name := regexp.MustCompile(`^[a-z0-9_]+$`)
	for _, described := range everyTool(bosuntest.Start(t, bosuntest.Options{})) {
		if !name.MatchString(described.Name) || len(described.Name) > maxName {
			t.Errorf("%s: hosts take only [a-z0-9_], and %d characters once they have added a prefix", described.Name, maxName)
		}
		if n := len(described.Description); n == 0 || n >= maxDescription {
			t.Errorf("%s: the description has %d characters", described.Name, n)
		}
		input := decoded(t, described.InputSchema)
		if input.Str("type") != "object" || input.Str("properties") == "" {
			t.Errorf("%s: the input must be an object with at least one property", described.Name)
		}
		checkSchema(t, described.Name, input)
		if described.OutputSchema != nil {
			output := decoded(t, described.OutputSchema)
			if checkSchema(t, described.Name+" output", output); output.Str("type") != "object" {
				t.Errorf("%s: the output must be an object", described.Name)
			}
		}
	}
}

func checkSchema(t *testing.T, path string, schema bosuntest.Value) {
	t.Helper()
	node, _ := schema.Raw.(map[string]any)
	for keyword := range node {
		if !slices.Contains([]string{"type", "description", "properties", "required", "items", "enum", "minimum", "maximum"}, keyword) {
			t.Errorf("%s: some hosts refuse %s", path, keyword)
		}
	}
	kind := schema.Str("type")
	if !slices.Contains([]string{"object", "array", "string", "integer", "number", "boolean"}, kind) {
		t.Errorf("%s: want one plain type, got %s", path, schema)
	}
	if kind == "array" {
		checkSchema(t, path+"[]", schema.Get("items"))
	}
	members, isEnum := node["enum"].([]any)
	if isEnum && (kind != "string" || len(members) == 0 || slices.ContainsFunc(members, func(m any) bool { text, _ := m.(string); return text == "" })) {
		t.Errorf("%s: an enum must hold texts that are not empty, got %v", path, members)
	}
	properties, _ := node["properties"].(map[string]any)
	for name, property := range properties {
		checkSchema(t, path+"."+name, bosuntest.Value{Raw: property})
	}
	for _, required := range schema.List("required") {
		if properties[required.String()] == nil {
			t.Errorf("%s: %s is required but not declared", path, required)
		}
	}
}

func TestWholeListFitsHosts(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	byDefault, size, seen := 0, 0, map[string]bool{}
	for _, whole := range b.Core.Catalog.Tools() {
		if slices.ContainsFunc(whole.Operations, func(op *catalog.Operation) bool { return b.Caller.May(whole.Authority(op)) }) {
			byDefault++
		} else if len(whole.Operations) == 0 {
			continue
		}
		if seen[whole.Name] {
			t.Errorf("two tools are named %s", whole.Name)
		}
		seen[whole.Name] = true
		size += len(decoded(t, mcpserver.Describe(catalog.Offered{Tool: whole, Operations: whole.Operations})).String())
	}
	if byDefault > maxTools || size >= maxSchemas {
		t.Errorf("%d tools by default (at most %d), %d bytes in all (under %d)", byDefault, maxTools, size, maxSchemas)
	}
	if n := len(connect(b, newEra, nil).InitializeResult().Instructions); n == 0 || n >= maxDescription {
		t.Errorf("the instructions have %d characters", n)
	}
}

// plainReads calls test with every read that needs no argument but its selector.
func plainReads(t *testing.T, test func(t *testing.T, h *host, offered catalog.Offered, op *catalog.Operation, base args)) {
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Admin})
	session, count := connect(b, newEra, nil).ClientSession, 0
	for _, offered := range b.Core.Catalog.Offer(b.Caller) {
		for _, op := range offered.Operations {
			if op.Changes() || offered.Dispatch != nil || slices.ContainsFunc(op.Arguments(), func(a *catalog.Argument) bool { return a.Required }) {
				continue
			}
			base := args{}
			if offered.Selector != "" {
				base[offered.Selector] = op.Name
			}
			count++
			t.Run(offered.Name+"/"+op.Name, func(t *testing.T) { test(t, &host{session, t}, offered, op, base) })
		}
	}
	if count < 30 {
		t.Errorf("only %d reads were tried", count)
	}
}

func with(base args, name string, value any) args {
	all := maps.Clone(base)
	all[name] = value
	return all
}

func TestDefaultResultsAreSmallAndInBothForms(t *testing.T) {
	plainReads(t, func(t *testing.T, h *host, offered catalog.Offered, _ *catalog.Operation, base args) {
		result := h.call(offered.Name, base)
		structured := decoded(t, result.StructuredContent).String()
		if text(result) == "" || !strings.HasPrefix(structured, "{") {
			t.Errorf("want text and an object, got %s", decoded(t, result))
		}
		// The arr_* tools keep the rows and page size that they were published with.
		if size := max(len(text(result)), len(structured)); size >= maxResult && !strings.HasPrefix(offered.Name, "arr_") {
			t.Errorf("the default result has %d bytes", size)
		}
	})
}

func TestFilledInArgumentsCountAsAbsent(t *testing.T) {
	plainReads(t, func(t *testing.T, h *host, offered catalog.Offered, op *catalog.Operation, base args) {
		failsAnyway := h.call(offered.Name, base).IsError
		for _, filler := range []any{nil, "", "null", 0} {
			filled := maps.Clone(base)
			for _, a := range offered.Arguments() {
				isNumber := !a.List && (a.Type == "integer" || a.Type == "number")
				if filled[a.Name] == nil && !a.Required && (filler != 0 || isNumber) {
					filled[a.Name] = filler
				}
			}
			if result := h.call(offered.Name, filled); result.IsError != failsAnyway {
				t.Errorf("with %#v for each optional argument of %s: %s", filler, op.Name, text(result))
			}
		}
	})
}

func TestValuesMayComeAsJSONText(t *testing.T) {
	plainReads(t, func(t *testing.T, h *host, offered catalog.Offered, op *catalog.Operation, base args) {
		for _, a := range op.Arguments() {
			var value any
			switch {
			case a.List && a.Enum != nil:
				value = a.Enum
			case !a.List && a.Type == "boolean":
				value = true
			case !a.List && a.Type == "integer" && a.Min != nil:
				value = *a.Min
			default:
				continue
			}
			plain, quoted := h.call(offered.Name, with(base, a.Name, value)), h.call(offered.Name, with(base, a.Name, decoded(t, value).String()))
			if plain.IsError != quoted.IsError {
				t.Errorf("%s as text: %s", a.Name, text(quoted))
			}
		}
	})
}

func TestEveryToolRefusesAnUnknownArgumentInWords(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Admin})
	h := connect(b, newEra, nil)
	for _, listed := range h.tools() {
		result := h.call(listed.Name, args{"no_such_argument": "x"})
		if !result.IsError || text(result) == "" || !strings.HasPrefix(decoded(t, result.StructuredContent).String(), "{") {
			t.Errorf("%s: want an error in both forms, got %s", listed.Name, decoded(t, result))
		}
	}
	for _, app := range b.Sim.Apps() {
		if asked := app.Requests(); len(asked) > 0 {
			t.Errorf("a refused call asked %s for %s", app.Name(), asked[0].Path)
		}
	}
}
