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

// Importing is how files enter a library.
type Importing struct {
	// Mode is auto, move or copy.
	Mode string
	// Replace allows a file to take the place of one that the library has.
	Replace bool
	// Overrule imports a video that the app rejects.
	Overrule bool
}

// destination is a title that gets files, with those that it has.
type destination struct {
	title *media.Title
	files []media.File
	// bereft is the episodes that share a file that is replaced, and get no other.
	bereft []media.Episode
	// told is set if it loses a file.
	told *protection
}

// replacedBy picks the files that an imported one takes the place of.
func replacedBy(file media.Candidate, files []media.File) []media.File {
	return lists.Where(files, func(held media.File) bool {
		return len(file.Episodes) == 0 || slices.ContainsFunc(file.Episodes, func(episode media.Episode) bool {
			return slices.Contains(held.EpisodeIDs, episode.ID)
		})
	})
}

func fileIDs(files []media.File) []int {
	return lists.Map(files, func(file media.File) int { return file.ID })
}

// replacements are what protects a file from being replaced. The download that is imported is itself in the queue.
var replacements = []reclaim.Cause{reclaim.Streaming, reclaim.StreamUnknown, reclaim.KeepTag, reclaim.RecordUnknown, reclaim.Moving}

// Import brings files into a library, given as the app last judged them. It refuses
// all of them if it refuses one, because the app's command checks nothing.
func (p *Planner) Import(arr *stack.Arr, files []media.Candidate, how Importing) (*Work, error) {
	if err := checkImportable(arr, files, how); err != nil {
		return nil, err
	}
	destinations, err := p.destinations(arr, files, how)
	if err != nil {
		return nil, err
	}

	digests := lists.Map(files, func(file media.Candidate) string { return gate.Digest(file.Path, file.Reading()) })
	step := p.addStep(arr, fmt.Sprint("import ", slices.Sorted(slices.Values(digests))), how.Mode)
	step.Label = files[0].FileName

	var titleIDs []int
	for i, file := range files {
		to := destinations[file.TitleID]
		replaced := replacedBy(file, to.files)
		titleIDs = lists.AppendNew(titleIDs, file.TitleID)
		step.Depend("import/"+gate.Digest(file.Path), digests[i], fileIDs(replaced), media.EpisodeIDs(to.bereft), file.Rejections)
		p.describeImport(step, arr, file, to, how.Mode)

		if len(replaced) > 0 && to.told == nil {
			to.told = new(p.protectionNow(arr, to.title, replacements...))
			to.told.protect(step)
		}
	}

	losses := p.weighEmptied(step, arr, files, how.Mode)
	step.Guard = func(ctx context.Context) error {
		if err := p.recheckLosses(ctx, losses); err != nil {
			return err
		}
		return p.recheckImport(ctx, arr, files, destinations)
	}
	work := start(step, arr, arr.Import(files, how.Mode), titleIDs...)
	work.Verify = func(ctx context.Context) (Progress, error) { return verifyImport(ctx, arr, files, destinations) }
	return work, nil
}

// NotVideo is why a file is refused whatever the app says, which finds no fault with a .lnk for a special.
const NotVideo = "It is not a video, and may be a program or script."

// unreadable is how the apps, in every language, reject a file in which they find no running time.
const unreadable = "Unable to determine if file is a sample"

// IsUnreadable reports whether a file is rejected because the app cannot read it as a video.
func IsUnreadable(rejection media.Rejection) bool { return rejection.Reason == unreadable }

// MayBeProgram reports whether a file is not named as a video, or is and cannot be read as one. Nothing overrules that.
func MayBeProgram(file media.Candidate) bool {
	return !media.IsVideo(file.Path) || slices.ContainsFunc(file.Rejections, IsUnreadable)
}

