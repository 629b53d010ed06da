package gate_test

import (
	"slices"
	"testing"

	"bosun/internal/gate"
)

func TestRequestsMustBeNamedBelowAdmin(t *testing.T) {
	manage := gate.Caller{Profile: gate.Manage}
	naming := gate.Caller{Profile: gate.Manage, Groups: []gate.Group{"media", gate.Requests}}
	admin := gate.Caller{Profile: gate.Admin}

	if manage.Has(gate.Requests) || !naming.Has(gate.Requests) || !admin.Has(gate.Requests) {
		t.Error("requests is for those who name it, and for admins")
	}
	if manage.Covers(naming) || !admin.Covers(naming) {
		t.Error("only a caller that has requests covers one that names it")
	}
	if limited, _ := manage.Within(naming); limited.Has(gate.Requests) || !limited.Has("media") {
		t.Errorf("narrowing to a caller that names requests gave %v", limited.Groups)
	}
}

func TestABoundCallerHasTheHouseholdsGroupsAtMost(t *testing.T) {
	for _, groups := range [][]gate.Group{nil, gate.Groups} {
		bound := gate.Caller{Profile: gate.Unrestricted, Groups: groups, Viewer: "kids"}
		has := slices.DeleteFunc(slices.Clone(gate.Groups), func(group gate.Group) bool { return !bound.Has(group) })
		if !slices.Equal(has, []gate.Group{gate.Household, gate.Seerr}) {
			t.Errorf("with groups %v it has %v", groups, has)
		}
	}
}

func TestABoundCallerCoversOnlyItsOwnViewer(t *testing.T) {
	bound := gate.Caller{Profile: gate.Manage, Viewer: "kids"}
	unbound := gate.Caller{Profile: gate.Manage, Groups: []gate.Group{gate.Household}}
	other := gate.Caller{Profile: gate.Manage, Viewer: "guest"}

	if bound.Covers(unbound) || bound.Covers(other) || !bound.Covers(gate.Caller{Profile: gate.Observe, Viewer: "Kids"}) {
		t.Error("a bound caller covers those bound to its viewer, and no others")
	}
	if limited, ok := unbound.Within(bound); !ok || limited.Viewer != "kids" {
		t.Errorf("narrowed to a bound caller, it is bound to %q", limited.Viewer)
	}
	if _, ok := other.Within(bound); ok {
		t.Error("two viewers have nothing in common")
	}
	if bound.Key() == other.Key() {
		t.Error("two viewers would share their plans and references")
	}
}

func TestAllLeavesOutRequestsUnlessItIsNamed(t *testing.T) {
	for text, want := range map[string]bool{"": false, "all": false, "ALL, media": false, "all,requests": true, "requests all": true} {
		groups, err := gate.ParseGroups(text)
		caller := gate.Caller{Profile: gate.Manage, Groups: groups}
		lacksOther := slices.ContainsFunc(gate.Groups, func(group gate.Group) bool { return group != gate.Requests && !caller.Has(group) })

		if err != nil || lacksOther || caller.Has(gate.Requests) != want {
			t.Errorf("%q is %v, %v", text, groups, err)
		}
	}
}
