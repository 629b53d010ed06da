package dashboard_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

type step = chromedp.Action[chromedp.Void]

type browser struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	if testing.Short() {
		t.Skip("a browser is slow to start")
	}
	path, err := exec.LookPath("chromium")
	if err != nil {
		contract.Skip(t, "needs chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-sync", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, giveUp := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stop(); giveUp() })
	return browser{t, ctx}
}

func (b browser) do(steps ...step) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func read[T any](b browser, action chromedp.Action[T]) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// follow clicks, and waits for the page that this loads.
func (b browser) follow(selector string) {
	b.t.Helper()
	if _, err := chromedp.RunResponse(b.ctx, click(selector)); err != nil {
		b.t.Fatal(selector, err)
	}
}

// sees waits for an element, which must hold the words.
func (b browser) sees(selector string, words ...string) string {
	b.t.Helper()
	text := read(b, chromedp.Text(chromedp.CSS(selector), chromedp.NodeVisible))
	for _, word := range words {
		if !strings.Contains(text, word) {
			b.t.Fatalf("%s lacks %q:\n%s", selector, word, text)
		}
	}
	return text
}

// click first waits, as a person would, for a button that has just appeared to take taps.
func click(selector string) step {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		if err := chromedp.Do(ctx, chromedp.WaitVisible(chromedp.CSS(selector)), settle(selector)); err != nil {
			return err
		}
		return chromedp.Do(ctx, chromedp.Click(chromedp.CSS(selector)))
	})
}

func settle(selector string) step {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		for {
			waiting, err := chromedp.Run(ctx, chromedp.Evaluate[bool](fmt.Sprintf("document.querySelector(%q).getAnimations().length > 0", selector)))
			if err != nil || !waiting {
				return err
			}
			time.Sleep(50 * time.Millisecond)
		}
	})
}

func fill(name, text string) step {
	return chromedp.SendKeys(chromedp.CSS("input[name="+name+"]"), text)
}

func TestFromSignInToAnApprovedDeletionInABrowser(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{}, File: "remote: {base_path: /bosun}"})
	b, radarr := openBrowser(t), s.simulated("radarr")
	b.do(chromedp.Navigate(s.url + s.link()))
	b.follow("button.primary")
	b.sees(".empty", "Add an app")

	b.follow(".empty a")
	b.follow(`a[href$="app=radarr"]`)
	key := radarr.APIKey.Reveal()
	b.do(fill("address", radarr.URL.String()), fill("key", key[:len(key)-1]), click("[value=save]"))
	b.sees("[data-answer] .bad", "rejected the API key")
	b.do(fill("key", key[len(key)-1:]), click("[value=test]")) // What was typed is still there.
	b.sees("[data-answer] .good", "The connection works")
	b.follow("[value=save]")
	b.sees("main", "Saved radarr", "ok")

	b.follow(`nav a[href$="/connect"]`)
	b.do(chromedp.SendKeys(chromedp.CSS("select[name=client]"), "Codex"), chromedp.WaitVisible(chromedp.CSS(`#kit a[href*="codex"]`)), click("#kit [data-copy]"))
	b.sees("#kit", "codex mcp add bosun")
	if copied := read(b, chromedp.Evaluate[string]("getSelection().toString()")); !strings.HasPrefix(copied, "codex mcp add bosun") {
		t.Errorf("the button copied %q", copied)
	}
	b.follow(`#policies [name=on]`)
	b.follow(`#policies h2 a`)
	b.do(fill("name", "living room"))
	b.follow("main button.primary")
	b.sees("#confirm", "living room", "profile manage", "approval by queue")
	b.follow("#confirm button")
	assistant := s.connect(b.sees("#token pre"))

	b.follow(`nav a[href$="/approvals"]`)
	b.sees(".empty", "Nothing is waiting")
	ask := deletion(film(s.Bosun.As(assistant.caller), "Nosferatu").Str("reference"))
	if answer := assistant.call("arr_library_change", ask); !strings.Contains(answer, "approval_pending") {
		t.Fatal(answer)
	}
	b.sees(".question", "living room", "Nosferatu", "GB") // Without a reload.
	b.follow("[value=approve]")
	b.sees(".notice", "Approved")
	if writes := s.Sim.Radarr.Writes(); len(writes) != 0 {
		t.Fatalf("sent before it was asked for again: %v", writes)
	}
	if answer := assistant.call("arr_library_change", ask); film(s.Bosun, "Nosferatu").Raw != nil || len(s.Sim.Radarr.Writes()) != 1 {
		t.Fatalf("the film was not deleted once: %s", answer)
	}
	b.follow(`nav a[href$="/activity"]`)
	b.sees(".log li:nth-child(2)", "living room", "Nosferatu", "success") // The first is the test's own read.
}

