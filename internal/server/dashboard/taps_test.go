package dashboard_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"bosun/internal/bosun"
	"bosun/internal/server/signin"
	"bosun/internal/testkit/bosuntest"
)

type point struct{ X, Y float64 }

// onPhone is a signed-in browser with a phone's width and a touch screen.
func onPhone(t *testing.T, s *site) browser {
	b := openBrowser(t)
	b.do(chromedp.Navigate(s.url + s.link()))
	b.follow("button.primary")
	b.do(chromedp.EmulateViewport(375, 1400, chromedp.EmulateMobile, chromedp.EmulateTouch))
	return b
}

func (b browser) middleOf(selector string) point {
	b.t.Helper()
	return read(b, chromedp.Evaluate[point](fmt.Sprintf(
		"(box => ({X: box.x + box.width / 2, Y: box.y + box.height / 2}))(document.querySelector(%q).getBoundingClientRect())", selector)))
}

func tap(at point) step {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		down := input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}}}
		if _, err := chromedp.Call(ctx, input.DispatchTouchEvent, down); err != nil {
			return err
		}
		_, err := chromedp.Call(ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}})
		return err
	})
}

// doubleTap taps a button, and taps again wherever the next page has put the one that next selects.
// That is the worst place, so the test does not rest on how tall the cards happen to be.
func (b browser) doubleTap(first, next string) {
	b.t.Helper()
	b.do(settle(first))
	at := b.middleOf(first)

	began := time.Now()
	if _, err := chromedp.RunResponse(b.ctx, tap(at)); err != nil {
		b.t.Fatal(err)
	}

	// The page's clock is wound back and held, so that a slow machine cannot make the second tap a late one.
	const restart = `document.querySelectorAll("button").forEach(b => { b.style.animation = "none"; b.offsetWidth; b.style.animation = "" }), true`
	read(b, chromedp.Evaluate[bool](restart))
	read(b, chromedp.Evaluate[bool]("document.getAnimations().forEach(a => { a.pause(); a.currentTime = 250 }), true"))
	time.Sleep(time.Until(began.Add(225 * time.Millisecond)))
	b.do(tap(b.middleOf(next)))

	time.Sleep(time.Second) // For a form that it sent to arrive.
	read(b, chromedp.Evaluate[bool]("document.getAnimations().forEach(a => a.finish()), true"))
}

func TestADoubleTapActsOnce(t *testing.T) {
	s := serve(t, bosuntest.Options{})
	b := onPhone(t, s)
	owner := bosun.Owner("terminal")

	left := 0
	for _, scripts := range []bool{true, false} {
		b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !scripts})
			return err
		}))

		for _, answer := range []string{"approve", "deny"} {
			for range 2 {
				left++
				other := s.As(queued(fmt.Sprint("assistant ", scripts, answer, left)))
				other.Fails("arr_library_change", deletion(film(other, "Nosferatu").Str("reference")), "approval_pending")
			}

			b.do(chromedp.Navigate(s.url + "/approvals"))
			button := "[value=" + answer + "]"
			b.doubleTap(button, button)
			left--

			if waiting, err := s.Core.Queue.Waiting(t.Context(), owner); err != nil || len(waiting) != left {
				t.Fatalf("after a double tap on %s (scripts: %t), %d are waiting, want %d: %v", answer, scripts, len(waiting), left, err)
			}
		}
	}

	t.Run("ending an API key", func(t *testing.T) {
		for _, label := range []string{"widget", "script"} {
			if _, err := s.keeper.Issue(t.Context(), signin.APIKey, label); err != nil {
				t.Fatal(err)
			}
		}

		b.do(chromedp.Navigate(s.url + "/account"))
		b.doubleTap("section .rows button", "section .rows button")

		if keys, err := s.keeper.List(t.Context(), signin.APIKey); len(keys) != 1 {
			t.Errorf("%d keys are left, want 1: %v", len(keys), err)
		}
	})

	t.Run("a button whose question has its yes in the same place", func(t *testing.T) {
		token := s.As(owner).Call("connections_manage", args{"intent": "create", "mode": "apply", "name": "tablet"}).Str("token")

		b.do(chromedp.Navigate(s.url + "/connect"))
		read(b, chromedp.Evaluate[bool](`document.querySelector("[formaction$=revoke]").scrollIntoView({block: "center"}), true`))
		b.doubleTap("[formaction$=revoke]", "#confirm button")

		if _, works, err := s.Core.Connections.Authenticate(t.Context(), token); !works {
			t.Errorf("the question was answered by the second tap: %v", err)
		}
	})
}

func TestAStalePageCannotApproveWhatWasDenied(t *testing.T) {
	s := serve(t, bosuntest.Options{}).signIn()
	assistant := s.As(queued("claude"))
	ask := deletion(film(assistant, "Nosferatu").Str("reference"))
	assistant.Fails("arr_library_change", ask, "approval_pending")
	card := s.get("/approvals").find(`action="(/approvals/apr_\w+)"`)

	s.post(card, "answer", "deny").want(200, "Denied.")
	s.post(card, "answer", "approve").want(200, "a no is final")

	assistant.Fails("arr_library_change", ask, "approval_declined")
	if writes := s.Sim.Radarr.Writes(); len(writes) != 0 {
		t.Errorf("Radarr got %v", writes)
	}
}
