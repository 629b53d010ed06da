package maintainerr

import (
	"net/http"
	"slices"
	"strconv"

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
			"id": c.ruleID(), "name": c.rule, "description": description, "isActive": c.active, "libraryId": strconv.Itoa(c.library.ID), "collectionId": c.id, "dataType": c.kind,
			"rules":         []object{{"id": c.id, "ruleGroupId": c.ruleID(), "isActive": true, "ruleJson": `{"action":2,"firstVal":[0,5],"customVal":{"ruleTypeId":0,"value":"0"}}`}},
			"notifications": []object{{"agent": "discord", "options": object{"webhookUrl": host.SecretWebhook}}},
		}
	})
}

// locked reports whether a run holds the lock that changes wait for.
func (a *App) locked() bool { return a.handling || len(a.queue) > 0 }

// runs lists a waiting rule in queue, and leaves pendingRuleGroupIds empty.
func (a *App) runs(*world, *http.Request) (int, any) {
	runs := object{"processingQueue": false, "executingRuleGroupId": nil, "pendingRuleGroupIds": []int{}, "queue": []int{}}
	if len(a.queue) > 0 {
		runs["processingQueue"] = true
		runs["executingRuleGroupId"] = a.queue[0]
		runs["queue"] = slices.Clone(a.queue[1:])
	}
	return http.StatusOK, runs
}

func (a *App) execute(_ *world, r *http.Request) (int, any) {
	c := a.collection(rest.Int(r.PathValue("id"), 0) - 10)
	switch {
	case c.id == 0:
		return refusal(http.StatusNotFound, "Rule group not found")
	case !c.active:
		return refusal(http.StatusConflict, "Rule group is not active")
	case slices.Contains(a.queue, c.ruleID()):
		return refusal(http.StatusConflict, "The rule is already being executed or is queued for execution")
	}

	a.queue = append(a.queue, c.ruleID())
	a.pending.Store(true)
	return http.StatusCreated, nil
}

// Step runs the first queued rule, or skips it while Plex is down.
func (a *App) Step() (moved bool) {
	if !a.pending.Load() {
		return false
	}

	a.plex.Locked(func(w *world) {
		if len(a.queue) == 0 {
			return
		}

		c := a.collection(a.queue[0] - 10)
		a.queue = a.queue[1:]
		a.pending.Store(len(a.queue) > 0)
		a.disconnected = a.plexDown
		if !a.plexDown {
			a.fill(w, c)
		}
	})
	return true
}

// fill makes a collection what nobody has played and is not excluded. The last in the library joins first.
func (a *App) fill(w *world, c *collection) {
	matches := func(i item) bool {
		played := slices.ContainsFunc(w.History, func(p shelf.Play) bool { return slices.Contains(i.files(), itemOf(p.Item)) })
		return !played && !a.excluded(i, c.ruleID())
	}

	c.members = slices.DeleteFunc(c.members, func(m *member) bool { return !matches(m.item) })
	for _, title := range slices.Backward(c.library.Titles) {
		for _, i := range slices.Backward(itemOf(title).parts(c.kind)) {
			if c.member(i.id()) == nil && matches(i) {
				a.join(c, i, a.Now())
			}
		}
	}
}

func (a *App) handlerStatus(*world, *http.Request) (int, any) {
	return http.StatusOK, object{"time": a.Now(), "running": a.handling}
}
