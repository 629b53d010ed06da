package ops

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Marking is whose films and episodes are marked, and how.
type Marking struct {
	Person  string
	Watched bool
	// ForOther is set when the caller is not known to be that person.
	ForOther bool
}

func (m Marking) word() string {
	if m.Watched {
		return "watched"
	}
	return "unwatched"
}

// watchRecord is where one account's record of one film or episode is kept.
type watchRecord struct {
	account facts.ServerAccount
	server  media.Marker
	person  string
	id      string
	label   string
}

// Mark marks what one account holds of a title, with a step for each film or episode that is not so already.
func (p *Planner) Mark(account facts.ServerAccount, title string, videos []*media.Item, how Marking) {
	marks, err := p.facts.Marks(account, videoIDs(videos))
	if err != nil {
		p.RefuseOn(account, title, err)
		return
	}

	server := account.Server.Client.(media.Marker) // Marks has worked.
	var settled []string
	for _, video := range videos {
		own := lists.Where(marks, func(mark media.ItemMark) bool { return mark.ID == video.ID || mark.VersionOf == video.ID })
		if len(own) == 0 {
			p.RefuseOn(account, video.Label(), noLongerShown(video.Label()))
			continue
		}

		toChange := lists.Where(own, func(mark media.ItemMark) bool { return !isMarked(mark.Mark, how.Watched) })
		if len(toChange) == 0 {
			settled = append(settled, video.Label())
		}
		for _, mark := range toChange {
			record := watchRecord{account: account, server: server, person: how.Person, id: mark.ID, label: video.Label()}
			if mark.VersionOf != "" {
				record.label += ", another version"
			}
			p.markOne(record, mark.Mark, how)
		}
	}

	if len(settled) == 0 {
		return
	}
	step := p.Change.Add(gate.NewStep(account.Server.Instance, "marks/"+account.ID+"/"+title, "settled"))
	if len(settled) == 1 {
		step.Say(gate.Informational, "%q is already %s for %q.", settled[0], how.word(), how.Person)
	} else {
		step.Say(gate.Informational, "%d videos of %q are already %s for %q.", len(settled), title, how.word(), how.Person)
	}
}

// RefuseOn adds a step that fails on one server, and leaves the steps on the others to be sent.
func (p *Planner) RefuseOn(account facts.ServerAccount, name string, err error) {
	step := p.Change.Add(gate.NewStep(account.Server.Instance, "account/"+account.ID+"/"+name, "refused"))
	step.Say(gate.Informational, "%q is left as it is.", name)
	step.Refusal = fault.From(err)
}

func isMarked(mark media.Mark, watched bool) bool {
	if watched {
		return mark.Finished()
	}
	return mark.Blank()
}

func noLongerShown(label string) error {
	return fault.New(fault.StaleReference, "The server no longer shows %q to this viewer.", label).Fix("Look for it again.")
}

func (p *Planner) markOne(record watchRecord, before media.Mark, how Marking) {
	step := p.addRecordStep(record, how.word(), before)
	step.Send = func(ctx context.Context) error {
		return record.server.SetWatched(ctx, record.account.ID, record.id, how.Watched)
	}
	step.Confirm = record.check(func(now media.Mark) bool { return isMarked(now, how.Watched) })

	var after media.Mark
	if how.Watched {
		after = media.Mark{Watched: true, Plays: max(before.Plays, 1)}
	}
	step.After = after

	restores := record.server.RestoresPlays()
	if restores || !before.Watched {
		step.Undo = record.undo(after, before)
	}

	summary := fmt.Sprintf("Mark %q %s for %q.", record.label, how.word(), how.Person)
	switch {
	case before.Blank():
		step.Say(gate.Consequential, "%s", summary)
	case step.Undo == nil && how.Watched:
		step.Say(gate.Irreversible, "%s This adds a play and erases their place%s, for good.", summary, placeWords(before))
		step.Destructive = true
	case step.Undo == nil:
		step.Say(gate.Irreversible, "%s This erases %s, for good.", summary, recordWords(before))
		step.Destructive = true
	case how.Watched:
		step.Say(gate.Consequential, "%s They have not finished it%s.", summary, placeWords(before))
	case restores:
		step.Say(gate.Consequential, "%s This erases %s.", summary, recordWords(before))
	default:
		step.Say(gate.Consequential, "%s This erases %s. An undo brings back only the place.", summary, recordWords(before))
		step.Destructive = true
	}

	if how.ForOther && !before.Blank() {
		p.warnOfLostProtection(step)
	}
}

// warnOfLostProtection asks first, since an unfinished or recent play is what keeps a title from being deleted.
func (p *Planner) warnOfLostProtection(step *gate.Step) {
	step.Destructive = true
	p.Change.Warn("Unfinished and recent plays keep a title from being deleted to free space. Without them it may be.")
}

// recordWords lists what a record holds.
func recordWords(mark media.Mark) string {
	var parts []string
	if mark.Plays > 0 {
		parts = append(parts, media.Count(mark.Plays, "play"))
	}
	if mark.LastPlayed != 0 {
		parts = append(parts, "the date "+mark.LastPlayed.Day())
	}
	if mark.Position > 0 {
		parts = append(parts, "their place"+placeWords(mark))
	}

	if len(parts) == 0 {
		return "the mark"
	}
	return media.WordList(parts, "and")
}

