package gate_test

import (
	"testing"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
)

func TestTheOldestPlanMakesWay(t *testing.T) {
	j := &journal{}
	g, request := gate.New(j, time.Now), j.request(gate.Write, accepted)
	var plans []string
	for range 4096 + 1 {
		outcome, err := g.Plan(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		plans = append(plans, outcome.Plan)
	}
	if _, err := g.Recall(request.Caller, plans[0]); !fault.Is(err, fault.StalePlan) {
		t.Errorf("the first plan gives %v", err)
	}
	if _, err := g.Recall(request.Caller, plans[1]); err != nil {
		t.Errorf("the second plan gives %v", err)
	}
}
