package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// FileKind names an instance's kind of file.
func FileKind(arr *stack.Arr) media.Kind {
	if arr.TitleKind() == media.KindSeries {
		return "episode_file"
	}
	return "movie_file"
}

// DeletedFiles is the deletion of some of a title's files.
type DeletedFiles struct {
	// Steps are in the order of the files' ids.
	Steps []*gate.Step
	Count int
	Size  int64
}

// DeleteFiles deletes files of one title, with the protections that deleting the title would have.
func (p *Planner) DeleteFiles(arr *stack.Arr, ids []int) (DeletedFiles, error) {
	var deleted DeletedFiles
	files := map[*gate.Step]media.File{}
	for _, id := range ids {
		step := p.addStep(arr, Subject(FileKind(arr), id), "delete")
		deleted.Steps = append(deleted.Steps, step)

		file, err := p.facts.File(arr, id)
		if err == nil {
			files[step] = file
		} else if _, err := refuse(step, err); err != nil {
			return deleted, err
		}
	}

	first, found := lists.Find(deleted.Steps, func(step *gate.Step) bool { return step.Refusal == nil })
	if !found {
		return deleted, nil
	}
	title, err := p.titleWithFolder(arr, files[first].TitleID)
	if err != nil {
		return deleted, err
	}
	owned, err := p.facts.Files(arr, title.ID)
	if err != nil {
		return deleted, err
	}
	rules := p.usualRules()
	verdict, err := p.judge(arr, title, rules)
	if err != nil {
		return deleted, err
	}
	// The folder stays, with whatever else it holds.
	verdict.Concerns = lists.Where(verdict.Concerns, func(concern reclaim.Concern) bool { return concern.Cause != reclaim.UntrackedFiles })
	told := protection{arr: arr, title: verdict.Title, rules: rules, concerns: verdict.Concerns}

	for _, step := range deleted.Steps {
		file, exists := files[step]
		if !exists {
			continue
		}
		if known, ok := lists.Find(owned, func(other media.File) bool { return other.ID == file.ID }); ok {
			file.EpisodeIDs = known.EpisodeIDs
		}
		if err := p.deleteFile(step, told, file); err != nil {
			return deleted, err
		}
		deleted.Count++
		deleted.Size += file.Size
	}

	// They are the title's, and are said once, whichever of the steps the question has.
	if notes := strings.TrimSpace(strings.Join(deletionWarnings(verdict), " ") + viewingNote(verdict)); notes != "" {
		p.Change.Warn("Of %q: %s", title.Label(), notes)
	}
	if title.Monitored {
		p.Change.Warn("%q is monitored, so what is deleted may be downloaded again.", title.Label())
	}
	return deleted, nil
}

func (p *Planner) deleteFile(step *gate.Step, told protection, file media.File) error {
	arr := told.arr
	onDisk, err := nameOnDisk(p.facts, arr, file)
	if err != nil {
		return err
	}
	seen := onDisk != ""

	holds := ""
	if len(file.EpisodeIDs) > 1 {
		holds = ", holding " + media.Count(len(file.EpisodeIDs), "episode")
	}

	step.Label = media.BaseName(file.RelativePath)
	step.Touches = []string{titleSubject(arr, file.TitleID)}
	step.Say(gate.Irreversible, "Delete 1 file of %q %s: %q (%s%s).", told.title.Label(), p.fate(step, arr), file.RelativePath, media.Size(file.Size), holds)
	if !seen {
		step.Warn("%s does not see that file, so only its record goes. If it is merely out of reach, it stays.", arr.Name)
	}
	step.Depend(step.Subject, file.Path, file.Size, seen)
	told.bind(step)

	step.Before = file
	step.Guard = func(ctx context.Context) error {
		onDiskNow, err := nameOnDisk(p.facts.Again(ctx), arr, file)
		if err != nil {
			return err
		}
		if seen && onDiskNow != onDisk {
			return changedMeanwhile(step.Label, "it has gone or cannot be reached")
		}
		_, err = p.recheck(ctx, told)
		return err
	}
	step.Send = arr.Touching(func(ctx context.Context) error { return sendFileDeletion(ctx, arr, file) }, file.TitleID)
	step.Confirm = func(ctx context.Context) (bool, error) { return p.fileIsGone(ctx, arr, file, onDisk) }
	// Another file may come to have its name.
	step.Holds = func(ctx context.Context) (bool, error) { return fault.Gone(arr.File(ctx, file.ID)) }
	return nil
}

