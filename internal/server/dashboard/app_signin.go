package dashboard

import (
	"net/http"
	"time"

	"bosun/internal/cli/setup"
	"bosun/internal/fault"
)

// appSignInLifetime is under that of a link.
const appSignInLifetime = 15 * time.Minute

type appSignInView struct {
	Service, Warning own
	Link             own
}

// beginAppSignIn keeps the form's entry for this session until its owner has signed in by link.
func (v *visit) beginAppSignIn(entry setup.Entry) error {
	pending, err := setup.BeginSignIn(v.ctx, v.Core, entry)
	if err != nil {
		return err
	}

	v.appSignIns.Put(v.session.ID, pending)
	return v.goTo("/apps/signin", nil)
}

func (v *visit) pendingAppSignIn() (*setup.SignIn, error) {
	pending, found := v.appSignIns.Get(v.session.ID)
	if !found {
		return nil, fault.New(fault.StaleReference, "No sign-in is under way.").Fix("Begin one on the app's page, under Apps.")
	}
	return pending, nil
}

func (v *visit) appSignInPage() error {
	pending, err := v.pendingAppSignIn()
	if err != nil {
		return err
	}

	view := appSignInView{Service: own(pending.Service.Name), Warning: own(pending.Service.Warning), Link: own(pending.Link())}
	return v.show("appsignin", "apps", "Sign in by link", view)
}

func (v *visit) finishAppSignIn() error {
	pending, err := v.pendingAppSignIn()
	if err != nil {
		return err
	}

	entry, done, err := pending.Entry(v.ctx)
	if err != nil {
		return err
	}
	if !done {
		v.say(http.StatusConflict, &notice{Tone: "warn", Title: "Nobody has signed in yet.", Lines: []string{"Open the link, sign in there, and then come back."}})
		return nil
	}

	version, err := setup.Test(v.ctx, v.Core, entry)
	if err != nil {
		return err
	}
	name, err := setup.Save(v.ctx, v.Core, v.owner, entry)
	if err != nil {
		return err
	}

	v.appSignIns.Take(v.session.ID)
	return v.done("/apps", "Saved "+name+", with "+pending.Service.Name+" turned on.", "It answers as version "+version+".")
}
