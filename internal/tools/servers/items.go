package servers

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// How far the lists go that a server ranks itself.
const (
	searchDepth = 50
	recentDepth = 200
)

type itemRow struct {
	Instance string            `json:"instance"`
	ID       string            `json:"id"`
	Kind     media.Kind        `json:"kind"`
	Title    string            `json:"title"`
	IDs      media.ProviderIDs `json:",embed"`
	Added    media.Time        `json:"added,omitzero"`
	Library  string            `json:"library,omitzero"`
	Paths    []string          `json:"paths,omitempty"`
}

func rowOf(s server, item *media.Item) itemRow {
	return itemRow{Instance: s.Name, ID: item.ID, Kind: item.Kind, Title: item.Label(), IDs: item.ProviderIDs, Added: item.Added}
}

func rowsOf(s server, items []*media.Item) []itemRow {
	return lists.Map(items, func(item *media.Item) itemRow { return rowOf(s, item) })
}

// libraryNamed finds a library by its name or id.
func libraryNamed(s server, all []media.ServerLibrary, name string) (media.ServerLibrary, error) {
	var choices []string
	var found []media.ServerLibrary
	for _, library := range all {
		if library.ID == name {
			return library, nil
		}
		if choices = append(choices, library.Name); media.SameName(library.Name, name) {
			found = append(found, library)
		}
	}
	switch len(found) {
	case 0:
		return media.ServerLibrary{}, fault.New(fault.InvalidInput, "%s has no library %q.", s.Name, redact.Plain(name, 40)).Fix("Use one of: %s.", media.Quoted(choices))
	case 1:
		return found[0], nil
	}
	return media.ServerLibrary{}, fault.New(fault.InvalidInput, "%s has several libraries of that name.", s.Name).Fix("Give library as the id of one.")
}

// titleLibrary is the id of the named library of films or series. No name is no id.
func titleLibrary(ctx context.Context, s server, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	all, err := s.Client.Libraries(ctx)
	if err != nil {
		return "", err
	}
	library, err := libraryNamed(s, all, name)
	if err == nil && !library.HasTitles() {
		err = fault.New(fault.InvalidInput, "%s holds %s.", library.Name, library.Holds).Fix("Name a library of films or series.")
	}
	return library.ID, err
}

type searchInput struct {
	Query string `json:"query" arg:"required len=200"`
	where
	catalog.Paging
}

func search(ctx context.Context, c *catalog.Call, in *searchInput) (catalog.Result, error) {
	return list(c, in.where, in.Paging, nil, func(s server, n *notes) ([]itemRow, error) {
		items, err := s.Client.Search(ctx, in.Query, searchDepth)
		if len(items) == searchDepth {
			n.add("Only the best matches are listed. Narrow the query for others.")
		}
		return rowsOf(s, items), err
	})
}

type findInput struct {
	TMDB  int    `json:"tmdbId" arg:"min=1"`
	TVDB  int    `json:"tvdbId" arg:"min=1"`
	IMDB  string `json:"imdbId" arg:"len=20"`
	Path  string `json:"path" doc:"of a file or folder, as the server sees it"`
	Kind  string `json:"kind" arg:"enum=movie,series"`
	Fresh bool   `json:"fresh" doc:"read the server again, as after a scan"`
	where
}

