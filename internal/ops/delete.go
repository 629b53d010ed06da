package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Deletion is how a title leaves a library.
type Deletion struct {
	// Files deletes its folder too.
	Files bool
	// Exclude keeps import lists from adding it again.
	Exclude bool
}

// Deleted is a title's deletion.
type Deleted struct {
	Step *gate.Step
	// Files and Size are what goes from the disk.
	Files int
	Size  int64
	// Warnings are the protections that it overrides, and what becomes of its torrents.
	Warnings []string
	// Torrents are the steps that remove its torrents afterwards.
	Torrents []*gate.Step
}

func (p *Planner) addDeletion(arr *stack.Arr, id int, how Deletion) *gate.Step {
	return p.addStep(arr, titleSubject(arr, id), fmt.Sprint("delete ", how.Files, how.Exclude))
}

// DeleteTitle deletes a title that the caller has chosen. Every protection is named, and a yes overrides it.
func (p *Planner) DeleteTitle(arr *stack.Arr, id int, how Deletion) (Deleted, error) {
	step := p.addDeletion(arr, id, how)
	refused := func(err error) (Deleted, error) {
		_, err = refuse(step, err)
		return Deleted{Step: step}, err
	}

	title, err := p.facts.Title(arr, id)
	if err != nil {
		return refused(err)
	}
	if err := p.atRest(arr, title); err != nil {
		return refused(err)
	}

	if !how.Files {
		p.removeRecord(step, arr, title, how)
		return Deleted{Step: step}, nil
	}

	rules := p.usualRules()
	verdict, err := p.judge(arr, title, rules)
	if err != nil {
		return refused(err)
	}
	return p.deleteWithFiles(step, arr, verdict, rules, how), nil
}

// reclaiming is how a title goes to free space: without the exclusion, a list would bring it straight back.
var reclaiming = Deletion{Files: true, Exclude: true}

// Reclaim deletes a title to free space, and then the torrents that the verdict lets go with it.
// It refuses a title that has a firm protection, which here not even a yes overrides.
func (p *Planner) Reclaim(verdict *reclaim.Verdict, rules reclaim.Rules) Deleted {
	arr := p.facts.Stack().Arr(verdict.Instance)
	step := p.addDeletion(arr, verdict.ID, reclaiming)
	step.Label = verdict.Label()

	if verdict.Firm() {
		concern := verdict.Concerns[0]
		step.Refusal = fault.New(fault.Conflict, "%q is kept: %s.", verdict.Label(), concern.Text).Fix("%s", remedyFor(concern.Cause))
		return Deleted{Step: step}
	}

	deleted := p.deleteWithFiles(step, arr, verdict, rules, reclaiming)
	for _, torrent := range verdict.Remove {
		transfer := Transfer{Client: p.facts.DownloadClient(torrent.Client), Transfer: &torrent.Transfer}
		removal := p.RemoveTransfers([]Transfer{transfer}, true).Steps[0]
		removal.Requires = []*gate.Step{step}
		deleted.Torrents = append(deleted.Torrents, removal)
	}
	return deleted
}

func (p *Planner) usualRules() reclaim.Rules {
	return reclaim.Rules{Now: p.facts.Now(), UnwatchedDays: reclaim.DefaultUnwatchedDays}
}

// judge weighs a title by all that the stack knows of it.
func (p *Planner) judge(arr *stack.Arr, title *media.Title, rules reclaim.Rules) (*reclaim.Verdict, error) {
	inventory, err := p.facts.Inventory(arr)
	if err != nil {
		return nil, err
	}
	known := inventory.Title(arr, title.ID)
	if known == nil || known.ExternalID() != title.ExternalID() {
		return nil, fault.New(fault.Conflict, "The library changed while %q was looked up.", title.Label()).Fix("Try again.")
	}

	titles := []*reclaim.Title{known}
	inventory.Describe(titles)
	inventory.Inspect(titles)

	plan := reclaim.Named(titles, rules)
	return slices.Concat(plan.Delete, plan.Kept)[0], nil
}

