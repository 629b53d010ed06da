package admin

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"bosun/internal/catalog"
	"bosun/internal/catalog/jsontree"
	"bosun/internal/cli/kit"
	"bosun/internal/gate"
)

type kitArgs struct {
	Client    string   `json:"client" arg:"required enum=codex,claude,claude-code,lmstudio,chatgpt,hermes,openclaw,cursor,vscode,gemini,openwebui,generic"`
	Profile   string   `json:"profile" arg:"enum=observe,manage,admin,unrestricted"`
	Groups    []string `json:"groups" arg:"len=32"`
	Viewer    string   `json:"viewer" arg:"nonblank len=80" doc:"binds it to one person"`
	TunnelID  string   `json:"tunnelId" doc:"chatgpt only"`
	Container string   `json:"container" doc:"bosun's own, if it runs in Docker"`
}

func (p Plane) kitTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "stack_connection_kit", Group: "stack", Doc: "Instructions for connecting another assistant to bosun, with at most this connection's authority. groups limits its tools to some of " + gate.Join(gate.Groups) + ".",
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{}, func(_ context.Context, c *catalog.Call, in *kitArgs) (catalog.Result, error) {
			groups, err := groupsArgument(in.Groups, c.Caller.Groups)
			if err != nil {
				return nil, err
			}
			viewer, err := viewerArgument(in.Viewer)
			if err != nil {
				return nil, err
			}
			if viewer != "" && in.Groups == nil {
				groups = gate.GroupsForViewer(groups)
			}

			profile := cmp.Or(gate.Profile(in.Profile), usualProfile(c.Caller))
			if !c.Caller.Covers(gate.Caller{Profile: profile, Groups: groups, SeerrUser: c.Caller.SeerrUser, Viewer: viewer}) {
				return nil, beyond(c.Caller)
			}

			request := kit.Request{Client: in.Client, Profile: profile, Groups: groups, SeerrUser: c.Caller.SeerrUser, Viewer: viewer, TunnelID: in.TunnelID, Container: in.Container}
			made, err := kit.Make(request, p.Launcher, c.Stack.Settings)
			return kitResult{made}, err
		})},
	}
}

// kitResult is worded as the terminal words it. A table would escape what has to be pasted.
type kitResult struct{ *kit.Kit }

func (kitResult) Failed() bool { return false }

func (kitResult) Text(tree *jsontree.Node) string {
	var redacted kit.Kit
	encoded, _ := json.Marshal(tree) // It came from a Kit.
	_ = json.Unmarshal(encoded, &redacted)
	return redacted.String()
}

// usualProfile is manage, or less if that is all the caller has.
func usualProfile(caller gate.Caller) gate.Profile {
	if caller.Profile == gate.Observe {
		return gate.Observe
	}
	return gate.Manage
}
