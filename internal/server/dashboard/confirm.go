package dashboard

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"bosun/internal/backup"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/routine"
)

// proposal is an act that waits for the yes of the session that asked for it.
type proposal struct {
	Title, Verb string
	// Back is the page that it came from, which is also a section of the menu.
	Back   string
	Danger bool
	Report catalog.Report
	apply  func(*visit) error
}

// outcome is what any of the tools that the dashboard uses says of a change.
type outcome struct {
	catalog.Report
	Token   string              `json:"token"`
	Summary string              `json:"summary"`
	Apps    []backup.AppOutcome `json:"apps"`
	Run     *routine.Run        `json:"run"`
}

type tokenView struct {
	Token, Address own
	Lines          []string
	Back           string
}

func (o outcome) notice() *notice {
	titles := map[string]string{
		"applied": "Done.", "finished": "Done.", "valid": "The archive is sound.", "unchanged": "It was already so.", "running": "It has begun.",
		"partial": "Only part of it was done.", "outcome_unknown": "It is not known whether this took effect.",
	}
	n := &notice{Tone: tone(o.Status), Title: cmp.Or(titles[o.Status], "That did not work.")}
	if o.Status != "running" { // Its summary is advice for an assistant.
		n.Lines = append(n.Lines, o.Summary)
	}
	for _, effect := range o.Effects {
		if n.Lines = append(append(n.Lines, effect.Summary), effect.Warnings...); effect.Error != nil {
			n.Lines = append(n.Lines, effect.Error.Message+" "+effect.Error.Remediation)
		}
	}
	for _, app := range o.Apps {
		n.Lines = append(n.Lines, strings.TrimSpace(app.Instance+": "+words(app.State)+". "+app.Note))
	}
	n.Lines = append(n.Lines, o.Warnings...)
	return n
}

// apply makes a change through a tool, and goes back with its outcome.
func (v *visit) apply(name string, arguments args, back string) error {
	arguments["mode"] = "apply"
	var o outcome
	if err := v.call(name, arguments, &o); err != nil {
		return err
	}
	if o.Token != "" { // In this one answer, and never kept.
		lines := append([]string{"Done: " + o.Effects[0].Summary}, o.Warnings...)
		if !v.endpointIsOn() {
			lines = append(lines, "The remote endpoint is off. Turn it on under Connect before you use the token.")
		}
		return v.show("token", "connect", "Your new token", tokenView{own(o.Token), own(v.address() + "/mcp"), lines, back})
	}
	return v.goTo(back, o.notice())
}

// propose plans a change and shows its consequences. The gate applies that very plan, or nothing if its facts change.
func (v *visit) propose(name string, arguments args, p proposal) error {
	arguments["mode"] = "plan"
	if err := v.call(name, arguments, &p.Report); err != nil {
		return err
	}
	if p.Report.Plan == "" {
		return v.goTo(p.Back, outcome{Report: p.Report}.notice())
	}
	p.Danger = p.Danger || slices.ContainsFunc(p.Report.Effects, func(e catalog.EffectLine) bool { return tone(e.Severity) == "bad" })
	p.apply = func(v *visit) error { return v.apply(name, args{"plan": p.Report.Plan}, p.Back) }
	return v.ask(p)
}

func (v *visit) ask(p proposal) error {
	id := strings.ToLower(rand.Text())
	v.proposals.Put(v.session.ID+id, &p)
	return v.goTo("/confirm/"+id, nil)
}

func lapsed() error {
	return fault.New(fault.StalePlan, "That question was answered already or has expired, so nothing more was done.").Fix("The activity shows what happened.")
}

func (v *visit) confirmPage() error {
	p, open := v.proposals.Get(v.session.ID + v.r.PathValue("id"))
	if !open {
		return lapsed()
	}
	return v.show("confirm", strings.TrimPrefix(p.Back, "/"), p.Title, p)
}

func (v *visit) confirm() error {
	p, open := v.proposals.Take(v.session.ID + v.r.PathValue("id"))
	if !open {
		return lapsed()
	}
	return p.apply(v)
}