func (p *Planner) removeRecord(step *gate.Step, arr *stack.Arr, title *media.Title, how Deletion) {
	files := "Its files stay on disk."
	if title.FileCount == 0 {
		files = "It has no files."
	}
	step.Label = title.Label()
	step.Say(gate.Irreversible, "Remove %q from the library, with its history. %s %s", title.Label(), files, exclusionWords(how))
	step.Depend(step.Subject, title.Name, title.ExternalID())

	told := p.protectionNow(arr, title)
	told.protect(step)

	step.Before = media.AdditionLike(title)
	step.Undo = media.UndoRemoval(title, how.Exclude)
	step.Guard = func(ctx context.Context) error {
		now, err := p.recheck(ctx, told)
		if err == nil && title.FileCount == 0 && now.FileCount > 0 {
			return changedMeanwhile(title.Label(), "it has got files")
		}
		return err
	}
	step.Send = sendDeletion(arr, title, how)
	step.Confirm = func(ctx context.Context) (bool, error) { return fault.Gone(arr.Title(ctx, title.ID)) }
}

// sendDeletion takes one title a request: in a bulk delete the apps give up on every folder after one that they refuse.
func sendDeletion(arr *stack.Arr, title *media.Title, how Deletion) func(context.Context) error {
	return arr.Touching(func(ctx context.Context) error { return arr.DeleteTitle(ctx, title.ID, how.Files, how.Exclude) }, title.ID)
}

func exclusionWords(how Deletion) string {
	if how.Exclude {
		return "Exclude it from import lists."
	}
	return "An import list may add it again."
}

func (p *Planner) deleteWithFiles(step *gate.Step, arr *stack.Arr, verdict *reclaim.Verdict, rules reclaim.Rules, how Deletion) Deleted {
	title := verdict.Title.Title
	deleted := Deleted{Step: step, Files: title.FileCount, Size: verdict.Size(), Warnings: deletionWarnings(verdict)}
	if verdict.Detail != nil {
		deleted.Files = len(verdict.Detail.Files)
	}
	if p.inMonitoredCollection(arr, title) {
		deleted.Warnings = append(deleted.Warnings, collectionWarning(title, how))
	}

	step.Label = title.Label()
	contents := media.Count(deleted.Files, "file") + ", " + media.Size(deleted.Size)
	untracked, untrackedSize := verdict.Untracked()
	if len(untracked) > 0 {
		contents += ", " + media.Count(len(untracked), "untracked file") + ", " + media.Size(untrackedSize)
		deleted.Files += len(untracked)
		deleted.Size += untrackedSize
	}
	step.Say(gate.Irreversible, "Delete %q, %s, and all else in %q, %s. %s%s",
		title.Label(), contents, title.Path, p.fate(step, arr), exclusionWords(how), viewingNote(verdict))
	if deleted.Warnings != nil {
		step.Say(gate.Consequential, "%s", strings.Join(deleted.Warnings, " "))
	}

	told := protection{arr: arr, title: verdict.Title, rules: rules, concerns: verdict.Concerns}
	told.bind(step)
	dependOnVerdict(step, verdict)

	proof := &folderProof{planner: p, arr: arr, title: title, how: how, recycled: verdict.Disposal.Bin, unseen: told.has(reclaim.Offline)}
	if proof.unseen {
		step.Warn("%s does not see its files, so only the record goes. If they are merely out of reach, they stay.", arr.Name)
	}
	step.Before = media.AdditionLike(title)
	step.Guard = func(ctx context.Context) error {
		if err := proof.lookBefore(ctx); err != nil {
			return err
		}
		if err := checkNothingArrived(ctx, arr, verdict.Title); err != nil {
			return err
		}
		now, err := p.recheck(ctx, told)
		if err == nil && (now.FileCount != title.FileCount || now.SizeOnDisk != title.SizeOnDisk) {
			return changedMeanwhile(title.Label(), "its files have changed")
		}
		return err
	}
	step.Send = sendDeletion(arr, title, how)
	step.Confirm = proof.confirm
	step.Patience = proof.patience()
	// A title that is added again gets a new id, but may have the same folder.
	step.Holds = func(ctx context.Context) (bool, error) {
		again, err := arr.TitleByExternalID(ctx, title.ExternalID())
		return again == nil, err
	}
	return deleted
}

