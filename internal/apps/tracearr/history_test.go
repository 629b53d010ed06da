package tracearr_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/sim/tracearr"
	"bosun/internal/stack"
	"bosun/internal/testkit/bosuntest"
)

func start(t *testing.T) (*bosuntest.Bosun, media.HistoryKeeper) {
	t.Parallel()

	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"tracearr"}})
	return b, stack.Having[media.HistoryKeeper](b.Core.Catalog.Stack())[0].Client
}

func readHistory(t *testing.T, keeper media.HistoryKeeper) media.History {
	t.Helper()

	histories, err := keeper.WatchHistory(t.Context())
	if err != nil || len(histories) != 1 {
		t.Fatalf("%d histories: %v", len(histories), err)
	}
	return histories[0]
}

func playOf(history media.History, name string) media.PastPlay {
	play, _ := lists.Find(history.Plays, func(play media.PastPlay) bool { return play.Name == name })
	return play
}

func TestHistoryHasTheServersIdsAndBeginsAtItsFirstPlay(t *testing.T) {
	b, keeper := start(t)
	installed := b.Clock.Now().AddDate(0, 0, -11)
	b.Sim.Tracearr.Configure(func(s *tracearr.Settings) { s.Installed = installed })

	history := readHistory(t, keeper)

	left := playOf(history, "Metropolis")
	if left.UserID != "7000002" || left.User != "guest" || left.TMDB != 19 || left.Finished || left.At != media.At(b.Clock.Now().AddDate(0, 0, -3)) {
		t.Errorf("the unfinished play is %+v", left)
	}

	ids := lists.Map(history.Coverage, func(account media.AccountCoverage) string { return account.UserID })
	if history.ServerName != "Living room" || !slices.Equal(ids, []string{media.OwnerID, "7000002", "7000003", "7000004"}) {
		t.Fatalf("covers %q on %q", ids, history.ServerName)
	}
	guest := history.Coverage[1]
	if !guest.Covers(&media.Item{}, left.At) || guest.Covers(&media.Item{}, media.At(installed)) {
		t.Errorf("coverage = %+v", guest)
	}
}

func TestHistoryThatCannotVouchCoversNobody(t *testing.T) {
	tests := map[string]func(*tracearr.Settings){
		"offline":   func(s *tracearr.Settings) { s.Offline = true },
		"version 1": func(s *tracearr.Settings) { s.Version1 = true },
	}

	for name, change := range tests {
		t.Run(name, func(t *testing.T) {
			b, keeper := start(t)
			b.Sim.Tracearr.Configure(change)

			history := readHistory(t, keeper)

			if play := playOf(history, "Metropolis"); play.User != "guest" || play.Finished {
				t.Errorf("the unfinished play is %+v", play)
			}
			for _, account := range history.Coverage {
				if account.Sees != media.NoPlays {
					t.Errorf("coverage = %+v", account)
				}
			}
		})
	}
}

func TestLongHistoryIsReadAcrossTheRateLimitAndThenOnlyAddedTo(t *testing.T) {
	b, keeper := start(t)
	oldest := b.Clock.Now().AddDate(-1, 0, -3000)
	for day := range 3000 {
		b.Sim.Plex.Watch("kids", "Big Buck Bunny", oldest.AddDate(0, 0, day))
	}

	var allowed atomic.Int64
	b.Sim.Tracearr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/history") && allowed.Add(-1) < 0 {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		next.ServeHTTP(w, r)
	})

	allowed.Store(25)
	if _, err := keeper.WatchHistory(t.Context()); !fault.Is(err, fault.RateLimit) {
		t.Fatalf("a part of the history gave %v", err)
	}

	allowed.Store(25)
	if since := readHistory(t, keeper).Coverage[0].Since; since > media.At(oldest) {
		t.Errorf("the history begins on %s, want %s", since.Day(), oldest)
	}

	b.Clock.Advance(30 * 24 * time.Hour)
	b.Sim.Plex.PartWatch("guest", "Sintel", 30, b.Clock.Now().AddDate(0, 0, -29))
	allowed.Store(1)
	history := readHistory(t, keeper)
	if playOf(history, "Sintel").User != "guest" || playOf(history, "Charade").At == 0 {
		t.Errorf("the new play or an old one is missing: %+v", history.Plays)
	}
}
