package apps_test

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/sim/immich"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

func wantNoWrites(t *testing.T, writes []sim.Exchange) {
	t.Helper()
	if len(writes) > 0 {
		t.Errorf("sent %v", writes)
	}
}

func TestAStreamThatMovesOnAfterTheYesIsSpared(t *testing.T) {
	c := startCompanion(t, "tracearr", bosuntest.Options{})
	c.Person = bosuntest.Yes
	end := c.applying("end_stream", bosuntest.Args{"id": c.read("streams", nil).Str("items.0.id")})
	c.Meanwhile(c.Sim.Tracearr.Server, func() {
		c.Sim.Plex.Locked(func(w *shelf.World) { w.Streams[0].Item = w.Named("Sintel") })
	})

	c.Fails("apps_run", end, "Not sent", "Sintel")

	wantNoWrites(t, c.Sim.Tracearr.Writes())
}

func TestMaintainerrIsLeftAloneIfACollectionIsEditedAfterTheYes(t *testing.T) {
	for operation, arguments := range map[string]bosuntest.Args{"run_rule": {"ruleId": 11}, "remove_exclusion": {"mediaId": plexAlice}} {
		t.Run(operation, func(t *testing.T) {
			c := startCompanion(t, "maintainerr", bosuntest.Options{})
			c.Person = bosuntest.Yes
			c.Sim.Maintainerr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				answer := httptest.NewRecorder()
				next.ServeHTTP(answer, r)

				body := answer.Body.Bytes()
				if c.ChangeInFlight() {
					body = host.EditJSON(body, func(object map[string]any) {
						if object["deleteAfterDays"] != nil {
							object["deleteAfterDays"] = 1
						}
					})
				}
				maps.Copy(w.Header(), answer.Header())
				w.WriteHeader(answer.Code)
				_, _ = w.Write(body)
			})

			c.Fails("apps_run", c.applying(operation, arguments), "Not sent")

			wantNoWrites(t, c.Sim.Maintainerr.Writes())
		})
	}
}

func TestNothingIsAddedToAnAlbumThatWasJustShared(t *testing.T) {
	c := clientOf(t, "immich")
	c.Meanwhile(c.Sim.Immich.Server, func() { c.Sim.Immich.Share(immich.ID(2, 1)) })

	c.runFails("who can see the album", "add_to_album", "album", "Lisbon", "assetIds", dog)

	wantNoWrites(t, c.Sim.Immich.Writes())
}

func TestAnAlbumThatLacksSomeOfItsAssetsIsNoSuccess(t *testing.T) {
	c := clientOf(t, "immich")
	c.Sim.Immich.Restrict("asset.share")

	c.runFails("left some of the assets out", "create_album", "name", "Beach", "assetIds", dog)
}

func TestAddingOnlySomeAssetsIsNoSuccess(t *testing.T) {
	c := clientOf(t, "immich")
	c.run("create_album", "name", "Beach", "assetIds", dog)
	c.Sim.Immich.Restrict("asset.share")

	c.runFails("left some of the assets out", "add_to_album", "album", "Beach", "assetIds", []string{dog, surf})
}

func TestNoSearchFollowsAnAlbumThatWasNotMonitored(t *testing.T) {
	c := clientOf(t, "lidarr")
	c.Sim.Lidarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/album/monitor") {
			r = r.Clone(r.Context())
			r.Body = io.NopCloser(strings.NewReader(`{"albumIds":[],"monitored":true}`))
		}
		next.ServeHTTP(w, r)
	})

	result := c.Try("apps_run", c.applying("add", []any{"album", "Demos"}))

	if got, want := result.Column("effects", "state"), []string{string(gate.Failed), string(gate.Skipped)}; !slices.Equal(got, want) {
		t.Errorf("the steps ended as %q, want %q:\n%s", got, want, result.Text)
	}
	if searches := requestsTo(c.Sim.Lidarr.Writes(), "/command"); searches != 0 {
		t.Errorf("sent %d searches", searches)
	}
}
