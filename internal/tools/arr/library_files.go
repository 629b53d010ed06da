package arr

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

type filesArgs struct {
	Files []string `json:"files" arg:"required ref=mfl"`
	onInstance
}

// eachFile reads the files behind the references, which must be of one title, and calls prepare for those that exist.
func (d *draft) eachFile(ctx context.Context, tokens []string, verb string, prepare func(*gate.Step, media.File)) error {
	if slices.ContainsFunc(tokens, func(token string) bool { return d.held[token].titleID != d.held[tokens[0]].titleID }) {
		return fault.New(fault.InvalidInput, "The files belong to more than one title.").Fix("Make one call for each title.")
	}
	for _, token := range tokens {
		h := d.held[token]
		step := d.step(subjectOf(h.kind, h.id), verb, token)
		if file, err := d.arr.File(ctx, h.id); err == nil {
			prepare(step, file)
		} else if err := refuse(step, err); err != nil {
			return err
		}
	}
	return nil
}

type fileEditArgs struct {
	filesArgs
	Changes fileFacts `json:"changes" arg:"required"`
}

func prepareFileEdit(ctx context.Context, d *draft, in *fileEditArgs) error {
	wanted, err := d.fileEdit(ctx, in.Changes, media.FileEdit{})
	if err != nil {
		return err
	}
	slices.SortFunc(wanted.Languages, func(a, b media.Named) int { return a.ID - b.ID }) // The order of a list does not make another change.
	var words []string
	if wanted.Quality != nil {
		words = append(words, fmt.Sprintf("quality %q", wanted.Quality.Name))
	}
	if wanted.Languages != nil {
		words = append(words, fmt.Sprintf("languages %q", media.Names(wanted.Languages)))
	}
	if wanted.ReleaseGroup != "" {
		words = append(words, fmt.Sprintf("release group %q", wanted.ReleaseGroup))
	}
	summary := strings.Join(words, ", ")
	return d.eachFile(ctx, in.Files, "edit "+summary, func(step *gate.Step, file media.File) {
		d.Depend(step.Subject, file.Quality, file.Languages, file.ReleaseGroup)
		d.effect(step, gate.Consequential, "Record %q as having %s. The file itself is not touched.", file.RelativePath, summary)
		step.Holds = func(ctx context.Context) (bool, error) {
			now, err := d.arr.File(ctx, file.ID)
			return hasFacts(now, wanted), err
		}
		if hasFacts(file, wanted) {
			alreadySo(step)
			return
		}
		edit := wanted
		if edit.Quality != nil {
			edit.Quality = new(edit.Quality.WithRevisionOf(file.Quality))
		}
		step.Before, step.After = media.FileEdit{Quality: &file.Quality, Languages: file.Languages, ReleaseGroup: file.ReleaseGroup}, edit
		step.Confirm = step.Holds
		d.send(step, func(ctx context.Context) error { return d.arr.EditFile(ctx, file.ID, edit) })
	})
}

func hasFacts(file media.File, edit media.FileEdit) bool {
	sorted := func(languages []media.Named) []int { return slices.Sorted(slices.Values(namedIDs(languages))) }
	return (edit.Quality == nil || edit.Quality.ID == file.Quality.ID) &&
		(edit.Languages == nil || slices.Equal(sorted(edit.Languages), sorted(file.Languages))) &&
		(edit.ReleaseGroup == "" || edit.ReleaseGroup == file.ReleaseGroup)
}

func prepareFileDelete(ctx context.Context, d *draft, in *filesArgs) error {
	titleID := d.held[in.Files[0]].titleID
	var found []media.File
	steps := map[int]*gate.Step{}
	err := d.eachFile(ctx, in.Files, "delete", func(step *gate.Step, file media.File) { found, steps[file.ID] = append(found, file), step })
	if err != nil || found == nil {
		return err
	}
	// For the question: whose files they are, and which hold several episodes.
	owner, err := d.holding(ctx, titleID)
	if err != nil {
		return err
	}
	fate, size := d.fate(ctx), int64(0)
	for _, file := range found {
		step, holds := steps[file.ID], ""
		if at := slices.IndexFunc(owner.files, func(f media.File) bool { return f.ID == file.ID }); at >= 0 && len(owner.files[at].EpisodeIDs) > 1 {
			holds = ", holding " + media.Count(len(owner.files[at].EpisodeIDs), "episode")
		}
		size += file.Size
		d.Depend(step.Subject, file.Path, file.Size)
		d.effect(step, gate.Irreversible, "Delete 1 file of %q %s: %q (%s%s).", owner.title.Label(), fate, file.RelativePath, media.Size(file.Size), holds)
		step.Before = file
		step.Confirm = func(ctx context.Context) (bool, error) { return fault.Gone(d.arr.File(ctx, file.ID)) }
		d.send(step, func(ctx context.Context) error { return d.arr.DeleteFile(ctx, file.ID) }, titleID)
	}
	if owner.title.Monitored {
		d.warn("%q is monitored, so what is deleted may be downloaded again.", owner.title.Label())
	}
	d.Total = fmt.Sprintf("In all: %s, %s.", media.Count(len(found), "file"), media.Size(size))
	return nil
}
