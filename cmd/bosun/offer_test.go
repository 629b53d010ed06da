package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
)

// The rules of authority, written out apart from the code that enforces them.
// An entry is a tool, or a tool and one of its operations.
var (
	adminOnly   = []string{"containers_change", "containers_query logs", "services_change", "connections_manage", "backups_manage restore"}
	planIsRead  = []string{"media_triage", "media_reclaim"}
	beforeSetUp = []string{"stack", "services", "health", "connections"}
	onlyChange  = []string{
		"arr_search_start", "arr_release_grab", "arr_queue_resolve", "arr_activity_change", "arr_import_execute", "arr_library_change", "arr_job_cancel",
		"media_add", "seerr_request_media", "requests_change", "downloads_change", "plex_change", "apps_run", "containers_change", "services_change",
	}
	destructive = []string{
		"arr_library_change delete_media", "arr_library_change delete_file", "arr_library_change rename", "arr_library_change move_media",
		"arr_import_execute", "arr_activity_change mark_history_failed", "arr_queue_resolve remove_from_client_and_delete_data",
		"arr_queue_resolve blocklist_and_remove", "arr_queue_resolve blocklist_pending", "containers_change", "backups_manage restore",
		"requests_change decline", "connections_manage create", "connections_manage update", "connections_manage rotate",
	}
)

func among(list []string, t *catalog.Tool, op *catalog.Operation) bool {
	return slices.Contains(list, t.Name) || slices.Contains(list, t.Name+" "+op.Name)
}

func groupOf(t *catalog.Tool) string {
	if strings.HasPrefix(t.Name, "arr_release_") {
		return "releases"
	}
	if t.Name == "media_discover" || t.Name == "viewer_change" {
		return "household"
	}
	group, _, _ := strings.Cut(t.Name, "_")
	return group
}

type authority struct {
	profile, groups string
	// bare is a bosun with no app.
	bare bool
}

func (a authority) flags() []string {
	if a.groups == "" {
		return []string{"--profile", a.profile}
	}
	return []string{"--profile", a.profile, "--groups", a.groups}
}

func (a authority) allows(t *catalog.Tool, op *catalog.Operation, applying bool) bool {
	groups := strings.Split(cmp.Or(a.groups, "all"), ",")
	named := slices.Contains(groups, groupOf(t))

	switch {
	case groupOf(t) == "requests" && !named && (a.profile == "observe" || a.profile == "manage"):
		return false
	case !named && !slices.Contains(groups, "all"), a.bare && !slices.Contains(beforeSetUp, groupOf(t)):
		return false
	case among(adminOnly, t, op):
		return a.profile == "admin" || a.profile == "unrestricted"
	case a.profile == "observe":
		return !op.Changes() || !applying && among(planIsRead, t, op)
	}
	return true
}

// way is one transport's view of a bosun.
type way struct {
	listed []*mcp.Tool
	call   func(name string, arguments args) string
}

func wayOf(h *bosuntest.Host) way {
	return way{h.Offer(), func(name string, arguments args) string { return h.Try(name, arguments).Text }}
}

func terminalWay(t *testing.T, env, flags []string) (w way) {
	cmd := command(t, env, append([]string{"call", "--json"}, flags...)...)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	listErr := json.Unmarshal(output(t, command(t, env, append([]string{"tools", "--json"}, flags...)...)), &w.listed)
	if err := errors.Join(inErr, outErr, listErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = in.Close(), cmd.Wait() })
	lines := bufio.NewReader(out)
	w.call = func(name string, arguments args) string {
		fmt.Fprintln(in, name, bosuntest.Value{Raw: arguments})
		line, err := lines.ReadString('\n')
		if err != nil {
			t.Fatal(err)
		}
		return line
	}
	return w
}

func TestOperationsHaveTheirDesignedRisk(t *testing.T) {
	for _, each := range bosuntest.Start(t, bosuntest.Options{}).Core.Catalog.Tools() {
		for _, op := range each.Operations {
			if op.Changes() == (op.Risk == gate.Read) || among(onlyChange, each, op) && !op.Changes() || among(destructive, each, op) && op.Risk != gate.Destructive {
				t.Errorf("%s %s is a %s, and goes through the gate: %t", each.Name, op.Name, op.Risk, op.Changes())
			}
		}
	}
}

