package cli_test

import (
	"context"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"bosun/internal/cli"
)

// owner is a browser on a `bosun serve` that runs until the test ends.
type owner struct {
	t       *testing.T
	client  *http.Client
	address string
	printed *output
}

func (m *machine) serveDashboard(t *testing.T, lastLine string, flags ...string) owner {
	jar, _ := cookiejar.New(nil)
	o, ended := owner{t: t, client: &http.Client{Jar: jar}, printed: &output{}}, make(chan int, 1)
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		ended <- cli.Run(ctx, &cli.Process{
			Args: append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...), Environ: m.env, Stdin: strings.NewReader(""), Stdout: o.printed, Stderr: o.printed,
		})
	}()
	t.Cleanup(func() { o.client.CloseIdleConnections(); stop(); <-ended })
	o.address = o.find(`Listening on (\S+)`, o.await(lastLine, o.printed.String))
	return o
}

func (o owner) await(words string, read func() string) string {
	o.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if text := read(); strings.Contains(text, words) {
			return text
		} else if time.Now().After(deadline) {
			o.t.Fatalf("%q never came:\n%s", words, text)
		}
	}
}

func (o owner) find(pattern, text string) string {
	o.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		o.t.Fatalf("no %s in:\n%s", pattern, text)
	}
	return match[1]
}

// visit posts the form, if there is one.
func (o owner) visit(path string, form url.Values) string {
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[form == nil]
	request, _ := http.NewRequestWithContext(o.t.Context(), method, o.address+path, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := o.client.Do(request)
	if err != nil {
		o.t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return html.UnescapeString(string(body))
}

func (o owner) signIn(printed string) {
	o.t.Helper()
	link := o.find(regexp.QuoteMeta(o.address)+`/signin\?link=(\w+)`, printed)
	o.find(`(<h1>Overview)`, o.visit("/signin", url.Values{"link": {link}}))
}

func TestAnotherProcessMakesALinkAndShutsEveryoneOut(t *testing.T) {
	m := bareMachine(t)
	m.run("dashboard", "link").want(1, "Start `bosun serve`")
	o := m.serveDashboard(t, "/signin?link=")
	m.run("dashboard", "link", "--url", "nas:7744").want(1, "--url is not")
	m.run("dashboard", "link", "--url", "https://media.example/bosun/").want(0, "https://media.example/bosun/signin?link=")
	o.signIn(m.run("dashboard", "link").want(0).stdout)
	m.run("dashboard", "reset").want(0)
	o.find(`(<h1>Sign in)`, o.visit("/", nil))

	off := m.serveDashboard(t, "Listening on", "--no-dashboard")
	if page := off.visit("/signin", nil); !strings.Contains(page, "404") || strings.Contains(off.printed.String(), "link=") {
		t.Errorf("--no-dashboard printed %s and served %s", off.printed, page)
	}
}

func TestTheDemoCarriesOutAnApprovalAndStoresNothing(t *testing.T) {
	m := bareMachine(t)
	o := m.serveDashboard(t, "/signin?link=", "--demo")
	o.signIn(o.printed.String())
	o.find(`(makes no archives)`, o.visit("/backups", nil))
	if page := o.visit("/connect", nil); strings.Contains(page, "set in the environment") {
		t.Error("the kit warns of the simulated apps")
	}
	page := o.visit("/approvals", nil)
	o.visit(o.find(`(/approvals/apr_\w+)`, page), url.Values{"csrf": {o.find(`name="csrf" value="(\w+)"`, page)}, "answer": {"approve"}})
	o.await(`Delete "Nosferatu`, func() string { return o.visit("/activity?caller=claude&status=success&changesOnly=on", nil) })
	o.find(`(stop it and start it again)`, o.visit("/signout", url.Values{"csrf": {o.find(`name="csrf" value="(\w+)"`, page)}}))
	if stored, _ := os.ReadDir(m.home); len(stored) > 0 {
		t.Errorf("the demo stored %v", stored)
	}
}

func TestAHomeThatCannotBeWrittenIsNamed(t *testing.T) {
	m := bareMachine(t)
	if err := os.Mkdir(filepath.Join(m.home, "bosun.db"), 0o700); err != nil { // Which stops root too.
		t.Fatal(err)
	}
	m.run("setup", "maintainerr", "--url", "http://localhost:6246", "--no-test").want(1, "cannot use its database", "BOSUN_HOME is "+m.home+".")
}
