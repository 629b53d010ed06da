package arr

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type importArgs struct {
	Candidates []string `json:"candidates" arg:"required ref=imp"`
	Mode       string   `json:"importMode" arg:"required enum=auto,move,copy"`
	onInstance
}

type importData struct {
	Job   string         `json:"job,omitzero"`
	Files []importedFile `json:"files"`
	Mode  string         `json:"importMode"`
}

type importedFile struct {
	Reference string `json:"reference"`
}

func importExecuteTool(jobs *jobs) *catalog.Tool {
	spec := catalog.Spec{Apps: managers, Risk: gate.Destructive, Data: []reflect.Type{reflect.TypeFor[importData]()}}
	return &catalog.Tool{
		Name: "arr_import_execute", Doc: "Import candidates from arr_import_inspect, replacing any existing file. Returns a job.",
		Operations: []*catalog.Operation{change(spec, func(ctx context.Context, d *draft, in *importArgs) error { return prepareImport(ctx, d, in, jobs) })},
	}
}

// prepareImport refuses all the files if it refuses one, because the app's command checks nothing.
func prepareImport(ctx context.Context, d *draft, in *importArgs, jobs *jobs) error {
	files, err := d.recheck(ctx, in.Candidates)
	if err != nil {
		return err
	}
	destinations := map[int]holding{}
	for _, file := range files {
		if _, read := destinations[file.TitleID]; !read {
			if destinations[file.TitleID], err = d.holding(ctx, file.TitleID); err != nil {
				return err
			}
		}
	}
	needs := map[string]int64{}
	for _, file := range files {
		needs[destinations[file.TitleID].title.Path] += file.Size
	}
	if err := d.checkSpace(ctx, needs); err != nil {
		return err
	}

	digests := lists.Map(files, func(f media.Candidate) string { return gate.Digest(f.Path, fingerprint(f)) })
	step := d.step(fmt.Sprint("import ", slices.Sorted(slices.Values(digests))), in.Mode, in.Candidates...)
	fate := ""
	for i, file := range files {
		replaced := destinations[file.TitleID].replacedBy(file)
		if len(replaced) > 0 && fate == "" {
			fate = d.fate(ctx)
		}
		d.Depend("import/"+gate.Digest(file.Path), digests[i], lists.Map(replaced, func(f media.File) int { return f.ID }))
		d.describeImport(step, file, destinations[file.TitleID].title, replaced, fate, in.Mode)
	}
	d.start(step, jobs, d.arr.Import(files, in.Mode), watch{
		titleIDs: slices.Collect(maps.Keys(destinations)),
		verify: func(ctx context.Context) (*jobProgress, string, error) {
			return d.verifyImport(ctx, files, destinations)
		},
	})
	d.unpredictable = true
	d.data = func(o *gate.Outcome) any {
		data := importData{Files: lists.Map(in.Candidates, func(token string) importedFile { return importedFile{token} }), Mode: in.Mode}
		if d.started(o) != nil {
			data.Job = d.jobReference(d.job)
		}
		return data
	}
	return nil
}

// recheck scans and judges every file again, and returns them as they would be imported.
func (d *draft) recheck(ctx context.Context, tokens []string) (files []media.Candidate, err error) {
	scans := map[source][]media.Candidate{}
	for _, token := range tokens {
		c := d.held[token].detail.(*candidate)
		if scans[c.source] == nil {
			if scans[c.source], err = d.scan(ctx, c.source); err != nil {
				return nil, err
			}
		}
		scanned, err := d.findFile(scans[c.source], c)
		if err != nil {
			return nil, err
		}
		file, err := d.judge(ctx, c, scanned)
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(files, func(other media.Candidate) bool { return collide(file, other) }); at >= 0 {
			return nil, fault.New(fault.Conflict, "%q and %q are the same file, or for the same film or episode.", files[at].FileName, file.FileName).Fix("Import only one of them.")
		}
		files = append(files, file)
	}
	return files, nil
}

func collide(a, b media.Candidate) bool {
	return a.Path == b.Path || a.TitleID == b.TitleID && (len(a.Episodes) == 0 ||
		slices.ContainsFunc(a.Episodes, func(e media.Episode) bool { return slices.Contains(media.EpisodeIDs(b.Episodes), e.ID) }))
}

