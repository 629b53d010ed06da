package facts

import (
	"context"
	"fmt"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	whatDescribed  = "its titles and their age ratings"
	whatMayPlay    = "what the viewer may play and has watched"
	whatContinuing = "what the viewer is in the middle of"
)

// readServer is readOnce for a capability that not every media server has.
func readServer[C, T any](r *Reader, server Server, fact, what string, read func(context.Context, C) (T, error)) (T, error) {
	return readOnce(r, key{fact: fact, instance: server.Name}, what, func(ctx context.Context) (T, error) {
		client, able := server.Client.(C)
		if !able {
			var none T
			return none, fault.New(fault.Unsupported, "%s cannot be asked for that.", server.Name).Fix("Look in the app itself.")
		}
		return read(ctx, client)
	})
}

// View returns a server as one account has it, or the whole of it for a blank account. What the view lacks is noted.
// It knows nothing of max_age: see TitlesFor.
func (r *Reader) View(server Server, accountID string) (*media.View, error) {
	what := whatMayPlay
	if accountID == "" {
		what = whatDescribed
	}

	return readServer(r, server, "view "+accountID, what, func(ctx context.Context, client media.Browser) (*media.View, error) {
		view, err := client.View(ctx, accountID)
		if err != nil {
			return nil, err
		}

		r.Note(server.Name, whatPartlyWatched, view.HistoryUnread)
		if view.Gap != "" {
			gap := fault.New(fault.Unconfigured, "%s", view.Gap).Fix("%s", view.Fix)
			r.Note(server.Name, "the viewer's restrictions and unfinished plays", gap)
		}
		return view, nil
	})
}

// RatingCountry returns whose age ratings an instance keeps, or "" where it does not say.
func (r *Reader) RatingCountry(arr *stack.Arr) (string, error) {
	return readArr(r, arr, "rating country", "the country of its age ratings", arr.RatingCountry)
}

func (r *Reader) continuing(account ServerAccount) ([]media.Video, error) {
	return readServer(r, account.Server, "continuing "+account.ID, whatContinuing, func(ctx context.Context, client media.Browser) ([]media.Video, error) {
		return client.Continuing(ctx, account.ID)
	})
}

// EpisodesFor returns the episodes of a series that an account may play, with its state of each.
// It knows nothing of max_age: see Selection.Episodes.
func (r *Reader) EpisodesFor(account ServerAccount, seriesID string) ([]media.Video, error) {
	fact := "episodes " + account.ID + " " + seriesID
	return readServer(r, account.Server, fact, "the episodes of a series", func(ctx context.Context, client media.Browser) ([]media.Video, error) {
		return client.EpisodesFor(ctx, account.ID, seriesID)
	})
}

func (r *Reader) details(server Server, id string) (media.Details, error) {
	return readServer(r, server, "details "+id, "the details of a title", func(ctx context.Context, client media.Describer) (media.Details, error) {
		return client.Details(ctx, id)
	})
}

func (r *Reader) filmographies(server Server, name string) ([]media.Filmography, error) {
	return readServer(r, server, "person "+name, "who made its titles", func(ctx context.Context, client media.Describer) ([]media.Filmography, error) {
		return client.Filmographies(ctx, name)
	})
}

// PeopleOnServers names the directors and actors who have a name, or else some whose names contain it, whoever may see their titles.
func (r *Reader) PeopleOnServers(name string) []string {
	parts, _ := fromEach(r.Servers(), func(server Server) ([]media.Filmography, error) { return r.filmographies(server, name) }) // A failure is noted.

	var names []string
	for _, part := range parts {
		for _, work := range part.Value {
			names = lists.AppendNew(names, work.Name)
		}
	}
	return names
}

func (r *Reader) similar(server Server, id string, limit int) ([]string, error) {
	fact := fmt.Sprint("similar ", id, " ", limit)
	return readServer(r, server, fact, "which titles it finds alike", func(ctx context.Context, client media.Describer) ([]string, error) {
		return client.Similar(ctx, id, limit)
	})
}

// Poster returns the poster of one of a server's titles, whoever may see it. It is zero for a title that has none.
func (r *Reader) Poster(server Server, id string) (media.Image, error) {
	return readServer(r, server, "poster "+id, "a poster", func(ctx context.Context, client media.Describer) (media.Image, error) {
		return client.Poster(ctx, id)
	})
}
