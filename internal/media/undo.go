package media

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
)

// UndoAction is what reverses a step.
type UndoAction string

// The actions.
const (
	UndoByEditing   UndoAction = "edit"
	UndoByRemoving  UndoAction = "remove"
	UndoByRestoring UndoAction = "restore"
	UndoByPausing   UndoAction = "pause"
	UndoByResuming  UndoAction = "resume"
)

// Undo is how to reverse one step. The activity log stores it, so its JSON is a stored format.
type Undo struct {
	Action UndoAction `json:"action"`
	// Name is what a person calls the title or the download.
	Name string `json:"name"`

	Kind       Kind `json:"kind,omitzero"`
	ID         int  `json:"id,omitzero"`
	ExternalID int  `json:"externalId,omitzero"`
	// From is what the step left, which must still hold, and To is what it replaced.
	From Flags `json:"from,omitzero"`
	To   Flags `json:"to,omitzero"`

	// Addition brings a removed title back. Excluded is set if its removal barred it from import lists.
	Addition *Addition `json:"addition,omitzero"`
	Excluded bool      `json:"excluded,omitzero"`

	// Transfer is the TransferMark of a download, or WholeQueue.
	Transfer string `json:"transfer,omitzero"`

	// Mark is set for UndoByMarking.
	Mark *MarkUndo `json:"mark,omitzero"`
}

// Flags is a title's settings, and its episodes' monitoring by id.
type Flags struct {
	Edit
	Episodes map[int]bool `json:"episodes,omitempty"`
}

// Describes reports whether a title and its episodes have these flags.
func (f Flags) Describes(title *Title, episodes []Episode) bool {
	matching := 0
	for _, episode := range episodes {
		if monitored, noted := f.Episodes[episode.ID]; noted && monitored == episode.Monitored {
			matching++
		}
	}
	_, differs := f.Overwrites(title)
	return !differs && matching == len(f.Episodes)
}

func undoOf(action UndoAction, t *Title) *Undo {
	return &Undo{Action: action, Name: t.Label(), Kind: t.Kind, ID: t.ID, ExternalID: t.ExternalID()}
}

// UndoEdit reverses an edit that replaced before. One that changes a season's flag also needs KeepEpisodes.
func UndoEdit(t *Title, before, after Edit) *Undo {
	u := undoOf(UndoByEditing, t)
	u.From.Edit, u.To.Edit = after, before
	if before.Path != nil {
		u.To.RootFolder = &t.RootFolder
	}
	return u
}

// KeepEpisodes notes the episodes' own flags, which a change of their season's overwrites.
func (u *Undo) KeepEpisodes(episodes []Episode) {
	for _, e := range episodes {
		if after, ok := u.From.Seasons[e.Season]; ok && after != u.To.Seasons[e.Season] {
			u.noteEpisode(e, after)
		}
	}
}

func (u *Undo) noteEpisode(e Episode, after bool) {
	if u.From.Episodes == nil {
		u.From.Episodes, u.To.Episodes = map[int]bool{}, map[int]bool{}
	}
	u.From.Episodes[e.ID], u.To.Episodes[e.ID] = after, e.Monitored
}

// UndoEpisodeMonitoring reverses setting the flag of episodes of one series, given as they were.
func UndoEpisodeMonitoring(series *Title, episodes []Episode, monitored bool) *Undo {
	u := undoOf(UndoByEditing, series)
	for _, e := range episodes {
		u.noteEpisode(e, monitored)
	}
	return u
}

// UndoAdd reverses adding a looked-up title.
func UndoAdd(t *Title, how Addition) *Undo {
	u := undoOf(UndoByRemoving, t)
	u.From.Edit = Edit{ProfileID: &how.ProfileID, RootFolder: new(CleanPath(how.RootFolder)), TagIDs: &how.TagIDs}
	if how.Monitor == "all" || how.Monitor == MonitorBySeason {
		// With the other choices the app works the flags out, some time after the add.
		u.From.Monitored, u.From.Seasons = cmp.Or(how.With.Monitored, new(true)), how.With.Seasons
	}
	return u
}

// UndoRemoval reverses removing a title's record without its files.
func UndoRemoval(t *Title, excluded bool) *Undo {
	u := undoOf(UndoByRestoring, t)
	u.Addition, u.Excluded = new(AdditionLike(t)), excluded
	return u
}

// UndoTransfer reverses a pause or a resume, and is nil for any other action.
func UndoTransfer(t *Transfer, done TransferAction) *Undo {
	action, ok := map[TransferAction]UndoAction{PauseTransfer: UndoByResuming, ResumeTransfer: UndoByPausing}[done]
	if !ok {
		return nil
	}
	return &Undo{Action: action, Name: t.Name, Transfer: TransferMark(t)}
}

// WholeQueue stands in for a TransferMark where a Usenet client was paused or resumed as a whole.
const WholeQueue = "queue"

// UndoQueueHold reverses pausing or resuming a Usenet client's whole queue.
func UndoQueueHold(paused bool) *Undo {
	u := &Undo{Action: UndoByPausing, Name: "the whole queue", Transfer: WholeQueue}
	if paused {
		u.Action = UndoByResuming
	}
	return u
}

// TransferMark identifies a transfer without its id, which is private.
func TransferMark(t *Transfer) string {
	sum := sha256.Sum256([]byte(t.ID))
	return hex.EncodeToString(sum[:9])
}