func (d *draft) judge(ctx context.Context, c *candidate, scanned media.Candidate) (media.Candidate, error) {
	name := scanned.FileName
	changed := fault.New(fault.StaleReference, "%q does not read as it did when it was inspected.", name).
		Fix("Call arr_import_inspect with source candidate_reprocess, check the result and use its reference.")
	file := c.corrections.apply(scanned)
	if scanned.InLibrary {
		return file, fault.New(fault.InvalidInput, "%q is already in the library.", name).Fix("To correct it, use arr_library_change with update_file_metadata.")
	}
	if fingerprint(file) != fingerprint(c.corrections.apply(c.scanned)) {
		return file, changed
	}
	if file.TitleID > 0 {
		var err error
		if file, err = d.arr.Reprocess(ctx, file); err != nil {
			return file, err
		}
	}
	reasons := reasonsOf(file.Rejections)
	switch rejected := len(file.Rejections) > 0; {
	case rejected != (len(c.shown.Rejections) > 0):
		if rejected {
			changed.Message += fmt.Sprintf(" It is now rejected: %q", reasons)
		}
		return file, changed
	case rejected:
		return file, fault.New(fault.Rejection, "%s rejects %q: %q", d.arr.Name, name, reasons).
			Fix("Correct its mapping with arr_import_inspect source candidate_reprocess, or leave it out.")
	case file.TitleID != c.shown.TitleID || !slices.Equal(media.EpisodeIDs(file.Episodes), media.EpisodeIDs(c.shown.Episodes)):
		return file, changed
	case file.TitleID == 0 || d.arr.App.Can(media.ManagesSeries) && len(file.Episodes) == 0:
		return file, fault.New(fault.InvalidInput, "%q maps to no film or episode.", name).Fix("Map it with arr_import_inspect source candidate_reprocess.")
	}
	return file, nil
}

func (to holding) replacedBy(file media.Candidate) []media.File {
	return lists.Where(to.files, func(f media.File) bool {
		return len(file.Episodes) == 0 || slices.ContainsFunc(file.Episodes, func(e media.Episode) bool { return slices.Contains(f.EpisodeIDs, e.ID) })
	})
}

func (d *draft) describeImport(step *gate.Step, file media.Candidate, title *media.Title, replaced []media.File, fate, mode string) {
	target := strings.Join(append([]string{title.Label()}, lists.Map(file.Episodes, media.Episode.Code)...), " ")
	loss := "It replaces no file."
	if len(replaced) > 0 {
		loss = "It replaces " + strings.Join(lists.Map(replaced, func(f media.File) string {
			text := fmt.Sprintf("%q (%s, %s)", f.RelativePath, media.Size(f.Size), f.Quality.Name)
			if len(f.EpisodeIDs) > 1 {
				text += ", which holds " + media.Count(len(f.EpisodeIDs), "episode")
			}
			return text
		}), " and ") + ", deleting what it replaces " + fate + "."
	}
	d.effect(step, gate.Irreversible, "Import %q (%s, %s) as %q. %s", file.FileName, media.Size(file.Size), file.Quality.Name, target, loss)
	if file.ClientID != "" && mode == "move" {
		d.effect(step, gate.Irreversible, "Move %q out of its download, which ends any seeding of it.", file.FileName)
	} else if file.ClientID != "" && mode == "auto" {
		d.effect(step, gate.Irreversible, "Move %q out of its download, unless that must stay to seed.", file.FileName)
	}
}

// verifyImport looks for each file among those that the library has gained.
func (d *draft) verifyImport(ctx context.Context, files []media.Candidate, before map[int]holding) (*jobProgress, string, error) {
	var missing []string
	for titleID, was := range before {
		now, err := d.arr.FilesWithEpisodes(ctx, titleID)
		if err != nil {
			return nil, "", err
		}
		gained := holding{files: lists.Where(now, func(f media.File) bool {
			return !slices.ContainsFunc(was.files, func(old media.File) bool { return old.ID == f.ID })
		})}
		for _, file := range files {
			if file.TitleID == titleID && len(gained.replacedBy(file)) == 0 {
				missing = append(missing, file.FileName)
			}
		}
	}
	progress := &jobProgress{len(files) - len(missing), len(files)}
	if missing == nil {
		return progress, "", nil
	}
	return progress, fmt.Sprintf("The command ended, but these files are not in the library: %s. See %s's log.", media.Quoted(missing), d.arr.App.Title), nil
}
