package maintainerr

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

func busy() (int, any) {
	return refusal(http.StatusConflict, "Collection handling is already running.")
}

func result(status, code int, message string) (int, any) {
	return status, object{"code": code, "result": message, "message": message}
}

func (a *App) listRules(*world, *http.Request) (int, any) {
	return http.StatusOK, rest.Render(a.collections, nil, func(c *collection) object {
		return object{
			"id": c.ruleID(), "name": c.rule, "description": "", "isActive": c.active, "libraryId": strconv.Itoa(c.library.ID), "collectionId": c.id,
			"rules":         []object{{"id": c.id, "ruleJson": `{"action":2,"firstVal":[0,5],"customVal":{"ruleTypeId":0,"value":"0"}}`}},
			"notifications": []object{{"agent": "discord", "options": object{"webhookUrl": host.SecretWebhook}}},
		}
	})
}

func (a *App) runs(*world, *http.Request) (int, any) {
	runs := object{"processingQueue": false, "executingRuleGroupId": nil, "pendingRuleGroupIds": []int{}, "queue": []int{}}
	if rule := a.queued.Load(); rule != 0 {
		runs["processingQueue"], runs["executingRuleGroupId"] = true, rule
	}
	return http.StatusOK, runs
}

func (a *App) execute(_ *world, r *http.Request) (int, any) {
	switch c := a.collection(rest.Int(r.PathValue("id"), 0) - 10); {
	case c.id == 0:
		return refusal(http.StatusNotFound, "Rule group not found")
	case !c.active:
		return refusal(http.StatusConflict, "Rule group is not active")
	case !a.queued.CompareAndSwap(0, int64(c.ruleID())):
		return refusal(http.StatusConflict, "The rule is already being executed or is queued for execution")
	}
	return http.StatusCreated, nil
}

// exclusionsFrom lists a rule's own and the global ones.
func (a *App) exclusionsFrom(rule int) []exclusion {
	return slices.DeleteFunc(slices.Clone(a.exclusions), func(e exclusion) bool { return e.rule != 0 && e.rule != rule })
}

func exclusionRow(e exclusion) object {
	row := object{"id": e.id, "mediaServerId": strconv.Itoa(e.item.ID), "parent": strconv.Itoa(e.item.ID), "type": typeName(e.item.Kind), "ruleGroupId": nil}
	if e.rule != 0 {
		row["ruleGroupId"] = e.rule
	}
	return row
}

// listExclusions lists none when given no filter.
func (a *App) listExclusions(_ *world, r *http.Request) (int, any) {
	query := r.URL.Query()
	found := slices.DeleteFunc(slices.Clone(a.exclusions), func(e exclusion) bool { return strconv.Itoa(e.item.ID) != query.Get("mediaServerId") })
	if rule := rest.Int(query.Get("rulegroupId"), 0); rule != 0 {
		found = a.exclusionsFrom(rule)
	}
	return http.StatusOK, rest.Render(found, nil, exclusionRow)
}

func (a *App) pageExclusions(w *world, r *http.Request) (int, any) {
	c := a.collection(rest.Int(r.PathValue("id"), 0))
	found := slices.DeleteFunc(a.exclusionsFrom(c.ruleID()), func(e exclusion) bool { return c.id == 0 || e.item.Kind != c.library.Holds })
	slices.Reverse(found)
	return hydrated(w, r, found, exclusionRow)
}

func (a *App) exclude(w *world, r *http.Request) (int, any) {
	var body mediaBody
	if json.UnmarshalRead(r.Body, &body) != nil {
		return refusal(http.StatusBadRequest, "Bad Request")
	}
	item, c := w.Item(rest.Int(body.MediaID, 0)), a.collection(body.CollectionID)
	switch {
	case a.queued.Load() != 0:
		return busy()
	case body.CollectionID != 0 && c.id == 0:
		return result(http.StatusCreated, 0, "Failed - no rule group")
	case item == nil:
		return result(http.StatusCreated, 0, "Failed - no metadata")
	case c.id == 0:
		a.addExclusion(item, 0)
	default:
		a.addExclusion(item, c.ruleID())
	}
	return result(http.StatusCreated, 1, "Success")
}

// addExclusion lets a global exclusion stand in for, and replace, those of single rules.
func (a *App) addExclusion(item *shelf.Item, rule int) {
	ofItem := func(e exclusion) bool { return e.item.ID == item.ID }
	if slices.ContainsFunc(a.exclusionsFrom(rule), ofItem) {
		return
	}
	if rule == 0 {
		a.exclusions = slices.DeleteFunc(a.exclusions, ofItem)
	}
	a.lastExclusion++
	a.exclusions = append(a.exclusions, exclusion{a.lastExclusion, rule, item})
}

func (a *App) removeExclusion(_ *world, r *http.Request) (int, any) {
	a.exclusions = slices.DeleteFunc(a.exclusions, func(e exclusion) bool { return strconv.Itoa(e.id) == r.PathValue("id") })
	return result(http.StatusOK, 1, "Success")
}
