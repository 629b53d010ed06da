package servarr

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type commandJSON struct {
	ID      int        `json:"id"`
	Name    string     `json:"name"`
	Status  string     `json:"status"`
	Result  string     `json:"result"`
	Queued  media.Time `json:"queued"`
	Started media.Time `json:"started"`
	Ended   media.Time `json:"ended"`
	Trigger string     `json:"trigger"`
	Message string     `json:"message"`
	Body    loose[struct {
		moveJSON
		// A bulk move has one of these lists.
		Series []moveJSON `json:"series"`
		Movies []moveJSON `json:"movies"`
	}] `json:"body"`
}

type moveJSON struct {
	SeriesID    int    `json:"seriesId"`
	MovieID     int    `json:"movieId"`
	Destination string `json:"destinationPath"`
}

func (row *commandJSON) command() media.Command {
	status := strings.NewReplacer("running", "started", "canceled", "cancelled").Replace(strings.ToLower(row.Status))
	return media.Command{
		ID: row.ID, Name: checkName(row.Name),
		Status: word(status, "queued", "started", "completed", "failed", "aborted", "cancelled", "orphaned"),
		Result: optionalWord(row.Result, "successful", "unsuccessful"),
		Queued: row.Queued, Started: row.Started, Ended: row.Ended,
		Trigger: snakeCase(checkName(row.Trigger)), Message: redact.Message(row.Message),
	}
}

// Order is a command that bosun may start. Only this package makes one, so
// its constructors are the whole allow-list.
type Order struct {
	Name      string
	arguments map[string]any
}

// SearchEpisodes looks for the given episodes.
func SearchEpisodes(ids []int) Order {
	return Order{"EpisodeSearch", map[string]any{"episodeIds": ids}}
}

// SearchSeason looks for one season.
func SearchSeason(seriesID, season int) Order {
	return Order{"SeasonSearch", map[string]any{"seriesId": seriesID, "seasonNumber": season}}
}

// SearchSeries looks for a series' monitored episodes.
func SearchSeries(id int) Order { return Order{"SeriesSearch", map[string]any{"seriesId": id}} }

// SearchWantedOf looks for one series' part of a wanted list.
func SearchWantedOf(seriesID int, cutoffUnmet bool) Order {
	order := Order{Name: "MissingEpisodeSearch", arguments: map[string]any{"seriesId": seriesID, "monitored": true}}
	if cutoffUnmet {
		order.Name = "CutoffUnmetEpisodeSearch"
	}
	return order
}

// SearchMovies looks for the given films.
func SearchMovies(ids []int) Order { return Order{"MoviesSearch", map[string]any{"movieIds": ids}} }

// SearchWanted looks for everything on a wanted list. Without monitoredOnly
// the app's default scope applies.
func (c *Client) SearchWanted(cutoffUnmet, monitoredOnly bool) Order {
	list, what, scope := "Missing", "Movies", map[string]any{"filterKey": "monitored", "filterValue": "true"}
	if cutoffUnmet {
		list = "CutoffUnmet"
	}
	if c.is(Sonarr) {
		what, scope = "Episode", map[string]any{"monitored": true}
	}
	if !monitoredOnly {
		scope = nil
	}
	return Order{list + what + "Search", scope}
}

// RenameFiles renames the given files of a title.
func (c *Client) RenameFiles(titleID int, fileIDs []int) Order {
	return Order{"RenameFiles", map[string]any{c.titleID: titleID, "files": fileIDs}}
}

// Start queues a command. An equal one that is already waiting or running is returned instead.
func (c *Client) Start(ctx context.Context, order Order) (media.Command, error) {
	body := map[string]any{"name": order.Name}
	for name, value := range order.arguments {
		ids, isList := value.([]int)
		if isList && (len(ids) == 0 || slices.Min(ids) <= 0) || strings.HasSuffix(name, "Id") && value == 0 {
			return media.Command{}, fault.New(fault.InvalidInput, "%s was given nothing to act on, which the app would read as everything.", order.Name).
				Fix("Query again for references.")
		}
		body[name] = value
	}
	var row commandJSON
	if err := c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: "command", Body: body}, &row); err != nil {
		return media.Command{}, err
	}
	if row.ID <= 0 {
		return media.Command{}, c.unconfirmed("command's id")
	}
	row.Name = order.Name
	return row.command(), nil
}

// readCommands is racy: the apps go through their list of commands while other threads change it.
func readCommands() upstream.Request { return upstream.Request{Path: "command", Racy: true} }

// Commands lists recent and waiting commands.
func (c *Client) Commands(ctx context.Context) ([]media.Command, error) {
	return list(ctx, c, readCommands(), (*commandJSON).command)
}

func (c *Client) Command(ctx context.Context, id int) (media.Command, error) {
	var row commandJSON
	err := c.byID(ctx, readCommands(), id, "command", &row)
	return row.command(), err
}

// Cancel withdraws a queued command, and reports false for one that has left
// the queue. The app goes on calling a withdrawn command "queued".
func (c *Client) Cancel(ctx context.Context, id int) (withdrawn bool, err error) {
	err = c.byID(ctx, upstream.Request{Method: http.MethodDelete, Path: "command"}, id, "command", nil)
	if isConflict(err) {
		return false, nil
	}
	return err == nil, err
}

// Moving lists the titles whose record has a new path that their files have yet to reach.
func (c *Client) Moving(ctx context.Context) (titleIDs []int, err error) {
	err = upstream.Stream(ctx, c.api, readCommands(), func(row *commandJSON) {
		status, body := row.command().Status, row.Body.value
		if strings.TrimPrefix(row.Name, "Bulk") == c.moveCommand && (status == "queued" || status == "started") {
			for _, move := range slices.Concat(body.Series, body.Movies, []moveJSON{body.moveJSON}) {
				titleIDs = append(titleIDs, move.SeriesID+move.MovieID)
			}
		}
	})
	return titleIDs, err
}

// MoveCommand finds the command that an Edit with moveFiles queued, whose id
// the app does not return.
func (c *Client) MoveCommand(ctx context.Context, titleID int, destination string) (found media.Command, err error) {
	err = upstream.Stream(ctx, c.api, readCommands(), func(row *commandJSON) {
		body := row.Body.value
		if row.Name == c.moveCommand && body.SeriesID+body.MovieID == titleID && media.SamePath(body.Destination, destination) && row.ID > found.ID {
			found = row.command()
		}
	})
	if err == nil && found.ID == 0 {
		err = c.unconfirmed("move command")
	}
	return found, err
}
