package arr

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
)

type importArgs struct {
	Candidates []string `json:"candidates" arg:"required ref=imp"`
	Mode       string   `json:"importMode" arg:"required enum=auto,move,copy"`
	Overrule   bool     `json:"overrule" doc:"import despite rejections"`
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

func prepareImport(ctx context.Context, d *draft, in *importArgs, jobs *jobs) error {
	files, err := d.rescan(ctx, in.Candidates, in.Overrule)
	if err != nil {
		return err
	}
	work, err := d.planner.Import(d.arr, files, ops.Importing{Mode: in.Mode, Replace: true, Overrule: in.Overrule})
	if err != nil {
		return err
	}
	work.Step.References = in.Candidates
	d.follow(jobs, work)

	d.unpredictable = true
	d.data = func(o *gate.Outcome) any {
		data := importData{Mode: in.Mode}
		data.Files = lists.Map(in.Candidates, func(token string) importedFile { return importedFile{Reference: token} })
		if d.started(o) != nil {
			data.Job = d.jobReference(d.job)
		}
		return data
	}
	return nil
}

// rescan returns the files behind references as they would be imported now.
func (d *draft) rescan(ctx context.Context, tokens []string, overrule bool) ([]media.Candidate, error) {
	var files []media.Candidate
	scans := map[source][]media.Candidate{}
	for _, token := range tokens {
		c := d.held[token].detail.(*candidate)
		if scans[c.source] == nil {
			scan, err := d.scan(ctx, c.source)
			if err != nil {
				return nil, err
			}
			scans[c.source] = scan
		}

		scanned, err := d.findFile(scans[c.source], c)
		if err != nil {
			return nil, err
		}
		file, err := d.asInspected(ctx, c, scanned, overrule)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// asInspected has the app judge a file again. It fails unless the file still reads as the caller saw it.
func (d *draft) asInspected(ctx context.Context, c *candidate, scanned media.Candidate, overrule bool) (media.Candidate, error) {
	changed := fault.New(fault.StaleReference, "%q does not read as it did when it was inspected.", scanned.FileName).
		Fix("Call arr_import_inspect with source candidate_reprocess, check the result and use its reference.")

	file := c.corrections.apply(scanned)
	if file.InLibrary {
		return file, nil
	}
	if file.Reading() != c.corrections.apply(c.scanned).Reading() {
		return file, changed
	}

	if file.TitleID > 0 {
		judged, err := d.judgeAgain(ctx, file, c.shown)
		if err != nil {
			return file, err
		}
		file = judged
	}

	rejected := len(file.Rejections) > 0
	wasRejected := len(c.shown.Rejections) > 0
	remapped := file.TitleID != c.shown.TitleID || !slices.Equal(media.EpisodeIDs(file.Episodes), media.EpisodeIDs(c.shown.Episodes))

	// Only what the caller has seen can be overruled.
	unseen := lists.Where(file.Rejections, func(r media.Rejection) bool { return !slices.Contains(c.shown.Rejections, r) })
	if len(unseen) > 0 && (overrule || !wasRejected) {
		changed.Message += fmt.Sprintf(" It is now rejected: %q", media.Reasons(unseen))
		return file, changed
	}

	imports := !rejected || overrule
	if wasRejected && !rejected && !overrule || imports && remapped {
		return file, changed
	}
	return file, nil
}
