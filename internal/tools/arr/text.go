package arr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog/jsontree"
)

// Text implements tool.Result: a heading for each instance and a row for each record.
func (*envelope) Text(tree *jsontree.Node) string {
	tree.Walk(shortenLink)
	lines := []string{"status: " + tree.Str("status")}
	for _, o := range tree.List("applications") {
		lines = append(lines, outcomeLines(o)...)
	}
	lines = append(lines, mutationLines(tree.Get("mutation"))...)
	lines = append(lines, warningLines(tree)...)
	for _, p := range tree.List("errors") {
		lines = append(lines, problemLine(p))
	}
	return strings.Join(lines, "\n")
}

// shortenLink writes a link as its name and reference: the rest of it repeats its row.
func shortenLink(n *jsontree.Node) {
	if len(n.Keys) < 4 || len(n.Keys) > 5 || !slices.Equal(n.Keys[:4], []string{"reference", "application", "kind", "id"}) {
		return
	}
	name := cmp.Or(n.Str("name"), n.Str("kind")+" "+n.Str("id"))
	*n = jsontree.Node{Kind: jsontree.String, Value: fmt.Sprintf("%s (%s)", name, n.Str("reference"))}
}

func outcomeLines(o *jsontree.Node) []string {
	heading := fmt.Sprintf("## %s: %s", cmp.Or(o.Str("instance"), o.Str("application")), o.Str("status"))
	page := o.Get("continuation")
	if page != nil {
		heading += ", " + page.Str("returned")
		if total := page.Str("total"); total != "" {
			heading += " of " + total
		}
		heading += " records"
	}
	if age := o.Str("snapshotAgeSeconds"); age != "" {
		heading += ", read " + age + " s ago"
	}
	lines := []string{heading}
	if data := o.Get("data"); data != nil {
		lines = append(lines, data.Lines()...)
	}
	for _, i := range o.List("items") {
		line := fmt.Sprintf("item %s: %s", i.Str("reference"), i.Str("status"))
		if created := i.Get("created"); created != nil {
			line += ", created " + created.Inline()
		}
		if failure := i.Get("error"); failure != nil {
			line = fmt.Sprintf("item %s: %s", i.Str("reference"), problemLine(failure))
		}
		lines = append(append(lines, line), warningLines(i)...)
	}
	if cursor := page.Str("cursor"); cursor != "" {
		lines = append(lines, "more: repeat with cursor "+cursor)
	}
	lines = append(lines, warningLines(o)...)
	if failure := o.Get("error"); failure != nil {
		lines = append(lines, problemLine(failure))
	}
	return lines
}

func mutationLines(m *jsontree.Node) []string {
	var lines []string
	predicted := m.List("predictedEffects")
	for _, effect := range m.List("requestedEffects") {
		verb := "requested"
		if slices.ContainsFunc(predicted, func(p *jsontree.Node) bool { return p.Str("summary") == effect.Str("summary") }) {
			verb = "would do"
		}
		lines = append(lines, fmt.Sprintf("%s (%s): %s", verb, effect.Str("severity"), effect.Str("summary")))
	}
	if plan := m.Str("plan"); plan != "" {
		lines = append(lines, fmt.Sprintf(`plan %s: nothing has changed yet. To apply it, call again with {"mode":"apply","plan":"%[1]s"}`, plan), "undoable: "+m.Str("undoable"))
	}
	if job := m.Str("job"); job != "" {
		lines = append(lines, fmt.Sprintf("job %s: follow it with arr_job_get", job))
	}
	if receipt := m.Get("receipt"); receipt != nil {
		lines = append(lines, fmt.Sprintf("receipt %s: %s", receipt.Str("reference"), receipt.Str("state")))
	}
	return lines
}

func warningLines(n *jsontree.Node) (lines []string) {
	for _, warning := range n.List("warnings") {
		lines = append(lines, "warning: "+warning.Value)
	}
	return lines
}

func problemLine(p *jsontree.Node) string {
	return fmt.Sprintf("error %s: %s %s", p.Str("code"), p.Str("message"), p.Str("remediation"))
}
