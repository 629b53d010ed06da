package facts_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/judge/reclaim"
	"bosun/internal/media"
	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/host"
	"bosun/internal/sim/shelf"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
	"bosun/internal/testkit/bosuntest"
)

// start returns a bosun, a reader of its stack, and its Radarr.
func start(t *testing.T) (*bosuntest.Bosun, *facts.Reader, *stack.Arr) {
	t.Parallel()

	b := bosuntest.Start(t, bosuntest.Options{Sim: sim.Options{Observe: func(sim.Exchange) {}}})
	apps := b.Core.Catalog.Stack()
	return b, facts.New(t.Context(), apps, facts.Options{Now: b.Clock.Now}), apps.Arr("radarr")
}

func findSintel(t *testing.T, reader *facts.Reader, radarr *stack.Arr) *media.Title {
	t.Helper()

	titles, err := reader.Titles([]*stack.Arr{radarr}, library.Query{Text: "Sintel"}, facts.Cached)
	if err != nil || len(titles) != 1 {
		t.Fatalf("%d films are called Sintel: %v", len(titles), err)
	}
	return titles[0].Title
}

func requestsTo(server *host.Server, part string) int {
	count := 0
	for _, exchange := range server.Requests() {
		if strings.Contains(exchange.Path, part) {
			count++
		}
	}
	return count
}

// refuse fails the requests whose path holds part, and returns how many there have been.
func refuse(server *host.Server, part string) (refused func() int) {
	var mu sync.Mutex
	count := 0
	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.Contains(r.URL.Path, part) {
			next.ServeHTTP(w, r)
			return
		}

		mu.Lock()
		defer mu.Unlock()
		count++
		http.Error(w, "no", http.StatusBadRequest)
	})

	return func() int {
		mu.Lock()
		defer mu.Unlock()
		return count
	}
}

func TestAFactIsReadOnceUntilAReaderStartsAgain(t *testing.T) {
	b, reader, radarr := start(t)
	if sent := len(b.Sim.Radarr.Requests()); sent != 0 {
		t.Fatalf("%d requests before any fact was asked for", sent)
	}

	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			if roots, err := reader.WithContext(t.Context()).RootFolders(radarr); err != nil || len(roots) == 0 {
				t.Errorf("root folders = %v, %v", roots, err)
			}
		})
	}
	readers.Wait()
	if sent := requestsTo(b.Sim.Radarr.Server, "/rootfolder"); sent != 1 {
		t.Errorf("%d requests, want 1", sent)
	}

	if _, err := reader.Again(t.Context()).RootFolders(radarr); err != nil {
		t.Fatal(err)
	}
	if sent := requestsTo(b.Sim.Radarr.Server, "/rootfolder"); sent != 2 {
		t.Errorf("%d requests after starting again, want 2", sent)
	}
}

func TestAFailureIsRememberedAndListedOnce(t *testing.T) {
	b, reader, radarr := start(t)
	refused := refuse(b.Sim.Radarr.Server, "/")

	for range 2 {
		_, tagsErr := reader.Tags(radarr)
		_, queueErr := reader.Queue(radarr)
		if tagsErr == nil || queueErr == nil {
			t.Fatalf("errors = %v, %v", tagsErr, queueErr)
		}
	}
	if refused() != 1 {
		t.Errorf("an instance that failed its version check got %d requests", refused())
	}

	reader.Release()
	rows := reader.Unchecked()
	if len(rows) != 1 || rows[0].Instance != "radarr" || !slices.Equal(rows[0].What, []string{"its tags", "what is downloading"}) {
		t.Errorf("unchecked = %+v", rows)
	}
	if rows := reader.Again(t.Context()).Unchecked(); rows != nil {
		t.Errorf("a new reader starts with %+v", rows)
	}
}

func TestAStageThatHasEndedCostsOnlyItsOwnReads(t *testing.T) {
	_, reader, radarr := start(t)
	if _, err := reader.Profiles(radarr); err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	stage := reader.WithContext(ctx)

	if _, err := stage.Profiles(radarr); err != nil {
		t.Errorf("what was read before the stage: %v", err)
	}
	if _, err := stage.Tags(radarr); err == nil {
		t.Error("a stage read on after its end")
	}
	if _, err := reader.Disks(radarr); err != nil {
		t.Errorf("a read after the stage: %v", err)
	}
	if rows := reader.Unchecked(); len(rows) != 1 || !slices.Equal(rows[0].What, []string{"its tags"}) {
		t.Errorf("unchecked = %+v", rows)
	}
}

func TestStreamsOfATitleAreFoundUnderAWrongMatch(t *testing.T) {
	b, reader, radarr := start(t)
	sintel := findSintel(t, reader, radarr)

	b.Sim.Plex.StartStream("guest", "Sintel", shelf.Playback{Paused: true})
	b.Sim.Plex.StartStream("kids", "Metropolis (1927)", shelf.Playback{})
	b.Sim.Jellyfin.StartStream("kids", "Sintel", shelf.Playback{})
	b.Sim.Jellyfin.Mismatch("Sintel", "Another Film", 77)

	streams, err := reader.StreamsOf(sintel)
	if err != nil {
		t.Fatal(err)
	}
	var playing []string
	for _, stream := range streams {
		playing = append(playing, stream.User+": "+stream.Title.Name)
	}
	slices.Sort(playing)
	if want := []string{"guest: Sintel", "kids: Another Film"}; !slices.Equal(playing, want) {
		t.Errorf("streams = %q, want %q", playing, want)
	}
}

