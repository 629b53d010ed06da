package maintainerr

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"bosun/internal/sim/rest"
)

// exclusion with rule 0 is global. Its parent is the id of the item that was asked for.
type exclusion struct {
	id, rule int
	item     item
	parent   string
}

// exclusionsFrom lists a rule's own and the global ones.
func (a *App) exclusionsFrom(rule int) []exclusion {
	return slices.DeleteFunc(slices.Clone(a.exclusions), func(e exclusion) bool { return e.rule != 0 && e.rule != rule })
}

// excluded looks up from an item to its season and show, and never down.
func (a *App) excluded(i item, rule int) bool {
	line := append(i.parents(), i)
	return slices.ContainsFunc(a.exclusionsFrom(rule), func(e exclusion) bool {
		return slices.ContainsFunc(line, func(relative item) bool { return relative.id() == e.item.id() })
	})
}

func exclusionRow(e exclusion) object {
	row := object{"id": e.id, "mediaServerId": e.item.id(), "parent": e.parent, "type": e.item.kind, "ruleGroupId": nil}
	if e.rule != 0 {
		row["ruleGroupId"] = e.rule
	}
	return row
}

// listExclusions lists none when given no filter.
func (a *App) listExclusions(_ *world, r *http.Request) (int, any) {
	query := r.URL.Query()
	if rule := rest.Int(query.Get("rulegroupId"), 0); rule != 0 {
		return http.StatusOK, rest.Render(a.exclusionsFrom(rule), nil, exclusionRow)
	}

	id := query.Get("mediaServerId")
	return http.StatusOK, rest.Render(a.exclusions, func(e exclusion) bool { return e.item.id() == id || e.parent == id }, exclusionRow)
}

// pageExclusions lists those of the collection's kind, and of what contains that kind.
func (a *App) pageExclusions(w *world, r *http.Request) (int, any) {
	c := a.collection(rest.Int(r.PathValue("id"), 0))

	kinds := []string{c.kind}
	switch c.kind {
	case Season:
		kinds = append(kinds, Show)
	case Episode:
		kinds = append(kinds, Show, Season)
	}

	found := slices.DeleteFunc(a.exclusionsFrom(c.ruleID()), func(e exclusion) bool { return !slices.Contains(kinds, e.item.kind) })
	slices.Reverse(found)
	return hydrated(a, w, r, found, exclusionRow)
}

func (a *App) exclude(w *world, r *http.Request) (int, any) {
	var body mediaBody
	if json.UnmarshalRead(r.Body, &body) != nil {
		return refusal(http.StatusBadRequest, "Bad Request")
	}

	asked, found := a.reach(w, body.MediaID)
	c := a.collection(body.CollectionID)
	switch {
	case a.version != oldVersion && a.locked():
		return busy()
	case body.CollectionID != 0 && c.id == 0:
		return result(http.StatusCreated, 0, "Failed - no rule group")
	case !found:
		return result(http.StatusCreated, 0, "Failed - no metadata")
	case c.id == 0:
		a.addExclusions(asked, "", body.RuleID)
	default:
		a.addExclusions(asked, c.kind, c.ruleID())
	}
	return result(http.StatusCreated, 1, "Success")
}

// addExclusions stores what a request comes to for a collection of that kind, which may be nothing.
func (a *App) addExclusions(asked item, kind string, rule int) {
	items := []item{asked}
	switch kind {
	case "":
		items = asked.tree()
	case Season, Episode:
		items = asked.parts(kind)
	}

	for _, i := range items {
		a.addExclusion(exclusion{rule: rule, item: i, parent: asked.id()})
	}
}

// addExclusion lets a global exclusion stand in for, and replace, those of single rules.
func (a *App) addExclusion(added exclusion) {
	ofItem := func(e exclusion) bool { return e.item.id() == added.item.id() }
	for i, e := range a.exclusions {
		if ofItem(e) && e.rule == added.rule {
			a.exclusions[i].parent = added.parent
		}
	}
	if slices.ContainsFunc(a.exclusionsFrom(added.rule), ofItem) {
		return
	}

	if added.rule == 0 {
		a.exclusions = slices.DeleteFunc(a.exclusions, ofItem)
	}
	a.lastExclusion++
	added.id = a.lastExclusion
	a.exclusions = append(a.exclusions, added)
}

func (a *App) removeExclusion(_ *world, r *http.Request) (int, any) {
	a.exclusions = slices.DeleteFunc(a.exclusions, func(e exclusion) bool { return strconv.Itoa(e.id) == r.PathValue("id") })
	return result(http.StatusOK, 1, "Success")
}