// tabTo presses Tab until the focus is on the element.
func (b browser) tabTo(selector string) {
	b.t.Helper()
	for range 60 {
		if read(b, chromedp.Evaluate[bool](fmt.Sprintf("document.activeElement.matches(%q)", selector))) {
			return
		}
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.t.Fatalf("the keyboard does not reach %s", selector)
}

// enter presses Enter on an element, and waits for the page that this loads.
func (b browser) enter(selector string) {
	b.t.Helper()
	b.tabTo(selector)
	if _, err := chromedp.RunResponse(b.ctx, chromedp.KeyEvent(kb.Enter)); err != nil {
		b.t.Fatal(selector, err)
	}
}

func TestByKeyboardWithoutScriptsBehindAProxyThatStripsThePrefix(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{}, File: "remote: {base_path: /bosun}"})
	behind, _ := url.Parse(strings.TrimSuffix(s.url, "/bosun"))
	proxy := httptest.NewServer(http.StripPrefix("/bosun", httputil.NewSingleHostReverseProxy(behind)))
	defer proxy.Close()
	b, radarr := openBrowser(t), s.simulated("radarr")
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
		return err
	}), chromedp.Navigate(proxy.URL+"/bosun"+s.link()))
	b.enter("button.primary")
	b.enter(".empty a")
	b.enter(`a[href$="app=radarr"]`)
	key := func(text string) {
		b.tabTo("[name=key]")
		b.do(chromedp.KeyEvent(text))
		b.enter("[name=key]")
	}
	b.tabTo("[name=address]")
	b.do(chromedp.KeyEvent(radarr.URL.Host))
	key("wrong")
	b.sees("main > .notice", "rejected the API key") // A script would have put it in the form.
	key(radarr.APIKey.Reveal())
	b.sees("main", "Saved radarr")

	assistant := s.As(queued("claude"))
	ask := deletion(film(assistant, "Nosferatu").Str("reference"))
	assistant.Fails("arr_library_change", ask, "approval_pending")
	b.enter(`nav a[href$="/approvals"]`)
	b.enter("[value=approve]")
	b.sees(".notice", "Approved")
	assistant.Call("arr_library_change", ask)
}

// With BOSUN_SCREENSHOTS set to a folder, this also leaves a picture of every page there.
func TestEveryPageFitsAPhoneAndADesktop(t *testing.T) {
	s := serve(t, bosuntest.Options{})
	b := openBrowser(t)
	paths := s.furnish()
	inspect := func(name string) {
		for _, width := range []int64{1280, 375} {
			b.do(chromedp.EmulateViewport(width, 820))
			if !read(b, chromedp.Evaluate[bool]("document.documentElement.scrollWidth <= innerWidth")) {
				t.Errorf("%s scrolls sideways at %d pixels", name, width)
			}
			for _, theme := range []string{"light", "dark"} {
				if folder := os.Getenv("BOSUN_SCREENSHOTS"); folder != "" {
					read(b, chromedp.Evaluate[string](fmt.Sprintf("document.documentElement.dataset.theme = %q", theme)))
					if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%s-%d-%s.png", name, width, theme)), read(b, chromedp.FullScreenshot(100)), 0o600); err != nil {
						t.Fatal(err)
					}
				}
			}
		}
	}
	b.do(chromedp.Navigate(s.url + "/signin"))
	inspect("signin")
	b.do(chromedp.Navigate(s.url + s.link()))
	b.follow("button.primary")
	for name, path := range paths {
		b.do(chromedp.Navigate(s.url + path))
		inspect(name)
	}
	b.do(chromedp.EmulateViewport(1280, 1600), chromedp.Navigate(s.url+"/connect"))
	b.follow(`[action$="/rotate"] button`)
	inspect("confirm")
	b.follow("#confirm button")
	inspect("token")
}
