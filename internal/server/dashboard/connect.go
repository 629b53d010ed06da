package dashboard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/cli/kit"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/binding"
	"bosun/internal/gate/connections"
	"bosun/internal/lists"
	"bosun/internal/media"
)

const connectionsTool = "connections_manage"

// connectionRow is a connection as the list shows it.
type connectionRow struct {
	Connection connections.Connection
	DependsOn  string
}

func (v *visit) connectionRows() ([]connectionRow, error) {
	var listed struct {
		Connections []connections.Connection `json:"connections"`
	}
	err := v.look(v.ctx, connectionsTool, args{"intent": "list"}, &listed)

	var rows []connectionRow
	for _, c := range listed.Connections {
		rows = append(rows, connectionRow{Connection: c, DependsOn: strings.Join(connections.GrantorNames(listed.Connections, c), ", ")})
	}
	return rows, err
}

// connection finds one by id, and not through the tool, whose redaction could have changed its name.
func (v *visit) connection(id string) (connections.Connection, error) {
	all, err := v.Core.Connections.List(v.ctx)
	if at := slices.IndexFunc(all, func(p connections.Connection) bool { return p.ID == id }); at >= 0 {
		return all[at], nil
	}
	return connections.Connection{}, cmp.Or(err, notFound("connection"))
}

// makeKit does not go through the tool, which cannot be told this server's address.
func (v *visit) makeKit(client string) (*kit.Kit, error) {
	profile, err := gate.ParseProfile(v.field("profile"))
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "profile %s.", err)
	}
	groups, err := gate.ParseGroups(strings.Join(v.r.Form["groups"], ","))
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "groups %s.", err)
	}
	request := kit.Request{Client: client, Profile: profile, Groups: groups, Container: v.field("container"), URL: v.address() + "/mcp"}
	if name := v.field("viewer"); name != "" {
		request.Viewer, err = gate.ParseViewer(name)
		if err != nil {
			return nil, fault.New(fault.InvalidInput, "The viewer %s.", err)
		}
	}
	if client == "chatgpt" {
		request.TunnelID = v.field("tunnelId")
	}
	settings := *v.Core.Settings()
	if v.Demo { // The kit is for the real bosun, which has none of these apps.
		settings.Instances = nil
	}
	return kit.Make(request, v.Core.Launcher, &settings)
}

// sparingAddress redacts all of a text but the dashboard's own address, whose host the apps often share.
func (v *visit) sparingAddress(text string) string {
	const standIn = "\ue000"
	return strings.ReplaceAll(v.Core.Catalog.Redactor().Lines(strings.ReplaceAll(text, v.address(), standIn)), standIn, v.address())
}

type stepView struct{ Do, Copy own }

func (v *visit) stepViews(steps []kit.Step) (views []stepView) {
	for _, step := range steps {
		views = append(views, stepView{own(v.sparingAddress(step.Do)), own(v.sparingAddress(step.Copy()))})
	}
	return views
}

type choice struct {
	Value, Label string
	Chosen       bool
}

func groupChoices(chosen []gate.Group) (choices []choice) {
	for _, group := range gate.Groups {
		choices = append(choices, choice{Value: string(group), Chosen: slices.Contains(chosen, group)})
	}
	return choices
}

func (v *visit) connectPage() error {
	rows, err := v.connectionRows()
	if err != nil {
		return err
	}
	stops, err := v.Core.Bindings.Stops(v.ctx, v.Core.Settings())
	if err != nil {
		return err
	}
	client := cmp.Or(v.field("client"), "claude")
	made, err := v.makeKit(client)
	if err != nil {
		if v.inline() {
			return err
		}
		v.again = &answered{statusOf(fault.From(err)), noticeOf(fault.From(err))}
		made = &kit.Kit{Client: client, Profile: gate.Profile(v.field("profile"))}
		made.Groups, _ = gate.ParseGroups(strings.Join(v.r.Form["groups"], ",")) // If they are at fault, none is ticked.
	}
	var clients []choice
	for _, name := range kit.Clients() {
		clients = append(clients, choice{name, kit.Title(name), name == made.Client})
	}
	return v.show("connect", "connect", "Connect", args{
		"Kit": made, "Steps": v.stepViews(made.Steps), "RemoteSteps": v.stepViews(made.RemoteSteps),
		"Clients": clients, "Profiles": gate.Profiles, "Groups": groupChoices(made.Groups), "Container": v.field("container"), "TunnelID": v.field("tunnelId"),
		"Viewer": v.field("viewer"), "Stops": lists.Map(stops, binding.Stop.String),
		"Connections": rows, "Now": v.now(), "Endpoint": own(v.address() + "/mcp"), "On": v.endpointIsOn(), "ByFlag": v.Remote,
	})
}

