package seerr_test

import (
	"strings"
	"testing"

	sim "bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

func TestTheQuestionPromisesOnlyADownloadThatFollows(t *testing.T) {
	put := func(requests ...sim.Request) func(*sim.App) {
		return func(a *sim.App) {
			for _, request := range requests {
				a.Put(request)
			}
		}
	}
	sherlock := sim.Movie(sherlockJr)

	for name, test := range map[string]struct {
		ask     args
		user    int
		prepare func(*sim.App)
		// says is blank where a download follows.
		says string
	}{
		"a new movie":                  {ask: movie(sherlockJr)},
		"a duplicate":                  {ask: movie(goldRush), says: "duplicates request 8"},
		"a duplicate of a failed one":  {ask: movie(25768), says: "duplicates request 6"},
		"the other quality":            {ask: with(movie(goldRush), args{"is4k": true})},
		"again after a no":             {ask: movie(sherlockJr), prepare: put(sim.Request{Title: sherlock, Status: sim.Declined})},
		"blocklisted":                  {ask: movie(reefer), says: "blocklisted"},
		"no quota left":                {ask: movie(sherlockJr), user: 2, prepare: func(a *sim.App) { a.UseUpQuota(2) }, says: "quota"},
		"too little quota left":        {ask: show(cartographers, "all"), user: 2, prepare: put(sim.Request{Title: sim.Show(910103), Seasons: []int{1}, By: 2}), says: "quota"},
		"just enough quota":            {ask: show(cartographers, "all"), user: 2},
		"no permission":                {ask: movie(sherlockJr), user: 4, says: "lacks the permission"},
		"no permission for 4K":         {ask: with(movie(sherlockJr), args{"is4k": true}), user: 2, says: "lacks the permission"},
		"every season is taken":        {ask: show(ledger, "all"), says: "will file nothing"},
		"one season is taken":          {ask: show(cartographers, "all"), prepare: put(sim.Request{Title: sim.Show(cartographers), Seasons: []int{1}})},
		"already available":            {ask: movie(nosferatu), says: "already available"},
		"an unknown server":            {ask: with(movie(sherlockJr), args{"serverId": 9}), says: "no Radarr server 9"},
		"no TVDB id":                   {ask: show(cartographers, "all"), prepare: func(a *sim.App) { a.DropTVDB(cartographers) }, says: "no TVDB id"},
		"a new season of a whole show": {ask: show(cartographers, []int{2}), prepare: func(a *sim.App) { a.Pin(sim.Show(cartographers), sim.Status{Standard: sim.Available}) }, says: "whole show as available"},
		"no default server": {
			ask: show(cartographers, "all"), says: "no default Sonarr server",
			prepare: func(a *sim.App) { a.Configure(func(s *sim.Settings) { s.Sonarr[0].IsDefault = false }) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			b.Caller.SeerrUser = test.user
			if test.prepare != nil {
				test.prepare(b.Sim.Seerr)
			}

			wantText(t, b.Call(requestMedia, test.ask).Str("notice"), test.says)
			result := b.Try(requestMedia, filing(test.ask))
			wantText(t, result.Question, test.says)
			if result.Str("created.requestStatus.label") == "pending" {
				b.Sim.Seerr.Approve(int(result.Get("created.requestId").Raw.(float64)))
			}

			promised := strings.Contains(result.Question, "download it") || strings.Contains(result.Question, "downloads it")
			if handed := b.Sim.Seerr.HandedOn() > 0; promised != handed || promised != (test.says == "") {
				t.Errorf("handed on: %t, after the question %q", handed, result.Question)
			}
		})
	}
}

func TestTheQuestionPromisesNothingOnUnreadFacts(t *testing.T) {
	b := start(t)
	b.Person = bosuntest.No
	intercept(b, "GET", "quota", answering(400, "{}"))

	question := b.Fails(requestMedia, filing(movie(sherlockJr))).Question
	wantText(t, question, "could not be read", "may start a download")
}
