package ops

import (
	"strings"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Undo reverses a logged step with the operation that is its inverse. What has gone or changed since is refused.
func (p *Planner) Undo(instance config.Instance, undo *media.Undo) error {
	err := p.reverse(instance, undo)
	if !fault.Is(err, fault.Conflict) && !fault.Is(err, fault.StaleReference) {
		return err
	}

	step := p.addUndoStep(instance, undo)
	step.Say(gate.Informational, "Undo the change to %q.", undo.Name)
	step.Refusal = fault.From(err)
	return nil
}

func (p *Planner) reverse(instance config.Instance, undo *media.Undo) error {
	arr := p.facts.Stack().Arr(instance.Name)

	switch undo.Action {
	case media.UndoByEditing:
		return p.undoEdit(arr, undo)
	case media.UndoByRemoving:
		return p.undoAddition(arr, undo)
	case media.UndoByRestoring:
		return p.undoRemoval(arr, undo)
	case media.UndoByPausing, media.UndoByResuming:
		return p.undoPause(instance, undo)
	case media.UndoByMarking:
		return p.undoMark(instance.Name, undo)
	}
	return fault.New(fault.Unsupported, "That change was made by a newer bosun.").Fix("Undo it there.")
}

func (p *Planner) addUndoStep(instance config.Instance, undo *media.Undo) *gate.Step {
	return p.Change.Add(gate.NewStep(instance, "undo "+undo.Name, string(undo.Action)))
}

func (p *Planner) alreadyUndone(instance config.Instance, undo *media.Undo) error {
	p.addUndoStep(instance, undo).Say(gate.Informational, "%q is already as it was.", undo.Name)
	return nil
}

func changedSince(undo *media.Undo, how string) error {
	return fault.New(fault.Conflict, "%q %s since, so it is left alone.", undo.Name, how).
		Fix("Look at it as it is now, and change it directly if that is still wanted.")
}

func (p *Planner) undoEdit(arr *stack.Arr, undo *media.Undo) error {
	record, err := p.facts.Record(arr, undo.Kind, undo.ID)
	if err != nil {
		return err
	}
	title := record.Title
	// A restored app numbers anew, and the instance's name may by now stand for another server.
	if undo.ExternalID != 0 && undo.ExternalID != title.ExternalID() {
		return changedSince(undo, "has been replaced")
	}

	var episodes []media.Episode
	if undo.To.Episodes != nil {
		episodes, err = p.facts.Episodes(arr, undo.ID)
		if err != nil {
			return err
		}
	}

	if undo.To.Describes(title, episodes) {
		return p.alreadyUndone(arr.Instance, undo)
	}
	if !undo.From.Describes(title, episodes) {
		return changedSince(undo, "has been changed again")
	}

	var first []*gate.Step
	if _, differs := undo.To.Overwrites(title); differs {
		step, err := p.Edit(arr, undo.Kind, undo.ID, undo.To.PatchFrom(title))
		if err != nil {
			return err
		}
		first = append(first, step)
	}

	for _, monitored := range []bool{true, false} {
		if strays := episodesToPutBack(undo, episodes, monitored); len(strays) > 0 {
			p.MonitorEpisodes(arr, title, strays, monitored).Requires = first
		}
	}
	return nil
}

// episodesToPutBack picks the episodes that had a flag which putting back their season's does not give them.
func episodesToPutBack(undo *media.Undo, episodes []media.Episode, monitored bool) (strays []media.Episode) {
	for _, episode := range episodes {
		if season, ok := undo.To.Seasons[episode.Season]; ok && season != undo.From.Seasons[episode.Season] {
			episode.Monitored = season
		}
		if was, noted := undo.To.Episodes[episode.ID]; noted && was == monitored && was != episode.Monitored {
			strays = append(strays, episode)
		}
	}
	return strays
}

func (p *Planner) undoAddition(arr *stack.Arr, undo *media.Undo) error {
	title, err := p.facts.TitleByExternalID(arr, undo.ExternalID)
	if err != nil {
		return err
	}
	if title == nil {
		return p.alreadyUndone(arr.Instance, undo)
	}
	if title.FileCount > 0 {
		return changedSince(undo, "has got files")
	}
	if _, differs := undo.From.Overwrites(title); differs {
		return changedSince(undo, "has been edited")
	}

	_, err = p.DeleteTitle(arr, title.ID, Deletion{})
	return err
}

func (p *Planner) undoRemoval(arr *stack.Arr, undo *media.Undo) error {
	found, err := p.facts.LookupRecord(arr, undo.ExternalID)
	if err != nil {
		return err
	}
	if found.Title.ID > 0 {
		return p.alreadyUndone(arr.Instance, undo)
	}
	if strings.Contains(*undo.Addition.With.Path, "[redacted") {
		return fault.New(fault.Conflict, "The log holds the folder of %q only in part, since it looked like a secret.", undo.Name).
			Fix("Import the folder in the app itself.")
	}

	added, err := p.AddTitle(arr, found, *undo.Addition)
	if err != nil {
		return err
	}
	added.Step.Warn("The app rescans the files; its history does not come back.")
	if undo.Kind == media.KindSeries {
		added.Step.Warn("Episodes will follow their season's monitoring.")
	}
	if undo.Excluded {
		added.Step.Warn("It stays on the app's import list exclusions.")
	}
	return nil
}

func (p *Planner) undoPause(instance config.Instance, undo *media.Undo) error {
	pause := undo.Action == media.UndoByPausing
	if undo.Transfer == media.WholeQueue {
		usenet, err := stack.One(stack.Having[media.UsenetClient](p.facts.Stack()), instance.Name)
		if err != nil {
			return err
		}
		return p.HoldQueue(usenet, pause)
	}

	client, err := stack.One(p.facts.DownloadClients(), instance.Name)
	if err != nil {
		return err
	}
	transfers, err := p.facts.Transfers(client)
	if err != nil {
		return err
	}

	transfer, found := lists.Find(transfers, func(t media.Transfer) bool { return media.TransferMark(&t) == undo.Transfer })
	if !found {
		return changedSince(undo, "has left the download client")
	}
	p.SetPaused(Transfer{Client: client, Transfer: &transfer}, pause)
	return nil
}
