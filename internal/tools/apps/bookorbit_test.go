package apps_test

import (
	"net/http"
	"testing"
	"time"
)

func TestBookOrbitReads(t *testing.T) {
	c := clientOf(t, "bookorbit")
	c.says(c.read("status"), "updateAvailable=false")
	c.says(c.read("libraries"), `name=Novels books=3 sizeBytes=3600000 formats=["epub 3"]`)
	c.lists(c.read("books", "search", "stoker"), "title", "Dracula")
	c.lists(c.read("books", "library", "audio"), "formats", `["m4b"]`)
	c.lists(c.read("books", "status", "unread"), "id", "4, 3")
	c.lists(c.read("books", "status", "read"), "title", "Frankenstein")
	c.lists(c.read("continue_reading"), "percentRead", "42")
	c.says(c.read("book", "id", 4), `authors=["Lewis Carroll"]`, "missing=true", `description="A classic & a favourite"`)
	c.readFails("Book 99 not found", "book", "id", 99)

	first := c.read("books", "sort", "newest", "pageSize", 3)
	c.lists(first, "id", "5, 4, 3")
	c.lists(c.read("books", "sort", "newest", "pageSize", 3, "cursor", first.Str("page.cursor")), "id", "2, 1")
	c.expect(requestsTo(c.Sim.BookOrbit.Requests(), "/login") == 1, "signed in more than once")
}

func TestBookOrbitKeepsALessThanSignThatOpensNoTag(t *testing.T) {
	c := clientOf(t, "bookorbit")
	c.read("status")
	c.Sim.BookOrbit.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		_, _ = w.Write([]byte(`{"id":1,"title":"Primes","description":"<p>Why 2 < 3,</p><!-- draft -->for readers <10 years old"}`))
	})
	c.says(c.read("book", "id", 1), `"Why 2 < 3, for readers <10 years old"`)
}

func TestBookOrbitChanges(t *testing.T) {
	c := clientOf(t, "bookorbit")
	c.says(c.run("set_status", "id", 3, "status", "unread"), "status=unchanged")
	c.says(c.run("set_status", "id", 3, "status", "want_to_read"), "from unread to want_to_read")
	c.expect(c.Sim.BookOrbit.Status(3) == "want_to_read", "the status is %q", c.Sim.BookOrbit.Status(3))

	c.run("scan_library", "library", "Novels")
	c.Clock.Advance(3 * time.Minute)
	c.runFails("already running", "scan_library", "library", "Novels")
	c.Sim.BookOrbit.Step()
	c.lists(c.read("books", "search", "wells"), "title", "The Time Machine")

	c.Sim.BookOrbit.Demote()
	c.runFails("manage_libraries", "scan_library", "library", "Audiobooks")
	c.expect(requestsTo(c.Sim.BookOrbit.Requests(), "/login") == 1, "a missing permission passed for a lapsed sign-in")
}

func TestBookOrbitRenewsALapsedSignIn(t *testing.T) {
	c := clientOf(t, "bookorbit")
	plan := c.plan("set_status", "id", 1, "status", "read")
	c.Clock.Advance(16 * time.Minute)
	c.says(c.applyPlan(plan), "status=applied")
	c.expect(c.Sim.BookOrbit.Status(1) == "read" && requestsTo(c.Sim.BookOrbit.Requests(), "/login") == 2, "%v", c.Sim.BookOrbit.Requests())
}

func TestBookOrbitWrongPasswordIsSentOnce(t *testing.T) {
	c := clientOf(t, "bookorbit", "BOOKORBIT_PASSWORD=not-the-password")
	for range 6 {
		c.readFails("BOOKORBIT_PASSWORD", "books")
		c.Clock.Advance(time.Hour)
	}
	c.expect(len(c.Sim.BookOrbit.Requests()) == 1, "sent %d times", len(c.Sim.BookOrbit.Requests()))
}

func TestBookOrbitSeriesIndexAsTextOrNumber(t *testing.T) {
	c := clientOf(t, "bookorbit")
	for _, test := range []struct{ sent, want any }{
		{sent: "2", want: 2.0},
		{sent: "1.5", want: 1.5},
		{sent: "0", want: 0.0},
		{sent: "1.10", want: "1.10"},
		{sent: 1.5, want: 1.5},
		{sent: nil, want: nil},
	} {
		c.Sim.BookOrbit.SetSeriesIndex(test.sent)

		listed := c.read("books", "search", "alice").Get("items.0.seriesIndex").Raw
		single := c.read("book", "id", 4).Get("seriesIndex").Raw

		c.expect(listed == test.want && single == test.want, "%#v is shown as %#v and %#v, want %#v", test.sent, listed, single, test.want)
	}
}