func find(ctx context.Context, c *catalog.Call, in *findInput) (catalog.Result, error) {
	ids := media.ProviderIDs{TMDB: in.TMDB, TVDB: in.TVDB, IMDB: in.IMDB}
	if (ids == media.ProviderIDs{}) == (in.Path == "") {
		return nil, fault.New(fault.InvalidInput, "find takes a provider id or a path.").Fix("Give tmdbId, tvdbId or imdbId, or else path. For a name, use search.")
	}
	if digits, ok := strings.CutPrefix(strings.ToLower(in.IMDB), "tt"); in.IMDB != "" && (!ok || digits == "" || strings.Trim(digits, "0123456789") != "") {
		return nil, fault.New(fault.InvalidInput, "imdbId is not an IMDb id.").Fix("Write it like tt0013442.")
	}
	return list(c, in.where, catalog.Paging{PageSize: 100}, nil, func(s server, n *notes) (rows []itemRow, err error) {
		index, err := n.index(ctx, c, s, in.Fresh)
		if err != nil {
			return nil, err
		}
		items := index.Find(media.Kind(in.Kind), ids)
		exact := true
		if in.Path != "" {
			items, exact = index.AtPath(in.Path)
		}
		if len(items) > maxFound {
			items = items[:maxFound]
			n.add("Only the first matches are listed. Give the path of one title.")
		}
		for _, item := range items {
			row := rowOf(s, item)
			row.Paths, err = allPaths(ctx, s, item)
			if err != nil {
				return nil, err
			}
			exact = exact || slices.ContainsFunc(row.Paths, func(path string) bool { return media.SamePath(path, in.Path) })
			if at := slices.IndexFunc(index.Libraries, func(l media.ServerLibrary) bool { return l.ID == item.LibraryID }); at >= 0 {
				row.Library = index.Libraries[at].Name
			}
			rows = append(rows, row)
		}
		if !exact && rows != nil {
			n.add("Nothing is at that very path. These have a file or folder of the same name.")
		}
		if rows == nil {
			n.add("Not in " + s.Name + ". A title that it matched wrongly, or with another provider's id alone, is found by path or by search.")
		}
		return rows, nil
	})
}

// allPaths adds the versions and parts that the index lacks.
func allPaths(ctx context.Context, s server, item *media.Item) ([]string, error) {
	if !item.MorePaths {
		return item.Paths, nil
	}

	whole, err := s.Client.Item(ctx, item.ID)
	if err != nil {
		return nil, err
	}
	return whole.Paths, nil
}

// maxFound bounds a path that is the folder of a whole library.
const maxFound = 20

type episodesInput struct {
	ID     string `json:"id" arg:"required len=64" doc:"from search or find"`
	Season *int   `json:"season" arg:"min=0"`
	where
	catalog.Paging
}

type episodeRow struct {
	Instance string `json:"instance"`
	ID       string `json:"id"`
	Title    string `json:"title"`
	File     string `json:"file,omitzero"`
}

func episodes(ctx context.Context, c *catalog.Call, in *episodesInput) (catalog.Result, error) {
	only, err := in.one(c)
	if err != nil {
		return nil, err
	}
	return list(c, where{only.Name}, in.Paging, nil, func(s server, _ *notes) (rows []episodeRow, err error) {
		items, err := s.Client.Episodes(ctx, in.ID)
		for _, item := range items {
			if in.Season != nil && item.Season != *in.Season {
				continue
			}
			row := episodeRow{Instance: s.Name, ID: item.ID, Title: item.Label()}
			if len(item.Paths) > 0 {
				row.File = redact.Plain(media.BaseName(item.Paths[0]), redact.TitleCap)
			}
			rows = append(rows, row)
		}
		return rows, err
	})
}

type recentlyAddedInput struct {
	Library string `json:"library" arg:"len=200" doc:"name or id"`
	where
	catalog.Paging
}

func recentlyAdded(ctx context.Context, c *catalog.Call, in *recentlyAddedInput) (catalog.Result, error) {
	newest := func(a, b itemRow) int { return cmp.Compare(b.Added, a.Added) }
	return list(c, in.where, in.Paging, newest, func(s server, n *notes) ([]itemRow, error) {
		library, err := titleLibrary(ctx, s, in.Library)
		if err != nil {
			return nil, err
		}
		items, err := s.Client.RecentlyAdded(ctx, library, recentDepth)
		n.addDepth(len(items))
		return rowsOf(s, items), err
	})
}

// addDepth keeps a total that is only the list's limit from passing for a count.
func (n *notes) addDepth(records int) {
	if records == recentDepth {
		n.add("The list ends at the newest " + media.Count(recentDepth, "record") + " of a server.")
	}
}