func placeWords(mark media.Mark) string {
	if mark.Position == 0 {
		return ""
	}
	return fmt.Sprintf(" (minute %d)", time.Duration(mark.Position)*time.Millisecond/time.Minute)
}

// addRecordStep begins a step that is sent only while the record is as expected.
func (p *Planner) addRecordStep(record watchRecord, verb string, expected media.Mark) *gate.Step {
	step := p.addAccountStep(record.account, "mark/"+record.account.ID+"/"+record.id, verb)
	step.Label = record.label
	step.Before = expected
	step.SafeToRepeat = true
	step.Depend("mark", expected)

	step.Guard = func(ctx context.Context) error {
		now, err := record.read(ctx)
		if err == nil && now != expected {
			return changedMeanwhile(record.label, "it has just been played or marked")
		}
		return err
	}
	return step
}

// addAccountStep refuses a step on a read-only server, since the call may also go to one that is not.
func (p *Planner) addAccountStep(account facts.ServerAccount, subject, verb string) *gate.Step {
	step := p.Change.Add(gate.NewStep(account.Server.Instance, subject, verb))
	if account.Server.ReadOnly {
		step.Refusal = gate.ReadOnly(account.Server.Name)
	}
	return step
}

func (r watchRecord) read(ctx context.Context) (media.Mark, error) {
	marks, err := r.server.Marks(ctx, r.account.ID, []string{r.id})
	if err != nil {
		return media.Mark{}, err
	}

	at := slices.IndexFunc(marks, func(mark media.ItemMark) bool { return mark.ID == r.id })
	if at < 0 {
		return media.Mark{}, noLongerShown(r.label)
	}
	return marks[at].Mark, nil
}

func (r watchRecord) check(holds func(media.Mark) bool) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		now, err := r.read(ctx)
		return err == nil && holds(now), err
	}
}

func (r watchRecord) undo(from, to media.Mark) *media.Undo {
	from.LastPlayed = 0
	mark := &media.MarkUndo{Person: r.person, Account: r.account.ID, Item: r.id, From: from, To: to}
	return &media.Undo{Action: media.UndoByMarking, Name: r.label, Mark: mark}
}

// isRestored reports whether a record is an earlier one again, as far as the server can make it so.
func (r watchRecord) isRestored(now, earlier media.Mark) bool {
	if !r.server.RestoresPlays() {
		now.LastPlayed = earlier.LastPlayed
	}
	return now == earlier
}

func (p *Planner) undoMark(instance string, undo *media.Undo) error {
	server, err := stack.One(p.facts.Servers(), instance)
	if err != nil {
		return err
	}
	marker, able := server.Client.(media.Marker)
	if !able || undo.Mark == nil {
		return changedSince(undo, "has moved to another kind of server")
	}

	account := facts.ServerAccount{Account: media.Account{ID: undo.Mark.Account}, Server: server}
	record := watchRecord{account: account, server: marker, person: undo.Mark.Person, id: undo.Mark.Item, label: undo.Name}
	now, err := record.read(p.ctx)
	if err != nil {
		return err
	}

	undated := now
	undated.LastPlayed = 0
	switch {
	case record.isRestored(now, undo.Mark.To):
		return p.alreadyUndone(server.Instance, undo)
	// A blank record has nothing to lose, and is also what an undo leaves that stopped half-way.
	case undated != undo.Mark.From && !now.Blank():
		return changedSince(undo, "has been played or marked again")
	}

	steps := p.restoreMark(record, now, undo.Mark.To)
	if len(steps) == 1 && (marker.RestoresPlays() || !now.Watched) {
		steps[0].Undo = record.undo(undo.Mark.To, now)
	}
	if _, err := p.facts.OnlyPerson(); err != nil && !now.Blank() {
		p.warnOfLostProtection(steps[0])
	}
	return nil
}

// restoreMark unmarks first where writing the earlier record over the present one would leave some of it.
func (p *Planner) restoreMark(record watchRecord, now, earlier media.Mark) (steps []*gate.Step) {
	restores := record.server.RestoresPlays()

	if !now.Blank() && (!restores || earlier.LastPlayed == 0) {
		step := p.addRecordStep(record, "unwatched", now)
		step.Say(gate.Consequential, "Mark %q unwatched again for %q.", record.label, record.person)
		step.Send = func(ctx context.Context) error {
			return record.server.SetWatched(ctx, record.account.ID, record.id, false)
		}
		step.Confirm = record.check(media.Mark.Blank)

		steps = append(steps, step)
		now = media.Mark{}
	}
	if earlier.Blank() {
		return steps
	}

	step := p.addRecordStep(record, "restored", now)
	step.Requires = steps
	step.Send = func(ctx context.Context) error {
		return record.server.RestoreMark(ctx, record.account.ID, record.id, earlier)
	}
	step.Confirm = record.check(func(now media.Mark) bool { return record.isRestored(now, earlier) })

	restored := earlier
	if !restores {
		restored = media.Mark{Position: earlier.Position}
	}
	state := Marking{Watched: earlier.Watched}.word()
	step.Say(gate.Consequential, "Put %q back for %q: %s, with %s.", record.label, record.person, state, recordWords(restored))
	return append(steps, step)
}
