package servarr

import (
	"net/http"
	"testing"

	"bosun/internal/apps/upstream"
)

func TestOnlyTheAppsOwnAnswersAreMarked(t *testing.T) {
	const (
		problem   = `{"title":"Not Found","status":404,"traceId":"00-1-2-00"}`
		exception = `{"message":"Movie with ID 8 does not exist","description":"NzbDrone.Core.Datastore.ModelNotFoundException: …"}`
	)
	version := http.Header{"X-Application-Version": {"6.1.0.10277"}}

	for _, c := range []struct {
		name  string
		reply upstream.Reply
		want  bool
	}{
		{"unknown record", upstream.Reply{Status: 404, Header: version, Body: []byte(problem)}, true},
		{"unknown route", upstream.Reply{Status: 404, Header: version}, false},
		{"wrong base path", upstream.Reply{Status: 404, Body: []byte(problem)}, false},
		{"proxy's empty 404", upstream.Reply{Status: 404}, false},
		{"proxy's JSON 404", upstream.Reply{Write: true, Status: 404, Body: []byte(`{"message":"Not Found"}`)}, false},
		{"deleting an unknown record", upstream.Reply{Write: true, Status: 404, Body: []byte(exception)}, true},
		{"deleting an unknown queue row", upstream.Reply{Write: true, Status: 404, Body: []byte(`{"message":"NotFound"}`)}, true},
		{"accepted write", upstream.Reply{Write: true, Status: 200, Header: version}, true},
		{"proxy's empty 200", upstream.Reply{Write: true, Status: 200}, false},
	} {
		if got := Marked(c.reply); got != c.want {
			t.Errorf("%s: marked = %t, want %t", c.name, got, c.want)
		}
	}
}
