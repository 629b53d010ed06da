package servarr

import (
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	// A finished command stays in memory this long, and in the database for a day.
	commandMemory = 5 * time.Minute
	commandRecord = 24 * time.Hour
)

type commandKind struct {
	name   string
	decode func(body []byte) (args any)
	run    func(args any) (message string)
}

type command struct {
	id                     int
	kind                   commandKind
	args                   any
	status, trigger        string
	message, exception     string
	queued, started, ended time.Time
	// cancelled takes a command out of memory. Its database row goes on saying "queued".
	cancelled bool
}

type commandQueue struct {
	kinds map[string]commandKind
	all   []*command // a command's id is its position, from 1
	// running is the command that is acting now, if any.
	running *command
}

// Define teaches the app a command. The fields of A are its arguments, in the order the app
// declares them; run returns the last progress message.
func Define[A any](a *App, name string, defaults A, run func(A) string) {
	a.commands.kinds[strings.ToLower(name)] = commandKind{
		name: name,
		decode: func(body []byte) any {
			args := defaults
			if err := json.Unmarshal(body, &args); err != nil {
				panic(Crash("The JSON value could not be converted."))
			}
			return args
		},
		run: func(args any) string { return run(args.(A)) },
	}
}

// DefineChores teaches the app commands whose work leaves no trace in the simulated world.
func (a *App) DefineChores(names ...string) {
	for _, name := range names {
		Define(a, name, struct{}{}, func(struct{}) string { return "Completed" })
	}
}

// Push queues a command as the app itself does. args has the type given to Define.
func (a *App) Push(name, trigger string, args any) {
	a.push(a.commands.kinds[strings.ToLower(name)], trigger, args)
}

// SeedCommand lists a scheduled command that has just finished.
func (a *App) SeedCommand(name string) {
	kind := a.commands.kinds[strings.ToLower(name)]
	c := a.push(kind, "scheduled", kind.decode([]byte("{}")))
	at := a.Now().Add(-time.Minute)
	c.status, c.queued, c.started, c.ended = "completed", at, at, at.Add(2*time.Second)
}

// RunsByHand tells a command whether it was posted to the API, or the app started it.
func (a *App) RunsByHand() bool {
	return a.commands.running != nil && a.commands.running.trigger == "manual"
}

func (c *command) active() bool { return !c.cancelled && c.ended.IsZero() }

func (c *command) urgent() bool { return c.kind.name == "ManualImport" }

func (a *App) push(kind commandKind, trigger string, args any) *command {
	for _, c := range a.commands.all {
		if c.active() && c.kind.name == kind.name && sameArguments(c.args, args) {
			return c
		}
	}
	c := &command{id: len(a.commands.all) + 1, kind: kind, args: args, status: "queued", trigger: trigger, queued: a.Now()}
	a.commands.all = append(a.commands.all, c)
	return c
}

// sameArguments has the apps' quirks: the first argument that is null in both settles the matter,
// and lists compare as sets, as do the characters of a string.
func sameArguments(a, b any) bool {
	x, y := reflect.ValueOf(a), reflect.ValueOf(b)
	for _, field := range reflect.VisibleFields(x.Type()) {
		if field.Anonymous {
			continue
		}
		left, right := members(x.FieldByIndex(field.Index)), members(y.FieldByIndex(field.Index))
		if left == nil || right == nil {
			return left == nil && right == nil
		}
		if !maps.Equal(left, right) {
			return false
		}
	}
	return true
}

// members is an argument as a set, or nil for null.
func members(v reflect.Value) map[any]bool {
	if v.IsZero() && v.Kind() != reflect.Int && v.Kind() != reflect.Bool {
		return nil
	}
	set := map[any]bool{}
	switch v.Kind() {
	case reflect.String:
		for _, r := range v.String() {
			set[r] = true
		}
	case reflect.Slice:
		for i := range v.Len() {
			element := v.Index(i).Interface()
			if identified, ok := element.(interface{ Identity() any }); ok {
				element = identified.Identity()
			}
			set[element] = true
		}
	default:
		set[reflect.Indirect(v).Interface()] = true
	}
	return set
}

// stepCommands finishes the started commands, then starts as many as there are workers.
func (a *App) stepCommands() bool {
	active := Filter(a.commands.all, (*command).active)
	var urgent, normal []*command
	for _, c := range active {
		switch {
		case c.status == "started":
			a.finish(c)
		case c.urgent():
			urgent = append(urgent, c)
		default:
			normal = append(normal, c)
		}
	}
	waiting := slices.Concat(urgent, normal)
	for _, c := range waiting[:min(len(waiting), a.identity.Workers)] {
		c.status, c.started = "started", a.Now()
	}
	return len(active) > 0
}

