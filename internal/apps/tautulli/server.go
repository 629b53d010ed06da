package tautulli

import (
	"context"
	"net/url"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// server is the Plex that Tautulli follows, and what it is set to record there.
type server struct {
	id        string
	name      string
	connected bool
	users     []user
	libraries []library
}

type user struct {
	ID          upstream.Text `json:"user_id"`
	Username    string        `json:"username"`
	IsAdmin     upstream.Text `json:"is_admin"`
	KeepHistory upstream.Text `json:"keep_history"`
}

// localUser stands for the players that have not signed in. It is no account of Plex's.
const localUser = "0"

// accountID is the id that the server uses. Tautulli has the owner under their id on plex.tv.
func (u user) accountID() string {
	if number(u.IsAdmin) == 1 {
		return media.OwnerID
	}
	return string(u.ID)
}

func (u user) name() string { return mediaserver.UserName(u.Username) }

func (u user) isRecorded() bool { return number(u.KeepHistory) == 1 }

type library struct {
	ID          upstream.Text `json:"section_id"`
	ServerID    string        `json:"server_id"`
	Name        string        `json:"section_name"`
	Type        string        `json:"section_type"`
	KeepHistory upstream.Text `json:"keep_history"`
}

func (l library) isRecorded() bool { return number(l.KeepHistory) == 1 }

// table is a page of one of Tautulli's lists.
type table[Rows any] struct {
	// Draw is 0 when the database failed.
	Draw  int  `json:"draw"`
	Total int  `json:"recordsFiltered"`
	Rows  Rows `json:"data"`
}

func (c *Client) readServer(ctx context.Context) (server, error) {
	info, err := read[struct {
		ID   string `json:"pms_identifier"`
		Name string `json:"pms_name"`
	}](ctx, c, "get_server_info", nil)
	if err != nil {
		return server{}, err
	}
	s := server{id: info.ID, name: redact.Label(info.Name)}

	s.connected, err = c.isConnected(ctx)
	if err != nil {
		return server{}, err
	}
	s.users, err = c.readUsers(ctx)
	if err != nil {
		return server{}, err
	}
	s.libraries, err = c.readLibraries(ctx, s.id)
	return s, err
}

func (c *Client) isConnected(ctx context.Context) (bool, error) {
	status, err := read[struct {
		Connected bool `json:"connected"`
	}](ctx, c, "server_status", nil)
	return status.Connected, err
}

func (c *Client) readUsers(ctx context.Context) ([]user, error) {
	users, err := read[[]user](ctx, c, "get_users", nil)
	if err != nil {
		return nil, err
	}
	if len(users) == 0 { // The local user is always listed.
		return nil, c.unreadable("users")
	}
	return users, nil
}

// readLibraries uses the table, since the plain list does not say whose history is kept.
// Tautulli holds on to the libraries of a server that it followed before.
func (c *Client) readLibraries(ctx context.Context, serverID string) ([]library, error) {
	found, err := read[table[[]library]](ctx, c, "get_libraries_table", url.Values{"length": {"1000"}})
	if err != nil {
		return nil, err
	}
	if found.Draw == 0 {
		return nil, c.unreadable("libraries")
	}

	var libraries []library
	for _, library := range found.Rows {
		if library.ServerID == serverID && (library.Type == "movie" || library.Type == "show") {
			libraries = append(libraries, library)
		}
	}
	return libraries, nil
}

// Status is Tautulli's state, and what its history leaves out.
type Status struct {
	Version   string `json:"version"`
	Server    string `json:"server"`
	Connected bool   `json:"connected"`
	Plays     int    `json:"plays"`
	// Since is when the oldest play began.
	Since               media.Time `json:"historySince,omitzero"`
	UnrecordedUsers     []string   `json:"usersWithoutHistory,omitempty"`
	UnrecordedLibraries []string   `json:"librariesWithoutHistory,omitempty"`
}

// Status reads the state.
func (c *Client) Status(ctx context.Context) (Status, error) {
	version, err := c.Check(ctx, time.Minute)
	if err != nil {
		return Status{}, err
	}
	s, err := c.readServer(ctx)
	if err != nil {
		return Status{}, err
	}

	status := Status{Version: version, Server: s.name, Connected: s.connected}
	for _, user := range s.users {
		if !user.isRecorded() {
			status.UnrecordedUsers = append(status.UnrecordedUsers, user.name())
		}
	}
	for _, library := range s.libraries {
		if !library.isRecorded() {
			status.UnrecordedLibraries = append(status.UnrecordedLibraries, redact.Label(library.Name))
		}
	}

	status.Plays, err = c.readRows(ctx, url.Values{"order_dir": {"asc"}}, 0, 1, func(oldest *row) {
		status.Since = media.Time(oldest.Started.Int())
	})
	return status, err
}

// Health warns when Tautulli has lost Plex. It then goes on answering, and records nothing.
func (c *Client) Health(ctx context.Context) ([]media.Health, error) {
	connected, err := c.isConnected(ctx)
	if err != nil || connected {
		return nil, err
	}
	return []media.Health{{Severity: "warning", Source: "MediaServerConnection", Message: "It is not connected to Plex, so it records no plays."}}, nil
}
