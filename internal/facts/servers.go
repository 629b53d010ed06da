package facts

import (
	"context"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	whatWatched       = "what has been watched"
	whatPartlyWatched = "part of what has been watched"
	whatSaved         = "favourites and playlists"
)

// Server is one of the media servers.
type Server = stack.Member[media.Server]

// Servers lists the media servers.
func (r *Reader) Servers() []Server {
	return joinOnce(r, key{fact: "servers"}, func() []Server { return stack.Having[media.Server](r.stack) })
}

// Streams returns what is playing or paused on a server.
func (r *Reader) Streams(server Server) ([]media.Playback, error) {
	return readOnce(r, streamsKey(server.Name), "what is playing", server.Client.Playing)
}

func streamsKey(server string) key { return key{fact: "streams", instance: server} }

// GiveUpOnStreams has the reader take a server's streams for unreadable, without waiting for it again.
func (r *Reader) GiveUpOnStreams(server string, why error) {
	_, _ = once(r, streamsKey(server), func() ([]media.Playback, error) { return nil, why })
}

// Index returns a server's films and series.
func (r *Reader) Index(server Server, freshness Freshness) (*media.ItemIndex, error) {
	k := key{fact: string(freshness) + " index", instance: server.Name}
	return readOnce(r, k, "what is playable", func(ctx context.Context) (*media.ItemIndex, error) {
		return server.Client.Index(ctx, freshness == Fresh)
	})
}

// WatchLog returns who has watched what on a server. The parts that it lacks are noted.
func (r *Reader) WatchLog(server Server) (media.WatchLog, error) {
	return readOnce(r, key{fact: "watch log", instance: server.Name}, whatWatched, func(ctx context.Context) (media.WatchLog, error) {
		log, err := server.Client.WatchAll(ctx)
		for _, unread := range log.Unread {
			r.Note(server.Name, whatPartlyWatched, unread)
		}
		return log, err
	})
}

// StreamsOf returns the streams of one title on every server. With an error there may be more.
func (r *Reader) StreamsOf(title *media.Title) ([]media.Playback, error) {
	parts := stack.Gather(r.Servers(), func(server Server) ([]media.Playback, error) {
		return r.streamsOn(server, title)
	})

	var streams []media.Playback
	var failure error
	for _, part := range parts {
		streams = append(streams, part.Value...)
		if part.Err != nil {
			failure = JoinFailures(failure, part.Err)
		}
	}
	return streams, failure
}

func (r *Reader) streamsOn(server Server, title *media.Title) ([]media.Playback, error) {
	all, err := r.Streams(server)
	if err != nil {
		return nil, err
	}

	// The index is costly, and is needed only for a stream that the ids do not claim.
	byID := streamsOf(all, title, nil)
	if len(byID) == len(all) {
		return byID, nil
	}

	index, err := r.Index(server, Cached)
	if err != nil {
		return byID, err
	}
	items, _ := itemsOf(index, title)
	return streamsOf(all, title, items), nil
}

// streamsOf picks the streams that have one of a title's provider ids, or play one of its items or a file in its folder.
func streamsOf(all []media.Playback, title *media.Title, items []*media.Item) []media.Playback {
	var streams []media.Playback
	for _, stream := range all {
		playsItem := slices.ContainsFunc(items, func(item *media.Item) bool { return item.ID == stream.Item.TitleID() })
		inFolder := slices.ContainsFunc(stream.Item.Paths, func(path string) bool { return title.Path != "" && media.Within(path, title.Path) })
		if playsItem || inFolder || sharesProviderID(stream.Title, title) {
			streams = append(streams, stream)
		}
	}
	return streams
}

func sharesProviderID(item *media.Item, title *media.Title) bool {
	if item.Kind != title.Kind {
		return false
	}
	return item.TMDB != 0 && item.TMDB == title.TMDB ||
		item.TVDB != 0 && item.TVDB == title.TVDB ||
		item.IMDB != "" && item.IMDB == title.IMDB
}

// itemsOf returns the items under which a server keeps the plays of a title, given one or more records of it.
// Items at its folders count too, because the server may have taken it for another title.
// listed is set if any item is surely the title.
func itemsOf(index *media.ItemIndex, records ...*media.Title) (items []*media.Item, listed bool) {
	items = index.Find(records[0].Kind, records[0].ProviderIDs())
	listed = items != nil

	for _, record := range records {
		atFolder, exact := index.AtPath(record.Path)
		items = lists.AppendNew(items, atFolder...)
		listed = listed || exact
	}
	return items, listed
}

// PlayableOn names the servers that list a title under its provider ids in a library that is switched on, among those that can be read.
func (r *Reader) PlayableOn(title *media.Title, freshness Freshness) []string {
	var names []string
	for _, place := range r.PlacesOf(title, freshness) {
		names = append(names, place.Server.Name)
	}
	return names
}