func (d *Dashboard) endpointIsOn() bool { return d.Remote || d.Core.Settings().Remote.Enabled }

func (v *visit) switchEndpoint() error {
	on := v.field("on") == "true"
	state := map[bool]string{true: "on", false: "off"}[on]
	if err := v.recorded("endpoint", "Turn the remote endpoint "+state+".", func() error {
		return v.Core.Save(config.Change{Path: []string{"remote", "enabled"}, Value: strconv.FormatBool(on)})
	}); err != nil {
		return err
	}
	return v.done("/connect", "The remote endpoint is "+state+".")
}

// lastDay is the day at whose end a connection expires, as its form shows it.
func (v *visit) lastDay(p connections.Connection) string {
	if p.Expires == 0 {
		return ""
	}
	return (p.Expires - 1).UTC().In(v.now().Location()).Format(time.DateOnly)
}

func (v *visit) connectionPage() (err error) {
	p, title := connections.Connection{Profile: gate.Manage, Approvals: gate.ByQueue, Enabled: true}, "New connection"
	if id := v.field("id"); id != "" {
		if p, err = v.connection(id); err != nil {
			return err
		}
		title = p.Name
	}
	if v.again != nil {
		p.Groups, _ = gate.ParseGroups(strings.Join(v.r.Form["groups"], ",")) // The page offers only good ones.
	}
	return v.show("policy", "connect", title, args{"Connection": p, "Profiles": gate.Profiles, "Groups": groupChoices(p.Groups), "LastDay": v.lastDay(p)})
}

func (v *visit) saveConnection() error {
	arguments := v.given(args{"intent": "create", "groups": []string{"all"}}, "name", "profile", "approvals", "expires", "viewer")
	if groups := v.r.PostForm["groups"]; groups != nil {
		arguments["groups"] = groups
	}
	if user := v.field("seerrUser"); user != "" {
		number, err := strconv.Atoi(user)
		if err != nil || number < 1 {
			return fault.New(fault.InvalidInput, "That is not a Seerr user.").Fix("Give the number in the address of their profile in Seerr.")
		}
		arguments["seerrUserId"] = number
	}
	p := proposal{Title: "Create this connection?", Verb: "Create", Back: "/connect", Danger: v.field("profile") == string(gate.Unrestricted)}
	if id := v.field("id"); id != "" {
		old, err := v.connection(id)
		if err != nil {
			return err
		}
		p.Title, p.Verb = "Change this connection?", "Change"
		arguments["intent"], arguments["name"], arguments["enable"] = "update", old.Name, v.field("enable") != ""
		arguments["clearSeerrUser"], arguments["expires"] = v.field("seerrUser") == "", cmp.Or(v.field("expires"), "never")
		arguments["clearViewer"] = v.field("viewer") == ""
		if v.field("viewer") == old.Viewer { // So that the rest can be changed while they cannot be looked up.
			delete(arguments, "viewer")
		}
		p.Danger = p.Danger || old.Viewer != "" && v.field("viewer") != old.Viewer
		if v.field("expires") == v.lastDay(old) { // Which may be past, or end before midnight.
			delete(arguments, "expires")
		}
	} else if v.field("name") == "" {
		return nameless("connection")
	}
	if _, changed := arguments["expires"]; changed && v.field("expires") != "" {
		if end, err := v.day("expires", 1); err != nil || end <= media.At(v.now()) {
			return fault.New(fault.InvalidInput, "The last day is not today or a later date.").Fix("Write it as YYYY-MM-DD, or leave it blank for no end.")
		}
	}
	return v.propose(connectionsTool, arguments, p)
}

func (v *visit) endToken() error {
	intent := v.r.PathValue("intent")
	verb, known := map[string]string{"rotate": "Replace", "revoke": "Revoke"}[intent]
	if !known {
		return notFound("page")
	}
	old, err := v.connection(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	return v.propose(connectionsTool, args{"intent": intent, "name": old.Name}, proposal{Title: verb + " this token?", Verb: verb, Back: "/connect", Danger: true})
}