func TestNothingOutsideTheOfferIsListedOrCalled(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	authorities := []authority{
		{profile: "unrestricted", groups: "media,arr,downloads,apps,stack,health,backups"},
		{profile: "unrestricted", groups: "household,releases,seerr,plex,containers,services,automations,connections"},
		{profile: "manage", groups: "all,requests"},
	}
	for _, profile := range []string{"observe", "manage", "admin", "unrestricted"} {
		authorities = append(authorities, authority{profile: profile}, authority{profile: profile, bare: true})
	}
	for _, a := range authorities {
		t.Run(fmt.Sprint(a), func(t *testing.T) {
			env := []string{"BOSUN_HOME=" + t.TempDir()}
			if !a.bare {
				env = append(env, b.Sim.Env()...)
			}
			token := newToken(t, env, "walker", a.flags()...)
			_, url := listen(t, command(t, env, serveWords...))
			t.Run("terminal", func(t *testing.T) { walk(t, b, a, terminalWay(t, env, a.flags())) })
			for _, era := range eras {
				t.Run("stdio "+era, func(t *testing.T) {
					walk(t, b, a, wayOf(overStdio(t, command(t, env, append([]string{"mcp", "serve"}, a.flags()...)...), era)))
				})
				t.Run("http "+era, func(t *testing.T) {
					walk(t, b, a, wayOf(bosuntest.Connect(t, bosuntest.OverHTTP(url, token), era, nil)))
				})
			}
			if changes := rows(t, env, "activity", "--changes"); len(changes) != 1 {
				t.Errorf("more than the token's creation reached the gate: %v", changes)
			}
		})
	}
}

// probe is an argument that nothing takes. Only an operation that was reached complains of it.
const probe = "zzprobe"

func walk(t *testing.T, b *bosuntest.Bosun, a authority, w way) {
	var wantListed, listed []string
	definitions := map[string]*mcp.Tool{}
	for _, definition := range w.listed {
		listed, definitions[definition.Name] = append(listed, definition.Name), definition
	}
	enabled := func(apps []string) bool { return apps == nil || !a.bare && b.Core.Catalog.Stack().Has(apps...) }
	for _, each := range b.Core.Catalog.Tools() {
		var offered []string
		mayChange := false
		for _, op := range each.Operations {
			allowed := func(applying bool) bool {
				return enabled(each.Needs) && enabled(op.Needs) && a.allows(each, op, applying)
			}
			if allowed(false) {
				offered, mayChange = append(offered, op.Name), mayChange || op.Changes() && allowed(true)
			}
			for mode, arguments := range probes(each, op) {
				answer := w.call(each.Name, arguments)
				if want := allowed(mode == "apply"); strings.Contains(answer, probe) != want {
					t.Errorf("%s %s %s should be reached: %t. It answered %.300s", each.Name, op.Name, mode, want, answer)
				}
			}
		}
		if offered != nil {
			wantListed = append(wantListed, each.Name)
		}
		definition := definitions[each.Name]
		if definition == nil {
			continue
		}
		enum := bosuntest.Value{Raw: definition.InputSchema}.Get("properties." + each.Selector + ".enum").Raw
		if each.Selector != "" && fmt.Sprint(enum) != fmt.Sprint(offered) {
			t.Errorf("%s lists %v, want %v", each.Name, enum, offered)
		}
		if definition.Annotations.ReadOnlyHint == mayChange {
			t.Errorf("%s is marked read-only: %t", each.Name, mayChange)
		}
	}
	if !slices.Equal(listed, wantListed) || len(listed) == 0 {
		t.Errorf("listed %v\nwant   %v", listed, wantListed)
	}
}

// probes returns a call of the operation for each of its modes.
func probes(t *catalog.Tool, op *catalog.Operation) map[string]args {
	call := func(mode string) args {
		arguments := args{probe: true}
		if app, name, named := strings.Cut(op.Name, "."); named {
			arguments = args{"app": app, "operation": name, "arguments": arguments}
		} else if t.Selector != "" {
			arguments[t.Selector] = op.Name
		}
		if mode != "" {
			arguments["mode"] = mode
		}
		return arguments
	}
	if !op.Changes() {
		return map[string]args{"read": call("")}
	}
	modes := cmp.Or(t.Modes, &catalog.PlanFirst)
	return map[string]args{"plan": call(modes.Plan), "apply": call(modes.Apply)}
}