func TestStreamsOfATitleNeedTheIndexOnlyWhileSomethingElsePlays(t *testing.T) {
	b, reader, radarr := start(t)
	sintel := findSintel(t, reader, radarr)
	for _, server := range b.Sim.Shelves() {
		for _, user := range []string{"owner", "guest", "kids"} {
			server.StopStreams(user)
		}
		if playing := server.Streaming(); playing != nil {
			t.Fatalf("still playing: %q", playing)
		}
	}
	refused := refuse(b.Sim.Plex.Server, "/library/sections")

	if streams, err := reader.StreamsOf(sintel); streams != nil || err != nil || refused() != 0 {
		t.Errorf("with nothing playing: %v, %v, after %d requests for the index", streams, err, refused())
	}

	b.Sim.Plex.StartStream("guest", "Metropolis (1927)", shelf.Playback{})
	if _, err := reader.Again(t.Context()).StreamsOf(sintel); err == nil {
		t.Error("a stream that could not be placed counted as another title's")
	}
}

func TestTorrentsAreSharedAcrossClientsAndAnUnreadClientIsNamed(t *testing.T) {
	b, reader, _ := start(t)
	item := downloader.Item{Name: "Twice.Seeded.2020.1080p", SavePath: "/downloads/films", Size: 5e9}
	b.Sim.QBittorrent.Add(item)
	b.Sim.Deluge.Add(item)
	refuse(b.Sim.Transmission.Server, "/")

	torrents := reader.Torrents()
	if !slices.Equal(torrents.Unread, []string{"transmission"}) {
		t.Errorf("unread = %q", torrents.Unread)
	}

	at := slices.IndexFunc(torrents.All, func(h media.Holder) bool { return h.Client == "qbittorrent" && h.Name == item.Name })
	if at < 0 {
		t.Fatal("the torrent is not listed")
	}
	sharers := torrents.Sharers("qbittorrent", torrents.All[at].Transfer)
	if len(sharers) != 1 || sharers[0].Client != "deluge" {
		t.Errorf("sharers = %+v", sharers)
	}
}

func TestDescribingATitleTwiceCountsNothingTwice(t *testing.T) {
	b, reader, radarr := start(t)
	b.Sim.Jellyfin.Watch("kids", "Sintel", b.Clock.Now())
	b.Sim.Plex.StartStream("guest", "Sintel", shelf.Playback{})

	inventory, err := reader.Inventory(radarr)
	if err != nil {
		t.Fatal(err)
	}
	title := inventory.Title(radarr, findSintel(t, reader, radarr).ID)
	titles := []*reclaim.Title{title}

	inventory.Describe(titles)
	inventory.Inspect(titles)
	viewers := slices.Clone(title.Viewers)
	sent := len(b.Sim.Radarr.Requests())

	inventory.Describe(titles)
	inventory.Inspect(titles)
	if len(viewers) == 0 || !slices.Equal(title.Viewers, viewers) || len(title.Streams) != 1 || len(title.Detail.Files) != 1 {
		t.Errorf("viewers = %v, and at first %v; streams = %q; detail = %+v", title.Viewers, viewers, title.Streams, title.Detail)
	}
	if more := len(b.Sim.Radarr.Requests()) - sent; more != 0 {
		t.Errorf("the second round sent %d requests", more)
	}
}

func TestAStreamUnderAWrongMatchIsSeenWithoutTheWatchLog(t *testing.T) {
	b, reader, radarr := start(t)
	b.Sim.Jellyfin.StartStream("kids", "Sintel", shelf.Playback{})
	b.Sim.Jellyfin.Mismatch("Sintel", "Another Film", 77)
	refuse(b.Sim.Jellyfin.Server, "/Users")

	inventory, err := reader.Inventory(radarr)
	if err != nil {
		t.Fatal(err)
	}
	title := inventory.Title(radarr, findSintel(t, reader, radarr).ID)
	inventory.Describe([]*reclaim.Title{title})

	if !title.Unread.Watch || len(title.Streams) != 1 {
		t.Errorf("unread = %+v, streams = %q", title.Unread, title.Streams)
	}
}

func TestAnInventoryFailsOnlyWithoutAnyLibraryThatIsNeeded(t *testing.T) {
	b, reader, radarr := start(t)
	sonarr := reader.Stack().Arr("sonarr")
	b.Sim.Radarr.Stop()

	if _, err := reader.Inventory(radarr); !fault.Is(err, fault.Unavailable) {
		t.Errorf("for Radarr alone: %v", err)
	}

	inventory, err := reader.Inventory(radarr, sonarr)
	if err != nil {
		t.Fatal(err)
	}
	if inventory.Has(radarr) || len(inventory.Titles(sonarr)) == 0 {
		t.Errorf("has Radarr: %t, and %d series", inventory.Has(radarr), len(inventory.Titles(sonarr)))
	}
}

// Every call makes a reader, whether it reads anything or not.
func BenchmarkNew(b *testing.B) {
	apps := &stack.Stack{}
	b.ReportAllocs()
	for b.Loop() {
		facts.New(b.Context(), apps, facts.Options{}).Release()
	}
}
