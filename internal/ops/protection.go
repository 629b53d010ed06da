package ops

import (
	"context"
	"slices"
	"strings"

	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// protection is all that speaks against touching one title's files, as a person is told it.
type protection struct {
	arr   *stack.Arr
	title *reclaim.Title
	rules reclaim.Rules
	// concerns may hold causes that cannot change in seconds, which the guard passes over.
	concerns []reclaim.Concern
	// only, if set, limits the causes to those that the step could harm.
	only []reclaim.Cause
}

// interruptions are what a step can harm that moves files and loses none.
var interruptions = []reclaim.Cause{reclaim.Streaming, reclaim.StreamUnknown, reclaim.Moving}

// protectionNow reads what can come to protect a title within seconds.
func (p *Planner) protectionNow(arr *stack.Arr, title *media.Title, only ...reclaim.Cause) protection {
	now := p.facts.Present(arr, title)
	p.facts.AddStreams(now)

	guarded := protection{arr: arr, title: now, only: only}
	guarded.concerns = guarded.immediate(now)
	return guarded
}

func (g protection) immediate(title *reclaim.Title) []reclaim.Concern {
	return lists.Where(reclaim.Immediate(title, g.rules), func(concern reclaim.Concern) bool {
		return g.only == nil || slices.Contains(g.only, concern.Cause)
	})
}

// onlyAYes ends the remedy of whatever is refused because nobody is asked.
const onlyAYes = "Only a person's yes overrides this, and this connection's profile asks nobody."

// concernWords lists the concerns, or is blank.
func concernWords(concerns []reclaim.Concern) string {
	return strings.Join(lists.Map(concerns, func(concern reclaim.Concern) string { return concern.Text }), "; ")
}

func (g protection) has(cause reclaim.Cause) bool {
	return slices.ContainsFunc(g.concerns, func(concern reclaim.Concern) bool { return concern.Cause == cause })
}

// protect names the title's protections in a step and binds the step to them.
func (g protection) protect(step *gate.Step) {
	if len(g.concerns) > 0 {
		step.Say(gate.Consequential, "%q is protected: %s.", g.title.Label(), concernWords(g.concerns))
	}
	g.bind(step)
}

// bind makes a yes to the step lapse when a protection comes or goes, and
// has the step refused where nobody is asked while one needs a person's word.
func (g protection) bind(step *gate.Step) {
	causes := lists.Map(g.concerns, func(concern reclaim.Concern) reclaim.Cause { return concern.Cause })
	if len(causes) > 0 {
		step.Depend(titleSubject(g.arr, g.title.ID)+"/protections", causes, g.title.Watchers, lists.Where(g.title.Tags, g.rules.Keeps))
	}

	concern, found := lists.Find(g.concerns, g.needsYes)
	if found && step.NeedsYes == nil {
		step.NeedsYes = fault.New(fault.Conflict, "%q is kept: %s.", g.title.Label(), concern.Text).
			Fix("%s %s", remedyFor(concern.Cause), onlyAYes)
	}
}

// needsYes is true of someone watching and of a keep tag, and where either cannot be ruled out.
func (g protection) needsYes(concern reclaim.Concern) bool {
	switch concern.Cause {
	case reclaim.Streaming, reclaim.StreamUnknown, reclaim.KeepTag:
		return true
	case reclaim.RecordUnknown:
		return g.title.Unread.Tags
	}
	return false
}

// recheck fails if the title is no longer the same, or has a protection that nobody was told of.
// It returns the title as it is now.
func (p *Planner) recheck(ctx context.Context, told protection) (*media.Title, error) {
	reader := p.facts.Again(ctx)
	name := told.title.Label()

	title, err := reader.Title(told.arr, told.title.ID)
	if err != nil {
		return nil, err
	}
	if title.ExternalID() != told.title.ExternalID() {
		return nil, changedMeanwhile(name, "its id has become another title's")
	}
	if title.Path != told.title.Path {
		return nil, changedMeanwhile(name, "its folder has changed")
	}

	// Streams come last: they are the quickest to change.
	now := reader.Present(told.arr, title)
	p.addStreams(reader, now)

	for _, concern := range told.immediate(now) {
		if !told.covers(concern, now) {
			return nil, fault.New(fault.Conflict, "%q is kept after all: %s.", name, concern.Text).Fix("%s", remedyFor(concern.Cause))
		}
	}
	return title, nil
}

// addStreams waits only once a change for a server that hangs.
func (p *Planner) addStreams(reader *facts.Reader, title *reclaim.Title) {
	for server, why := range p.hungServers {
		reader.GiveUpOnStreams(server, why)
	}
	reader.AddStreams(title)

	for _, server := range reader.Servers() {
		if _, err := reader.Streams(server); fault.Is(err, fault.Timeout) {
			p.hungServers[server.Name] = err
		}
	}
}

// covers reports whether a concern of now is one that the person was told of.
func (g protection) covers(concern reclaim.Concern, now *reclaim.Title) bool {
	switch concern.Cause {
	case reclaim.Streaming:
		return !slices.ContainsFunc(now.Watchers, func(user string) bool { return !slices.Contains(g.title.Watchers, user) })
	case reclaim.KeepTag:
		return !slices.ContainsFunc(now.Tags, func(tag string) bool { return g.rules.Keeps(tag) && !slices.Contains(g.title.Tags, tag) })
	case reclaim.RecordUnknown:
		return g.has(concern.Cause) && (g.title.Unread.Tags || !now.Unread.Tags)
	}
	return g.has(concern.Cause)
}

// guardOf is the guard of a step that rests on nothing but a title's protections.
func (p *Planner) guardOf(told protection) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := p.recheck(ctx, told)
		return err
	}
}

func remedyFor(cause reclaim.Cause) string {
	switch cause {
	case reclaim.ReadOnly:
		return "Its owner can remove read_only from " + config.FileName + "."
	case reclaim.Streaming:
		return "Try again when the stream has ended."
	case reclaim.KeepTag:
		return "If the user wants it gone, the tag must be removed first."
	case reclaim.Downloading:
		return "Let the download finish, or remove it from the queue first."
	case reclaim.Moving:
		return "Wait until the move has finished."
	case reclaim.Offline:
		return "Mount the folder first. If the files really are gone, have its app rescan the title."
	case reclaim.SharedFolder:
		return "Give it a folder of its own first, or delete just its files."
	case reclaim.SeedsInPlace:
		return "Move or remove that torrent first."
	}
	return "Try again when every app can be read: health_check says which cannot."
}
