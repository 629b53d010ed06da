package seerr_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

const (
	requestMedia = "seerr_request_media"

	nosferatu, sherlockJr, goldRush, reefer = 653, 992, 962, 37833
	ledger, cartographers                   = 910001, 910101
)

// start gives bosun Seerr and nothing else, and a person who says yes.
func start(t *testing.T, env ...string) *bosuntest.Bosun {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"seerr"}, Groups: []gate.Group{"seerr"}, Env: env})
	b.Person = bosuntest.Yes
	return b
}

func with(base, more args) args {
	out := maps.Clone(base)
	maps.Copy(out, more)
	return out
}

func movie(id int) args { return args{"mediaType": "movie", "tmdbId": id} }

func show(id int, seasons any) args { return args{"mediaType": "tv", "tmdbId": id, "seasons": seasons} }

func filing(a args) args { return with(a, args{"mode": "request"}) }

// want checks paths and their values, given in pairs.
func want(t *testing.T, got bosuntest.Value, pairs ...any) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if path, value := pairs[i].(string), fmt.Sprint(pairs[i+1]); got.Str(path) != value {
			t.Errorf("%s is %q, want %q in %s", path, got.Str(path), value, got)
		}
	}
}

func wantText(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in:\n%s", word, text)
		}
	}
}

func wantPosts(b *bosuntest.Bosun, count int) {
	b.T.Helper()
	if got := len(b.Sim.Seerr.Writes()); got != count {
		b.T.Errorf("Seerr got %d writes, want %d", got, count)
	}
}

// intercept lets f handle the routes that hold part, in which $ is the end.
func intercept(b *bosuntest.Bosun, method, part string, f func(http.ResponseWriter, *http.Request, http.Handler)) {
	b.Sim.Seerr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == method && strings.Contains(r.URL.Path+"$", part) {
			f(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func answering(status int, body string) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}
