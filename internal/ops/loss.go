package ops

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	// sharersNamed and titlesNamed bound what one sentence spells out.
	sharersNamed = 5
	titlesNamed  = 5
)

// weighedLoss is all that speaks against removing one download from its client, as a person is told it.
type weighedLoss struct {
	removal facts.Removal
	loss    facts.Loss
	// going are the keys of the torrents that the same change removes.
	going []string
	// titles are the protections of the titles whose own files it would erase.
	titles []protection
}

// queuedRemoval is the removal of a download through the instance that tracks it.
func queuedRemoval(arr *stack.Arr, download diagnose.Download) facts.Removal {
	removal := facts.Removal{
		Name:         download.Name,
		ClientID:     download.ClientID,
		Torrent:      download.IsTorrent(),
		Path:         download.OutputPath,
		Transfer:     download.Transfer,
		ClientUnread: download.ClientUnread,
		Indexer:      download.Origin.Indexer,
		Through:      arr,
		Erases:       true,
	}
	if download.Transfer != nil {
		removal.Client = download.Client.Name
	}
	return removal
}

func (p *Planner) weigh(removal facts.Removal, going []string) weighedLoss {
	told := weighedLoss{removal: removal, loss: p.facts.LossOf(removal), going: going}
	for _, held := range told.loss.Titles[:min(len(told.loss.Titles), titlesNamed)] {
		told.titles = append(told.titles, p.protectionNow(held.Arr, held.Title, replacements...))
	}
	return told
}

// sharers leaves out the torrents that go as well.
func (w weighedLoss) sharers(loss facts.Loss) []media.Holder {
	return lists.Where(loss.Sharers, func(other media.Holder) bool { return !slices.Contains(w.going, other.Key()) })
}

// words says how the download stands and what removing it would cost.
func (w weighedLoss) words() string {
	var sentences []string
	if w.removal.Torrent {
		sentences = append(sentences, w.seedingWords())
	}
	return strings.Join(append(sentences, w.harms()...), " ")
}

// owesSeeding reports whether its tracker may hold the removal against the account.
func (w weighedLoss) owesSeeding() bool {
	transfer := w.removal.Transfer
	switch {
	case !w.removal.Torrent:
		return false
	case transfer == nil:
		return true
	case !transfer.Complete():
		return transfer.Private != media.PublicTorrent && transfer.Progress > 0
	}
	return transfer.OwesSeeding(w.loss.Rule) || w.loss.RuleUnread && transfer.Private != media.PublicTorrent
}

func (w weighedLoss) seedingWords() string {
	transfer := w.removal.Transfer
	switch {
	case transfer == nil && w.removal.ClientUnread:
		return "Its client could not be read, so it may be private, owe seeding or share its files."
	case transfer == nil:
		return "bosun does not see it in a client, so it may be private, owe seeding or share its files."
	}

	text := "It is unfinished."
	if transfer.Complete() {
		text = w.seededWords()
	}

	switch {
	case transfer.Private == media.PublicTorrent:
		return text + " It is public."
	case transfer.Private != media.PrivateTorrent:
		return text + " Its client cannot say whether it is private."
	case transfer.Complete() && !w.owesSeeding():
		return text + " It is private, and has met its goal of " + cmp.Or(transfer.Goal().String(), w.loss.Rule.String()) + "."
	}
	return text + " It is private: its tracker may count this as a hit and run."
}

func (w weighedLoss) seededWords() string {
	transfer := w.removal.Transfer
	lead := "It stops seeding"
	if transfer.State != media.TransferSeeding {
		lead = "It is not seeding now, and ends"
	}
	seeded := "less than a day"
	if days := int(transfer.SeedSeconds / 86400); days > 0 {
		seeded = media.Count(days, "day")
	}

	// Rounded down, so that it never seems to have met a goal that it is short of.
	text := fmt.Sprintf("%s at ratio %.1f after %s", lead, math.Floor(transfer.Ratio*10+1e-6)/10, seeded)
	switch {
	case transfer.SeedsOn():
		text += ", though its client is set to go on seeding it"
	case transfer.GoalUnmet():
		text += ", short of its goal of " + transfer.Goal().String()
	case transfer.ShortOf(w.loss.Rule):
		text += ", short of its indexer's goal of " + w.loss.Rule.String()
	}
	return text + "."
}

// harms says what else loses by the removal, and who could not be asked.
func (w weighedLoss) harms() (sentences []string) {
	say := func(format string, names []string) {
		if len(names) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, strings.Join(names, ", ")))
		}
	}

	if w.loss.MarkedKeep {
		sentences = append(sentences, "It is protected: it is marked keep in "+w.removal.Client+".")
	} else if w.loss.KeepUnread {
		sentences = append(sentences, "Whether it is marked keep is unknown.")
	}

	if sharers := w.sharers(w.loss); len(sharers) > 0 {
		names := lists.Map(sharers, describeSharer)
		slices.Sort(names)
		say(media.Count(len(names), "other torrent")+" with files in the same place, or of the same name, may lose them and stop seeding: %s.", media.Abridged(names, sharersNamed))
	}
	say("%s could not be read, so torrents there may use the same files.", w.loss.UnreadClients)
	say("Its files are inside a library folder of %s, so the library's own copy may be what is erased.", w.loss.Libraries)

	there := "has its folder there"
	if w.loss.Unplaced {
		there = "may have its folder there"
		sentences = append(sentences, "Where its files lie is not certain, so the library's own copy may be what is erased.")
	}
	for _, title := range w.titles {
		if len(title.concerns) > 0 {
			sentences = append(sentences, fmt.Sprintf("%q %s, and is protected: %s.", title.title.Label(), there, concernWords(title.concerns)))
		}
	}
	if len(w.loss.Titles) > titlesNamed {
		sentences = append(sentences, fmt.Sprintf("The folders of %s lie inside it.", media.Count(len(w.loss.Titles), "title")))
	}

	say("It has yet to be imported by %s, and will not be.", w.loss.Awaiting)
	say("Whether %s needs it could not be read.", w.loss.Unread)
	return sentences
}