func (a *App) finish(c *command) {
	a.commands.running = c
	defer func() { a.commands.running = nil }()

	c.status = "completed"
	if fault := catch(func() { c.message = c.kind.run(c.args) }); fault != nil {
		c.status, c.message, c.exception = "failed", "Failed", stackTrace(fault.message)
	}
	c.ended = a.Now()
}

func (a *App) endedBefore(c *command, age time.Duration) bool {
	return !c.ended.IsZero() && a.Now().Sub(c.ended) > age
}

func (a *App) commandByID(id int) *command {
	if id < 1 || id > len(a.commands.all) || a.endedBefore(a.commands.all[id-1], commandRecord) {
		return nil
	}
	return a.commands.all[id-1]
}

func (a *App) routeCommands() {
	a.DefineChores("CheckHealth", "Housekeeping", "MessagingCleanup")
	a.Route("GET command", func(*Request) Reply {
		listed := Filter(a.commands.all, func(c *command) bool { return !c.cancelled && !a.endedBefore(c, commandMemory) })
		urgent := Filter(listed, (*command).urgent)
		listed = slices.Concat(urgent, slices.DeleteFunc(listed, (*command).urgent))
		order := []string{"started", "queued", "completed", "failed"}
		slices.SortStableFunc(listed, func(x, y *command) int { return slices.Index(order, x.status) - slices.Index(order, y.status) })
		return OK(Map(listed, a.renderCommand))
	})
	a.Route("GET command/{id}", func(r *Request) Reply { return OK(a.renderCommand(Found(a.commandByID(r.ID)))) })
	a.Route("POST command", a.startCommand)
	a.Route("DELETE command/{id}", func(r *Request) Reply {
		c := a.commandByID(r.ID)
		if c == nil || c.cancelled || c.status != "queued" {
			panic(Exception(http.StatusConflict, "Unable to cancel task"))
		}
		c.cancelled = true
		return OK(nil)
	})
}

func (a *App) startCommand(r *Request) Reply {
	var body struct{ Name string }
	r.Decode(&body)
	var v Validation
	if strings.TrimSpace(body.Name) == "" {
		v.Fail("Name", "NotEmptyValidator", body.Name, "'Name' must not be empty.")
	}
	v.Enforce()
	kind, ok := a.commands.kinds[strings.ToLower(body.Name)]
	if !ok {
		panic(Crash("Sequence contains no matching element"))
	}
	return Created(a.renderCommand(a.push(kind, "manual", kind.decode(r.body))))
}

type commandResource struct {
	Name                string    `json:"name"`
	CommandName         string    `json:"commandName"`
	Message             string    `json:"message,omitempty"`
	Body                Object    `json:"body"`
	Priority            string    `json:"priority"`
	Status              string    `json:"status"`
	Result              string    `json:"result,omitempty"`
	Queued              time.Time `json:"queued"`
	Started             time.Time `json:"started,omitzero"`
	Ended               time.Time `json:"ended,omitzero"`
	Duration            string    `json:"duration,omitempty"`
	Exception           string    `json:"exception,omitempty"`
	Trigger             string    `json:"trigger"`
	StateChangeTime     time.Time `json:"stateChangeTime,omitzero"`
	SendUpdatesToClient bool      `json:"sendUpdatesToClient"`
	UpdateScheduledTask bool      `json:"updateScheduledTask"`
	ID                  int       `json:"id"`
}

func (a *App) renderCommand(c *command) commandResource {
	body := Object{
		"name": c.kind.name, "trigger": c.trigger, "sendUpdatesToClient": true, "updateScheduledTask": true,
		"isExclusive": false, "suppressMessages": false,
	}
	_ = json.Unmarshal(Encode(c.args), &body)
	out := commandResource{
		ID: c.id, Name: c.kind.name, CommandName: splitWords(c.kind.name), Body: body, Priority: "normal",
		Status: c.status, Result: "unknown", Queued: c.queued, Started: c.started, Ended: c.ended,
		Exception: c.exception, Trigger: c.trigger, StateChangeTime: c.started,
		SendUpdatesToClient: true, UpdateScheduledTask: true,
	}
	if c.urgent() {
		out.Priority = "high"
	}
	if !c.ended.IsZero() {
		out.Duration = TimeSpan(c.ended.Sub(c.started))
	}
	// The database keeps neither the message nor the result.
	if !a.endedBefore(c, commandMemory) {
		out.Message = c.message
		if c.status == "completed" {
			out.Result = "successful"
		}
	}
	if !a.identity.CommandResults {
		out.Result = ""
	}
	return out
}

func splitWords(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
	}
	return b.String()
}