func checkImportable(arr *stack.Arr, files []media.Candidate, how Importing) error {
	for i, file := range files {
		name := file.FileName
		earlier, collides := lists.Find(files[:i], func(other media.Candidate) bool { return collide(file, other) })
		unmapped := file.TitleID == 0 || arr.TitleKind() == media.KindSeries && len(file.Episodes) == 0

		switch {
		case !media.IsVideo(file.Path):
			return fault.New(fault.Rejection, "%q is not imported. %s", name, NotVideo).
				Fix("Never open it. If it is a download's only file, blocklist and remove that download.")
		case file.InLibrary:
			return fault.New(fault.InvalidInput, "%q is already in the library.", name).Fix("To correct it, use arr_library_change with update_file_metadata.")
		case MayBeProgram(file):
			return fault.New(fault.Rejection, "%s rejects %q: %q. It cannot be read as a video, so it may be damaged or a program.", arr.Name, name, media.Reasons(file.Rejections)).
				Fix("That cannot be overruled. Leave it out.")
		case len(file.Rejections) > 0 && !how.Overrule:
			return fault.New(fault.Rejection, "%s rejects %q: %q", arr.Name, name, media.Reasons(file.Rejections)).
				Fix("Correct its mapping with arr_import_inspect source candidate_reprocess, or leave it out. If it is right and still rejected, give overrule: true.")
		case unmapped:
			return fault.New(fault.InvalidInput, "%q maps to no film or episode.", name).Fix("Map it with arr_import_inspect source candidate_reprocess.")
		case collides:
			return fault.New(fault.Conflict, "%q and %q are the same file, or for the same film or episode.", earlier.FileName, name).
				Fix("Import only one of them, or map each to its own with arr_import_inspect source candidate_reprocess.")
		}
	}
	return nil
}

func collide(a, b media.Candidate) bool {
	if media.SamePath(a.Path, b.Path) {
		return true
	}
	sharesEpisode := slices.ContainsFunc(a.Episodes, func(episode media.Episode) bool {
		return slices.Contains(media.EpisodeIDs(b.Episodes), episode.ID)
	})
	return a.TitleID == b.TitleID && (len(a.Episodes) == 0 || sharesEpisode)
}

// destinations reads the titles that the files are for, by id, and checks that they have room.
func (p *Planner) destinations(arr *stack.Arr, files []media.Candidate, how Importing) (map[int]*destination, error) {
	destinations := map[int]*destination{}
	needs := map[string]int64{}
	for _, file := range files {
		title, err := p.titleWithFolder(arr, file.TitleID)
		if err != nil {
			return nil, err
		}
		held, err := p.facts.Files(arr, title.ID)
		if err != nil {
			return nil, err
		}
		if !how.Replace && len(replacedBy(file, held)) > 0 {
			return nil, fault.New(fault.Conflict, "Importing %q would replace a file of %q.", file.FileName, title.Label()).
				Fix("If that is wanted, use arr_import_inspect and arr_import_execute.")
		}

		bereft, err := p.bereftEpisodes(arr, title.ID, held, files)
		if err != nil {
			return nil, err
		}

		destinations[title.ID] = &destination{title: title, files: held, bereft: bereft}
		needs[title.Path] += file.Size
	}
	return destinations, p.checkRoomToImport(arr, needs)
}

// bereftEpisodes returns the episodes of a title that have a file now, and would have none after the import.
func (p *Planner) bereftEpisodes(arr *stack.Arr, titleID int, held []media.File, files []media.Candidate) ([]media.Episode, error) {
	var losing, gaining []int
	for _, file := range files {
		if file.TitleID != titleID {
			continue
		}
		gaining = append(gaining, media.EpisodeIDs(file.Episodes)...)
		for _, replaced := range replacedBy(file, held) {
			losing = append(losing, replaced.EpisodeIDs...)
		}
	}

	bereft := lists.Where(losing, func(id int) bool { return !slices.Contains(gaining, id) })
	if len(bereft) == 0 {
		return nil, nil
	}
	episodes, err := p.facts.Episodes(arr, titleID)
	return lists.Where(episodes, func(episode media.Episode) bool { return slices.Contains(bereft, episode.ID) }), err
}

