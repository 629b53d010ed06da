package dashboard

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/fault"
	"bosun/internal/routine"
)

type routineList struct {
	Routines []routineView `json:"routines"`
	Cursor   string        `json:"cursor"`
	Warnings []string      `json:"warnings"`
}

type routineView struct {
	routine.Routine
	Does []string `json:"does"`
}

// Key names it to the tool. A ready routine has no id until it is saved.
func (r routineView) Key() string { return cmp.Or(r.ID, r.Name) }

func (v *visit) routinesPage() error {
	var list routineList
	err := v.look(v.ctx, routine.Tool, v.given(args{"intent": "list", "pageSize": 50}, "cursor"), &list)
	if fault.Is(err, fault.Unconfigured) {
		return v.show("needsapp", "routines", "Routines", nil)
	} else if err != nil {
		return err
	}
	return v.show("routines", "routines", "Routines", list)
}

func (v *visit) routineNamed(name string) (routineView, error) {
	var list routineList
	if err := v.look(v.ctx, routine.Tool, args{"intent": "list", "name": name}, &list); err != nil {
		return routineView{}, err
	}
	return list.Routines[0], nil
}

// stepsText is steps as the form shows them: a tool and its arguments on each line.
func (v *visit) stepsText(steps []routine.Step) string {
	var lines []string
	for _, step := range steps {
		lines = append(lines, strings.TrimSuffix(step.Tool+" "+string(step.JSON()), " {}"))
	}
	return v.Core.Catalog.Redactor().Lines(strings.Join(lines, "\n"))
}

func parseSteps(text string) (steps []routine.Step, err error) {
	for line := range strings.Lines(text) {
		name, arguments := strings.TrimSpace(line), ""
		if end := strings.IndexAny(name, " \t{"); end > 0 {
			name, arguments = name[:end], name[end:]
		}
		if name == "" {
			continue
		}
		step := routine.Step{Tool: name, Arguments: args{}}
		if json.Unmarshal([]byte(cmp.Or(arguments, "{}")), &step.Arguments) != nil {
			return nil, fault.New(fault.InvalidInput, "Step %d is not a tool's name and one JSON object.", len(steps)+1).Fix("Write it on one line, as `downloads_query {\"view\":\"list\"}`.")
		}
		if strings.Contains(arguments, "[redacted") {
			return nil, fault.New(fault.InvalidInput, "Step %d holds a value that was hidden on this page.", len(steps)+1).Fix("Type that value again.")
		}
		steps = append(steps, step)
	}
	if steps == nil {
		return nil, fault.New(fault.InvalidInput, "The routine has no steps.").Fix("Give 1 to %d, one a line.", routine.MaxSteps)
	}
	return steps, nil
}

func (v *visit) routinePage() (err error) {
	r, title := routineView{Routine: routine.Routine{Notify: routine.NotifyNever}}, "New routine"
	if name := v.field("name"); name != "" && v.field("new") == "" {
		if r, err = v.routineNamed(name); err != nil {
			return err
		}
		title = r.Name
	}
	return v.show("routine", "routines", title, args{"Routine": r, "Steps": own(v.stepsText(r.Steps)), "Most": routine.MaxSteps})
}

func (v *visit) saveRoutine() error {
	name, text := v.field("name"), strings.ReplaceAll(v.field("steps"), "\r\n", "\n")
	if name == "" {
		return nameless("routine")
	}
	arguments := v.given(args{"intent": "save", "name": name, "schedule": cmp.Or(v.field("schedule"), "none")}, "notify")
	old, err := v.Core.Routines.Named(v.ctx, v.owner, name)
	if err == nil && v.field("new") != "" {
		return fault.New(fault.Conflict, "A routine called %s exists already.", old.Name).Fix("Choose another name, or edit that one.")
	}
	// Steps that were left as shown are not sent, so a ready routine goes on following the apps.
	if v.field("new") != "" || text != strings.ReplaceAll(v.field("shown"), "\r\n", "\n") {
		if arguments["steps"], err = parseSteps(text); err != nil {
			return err
		}
	}
	return v.apply(routine.Tool, arguments, "/routines")
}

func (v *visit) changeRoutine() error {
	intent := v.r.PathValue("intent")
	arguments := args{"intent": intent, "name": v.field("name")}
	switch intent {
	case "enable", "disable":
		return v.apply(routine.Tool, arguments, "/routines")
	case "delete":
		return v.propose(routine.Tool, arguments, proposal{Title: "Delete this routine?", Verb: "Delete", Back: "/routines", Danger: true})
	case "run":
		arguments["mode"] = "apply"
		var o outcome
		if err := v.call(routine.Tool, arguments, &o); err != nil {
			return err
		}
		if o.Run == nil {
			return v.goTo("/routines", o.notice())
		}
		return v.goTo(fmt.Sprintf("/routines/runs?run=%d", o.Run.ID), nil)
	}
	return notFound("page")
}

// runsPage reads the runs itself, since the tool cuts their output to an assistant's size.
func (v *visit) runsPage() error {
	id, _ := strconv.ParseInt(v.field("run"), 10, 64) // Without one, the latest is shown.
	asked, err := v.Core.Routines.Runs(v.ctx, v.owner, routine.RunQuery{Name: v.field("name"), ID: id, Limit: 1})
	if err != nil || len(asked) == 0 {
		return cmp.Or(err, notFound("run"))
	}
	run := asked[0]
	others, _ := v.Core.Routines.Runs(v.ctx, v.owner, routine.RunQuery{Name: cmp.Or(v.field("name"), run.Routine)}) // None if two authors share the name.
	outputs := make([]own, len(run.Steps))
	for i, step := range run.Steps {
		outputs[i] = own(v.Core.Catalog.Redactor().Lines(strings.Join(step.Output, "\n")))
	}
	return v.show("runs", "routines", run.Routine, args{"Run": run, "Outputs": outputs, "Others": others, "Name": v.field("name")})
}
