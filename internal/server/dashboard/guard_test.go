package dashboard_test

import (
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/server/signin"
	"bosun/internal/testkit/bosuntest"
)

const password = "a long enough password"

func TestNoRouteOpensWithoutASessionAndNoFormWithoutItsToken(t *testing.T) {
	s := serve(t, bosuntest.Options{}).signIn()
	token := s.As(bosun.Owner("terminal")).Call("connections_manage", args{"intent": "create", "mode": "apply", "name": "all", "profile": "unrestricted"}).Str("token")
	apiKey := s.post("/account/keys", "label", "widget").find(`(bsn_api_\w+)`)
	source, err := os.ReadFile("dashboard.go") // So that a new route cannot be left out.
	routes := regexp.MustCompile(`"(GET|POST) (/\S*)":`).FindAllStringSubmatch(string(source), -1)
	if err != nil || len(routes) < 40 {
		t.Fatalf("found %d routes: %v", len(routes), err)
	}
	cookie := "bosun_session" + s.url[strings.LastIndex(s.url, ":")+1:] + "="
	othersToken := s.stranger().signIn().csrf
	for _, route := range routes {
		method, path := route[1], regexp.MustCompile(`\{\w+\}`).ReplaceAllString(strings.TrimSuffix(route[2], "{$}"), "1")
		form := url.Values{"csrf": {s.csrf}}
		switch {
		case path == "/signin" || path == "/static/1":
		case strings.HasPrefix(path, "/api/"):
			s.stranger().get(path, "Authorization", "Bearer "+token, "Cookie", cookie+token).want(401, "an MCP token is not one")
		default:
			for _, secret := range []string{"", token, apiKey, strings.TrimPrefix(s.link(), "/signin?link=")} {
				s.stranger().send(method, path, form, "Authorization", "Bearer "+secret, "Cookie", cookie+secret).want(200, "<h1>Sign in")
			}
			if method == http.MethodPost {
				s.send(method, path, nil).want(403, "did not come from this dashboard")
				s.send(method, path, url.Values{"csrf": {othersToken}}).want(403)
				s.send(method, path, form, "Sec-Fetch-Site", "same-site").want(403)
				s.send(method, path, form, "Origin", "http://other.example").want(403)
			}
		}
	}
	s.stranger().post("/signin", "link", token).want(401)
	s.get("/", "Host", "other.example").want(403, "allowed_hosts")
	s.post("/apps", "name", strings.Repeat("x", 300<<10)).want(400, "too large")
	if policy := s.get("/").header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the content policy is %q", policy)
	}
}

func TestALinkSurvivesAPreviewAndWorksOnce(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{}})
	s.post("/signin", "password", "").want(401) // The first to arrive owns nothing.
	link, late := s.link(), s.link()
	secret := s.stranger().get(link).find(`name="link" value="(.+?)"`)
	s.post("/signin", "link", secret).want(200, "<h1>Overview")
	s.stranger().post("/signin", "link", secret).want(401, "has been used")
	s.Clock.Advance(signin.LinkLifetime)
	s.stranger().get(late).want(401, "has expired")
	s.stranger().post("/signin", "link", strings.TrimPrefix(late, "/signin?link=")).want(401)
	s.Clock.Advance(signin.SessionLifetime)
	s.get("/").want(200, "<h1>Sign in")
}

func TestPasswordsAreLimitedAndSessionsEnd(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{}}).signIn()
	earlier := s.stranger().signIn()
	s.post("/account/password", "password", "short", "again", "short").want(400, "too short")
	s.post("/account/password", "password", password, "again", password+"!").want(400, "differ")
	s.post("/account/password", "password", password, "again", password).want(200, "Saved")
	earlier.get("/").want(200, "<h1>Sign in")
	s.post("/account/password", "do", "remove", "current", "wrong").want(403)

	phone := s.stranger()
	for range 4 {
		phone.post("/signin", "password", "wrong").want(401, "not the password")
	}
	phone.post("/signin", "password", password).want(429, "too many tries")
	s.stranger().signIn() // A link still works.
	s.Clock.Advance(time.Minute)
	phone.post("/signin", "password", password).want(200, "<h1>Overview")
	s.post("/account/end", "id", s.get("/account").find(`name="id" value="(\w{12})"`)).want(200, "Ended")
	phone.get("/").want(200, "<h1>Sign in")

	address, _ := url.Parse(s.url)
	cookie := s.client.Jar.Cookies(address)[0].String()
	s.post("/signout").want(200, "<h1>Sign in")
	s.get("/", "Cookie", cookie).want(200, "<h1>Sign in")
}

func TestUnderAPrefixAndSwitchedOff(t *testing.T) {
	s := serve(t, bosuntest.Options{File: "remote: {base_path: /bosun, allowed_hosts: [media.example]}"})
	for name, path := range s.furnish() {
		body := s.get(path).want(200).body
		for _, target := range regexp.MustCompile(`(?:href|src|action)="([^#].*?)"`).FindAllStringSubmatch(body, -1) {
			if !strings.HasPrefix(target[1], "/bosun/") && !strings.Contains(body, target[0]+` rel="noreferrer"`) {
				t.Errorf("%s points to %s", name, target[1])
			}
		}
		if inline := regexp.MustCompile(`<script>|<style| style=| on[a-z]+="`).FindString(body); inline != "" {
			t.Errorf("%s holds %s, which the content policy forbids", name, inline)
		}
	}
	s.get("").want(200, "<h1>Overview")

	stripped := s.stranger() // As a proxy that adds TLS and strips the prefix sends it.
	stripped.url, stripped.client.CheckRedirect = strings.TrimSuffix(s.url, "/bosun"), func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	answer := stripped.send(http.MethodPost, "/signin", url.Values{"link": {strings.TrimPrefix(s.link(), "/signin?link=")}}, "Host", "media.example", "Origin", "https://media.example")
	if cookie := answer.header.Get("Set-Cookie"); answer.header.Get("Location") != "/bosun/" || !regexp.MustCompile(`Path=/bosun/;.*HttpOnly; Secure; SameSite=Lax`).MatchString(cookie) {
		t.Errorf("got %v", answer.header)
	}

	if err := s.Core.Save(config.Change{Path: []string{"dashboard"}, Value: "false"}); err != nil {
		t.Fatal(err)
	}
	s.get("/").want(404)
	s.get("/api/status").want(404)
	s.get("/healthz").want(200)
}
