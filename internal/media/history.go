package media

import (
	"context"
	"strings"
	"unicode"
)

// HistoryKeeper is an app that serves no media itself, and records what is played on servers that do.
type HistoryKeeper interface {
	// WatchHistory returns the whole record of films and episodes, one History for each server that the app follows.
	// A record that cannot be read to its end is an error.
	WatchHistory(ctx context.Context) ([]History, error)
}

// History is what a HistoryKeeper has recorded of one media server.
type History struct {
	// ServerID and ServerName are the server's own, as in ServerInfo. The name counts only where the id is blank.
	// A history whose server is not connected still protects titles, and covers nobody.
	ServerID, ServerName string
	// Plays may leave out all but an account's latest finished and latest unfinished play of each film or episode.
	Plays    []PastPlay
	Coverage Coverage
}

// PastPlay is one play of a film or an episode, which its server may no longer have.
type PastPlay struct {
	// UserID is the account's id on its media server, as in Viewer.
	UserID string
	User   string

	// Kind, TitleID, ProviderIDs, Name and Year are those of the film, or of the episode's series.
	// TitleID is the server's id at the time. Any but Kind may be unknown.
	Kind    Kind
	TitleID string
	ProviderIDs
	Name string
	Year int
	// Season and Episode place an episode.
	Season, Episode int

	// At is when it stopped.
	At       Time
	Finished bool
}

// NameKey is a title's name without case, punctuation or a closing "(year)", for matching plays that have no id.
func NameKey(name string) string {
	const yearLength = len(" (2006)")
	if at := len(name) - yearLength; at > 0 && strings.HasPrefix(name[at:], " (") && strings.Trim(name[at+2:], "0123456789") == ")" {
		name = name[:at]
	}

	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, Composed(name))
}