// nameOnDisk returns a file's name as its folder spells it, or "" if the app does not see it.
func nameOnDisk(reader *facts.Reader, arr *stack.Arr, file media.File) (string, error) {
	if file.Path == "" {
		return "", nil
	}
	names, err := reader.Entries(arr, media.ParentPath(file.Path))
	return media.ListedAs(names, media.BaseName(file.Path)), err
}

const serverError = 500

// sendFileDeletion takes a 500 for a plain failure if the file is still on record.
// The apps delete a file before they answer, and answer so when they may not.
func sendFileDeletion(ctx context.Context, arr *stack.Arr, file media.File) error {
	err := arr.DeleteFile(ctx, file.ID)
	if !fault.HasStatus(err, serverError) {
		return err
	}
	if _, readErr := arr.File(ctx, file.ID); readErr != nil {
		return err
	}
	return fault.New(fault.Rejection, "%s The file is still there.", fault.From(err).Message).
		Fix("Check that %s may write to the title's folder and to its recycle bin.", arr.App.Title)
}

// fileIsGone takes the name that the file had on disk, since one of another spelling may lie beside it.
func (p *Planner) fileIsGone(ctx context.Context, arr *stack.Arr, file media.File, onDisk string) (bool, error) {
	recordGone, err := fault.Gone(arr.File(ctx, file.ID))
	if !recordGone {
		return false, err
	}

	left, err := nameOnDisk(p.facts.Again(ctx), arr, file)
	if err != nil || left == "" || onDisk != "" && left != onDisk {
		return err == nil, err
	}
	return false, &gate.Partly{
		Failure: fault.New(fault.PartialFailure, "%s no longer lists %q, but the file is still on disk.", arr.Name, file.RelativePath).
			Fix("Check that %s may write to that folder, and have it rescan the title.", arr.App.Title),
	}
}

// EditFile changes what is recorded about a file.
func (p *Planner) EditFile(arr *stack.Arr, id int, wanted media.FileEdit) (*gate.Step, error) {
	// The order of a list does not make another change.
	wanted.Languages = slices.Clone(wanted.Languages)
	slices.SortFunc(wanted.Languages, func(a, b media.Named) int { return a.ID - b.ID })

	summary := describeFileEdit(wanted)
	step := p.addStep(arr, Subject(FileKind(arr), id), "edit "+summary)
	file, err := p.facts.File(arr, id)
	if err != nil {
		return refuse(step, err)
	}

	step.Label = media.BaseName(file.RelativePath)
	step.Say(gate.Consequential, "Record %q as having %s. The file itself is not touched.", file.RelativePath, summary)
	step.Depend(step.Subject, file.Quality, file.Languages, file.ReleaseGroup)
	if fileHas(file, wanted) {
		alreadySo(step)
		return step, nil
	}

	edit := wanted
	if edit.Quality != nil {
		edit.Quality = new(edit.Quality.WithRevisionOf(file.Quality))
	}
	step.Touches = []string{titleSubject(arr, file.TitleID)}
	step.Before = media.FileEdit{Quality: &file.Quality, Languages: file.Languages, ReleaseGroup: file.ReleaseGroup}
	step.After = edit
	step.Send = arr.Touching(func(ctx context.Context) error { return arr.EditFile(ctx, id, edit) }, file.TitleID)
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := arr.File(ctx, id)
		return fileHas(now, wanted), err
	}
	return step, nil
}

func describeFileEdit(edit media.FileEdit) string {
	var parts []string
	if edit.Quality != nil {
		parts = append(parts, fmt.Sprintf("quality %q", edit.Quality.Name))
	}
	if edit.Languages != nil {
		parts = append(parts, fmt.Sprintf("languages %q", media.Names(edit.Languages)))
	}
	if edit.ReleaseGroup != "" {
		parts = append(parts, fmt.Sprintf("release group %q", edit.ReleaseGroup))
	}
	return strings.Join(parts, ", ")
}

func fileHas(file media.File, edit media.FileEdit) bool {
	sorted := func(languages []media.Named) []int { return slices.Sorted(slices.Values(media.IDs(languages))) }
	return (edit.Quality == nil || edit.Quality.ID == file.Quality.ID) &&
		(edit.Languages == nil || slices.Equal(sorted(edit.Languages), sorted(file.Languages))) &&
		(edit.ReleaseGroup == "" || edit.ReleaseGroup == file.ReleaseGroup)
}