// checkNothingArrived fails if the title's folder has come to hold an untracked file that nobody was told of.
func checkNothingArrived(ctx context.Context, arr *stack.Arr, told *reclaim.Title) error {
	// Without a Detail the question has said that its files were not read.
	if told.Detail == nil || told.Path == "" {
		return nil
	}

	onDisk, err := arr.FilesUnder(ctx, told.Path)
	if err != nil {
		return err
	}

	arrived := lists.Where(reclaim.Untracked(told.Path, onDisk, told.Detail.Files), func(file media.DiskFile) bool {
		return !slices.Contains(told.Detail.Untracked, file)
	})
	if len(arrived) > 0 {
		return changedMeanwhile(told.Label(), "its files have changed: its folder has come to hold "+reclaim.DescribeFiles(arrived))
	}
	return nil
}

func (p *Planner) inMonitoredCollection(arr *stack.Arr, title *media.Title) bool {
	if title.Movie == nil || title.Movie.CollectionTMDB == 0 {
		return false
	}
	collections, _ := p.facts.Collections(arr) // A failure is listed as unchecked.
	return slices.ContainsFunc(collections, func(collection *media.Title) bool {
		return collection.TMDB == title.Movie.CollectionTMDB && collection.Monitored
	})
}

func collectionWarning(title *media.Title, how Deletion) string {
	if how.Exclude {
		return fmt.Sprintf("Its collection %q is monitored, and adds it again if the exclusion is removed.", title.Movie.CollectionName)
	}
	return fmt.Sprintf("Its collection %q is monitored, and adds it again.", title.Movie.CollectionName)
}

// viewingNote says who has watched a title and who asked for it, after a space, or is blank.
func viewingNote(verdict *reclaim.Verdict) string {
	reasons := verdict.Reasons()
	if reasons == nil {
		return ""
	}
	return " Note: " + strings.Join(reasons, "; ") + "."
}

// deletionWarnings tells the protections that naming a title overrides, and what becomes of its torrents.
func deletionWarnings(verdict *reclaim.Verdict) (warnings []string) {
	if len(verdict.Concerns) > 0 {
		warnings = append(warnings, "It is protected: "+concernWords(verdict.Concerns)+".")
	}
	if len(verdict.Remove) > 0 {
		warnings = append(warnings, "Seeding stops for "+media.Count(len(verdict.Remove), "torrent")+".")
	}

	left := lists.Where(verdict.Leave, func(torrent reclaim.Torrent) bool { return !torrent.InPlace && !torrent.Unplaced })
	if len(left) == 0 {
		return warnings
	}
	var why []string
	for _, torrent := range left {
		if stays := torrent.Stays(); stays != "" {
			why = lists.AppendNew(why, "one "+stays)
		}
	}
	leaves := fmt.Sprintf("It leaves %s as before", media.Count(len(left), "torrent"))
	if why != nil {
		leaves += ": " + strings.Join(why, ", ")
	}
	return append(warnings, leaves+".")
}

// dependOnVerdict notes what the decision rests on. Ratios, seeding times and playback positions tick, and stay out.
func dependOnVerdict(step *gate.Step, verdict *reclaim.Verdict) {
	var digests []string
	note := func(values ...any) { digests = append(digests, gate.Digest(values...)) }

	for _, viewer := range verdict.Viewers {
		note("viewer", viewer)
	}
	for _, request := range verdict.Requests {
		note("request", request.ID, request.By.ID)
	}
	if detail := verdict.Detail; detail != nil {
		for _, file := range detail.Files {
			note("file", file.ID, file.Size)
		}
		for _, file := range detail.Untracked {
			note("untracked", file.Path, file.Size)
		}
		for _, torrent := range detail.Torrents {
			note("torrent", torrent.Client, torrent.ID, torrent.ContentPath)
		}
	}
	slices.Sort(digests)

	step.Depend(step.Subject, verdict.Name, verdict.ExternalID())
	step.Depend(step.Subject+"/files", verdict.FileCount, verdict.SizeOnDisk, verdict.Path, verdict.Space, digests)
}
