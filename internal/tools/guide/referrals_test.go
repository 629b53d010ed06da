package guide_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/tools/guide"
)

type args = bosuntest.Args

var (
	advisesDropping = regexp.MustCompile(`(?i)\b(remove|drop|omit) (it|that|them)\b|\bleave (\w+ )?out\b`)
	toolName        = regexp.MustCompile(`\b(media|arr|seerr|viewer|requests|plex|downloads|health)_[a-z_]+\b`)
)

const warning = "Do not repeat the call without it"

// callWith is a call of an operation that has one argument, and would apply.
func callWith(offered catalog.Offered, op *catalog.Operation, argument string) args {
	call := args{argument: "2"}
	if app, name, isDispatched := strings.Cut(op.Name, "."); isDispatched {
		call = args{"app": app, "operation": name, "arguments": call}
	} else if offered.Selector != "" {
		call[offered.Selector] = op.Name
	}

	if op.Changes() {
		call["mode"] = cmp.Or(offered.Modes, &catalog.PlanFirst).Apply
	}
	return call
}

// wantOnlyOffered fails if a text names a tool that the caller lacks.
func wantOnlyOffered(b *bosuntest.Bosun, text string) {
	b.T.Helper()
	offer := b.Core.Catalog.Offer(b.Caller)
	for _, name := range toolName.FindAllString(text, -1) {
		if !catalog.Offers(offer, name) {
			b.T.Errorf("%v is not offered %s, and is told: %s", b.Caller, name, text)
		}
	}
}

func TestNoOperationAdvisesDroppingAnUnknownArgument(t *testing.T) {
	whole := bosuntest.Start(t, bosuntest.Options{Profile: gate.Unrestricted})
	callers := []*bosuntest.Bosun{whole}
	for _, group := range gate.Groups {
		callers = append(callers, whole.As(gate.Caller{Name: "test", Profile: gate.Unrestricted, Groups: []gate.Group{group}}))
	}

	changes := 0
	for _, b := range callers {
		for _, offered := range b.Core.Catalog.Offer(b.Caller) {
			for _, op := range offered.Operations {
				if op.Changes() {
					changes++
					wantRefusals(b, offered, op, "season", "episode", "viewer", "genre", "title", "onlyIfWatchd")
				} else if offered.Dispatch == nil {
					wantRefusals(b, offered, op, "onlyIfWatchd")
				}
			}
		}
	}

	if changes < 100 {
		t.Errorf("only %d changes were tried", changes)
	}
	for _, app := range whole.Sim.Apps() {
		if writes := app.Writes(); len(writes) > 0 {
			t.Errorf("a refused call wrote to %s: %+v", app.Name(), writes[0])
		}
	}
}

func wantRefusals(b *bosuntest.Bosun, offered catalog.Offered, op *catalog.Operation, arguments ...string) {
	for _, argument := range arguments {
		if slices.ContainsFunc(op.Arguments(), func(a *catalog.Argument) bool { return a.Name == argument }) {
			continue
		}

		result := b.Fails(offered.Name, callWith(offered, op, argument), argument, "is not an argument")
		if advisesDropping.MatchString(result.Text) || strings.Contains(result.Text, warning) != op.Changes() {
			b.T.Errorf("%s %s with %s: %s", offered.Name, op.Name, argument, result.Text)
		}
		wantOnlyOffered(b, result.Text)
	}
}

func TestUnknownArgumentIsSentToTheToolForTheJob(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	const series = "The Lighthouse Ledger"

	b.Fails("media_reclaim", args{"title": series, "season": 2}, warning, "arr_library_change intent delete_file")
	b.Fails("arr_library_change", args{"intent": "delete_media", "mode": "plan", "seasonNumber": 2}, warning, "view episode_files")
	b.Fails("media_reclaim", args{"freeGB": 10, "genre": "Horror"}, warning, "media_find takes it")
	b.Fails("media_reclaim", args{"freeGB": 10, "keep_tag": "kids"}, warning, "Did you mean keepTags?")
	b.Fails("media_add", args{"title": series, "season": 2}, warning, "Did you mean seasons?")
	b.Fails("media_add", args{"title": series, "episode": 2}, warning, "target sonarr_episode")
	b.Fails("media_triage", args{"title": series}, warning, "arr_queue_resolve")
	b.Fails("arr_library_change", args{"intent": "edit_media", "mode": "plan", "items": "med_0123456789", "changes": args{"monitred": false}}, warning, "Did you mean changes.monitored?")
	b.Fails("apps_run", args{"app": "bazarr", "operation": "search", "season": 2}, warning)
	b.Fails("plex_change", args{"intent": "refresh", "viewer": "kids"}, warning, "use viewer_change")
	b.Fails("viewer_change", args{"intent": "mark_unwatched", "title": series, "viewers": "kids"}, warning, "Did you mean viewer?")
	b.Fails("media_find", args{"gnere": "Horror"}, "Did you mean genre?")

	admin := b.As(gate.Caller{Name: "test", Profile: gate.Admin})
	admin.Fails("requests_change", args{"intent": "decline", "requestedBy": "guest"}, warning, "seerr_list_requests")

	onlyMedia := b.As(gate.Caller{Name: "test", Profile: gate.Manage, Groups: []gate.Group{"media"}})
	onlyMedia.Fails("media_reclaim", args{"title": series, "season": 2}, warning, "tell the user")
}

func TestArgumentBesideAPlanIsNotWavedAway(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	plan := b.Call("media_reclaim", args{"freeGB": 10}).Str("plan")

	b.Fails("media_reclaim", args{"mode": "apply", "plan": plan, "season": 2}, "no argument can narrow a plan", "make another")
}

func TestReferralsNameOperationsThatExist(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Admin})
	offer := b.Core.Catalog.Offer(b.Caller)

	for _, referral := range guide.Referrals {
		for _, operation := range slices.Concat(referral.From, referral.To) {
			if !catalog.Offers(offer, operation) {
				t.Errorf("there is no %s", operation)
			}
		}
		for _, name := range toolName.FindAllString(referral.Advice, -1) {
			if !slices.ContainsFunc(referral.To, func(to string) bool { return strings.HasPrefix(to, name) }) {
				t.Errorf("this would be said where %s is not offered: %s", name, referral.Advice)
			}
		}
	}
}
