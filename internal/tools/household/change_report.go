package household

import (
	"context"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/tools/titles"
)

type reportArgs struct {
	titles.Name
	partArgs
	Kind    string `json:"kind" arg:"required enum=video,audio,subtitles,other"`
	Message string `json:"message" arg:"required len=1000"`
	Viewer  string `json:"viewer" arg:"len=100"`
}

func (a *reportArgs) issue() (media.NewIssue, error) {
	issue := media.NewIssue{Kind: a.Kind, Message: strings.TrimSpace(a.Message), Episode: a.Episode}
	if a.Season != nil {
		issue.Season = *a.Season
	}

	switch {
	case !a.Given():
		return issue, fault.New(fault.InvalidInput, "No title is named.").Fix("Give title, tmdbId, tvdbId or imdbId.")
	case issue.Message == "":
		return issue, fault.New(fault.InvalidInput, "The message is blank.").Fix("Say what is wrong.")
	case a.Season != nil && issue.Season == 0:
		return issue, fault.New(fault.InvalidInput, "Seerr takes season 0 for all seasons.").Fix("Leave season and episode out, and name the special in the message.")
	}
	return issue, a.check(&a.Name)
}

func proposeReport(c *catalog.Call, in *reportArgs) (*catalog.Proposal, error) {
	issue, err := in.issue()
	if err != nil {
		return nil, err
	}

	// People's Seerr users are those of the first.
	first := c.Facts.Seerrs()[0]

	prepare := func(ctx context.Context) (*gate.Change, error) {
		person, err := reporterOf(c, first, in.Viewer)
		if err != nil {
			return nil, err
		}
		as := first
		as.Client = first.Client.As(person.SeerrUser)

		name := in.WithWrittenID()
		entries, err := reportable(c, as, person, name)
		if err != nil {
			return nil, err
		}

		v := newViewerChange(ctx, c, person)
		entry := v.resolve(name, entries)
		if entry == nil {
			return v.planner.Change, nil
		}
		return v.planner.Change, v.planner.ReportProblem(as, entry, issue)
	}
	return &catalog.Proposal{Targets: []config.Instance{first.Instance}, Prepare: prepare, Present: presenter(c)}, nil
}

// reporterOf returns a person who has a Seerr user. A caller that acts as one Seerr user reports as no other.
func reporterOf(c *catalog.Call, from facts.Seerr, viewer string) (*facts.Person, error) {
	actsAsOne := c.Facts.Bound() == nil && !from.Client.IsOwner()
	if actsAsOne && viewer == "" {
		return personOfSeerrUser(c, from)
	}

	person, err := actingFor(c, viewer)
	switch {
	case err != nil:
		return nil, err
	case person.SeerrUser == 0 && person.Unread[from.Name] != nil:
		// The failure's own words may list other people.
		return nil, fault.New(fault.From(person.Unread[from.Name]).Code, "Which user %q is in %s could not be read.", person.Name, from.Name).
			Fix("Try again, or tell whoever runs bosun.")
	case person.SeerrUser == 0:
		return nil, fault.New(fault.NotPermitted, "%q has no user in %s, and a report is made in nobody else's name.", person.Name, from.Name).
			Fix("They can sign in to Seerr once, or bosun's owner can list their user under people in the settings.")
	case actsAsOne && person.SeerrUser != from.Client.User():
		return nil, fault.New(fault.NotPermitted, "This connection acts as one Seerr user, who is not %q.", person.Name).
			Fix("Tell the user that a report from here cannot be in that person's name.")
	}
	return person, nil
}

func personOfSeerrUser(c *catalog.Call, from facts.Seerr) (*facts.Person, error) {
	person, known := lists.Find(c.Facts.Household(), func(person *facts.Person) bool { return person.SeerrUser == from.Client.User() })
	if known {
		return person, nil
	}

	reporter, err := c.Facts.Reporter(from)
	return &facts.Person{Name: reporter.User.DisplayName, SeerrUser: from.Client.User()}, err
}

// reportable lists the titles that the person may watch. Without a media server, Seerr knows best what there is.
func reportable(c *catalog.Call, from facts.Seerr, person *facts.Person, name titles.Name) ([]*facts.Entry, error) {
	selection := c.Facts.TitlesFor(person)
	known := changeable(c, selection)
	if exact, _ := name.Among(known); len(exact) > 0 || len(c.Facts.Servers()) > 0 {
		return known, nil
	}

	matches, err := c.Facts.SearchSeerr(from, name.Term())
	if err != nil {
		return nil, err
	}

	var entries []*facts.Entry
	for _, match := range matches {
		entry := &facts.Entry{Kind: media.KindMovie, Name: match.Name, Year: match.Year}
		if match.Type == media.RequestTV {
			entry.Kind = media.KindSeries
		}

		// A search by another id answers with the title of that id alone.
		entry.ProviderIDs = media.ProviderIDs{TMDB: match.TMDBID, TVDB: name.TVDB, IMDB: name.IMDB}
		if selection.Allows(entry.Kind, entry.ProviderIDs) {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}
