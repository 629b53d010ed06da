// Package kit writes the instructions that connect one assistant to bosun.
// The terminal, the tool and the dashboard all show the same kit. It holds no secret.
package kit

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

// Request is what a kit is for.
type Request struct {
	Client  string
	Profile gate.Profile
	Groups  []gate.Group
	// Approvals is blank for the way that suits the client.
	Approvals gate.Approvals
	// SeerrUser, if not 0, is the Seerr user that the connection must act as.
	SeerrUser int
	// Viewer, if set, is the person that the connection must be bound to.
	Viewer string
	// TunnelID is ChatGPT's. Container, if set, is the container that bosun runs in.
	TunnelID, Container string
	// URL is the remote endpoint's address as the client sees it.
	URL string
}

// Kit is everything a person needs to connect one client.
type Kit struct {
	Client         string         `json:"client"`
	Title          string         `json:"title"`
	Profile        gate.Profile   `json:"profile"`
	ProfileMeaning string         `json:"profileMeaning"`
	Groups         []gate.Group   `json:"groups,omitzero"`
	Viewer         string         `json:"viewer,omitzero"`
	Approvals      gate.Approvals `json:"approvals"`
	// Command, Args and Env start bosun. They are absent for a client that can only connect remotely.
	Command string            `json:"command,omitzero"`
	Args    []string          `json:"args,omitzero"`
	Env     map[string]string `json:"env,omitzero"`
	Steps   []Step            `json:"steps"`
	// RemoteSteps connect over HTTP instead, for a client on another machine.
	RemoteSteps []Step   `json:"remoteSteps,omitzero"`
	Docs        string   `json:"docs"`
	TrialPrompt string   `json:"trialPrompt"`
	Warnings    []string `json:"warnings"`
}

// Step is one thing to do, with at most one text to copy.
type Step struct {
	Do string `json:"do"`
	// Shell is a command to run, and Config goes into a file: one line of JSON, or lines of TOML or YAML.
	Shell  string   `json:"shell,omitzero"`
	Config []string `json:"config,omitzero"`
}

// maker is a kit being written.
type maker struct {
	Request
	Kit                         *Kit
	windows, macOS, inContainer bool
	// owner is the start of a command that the owner runs.
	owner []string
}

// Make writes a kit.
func Make(r Request, launcher Launcher, settings *config.Settings) (*Kit, error) {
	at := slices.IndexFunc(clients, func(c client) bool { return c.name == strings.ToLower(strings.TrimSpace(r.Client)) })
	if at < 0 {
		return nil, fault.New(fault.InvalidInput, "That is not a client that bosun has a kit for.").Fix("Use one of: %s.", strings.Join(Clients(), ", "))
	}
	c := clients[at]
	if err := r.check(c); err != nil {
		return nil, err
	}
	r.Client = c.name
	r.Profile = cmp.Or(r.Profile, gate.Manage)
	r.URL = cmp.Or(r.URL, "http://localhost:7744"+settings.Remote.BasePath+"/mcp")
	if r.Approvals == "" {
		r.Approvals = gate.ByQueue
		if c.showsForms {
			r.Approvals = gate.ByPrompt
		}
	}
	k := &Kit{Client: c.name, Title: c.title, Profile: r.Profile, ProfileMeaning: r.Profile.Meaning(), Groups: r.Groups, Viewer: r.Viewer, Approvals: r.Approvals, Docs: c.docs}
	m := &maker{Request: r, Kit: k, windows: launcher.Windows, macOS: launcher.MacOS, inContainer: launcher.InContainer}
	m.launch(launcher, settings)
	if c.remote != nil {
		k.RemoteSteps = slices.Concat(m.policySteps(), c.remote(m))
	}
	if c.local == nil {
		k.Steps = k.RemoteSteps
		k.RemoteSteps = nil
		k.Command = ""
		k.Args = nil
		k.Env = nil
	} else {
		k.Steps = c.local(m)
	}
	k.TrialPrompt = trialPrompt(r.caller())
	k.Warnings = m.warnings(c, launcher, settings)
	return k, nil
}

func (r Request) caller() gate.Caller {
	return gate.Caller{Profile: r.Profile, Groups: r.Groups, SeerrUser: r.SeerrUser, Viewer: r.Viewer}
}

func (r Request) check(c client) error {
	if err := r.caller().CheckBinding(); err != nil {
		return fault.New(fault.InvalidInput, "%s.", err).Fix("Leave one or the other out.")
	}

	matches := func(pattern, text string) bool { return text == "" || regexp.MustCompile(pattern).MatchString(text) }
	u, err := url.Parse(r.URL)
	switch {
	case r.SeerrUser < 0:
		return fault.New(fault.InvalidInput, "That is not a Seerr user.").Fix("Give the number in the address of their profile in Seerr.")
	case r.TunnelID != "" && c.name != "chatgpt":
		return fault.New(fault.InvalidInput, "A tunnel id is only for chatgpt.").Fix("Leave it out.")
	case !matches(`^tunnel_[0-9a-f]{32}$`, r.TunnelID):
		return fault.New(fault.InvalidInput, "That is not a tunnel id.").Fix("Copy it from OpenAI Platform: tunnel_ and 32 lower-case hex digits.")
	case !matches(`^[a-zA-Z0-9][a-zA-Z0-9_.-]*$`, r.Container):
		return fault.New(fault.InvalidInput, "That is not a container's name.").Fix("Give it as `docker ps` shows it.")
	case r.URL != "" && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || config.MistypedScheme(r.URL) || u.User != nil || u.RawQuery != "" || u.Fragment != ""):
		return fault.New(fault.InvalidInput, "That is not the endpoint's address.").Fix("Write it as https://host/mcp, with no user or query.")
	}
	return nil
}

