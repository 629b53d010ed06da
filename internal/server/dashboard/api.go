package dashboard

import (
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/catalog/jsontree"
	"bosun/internal/cli/kit"
	"bosun/internal/fault"
)

// answer is the way out of all JSON.
func (v *visit) answer(status int, value any) error {
	tree, err := jsontree.From(value)
	if err != nil {
		return err
	}
	tree.MapText(v.sparingAddress)
	v.w.Header().Set("Content-Type", "application/json")
	v.w.WriteHeader(status)
	_ = json.MarshalWrite(v.w, tree) // The client may have gone.
	return nil
}

func (v *visit) apiStatus() error {
	c, err := v.checkup(v.ctx)
	if err != nil {
		return err
	}
	waiting, err := v.Core.Queue.Waiting(v.ctx, v.owner)
	if err != nil {
		return err
	}
	return v.answer(http.StatusOK, struct {
		Version string `json:"version"`
		Waiting int    `json:"waitingForApproval"`
		Mistake string `json:"settingsMistake,omitempty"`
		checkup
	}{v.Core.Version, len(waiting), v.Core.SettingsMistake(), *c})
}

func (v *visit) apiKits() error { return v.answer(http.StatusOK, args{"clients": kit.Clients()}) }

func (v *visit) apiKit() error {
	made, err := v.makeKit(v.r.PathValue("client"))
	if err != nil {
		return err
	}
	return v.answer(http.StatusOK, made)
}

// apiActivity takes the arguments of stack_activity as a query, and lets the tool judge them.
func (v *visit) apiActivity() (err error) {
	arguments := args{}
	for name := range v.r.Form {
		switch name {
		case "id", "pageSize":
			arguments[name], err = strconv.Atoi(v.field(name))
		case "changesOnly":
			arguments[name], err = strconv.ParseBool(v.field(name))
		default:
			arguments[name] = v.field(name)
		}
		if err != nil {
			return fault.New(fault.InvalidInput, "%s is not valid.", name).Fix("Give id and pageSize as numbers, and changesOnly as true or false.")
		}
	}
	var page jsontext.Value
	if err := v.look(v.ctx, activityTool, arguments, &page); err != nil {
		return err
	}
	return v.answer(http.StatusOK, page)
}