func describeSharer(other media.Holder) string {
	name := fmt.Sprintf("%q in %s", other.Name, other.Client)
	if other.Private == media.PrivateTorrent {
		name += " (private)"
	}
	if other.MarkedKeep() {
		name += " (marked keep)"
	}
	return name
}

// bind makes a yes to the step lapse when what it costs has changed.
func (w weighedLoss) bind(step *gate.Step) {
	loss := w.loss
	sharers := lists.Map(w.sharers(loss), media.Holder.Key)
	step.Depend("loss/"+gate.Digest(w.removal.Client, w.removal.ClientID),
		w.removal.ClientUnread, sharers, loss.UnreadClients, loss.Libraries, loss.Awaiting, loss.Unread, loss.Rule, len(loss.Titles),
		loss.Unplaced, loss.MarkedKeep, loss.KeepUnread, w.keptSharers(loss))

	if step.NeedsYes == nil {
		step.NeedsYes = w.keepRefusal()
	}
	for _, title := range w.titles {
		title.bind(step)
	}
	if transfer := w.removal.Transfer; transfer != nil {
		step.Depend("transfer/"+gate.Digest(w.removal.Client, transfer.ID), termsOf(transfer))
	}
	if step.NeedsYes == nil && (len(loss.Titles) > titlesNamed || loss.TitlesUnread) {
		step.NeedsYes = fault.New(fault.Conflict, "The files of %q may be those of titles that someone is watching or keeps.", w.removal.Name).
			Fix(onlyAYes)
	}
}

// keptSharers returns the keys of the other torrents that would lose files, and are marked keep.
func (w weighedLoss) keptSharers(loss facts.Loss) []string {
	kept := lists.Where(w.sharers(loss), func(other media.Holder) bool { return other.MarkedKeep() })
	return lists.Map(kept, media.Holder.Key)
}

// keepRefusal is for a caller who asks nobody, if a keep mark speaks against the removal or cannot be ruled out.
func (w weighedLoss) keepRefusal() *fault.Error {
	switch {
	case w.loss.MarkedKeep:
		return fault.New(fault.Conflict, "%q is kept: it is marked keep in %s.", w.removal.Name, w.removal.Client).
			Fix("If the user wants it gone, the mark must be removed first. %s", onlyAYes)
	case len(w.keptSharers(w.loss)) > 0:
		return fault.New(fault.Conflict, "%q is kept: a torrent that is marked keep may use its files.", w.removal.Name).
			Fix("Remove it without its files. %s", onlyAYes)
	case w.loss.KeepUnread:
		return fault.New(fault.Conflict, "%q is kept: whether it is marked keep is unknown.", w.removal.Name).
			Fix("Try again when its client can be read. %s", onlyAYes)
	}
	return nil
}

// recheckLosses fails if a removal has come to cost something that nobody was told of.
func (p *Planner) recheckLosses(ctx context.Context, all []weighedLoss) error {
	if err := p.recheckTerms(ctx, all); err != nil {
		return err
	}

	reader := p.facts.Again(ctx)
	for _, told := range all {
		if how := told.newHarm(reader.QuickLossOf(told.removal)); how != "" {
			return changedMeanwhile(told.removal.Name, how)
		}
		for _, title := range told.titles {
			// A title that has gone meanwhile protects nothing.
			if _, err := p.recheck(ctx, title); err != nil && !fault.Is(err, fault.StaleReference) {
				return err
			}
		}
	}
	return nil
}

// newHarm words the first harm of now that is not among those told, or is blank.
func (w weighedLoss) newHarm(now facts.Loss) string {
	switch {
	case w.loss.MarkedKeep || w.loss.KeepUnread:
	case now.MarkedKeep:
		return "it has been marked keep"
	case now.KeepUnread:
		return "its client can no longer be asked whether it is marked keep"
	}

	known := lists.Map(w.loss.Sharers, media.Holder.Key)
	knownKept := w.keptSharers(w.loss)
	for _, other := range w.sharers(now) {
		if other.MarkedKeep() && !slices.Contains(knownKept, other.Key()) {
			return describeSharer(other) + " uses its files"
		}
		if !slices.Contains(known, other.Key()) && !slices.Contains(w.loss.UnreadClients, other.Client) {
			return describeSharer(other) + " has come to use its files"
		}
	}

	for _, instance := range now.Awaiting {
		if !slices.Contains(w.loss.Awaiting, instance) && !slices.Contains(w.loss.Unread, instance) {
			return instance + " has come to wait for it"
		}
	}

	unreadBefore := slices.Concat(w.loss.UnreadClients, w.loss.Unread)
	for _, instance := range slices.Concat(now.UnreadClients, now.Unread) {
		if !slices.Contains(unreadBefore, instance) {
			return instance + " can no longer be asked whether it needs the files"
		}
	}
	return ""
}
