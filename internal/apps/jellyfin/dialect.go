package jellyfin

import (
	"context"
	"net/url"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
)

// dialect is what differs between Jellyfin and Emby. The rest of the package words its requests as Jellyfin does.
type dialect struct {
	product product
	http    upstream.Dialect
	// isID guards the filters. Jellyfin answers an id that it cannot parse as if none had been given, and Emby with a 500.
	isID      func(id string) bool
	translate func(upstream.Request) upstream.Request
	// versionsField is the cheapest field that shows a video to have several versions.
	versionsField string

	readUsers   func(context.Context) ([]user, error)
	readFolders func(context.Context) ([]folder, error)
	// limitsToAges turns each MaxAge, as the server keeps it, into an age.
	limitsToAges func(context.Context, []media.Account) error
	// askAsAdministrator makes a request that an ordinary user's token is refused.
	askAsAdministrator func(context.Context) error
	// mayOpen reports whether a user may open a film or a series.
	mayOpen func(ctx context.Context, u user, id string) (bool, error)
	// readOpens reads, by id, which of the items and of their series a user may open.
	readOpens func(context.Context, user, []*media.Item) (map[string]bool, error)
	// readPlays reads enough of a user's records in a library to browse it.
	readPlays func(ctx context.Context, u user, library media.ServerLibrary, withVersions []string) (*progress, error)
	// watchLog reads every user's records, and says what they leave out.
	watchLog func(ctx context.Context, selections []selection, under func(titleID string) string) (media.WatchLog, error)

	restoresPlays  bool
	restoreMark    func(ctx context.Context, accountID, id string, mark media.Mark) error
	createPlaylist func(ctx context.Context, accountID, name string, ids []string) error
}

func (c *Client) jellyfinDialect() dialect {
	return dialect{
		product:       jellyfinProduct,
		http:          upstream.Dialect{Marked: marked, Bare: bare, Authorize: c.authorize},
		isID:          isGUID,
		translate:     func(r upstream.Request) upstream.Request { return r },
		versionsField: "MediaSourceCount",

		readUsers:    c.readUsers,
		readFolders:  c.readFolders,
		limitsToAges: func(context.Context, []media.Account) error { return nil },
		askAsAdministrator: func(ctx context.Context) error {
			_, err := c.readFolders(ctx)
			return err
		},
		mayOpen:   c.mayOpen,
		readOpens: c.readOpens,
		readPlays: c.readPlays,
		watchLog:  c.watchLog,

		restoresPlays:  true,
		restoreMark:    c.restoreMark,
		createPlaylist: c.createPlaylist,
	}
}

func (c *Client) embyDialect() dialect {
	e := emby{client: c}

	return dialect{
		product:       embyProduct,
		http:          upstream.Dialect{Marked: embyMarked, Bare: embyBare, Authorize: e.authorize},
		isID:          isDecimal,
		translate:     e.translate,
		versionsField: "MediaSources",

		readUsers:          e.readUsers,
		readFolders:        e.readFolders,
		limitsToAges:       e.limitsToAges,
		askAsAdministrator: e.askAsAdministrator,
		mayOpen:            e.mayOpen,
		readOpens:          e.readOpens,
		readPlays:          e.readPlays,
		watchLog:           e.watchLog,

		restoreMark:    e.restorePosition,
		createPlaylist: e.createPlaylist,
	}
}

func (c *Client) isID(id string) bool { return c.dialect.isID(id) }

func (c *Client) do(ctx context.Context, r upstream.Request, out any) error {
	return c.api.Do(ctx, c.dialect.translate(r), out)
}

func (c *Client) get(ctx context.Context, path string, q url.Values, out any) error {
	return c.do(ctx, upstream.Request{Path: path, Query: q}, out)
}

func isGUID(id string) bool {
	return len(id) == 32 && strings.Trim(id, "0123456789abcdef") == "" && strings.Trim(id, "0") != ""
}

// isDecimal reports whether the text is a positive number that fits 64 bits.
func isDecimal(id string) bool {
	return id != "" && len(id) <= 18 && id[0] != '0' && strings.Trim(id, "0123456789") == ""
}
