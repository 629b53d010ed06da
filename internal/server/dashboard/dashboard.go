// Package dashboard is the owner's web pages and a small JSON API. It enters at
// the catalog wherever a tool exists, and every value that a page shows passes
// the redactor and is escaped as text.
package dashboard

import (
	"html/template"
	"net/http"
	"sync"
	"time"

	"bosun/internal/bosun"
	"bosun/internal/cache"
	"bosun/internal/cli/setup"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/server/signin"
)

// Caller is the dashboard's name in the activity log.
const Caller = "dashboard"

const (
	maxForm       = 256 << 10
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Options describe one dashboard.
type Options struct {
	Core *bosun.Core
	// Remote says that /mcp is on, whatever the settings say.
	Remote bool
	// Demo marks every page as simulated.
	Demo bool
}

// Dashboard is the handler. Its paths come without the base path, and its Host and Origin have been checked.
type Dashboard struct {
	Options
	owner  gate.Caller
	keeper signin.Keeper
	routes *http.ServeMux
	pages  func() map[string]*template.Template

	passwordTries, linkTries *signin.Limit
	// notices wait for a session's next page, and proposals for its yes.
	notices   *cache.Map[*notice]
	proposals *cache.Map[*proposal]
	checks    checks
	// appSignIns wait, one a session, for the owner to sign in by link.
	appSignIns *cache.Map[*setup.SignIn]
}

// New does no I/O and parses no template.
func New(options Options) *Dashboard {
	c := options.Core
	d := &Dashboard{
		Options: options, owner: bosun.Owner(Caller), keeper: signin.Keeper{Store: c.Store, Now: c.Now}, routes: http.NewServeMux(),
		passwordTries: signin.NewLimit(c.Now), linkTries: signin.NewLimit(c.Now),
		notices: cache.NewMap[*notice](64, time.Minute, c.Now), proposals: cache.NewMap[*proposal](64, gate.QuestionLifetime, c.Now),
		appSignIns: cache.NewMap[*setup.SignIn](64, appSignInLifetime, c.Now),
	}
	d.pages = sync.OnceValue(d.parsePages)
	d.route(anyone, map[string]handler{
		"GET /static/{file}": (*visit).static,
		"GET /signin":        (*visit).signInPage,
		"POST /signin":       (*visit).signIn,
	})
	d.route(signedIn, map[string]handler{
		"/":            func(*visit) error { return notFound("page") },
		"GET /{$}":     (*visit).overviewPage,
		"POST /checks": (*visit).checkAgain,

		"GET /apps":                (*visit).appsPage,
		"GET /apps/new":            (*visit).newAppPage,
		"GET /apps/signin":         (*visit).appSignInPage,
		"POST /apps/signin":        sentFrom((*visit).appSignInPage, (*visit).finishAppSignIn),
		"GET /apps/{name}":         (*visit).appPage,
		"POST /apps":               sentFrom((*visit).appForm, (*visit).saveApp),
		"POST /apps/{name}/remove": (*visit).removeApp,

		"GET /connect":                       (*visit).connectPage,
		"POST /connect/endpoint":             (*visit).switchEndpoint,
		"GET /connect/policy":                (*visit).connectionPage,
		"POST /connect/policy":               sentFrom((*visit).connectionPage, (*visit).saveConnection),
		"POST /connect/policy/{id}/{intent}": (*visit).endToken,

		"GET /approvals":       (*visit).approvalsPage,
		"GET /approvals/live":  (*visit).liveApprovals,
		"POST /approvals/{id}": (*visit).decide,

		"GET /activity":            (*visit).activityPage,
		"GET /activity/{id}":       (*visit).entryPage,
		"POST /activity/{id}/undo": (*visit).undo,

		"GET /routines":           (*visit).routinesPage,
		"GET /routines/edit":      (*visit).routinePage,
		"GET /routines/runs":      (*visit).runsPage,
		"POST /routines/save":     sentFrom((*visit).routinePage, (*visit).saveRoutine),
		"POST /routines/{intent}": (*visit).changeRoutine,

		"GET /backups":           (*visit).backupsPage,
		"POST /backups/run":      (*visit).runBackup,
		"POST /backups/validate": (*visit).validateBackup,
		"POST /backups/restore":  (*visit).restoreBackup,
		"POST /backups/schedule": sentFrom((*visit).backupsPage, (*visit).scheduleBackups),

		"GET /confirm/{id}":  (*visit).confirmPage,
		"POST /confirm/{id}": (*visit).confirm,

		"GET /account":           (*visit).accountPage,
		"POST /account/password": sentFrom((*visit).accountPage, (*visit).changePassword),
		"POST /account/keys":     sentFrom((*visit).accountPage, (*visit).createKey),
		"POST /account/end":      (*visit).endPass,
		"POST /signout":          (*visit).signOut,
	})
	d.route(withKey, map[string]handler{
		"/api/":                  func(*visit) error { return notFound("route") },
		"GET /api/status":        (*visit).apiStatus,
		"GET /api/kits":          (*visit).apiKits,
		"GET /api/kits/{client}": (*visit).apiKit,
		"GET /api/activity":      (*visit).apiActivity,
	})
	return d
}

type handler func(*visit) error

// route adds handlers that run only once guard has let the visit in.
func (d *Dashboard) route(guard handler, handlers map[string]handler) {
	for pattern, handle := range handlers {
		d.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			v := &visit{Dashboard: d, w: w, r: r, ctx: r.Context()}
			if err := fault.Guard(func() error {
				if err := guard(v); err != nil {
					return err
				}
				return handle(v)
			}); err != nil {
				v.fail(fault.From(err))
			}
		})
	}
}

func (d *Dashboard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Referrer-Policy", "same-origin") // With no-referrer, browsers send forms with a null Origin.
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	if base := d.base(); r.RequestURI == base {
		http.Redirect(w, r, base+"/", http.StatusSeeOther)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	d.routes.ServeHTTP(w, r)
}

func (d *Dashboard) base() string { return d.Core.Settings().Remote.BasePath }
