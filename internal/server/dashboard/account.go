package dashboard

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/redact"
	"bosun/internal/server/signin"
)

type signInView struct {
	// Link is a live link's secret. Showing it spends nothing: only the form does.
	Link        own
	HasPassword bool
}

func (v *visit) signInPage() (err error) {
	if signedIn(v) == nil {
		return v.goTo("/", nil)
	}
	link := v.field("link")
	if link == "" {
		return v.showSignIn(http.StatusOK, "", nil)
	}
	if _, live, err := v.keeper.Find(v.ctx, signin.Link, link); err != nil {
		return err
	} else if !live {
		return v.showSignIn(http.StatusUnauthorized, "", spentLink())
	}
	return v.showSignIn(http.StatusOK, link, nil)
}

func (v *visit) showSignIn(status int, link string, failure *fault.Error) error {
	hasPassword, err := v.keeper.HasPassword(v.ctx)
	if err != nil {
		return err
	}
	f := v.frame("", "Sign in", signInView{own(link), hasPassword})
	if failure != nil {
		f.Notice = noticeOf(failure)
	}
	v.write(status, "signin", "layout", f)
	return nil
}

func spentLink() *fault.Error {
	return fault.New(fault.NotPermitted, "That link has been used or has expired.")
}

func tooManyTries() *fault.Error {
	return fault.New(fault.RateLimit, "There have been too many tries.").Fix("Wait a minute, or sign in with a link from `bosun dashboard link`.")
}

func (v *visit) peer() string {
	host, _, _ := net.SplitHostPort(v.r.RemoteAddr)
	return host
}

func (v *visit) signIn() error {
	var err error
	way := "the password"
	if link := v.r.PostForm.Get("link"); link != "" {
		way, err = "a link", v.spend(link)
	} else {
		err = v.checkPassword(v.r.PostForm.Get("password"))
	}
	if fault.Is(err, fault.NotPermitted) {
		v.noteSignIn(true, "Refused a sign-in with "+way)
		return v.showSignIn(http.StatusUnauthorized, "", fault.From(err))
	} else if err != nil {
		return err
	}
	secret, err := v.keeper.Issue(v.ctx, signin.Session, browserOf(v.r.UserAgent()))
	if err != nil {
		return err
	}
	v.noteSignIn(false, "Signed in with "+way)
	v.setCookie(secret)
	return v.goTo("/", nil)
}

// spend takes a good link whatever the limit says: none can be guessed, and so nobody can lock the owner out.
func (v *visit) spend(link string) error {
	switch spent, err := v.keeper.Spend(v.ctx, link); {
	case spent || err != nil:
		return err
	case !v.linkTries.Allow(v.peer()):
		return tooManyTries()
	}
	return spentLink()
}

func (v *visit) checkPassword(password string) error {
	if !v.passwordTries.Allow(v.peer()) {
		return tooManyTries()
	}
	if right, err := v.keeper.IsPassword(v.ctx, password); err != nil {
		return err
	} else if !right {
		return fault.New(fault.NotPermitted, "That is not the password.").Fix("If it is lost, `bosun dashboard reset` removes it.")
	}
	v.passwordTries.Forgive(v.peer())
	return nil
}

func (v *visit) noteSignIn(denied bool, what string) {
	status := gate.StatusSuccess
	if denied {
		status = gate.StatusDenied
	}
	v.Core.Activity.Called(v.ctx, gate.Call{
		Caller: v.owner, Operation: gate.Operation{Tool: Caller, Name: "sign_in", Risk: gate.Read},
		Status: status, Outcome: what + ": " + browserOf(v.r.UserAgent()) + ".",
	})
}

// browserOf names a session in bosun's own words, so that a stranger's header is never stored.
func browserOf(agent string) string {
	first := func(pairs ...string) string {
		for i := 0; i < len(pairs); i += 2 {
			if strings.Contains(agent, pairs[i]) {
				return pairs[i+1]
			}
		}
		return ""
	}
	browser := cmp.Or(first("Firefox/", "Firefox", "Edg", "Edge", "Chrome/", "Chrome", "Safari/", "Safari"), "A browser")
	system := first("Android", "Android", "iPhone", "iPhone", "iPad", "iPad", "Windows", "Windows", "Mac", "macOS", "Linux", "Linux")
	return strings.TrimSuffix(browser+" on "+system, " on ")
}

func (v *visit) signOut() error {
	if err := v.keeper.End(v.ctx, v.session.ID); err != nil {
		return err
	}
	v.setCookie("")
	return v.goTo("/signin", nil)
}

func (v *visit) accountPage() error {
	hasPassword, passwordErr := v.keeper.HasPassword(v.ctx)
	sessions, sessionsErr := v.keeper.List(v.ctx, signin.Session)
	keys, keysErr := v.keeper.List(v.ctx, signin.APIKey)
	if err := cmp.Or(passwordErr, sessionsErr, keysErr); err != nil {
		return err
	}
	return v.show("account", "account", "Account", args{
		"HasPassword": hasPassword, "Least": signin.MinPassword, "Sessions": sessions, "Keys": keys, "Current": v.session.ID,
	})
}

func (v *visit) changePassword() error {
	form := v.r.PostForm
	hasPassword, err := v.keeper.HasPassword(v.ctx)
	if err == nil && hasPassword {
		err = v.checkPassword(form.Get("current"))
	}
	if err != nil {
		return err
	}
	summary, change := "Set the dashboard's password.", func() error { return v.keeper.SetPassword(v.ctx, form.Get("password")) }
	if v.field("do") == "remove" {
		summary, change = "Remove the dashboard's password.", func() error { return v.keeper.RemovePassword(v.ctx) }
	} else if form.Get("password") != form.Get("again") {
		return fault.New(fault.InvalidInput, "The two passwords differ.").Fix("Type them again.")
	}
	if err := v.recorded("password", summary, change); err != nil {
		return err
	}
	if err := v.keeper.EndOthers(v.ctx, v.session.ID); err != nil {
		return err
	}
	return v.done("/account", "Saved.", "Every other session has been signed out.")
}

func (v *visit) createKey() error {
	label := redact.Plain(v.redacted(v.field("label")), 80)
	if label == "" {
		return nameless("key")
	}
	var key string
	if err := v.recorded("create_key", fmt.Sprintf("Create the API key %q.", label), func() (err error) {
		key, err = v.keeper.Issue(v.ctx, signin.APIKey, label)
		return err
	}); err != nil {
		return err
	}
	return v.show("token", "account", "Your new API key", tokenView{
		Token: own(key), Address: own(v.address() + "/api/status"), Back: "/account",
		Lines: []string{"It reads the status, the kits and the activity, and can change nothing."},
	})
}

func (v *visit) endPass() error {
	summary, end := "End a dashboard session or API key.", func() error { return v.keeper.End(v.ctx, v.field("id")) }
	if v.field("id") == "others" {
		summary, end = "End every other dashboard session.", func() error { return v.keeper.EndOthers(v.ctx, v.session.ID) }
	}
	if err := v.recorded("end", summary, end); err != nil {
		return err
	}
	return v.done("/account", "Ended.")
}
