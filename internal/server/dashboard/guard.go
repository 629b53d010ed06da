package dashboard

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/server/signin"
)

func (v *visit) reads() bool { return v.r.Method == http.MethodGet || v.r.Method == http.MethodHead }

func forged() error {
	return fault.New(fault.NotPermitted, "That form did not come from this dashboard, so nothing was done.").Fix("Load the page again and retry.")
}

// anyone lets in all but a form from another site, even one that remote.allowed_origins lets call /mcp.
func anyone(v *visit) error {
	if site := v.r.Header.Get("Sec-Fetch-Site"); !v.reads() && site != "" && site != "same-origin" {
		return forged()
	}
	if v.r.ParseForm() != nil {
		return fault.New(fault.InvalidInput, "The form or the address is malformed or too large.").Fix("Load the page again and retry.")
	}
	return nil
}

// signedIn lets in a session, whose forms must carry its token.
func signedIn(v *visit) error {
	if err := anyone(v); err != nil {
		return err
	}
	// Another app on the same host can set a cookie of this name too, so each is tried.
	for _, cookie := range v.r.CookiesNamed(v.cookieName()) {
		session, found, err := v.keeper.Find(v.ctx, signin.Session, cookie.Value)
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		mac := hmac.New(sha256.New, []byte(cookie.Value))
		mac.Write([]byte("form"))
		v.session, v.csrf = session, hex.EncodeToString(mac.Sum(nil))
		if !v.reads() && !hmac.Equal([]byte(v.r.PostForm.Get("csrf")), []byte(v.csrf)) {
			return forged()
		}
		return nil
	}
	return fault.New(signedOut, "You are signed out.").Fix("Load the page again and sign in.")
}

// withKey lets in an API key or a session.
func withKey(v *visit) error {
	v.api = true
	scheme, key, _ := strings.Cut(v.r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		if _, found, err := v.keeper.Find(v.ctx, signin.APIKey, strings.TrimSpace(key)); err != nil {
			return err
		} else if found {
			return anyone(v)
		}
	}
	err := signedIn(v)
	if fault.Is(err, signedOut) {
		v.w.Header().Set("WWW-Authenticate", "Bearer")
		return fault.New(signedOut, "The API needs one of its own keys; an MCP token is not one.").Fix("Make one on the dashboard's Account page, and send it as a bearer token.")
	}
	return err
}

// cookieName holds the port, which browsers ignore, so that a demo does not sign the real dashboard out.
func (v *visit) cookieName() string { return "bosun_session" + (&url.URL{Host: v.r.Host}).Port() }

// setCookie removes the cookie if secret is blank.
func (v *visit) setCookie(secret string) {
	cookie := &http.Cookie{
		Name: v.cookieName(), Value: secret, Path: v.base() + "/", MaxAge: int(signin.SessionLifetime.Seconds()),
		HttpOnly: true, Secure: v.secure(), SameSite: http.SameSiteLaxMode,
	}
	if secret == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(v.w, cookie)
}