// authority is the flags that give a connection the kit's profile, groups and approvals.
func (m *maker) authority(client ...string) []string {
	flags := append([]string{"--profile", string(m.Profile)}, client...)
	if m.Groups != nil {
		flags = append(flags, "--groups", strings.ReplaceAll(gate.Join(m.Groups), " ", ""))
	}
	if m.SeerrUser != 0 {
		flags = append(flags, "--seerr-user", strconv.Itoa(m.SeerrUser))
	}
	if m.Viewer != "" {
		flags = append(flags, "--viewer", m.Viewer)
	}
	if m.Approvals == gate.ByQueue {
		flags = append(flags, "--approvals", string(gate.ByQueue))
	}
	return flags
}

func (m *maker) launch(launcher Launcher, settings *config.Settings) {
	words := launcher.Words
	if m.Container != "" {
		// The container has its own environment, which exec keeps.
		words = []string{"docker", "exec", "-i", m.Container, "bosun"}
	} else if settings.HomeIsSet() {
		m.Kit.Env = map[string]string{"BOSUN_HOME": absolute(settings.Home)}
	}
	m.owner = words
	m.Kit.Command, m.Kit.Args = words[0], slices.Concat(words[1:], []string{"mcp", "serve"}, m.authority("--client", m.Client))
}

func (m *maker) policySteps() []Step {
	serve := Step{Do: "Keep the endpoint running, behind TLS unless it is on this machine.", Shell: m.inHome(m.owner, "serve", "--remote")}
	if m.Container != "" { // It is serving already.
		serve = Step{Do: "Set remote.enabled to true in the container's " + config.FileName + ". Put its port behind TLS unless the client is on this machine."}
	}
	return []Step{
		serve,
		{
			Do:    "Create a connection. Its token is shown once; it takes the place of TOKEN below.",
			Shell: m.inHome(slices.Concat(m.owner, []string{"connections", "create", m.Client}, m.authority())),
		},
	}
}

func (m *maker) warnings(c client, launcher Launcher, settings *config.Settings) (warnings []string) {
	warn := func(applies bool, format string, args ...any) {
		if applies {
			warnings = append(warnings, fmt.Sprintf(format, args...))
		}
	}
	var unseen []string
	for _, instance := range settings.Instances {
		if instance.Enabled && !instance.InFile {
			unseen = append(unseen, instance.Name)
		}
	}
	native := m.Container == "" && c.local != nil
	changes := m.Profile != gate.Observe
	warn(m.Profile == gate.Unrestricted, "unrestricted never asks: the assistant can delete titles and files by itself.")
	warn(changes && m.Approvals == gate.ByQueue, "Changes that need a yes wait in the approval queue. Approve them in the dashboard or with `bosun approvals`, then ask again.")
	warn(changes && m.Approvals == gate.ByPrompt, "Changes that need a yes need a host that shows forms (MCP elicitation). If none appears, add --approvals queue.")
	warn(m.Viewer != "" && !hasAgeLimit(settings, m.Viewer), "Nobody called %q has max_age under people in %s. Check the name, and add it there for an age limit.", m.Viewer, config.FileName)
	warn(m.Viewer != "" && c.local != nil, "Whoever can edit this host's settings can take --viewer out. For a child's own device, use a remote connection.")
	warn(m.Groups == nil && m.Viewer == "" && c.smallModels, "Small models choose better among few tools. Try --groups media.")
	warn(native && unseen != nil, "These apps are set in the environment, which a desktop host does not pass on: %s. Put them in %s with `bosun setup`.",
		strings.Join(unseen, ", "), config.FileName)
	warn(native && launcher.Temporary, "This bosun was started by `go run`, so its path will not last. Run `go install ./cmd/bosun` and make the kit again.")
	warn(native && launcher.InContainer, "bosun runs in a container, where a host cannot start it by this path. Make the kit with the container's name.")
	return warnings
}

func hasAgeLimit(settings *config.Settings, name string) bool {
	return slices.ContainsFunc(settings.People, func(p config.Person) bool { return media.SameName(p.Name, name) && p.MaxAge != nil })
}

// trialPrompt only reads, and needs no more than the groups give.
func trialPrompt(caller gate.Caller) string {
	switch {
	case caller.Has("health"):
		return "Using bosun, check the health of my media stack. Change nothing."
	case caller.Has("media") || caller.Has("arr"):
		return "Using bosun, tell me what airs this week. Change nothing."
	case caller.Has(gate.Household):
		return "Using bosun, suggest something for me to watch. Change nothing."
	case caller.Has(gate.Seerr):
		return "Using bosun, list my latest requests. Request nothing."
	}
	return "Tell me what bosun's tools can show, and try one that only reads."
}