func (p *Planner) describeImport(step *gate.Step, arr *stack.Arr, file media.Candidate, to *destination, mode string) {
	target := strings.Join(append([]string{to.title.Label()}, lists.Map(file.Episodes, media.Episode.Code)...), " ")
	replaced := replacedBy(file, to.files)
	loss := "It replaces no file."
	if len(replaced) > 0 {
		loss = fmt.Sprintf("It replaces %s, deleting what it replaces %s.", strings.Join(lists.Map(replaced, describeReplaced), " and "), p.fate(step, arr))
	}

	bereft := lists.Where(to.bereft, func(episode media.Episode) bool {
		return slices.ContainsFunc(replaced, func(held media.File) bool { return slices.Contains(held.EpisodeIDs, episode.ID) })
	})
	if len(bereft) > 0 {
		loss += fmt.Sprintf(" That leaves %s without a file.", strings.Join(lists.Map(bereft, media.Episode.Code), ", "))
	}
	step.Say(gate.Irreversible, "Start importing %q (%s, %s) as %q. %s", file.FileName, media.Size(file.Size), file.Quality.Name, target, loss)

	for _, rejection := range file.Rejections {
		step.Say(gate.Consequential, "Overrule %s, which rejects %q: %q.", arr.Name, file.FileName, rejection.Reason)
	}

	switch {
	case file.ClientID == "":
	case mode == "move":
		step.Say(gate.Irreversible, "Move %q out of its download, which ends any seeding of it.", file.FileName)
	case mode == "auto":
		step.Say(gate.Irreversible, "Move %q out of its download, unless that must stay to seed.", file.FileName)
	}
}

func describeReplaced(file media.File) string {
	text := fmt.Sprintf("%q (%s, %s)", file.RelativePath, media.Size(file.Size), file.Quality.Name)
	if len(file.EpisodeIDs) > 1 {
		text += ", which holds " + media.Count(len(file.EpisodeIDs), "episode")
	}
	return text
}

// recheckImport fails if a file has arrived that the import would replace, or what it replaces has gained a protection.
func (p *Planner) recheckImport(ctx context.Context, arr *stack.Arr, files []media.Candidate, destinations map[int]*destination) error {
	reader := p.facts.Again(ctx)
	for _, file := range files {
		to := destinations[file.TitleID]
		now, err := reader.Files(arr, file.TitleID)
		if err != nil {
			return err
		}
		if len(replacedBy(file, gained(to.files, now))) > 0 {
			return changedMeanwhile(file.FileName, fmt.Sprintf("%q has got a file that it would replace", to.title.Label()))
		}
	}

	for _, to := range destinations {
		if to.told == nil {
			continue
		}
		if _, err := p.recheck(ctx, *to.told); err != nil {
			return err
		}
	}
	return nil
}

func gained(before, now []media.File) []media.File {
	known := fileIDs(before)
	return lists.Where(now, func(file media.File) bool { return !slices.Contains(known, file.ID) })
}

// verifyImport looks for each file among those that the library has gained.
func verifyImport(ctx context.Context, arr *stack.Arr, files []media.Candidate, destinations map[int]*destination) (Progress, error) {
	var missing []string
	for titleID, to := range destinations {
		now, err := arr.FilesWithEpisodes(ctx, titleID)
		if err != nil {
			return Progress{}, err
		}
		for _, file := range files {
			if file.TitleID == titleID && len(replacedBy(file, gained(to.files, now))) == 0 {
				missing = append(missing, file.FileName)
			}
		}
	}

	progress := Progress{Done: len(files) - len(missing), Total: len(files)}
	if missing != nil {
		progress.Shortfall = fmt.Sprintf("The command ended, but these files are not in the library: %s. See %s's log.", media.Quoted(missing), arr.App.Title)
	}
	return progress, nil
}
