// Package replay holds the simulator and the adapters to exchanges recorded from real apps. It is
// for tests only. The recordings are read from ../shared/upstream/<app>/run when a test runs, and
// the test skips without them.
//
// # Stories
//
// A [Story] sends an app's recorded requests to its simulator, in order, and compares the answers.
// Between exchanges, the test does what the recording left out, with the simulator's controls.
//
//	story := replay.New(t, replay.Config{
//		App:     "radarr",
//		Adapter: []string{"internal/apps/servarr"},
//		Header:  http.Header{"X-Api-Key": {key}},
//		IDs:     map[string][]string{"movie": {"movieId", "/api/v3/movie id", "/api/v3/movie/{}"}},
//		Differences: []replay.Difference{
//			{Field: "added", ValueOnly: true, Reason: "It is the time of the request."},
//			{In: []int{17}, Field: "message", Reason: "It quotes the stand-in's address."},
//		},
//	})
//	story.Use(app.Handler()) // again for each new database
//	story.PlayTo(30)         // all that is unplayed, up to and including 030
//	app.Step()
//	story.PlayTo(66)
//	story.Finish()
//
// The status is compared, then the length and order of every list, and every field that the
// adapter reads. Those are found in the adapter's source: each name in a json tag, each exported
// field without one, and everything inside a field that is a map. Null and absent are the same.
// A body that is not JSON is compared as text.
//
// [Story.Finish] fails unless each recording was played and equal, or differs only as a
// [Difference] says, or is on a route in [Uncalled]. A Difference that no longer differs fails too.
//
// # Places
//
// Config.IDs and Difference.Field name a place in a request or an answer:
//
//	movieId                  a field or parameter of that name, at any depth
//	movie.id                 the same, with its parent; lists add nothing to a place
//	.id                      only at the top of the body
//	/api/v3/movie id         only on that route and those below it
//	/api/v3/movie/{}         a segment of the path (for IDs); * stands for any other segment
//
// A Difference covers everything inside its place. It may also name [Status], [Body], or the
// length of a list, as "records.#" or ".#"; the items that both lists have are then still compared.
// With [Ties] it allows only another order among rows that the app ranks alike, and with
// Without only other rows of some kind.
//
// # Ids and names
//
// The first time that an answer has an id of some kind, the recorded one is paired with the
// simulator's. From then on they must go together, and requests are sent with the simulator's.
// [Story.Pair] does that for an id that a request uses before any answer has shown it.
// [Story.Rename] replaces text, such as a key or a folder, in requests and recorded answers.
//
// # Routes that bosun never calls
//
// [Uncalled] lists them for each app, and their recordings are not played. The list is checked:
// every test that starts bosun through bosuntest fails if bosun sends a request that is on it.
//
// # Adapters
//
// A [Player] is a server that gives an adapter recorded answers.
//
//	player := replay.NewPlayer(t, "radarr")
//	client := newClient(player.URL)
//	player.Cue(31, 32)
//	queue, err := client.Queue(ctx) // and assert on what was read
//	player.Finish()
//
// [Player.Finish] fails unless each recording on a route that bosun calls was given to the adapter.
package replay
