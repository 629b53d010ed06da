package requests

import (
	"context"
	"fmt"

	"bosun/internal/apps/seerr"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

// decision is one verdict on one request.
type decision struct {
	reader  *facts.Reader
	from    facts.Seerr
	verdict media.Verdict
	id      int
	found   facts.RequestCase

	// answered is set once Seerr has taken the verdict.
	answered bool
	// caveat is what reading back could not show.
	caveat string
}

func (d *decision) subject() string { return fmt.Sprint("request ", d.id) }

// isAboutItAlone reports whether a failed read leaves the other requests to be decided.
func (d *decision) isAboutItAlone(err error) bool {
	reason := fault.From(err).Reason
	return reason == seerr.RequestNotFound || reason == seerr.MediaNotFound
}

func (d *decision) step() *gate.Step {
	state := d.found.Request.Status.Label
	step := gate.NewStep(d.from.Instance, d.subject(), string(d.verdict))
	step.Label = d.subject()
	step.Depend("state", state)

	switch {
	case d.found.Request.ID == 0:
		step.Refusal = fault.From(d.found.Err)
		return step
	case d.verdict != media.Retry && d.isDecided(state):
		step.Say(gate.Informational, "Request %d, %s, is already %s.", d.id, d.what(), state)
		return step
	}

	step.Refusal = d.refusal()
	if step.Refusal != nil {
		return step
	}

	severity := gate.Consequential
	if d.verdict == media.Decline {
		severity = gate.Irreversible
	}
	step.Say(severity, "%s", d.consequences())
	step.Depend("consequences", d.consequences())
	step.Before = state
	step.After = d.goal()

	step.Guard = d.guard
	step.Send = func(ctx context.Context) error {
		err := d.from.Client.Decide(ctx, d.id, d.verdict)
		d.answered = err == nil
		return err
	}
	step.Confirm = d.confirm
	step.Holds = func(ctx context.Context) (bool, error) {
		now, err := d.from.Client.Request(ctx, d.id)
		return d.isDecided(now.Status.Label), err
	}
	return step
}

func (d *decision) goal() media.RequestLabel {
	if d.verdict == media.Decline {
		return media.RequestDeclined
	}
	return media.RequestApproved
}

func (d *decision) isDecided(state media.RequestLabel) bool {
	return state == d.goal() || d.goal() == media.RequestApproved && state == media.RequestCompleted
}

// refusal is why the verdict must not be sent, or nil.
func (d *decision) refusal() *fault.Error {
	request := d.found.Request

	switch {
	case request.Status.Label != appliesTo(d.verdict):
		return fault.New(fault.Conflict, "Request %d, %s, is %s. Only a %s request can be %s.",
			d.id, d.what(), request.Status.Label, appliesTo(d.verdict), participle(d.verdict)).Fix("%s", wayOn(request.Status.Label))
	case d.verdict == media.Decline:
		return nil
	case d.found.Err != nil:
		return fault.New(fault.Conflict, "Seerr cannot get the title of request %d from TMDB, and so could not hand it on.", d.id).
			Fix("Try again later. If TMDB has dropped the title, decline or delete the request.")
	case request.Stock.In(request.Is4K).Label == media.StockBlocklisted:
		return fault.New(fault.Conflict, "Request %d, %s, is for a title on Seerr's blocklist.", d.id, d.what()).Fix("Take it off the blocklist in Seerr first.")
	case request.Type == media.RequestTV && d.found.Title.TVDBID == 0 && d.isHandedOn():
		return fault.New(fault.Conflict, "Request %d, %s, is for a show with no TVDB id on TMDB, so Seerr would delete it on approval.", d.id, d.what()).
			Fix("Add the id on TMDB, or approve it in Seerr, which asks which show it is.")
	}
	return nil
}

func wayOn(state media.RequestLabel) string {
	switch state {
	case media.RequestPending:
		return "Approve or decline it."
	case media.RequestFailed:
		return "Retry it, or delete it in Seerr."
	case media.RequestDeclined:
		return "It takes a new request."
	}
	return "To take it back, delete it in Seerr."
}

// isHandedOn reports whether Seerr passes the request to a server. It does not for a title that it counts as available.
func (d *decision) isHandedOn() bool {
	request := d.found.Request
	return d.found.Routed && request.Stock.In(request.Is4K).Label != media.StockAvailable
}

// guard reads the request again, since anyone may have decided or edited it while the question was open.
func (d *decision) guard(ctx context.Context) error {
	now := decision{verdict: d.verdict, id: d.id, found: d.reader.Again(ctx).RequestCases(d.from, []int{d.id})[0]}
	if now.found.Err != nil && d.found.Err == nil || now.found.Request.ID == 0 {
		return now.found.Err
	}

	if refusal := now.refusal(); refusal != nil {
		return refusal
	}
	if now.consequences() != d.consequences() {
		return fault.New(fault.StalePlan, "Request %d has changed since the question was asked.", d.id).Fix("Make the call again to be asked about it as it now stands.")
	}
	return nil
}

func (d *decision) readBack(ctx context.Context) (media.Request, error) {
	if d.verdict == media.Decline || !d.isHandedOn() {
		return d.from.Client.Request(ctx, d.id)
	}
	return d.reader.WithContext(ctx).AwaitHandOff(d.from, d.found.Request)
}

func (d *decision) confirm(ctx context.Context) (bool, error) {
	now, err := d.readBack(ctx)

	switch {
	case err != nil && fault.From(err).Reason == seerr.RequestNotFound:
		return false, &gate.Partly{Failure: fault.New(fault.Rejection, "Request %d no longer exists in Seerr.", d.id).Fix("See Seerr's log for why, then request the title again.")}
	case err != nil:
		return false, err
	case now.Status.Label == media.RequestFailed && (d.verdict == media.Approve || d.verdict == media.Retry && d.answered):
		// A retry whose answer was lost may never have arrived, which looks the same.
		return false, &gate.Partly{Failure: d.notHandedOn()}
	}

	switch {
	case now.Status.Label != media.RequestApproved || !d.isHandedOn():
	case !now.InService:
		d.caveat = fmt.Sprintf("It is approved, but Seerr has yet to hand it to %s. Check later that it has not failed.", d.destination())
	case d.found.Request.InService:
		d.caveat = fmt.Sprintf("%s had the title before, so only a failed hand-off would show. None has so far.", d.app())
	}
	return d.isDecided(now.Status.Label), nil
}

func (d *decision) notHandedOn() *fault.Error {
	return fault.New(fault.Rejection, "Request %d was %s, but Seerr could not hand it to %s, so it has failed and nothing is being downloaded.", d.id, participle(d.verdict), d.destination()).
		Fix("Test that server in Seerr under Settings > Services and check its profile and folder. Then retry the request.")
}
