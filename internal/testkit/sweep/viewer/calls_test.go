package viewer

import (
	"maps"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

// TMDB ids. The first three are for any age.
const (
	bunny, general, sherlockJr = 10378, 961, 992
	nosferatu, night, faust    = 653, 10331, 10728
	goldRush, ledger, cafe     = 962, 910001, 910004
)

// valid has a call that succeeds, by tool and then intent or source.
var valid = map[string]args{
	"seerr_search_media":    {"query": "Sherlock"},
	"seerr_get_media":       {"mediaType": "movie", "tmdbId": bunny},
	"seerr_service_options": {},
	"seerr_request_media":   {"mediaType": "movie", "tmdbId": sherlockJr},
	"seerr_request_status":  {"requestId": ownRequest},
	"seerr_list_requests":   {"includeTitles": true},

	"media_discover for_you":    {},
	"media_discover continue":   {},
	"media_discover similar":    {"tmdbId": bunny},
	"media_discover person":     {"person": "Buster Keaton"},
	"media_discover collection": {"tmdbId": bunny},
	"media_discover trending":   {},
	"media_discover popular":    {},
	"media_discover upcoming":   {},

	"viewer_change mark_watched":   {"tmdbId": bunny},
	"viewer_change mark_unwatched": {"tmdbId": bunny},
	"viewer_change playlist":       {"tmdbId": bunny, "playlist": "Saturday"},
	"viewer_change report_problem": {"tmdbId": bunny, "kind": "audio", "message": "No sound."},
}

// probes has the values to try in each argument, besides those that it lists itself.
var probes = map[string][]any{
	"query":  {"Nosferat", "Living Dead", "Ledger", "Gold Rush", "Murnau", "the", "tmdb:653", "imdb:tt0013442", "tvdb:810001"},
	"title":  {"Nosferatu", "Nosferato", "Living Dead", "Faust", "Lighthouse", "Metropolis", "The General", "The Genral", "The", "Open Movie", "Max Schreck"},
	"titles": {[]string{"Big Buck Bunny", "Nosferato", "Living Dead", "The Genral"}},
	"tmdbId": {nosferatu, faust, general, night, ledger, goldRush, cafe, 99999999},
	"tvdbId": {810001, 810004},
	"imdbId": {"tt0013442", "tt0017925"},
	"person": {"F. W. Murnau", "Murnau", "Max Schrek", "George A. Romero", "Buster Keaton"},
	"viewer": {"guest", "lodger", "gue", "nobody", "2@seerr", "guest@plex", []string{"kids", "guest"}},

	"requestId":     {1, 2, 3, 8, ownRequest + 1, ownRequest + 2, 999},
	"requestedById": {1, 2, lodger, child, 999},
	"playlist":      {othersPlaylist, "Midnight"},

	"genre": {"Horror", "Horor", "Comedy"}, "tag": {"favourites", "x"}, "forAge": {18, 99}, "ended": {true, false},
	"year": {1922}, "yearFrom": {1922}, "yearTo": {1922}, "minRating": {7}, "maxRuntimeMinutes": {200},
	"season": {1, 99}, "episode": {1}, "seasonNumber": {1, 99}, "seasons": {"all", []int{1}}, "message": {"Again."},
	"pageSize": {1, 50}, "cursor": {"cur_made_up"}, "page": {2}, "limit": {1, 20}, "take": {1, 100}, "skip": {1}, "language": {"de"},
	"includePaths": {true}, "includeTitles": {false}, "is4k": {true},
	"serverId": {1, 9}, "profileId": {4}, "rootFolder": {"/elsewhere"}, "languageProfileId": {1},
}

// titleArguments are the ways to name a title, of which a call has one.
var titleArguments = []string{"title", "titles", "tmdbId", "tvdbId", "imdbId"}

// pointed are the arguments that can ask for something of another's, or for a title.
var pointed = append([]string{"query", "person", "viewer", "requestId", "requestedById", "playlist"}, titleArguments...)

// uris has what to read of each resource template, by its name.
var uris = map[string][]string{
	"seerr-request": {"seerr://request/1", "seerr://request/2", "seerr://request/8", "seerr://request/9", "seerr://request/10", "seerr://request/11", "seerr://request/x"},
	"posters": {
		"bosun://posters/movie-tmdb-10378,movie-tmdb-653,movie-tmdb-961,series-tvdb-810001,series-tmdb-910001",
		"bosun://posters/movie-tmdb-653", "bosun://posters/nonsense",
	},
}

// call is one call of a tool. Only a valid one has a name.
type call struct {
	tool, name string
	args       args
}

func with(base args, name string, value any) args {
	changed := maps.Clone(base)
	changed[name] = value
	return changed
}

// probing picks which of an argument's values are tried.
type probing func(argument string, values []any) []any

// calls makes each operation's valid call, and varies it in each argument. It fails the test for what it has no values for.
func (w *world) calls(vary probing) (all []call) {
	for _, tool := range w.Core.Catalog.Offer(w.Caller) {
		for _, op := range tool.Operations {
			for _, base := range w.validCalls(tool, op) {
				varied := append([]call{base}, w.variations(base, op, vary)...)
				all = append(all, varied...)

				if op.Changes() {
					for _, c := range varied {
						all = append(all, call{tool: c.tool, name: c.name, args: with(c.args, "mode", applyMode(tool))})
					}
				}
			}
		}
	}
	return all
}

func applyMode(tool catalog.Offered) string {
	if tool.Modes != nil {
		return tool.Modes.Apply
	}
	return catalog.PlanFirst.Apply
}

// validCalls has one call, or one for each source.
func (w *world) validCalls(tool catalog.Offered, op *catalog.Operation) (calls []call) {
	selector := tool.Selector
	choices := []string{""}
	if selector != "" {
		choices[0] = op.Name
	}
	for _, argument := range op.Arguments() {
		if argument.Name == "source" {
			selector = argument.Name
			choices = argument.Enum
		}
	}

	for _, choice := range choices {
		name := strings.TrimSpace(tool.Name + " " + choice)
		base, known := valid[name]
		if !known {
			w.T.Errorf("%s is offered to a viewer, and has no valid call", name)
			continue
		}

		if selector != "" {
			base = with(base, selector, choice)
		}
		calls = append(calls, call{tool: tool.Name, name: name, args: base})
	}
	return calls
}

func (w *world) variations(base call, op *catalog.Operation, vary probing) (calls []call) {
	add := func(from args, name string, value any) {
		calls = append(calls, call{tool: base.tool, args: with(from, name, value)})
	}
	add(base.args, "noSuchArgument", "guest")

	for _, argument := range op.Arguments() {
		values := slices.Clone(probes[argument.Name])
		for _, value := range argument.Enum {
			values = append(values, value)
		}
		if len(values) == 0 {
			w.T.Errorf("%s takes %s, which has no probes", base.name, argument.Name)
		}

		values = vary(argument.Name, append(values, args{"wrong": "type"}))
		if argument.Name == "source" || len(values) == 0 {
			continue
		}

		from := maps.Clone(base.args)
		if slices.Contains(titleArguments, argument.Name) {
			delete(from, "tmdbId")
		}
		for _, value := range values {
			add(from, argument.Name, value)
		}

		// A show's id is a film's too.
		if argument.Name == "tmdbId" {
			for _, id := range []int{ledger, cafe} {
				add(asShow(base.tool, from), argument.Name, id)
			}
		}
	}
	return calls
}

func asShow(tool string, from args) args {
	switch tool {
	case "seerr_request_media":
		return with(with(from, "mediaType", "tv"), "seasons", "all")
	case "seerr_get_media":
		return with(from, "mediaType", "tv")
	}
	return with(from, "type", "series")
}
