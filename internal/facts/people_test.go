package facts_test

import (
	"slices"
	"strings"
	"testing"

	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

const (
	guestOnJellyfin = "0000000000000000000000000000000b"
	kidsOnJellyfin  = "0000000000000000000000000000000c"
)

// accounts has two Plex servers with different owners, and a Jellyfin.
var accounts = map[string]media.Coverage{
	"plex":     {{UserID: "1", User: "owner"}, {UserID: "7000002", User: "guest"}, {UserID: "7000003", User: "kids"}},
	"plex-den": {{UserID: "1", User: "neighbour"}, {UserID: "7000002", User: "guest"}},
	"jellyfin": {{UserID: guestOnJellyfin, User: "guest"}, {UserID: kidsOnJellyfin, User: "kids"}},
}

func TestRequestersAreJoinedToTheirAccounts(t *testing.T) {
	tests := []struct {
		name      string
		requester seerr.User
		people    string
		want      []string
		unchecked string
	}{
		{
			name:      "by Plex's id, whatever the name",
			requester: seerr.User{Username: "kids", PlexID: 7000002},
			want:      []string{"plex-den/guest", "plex/guest"},
		},
		{
			name:      "by Jellyfin's id, in any form",
			requester: seerr.User{JellyfinID: "00000000-0000-0000-0000-00000000000B"},
			want:      []string{"jellyfin/guest"},
		},
		{
			name:      "an owner to their own server only",
			requester: seerr.User{ServerName: "Owner", PlexID: 7000001},
			want:      []string{"plex/owner"},
		},
		{name: "never by name", requester: seerr.User{Username: "guest"}},
		{name: "nor to the owner by a name that anyone can take", requester: seerr.User{Username: "owner"}},
		{
			name:      "by the settings",
			requester: seerr.User{Username: "local"},
			people:    "Kids: {seerr: Local, plex: KIDS, jellyfin: " + kidsOnJellyfin + "}",
			want:      []string{"jellyfin/kids", "plex/kids"},
		},
		{
			name:      "by an id and then by the settings",
			requester: seerr.User{PlexID: 7000003},
			people:    "Kids: {plex: kids, jellyfin: kids}",
			want:      []string{"jellyfin/kids", "plex/kids"},
		},
		{
			name:      "not by another person's settings",
			requester: seerr.User{Username: "kids"},
			people:    "Kids: {plex: kids, jellyfin: kids}",
		},
		{
			name:      "a misspelt account is reported",
			requester: seerr.User{},
			people:    "Kids: {seerr: 9, plex: kdis, jellyfin: kids}",
			want:      []string{"jellyfin/kids"},
			unchecked: `plex has no user "kdis"`,
		},
		{
			name:      "a name that two users have joins neither",
			requester: seerr.User{Username: "guest"},
			people:    "Kids: {seerr: guest, plex: kids}",
			unchecked: `seerr has 2 users called "guest"`,
		},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()

			b := bosuntest.Start(t, bosuntest.Options{File: "people: {" + test.people + "}"})
			test.requester.ID = 9
			b.Sim.Seerr.PutUser(test.requester)
			b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(45745), Status: seerr.Completed, By: 9})
			reader := facts.New(t.Context(), b.Core.Catalog.Stack(), facts.Options{Now: b.Clock.Now})

			requests, err := reader.RequestsOf(&media.Title{Kind: media.KindMovie, TMDB: 45745})
			if err != nil || len(requests) != 1 {
				t.Fatalf("%d requests: %v", len(requests), err)
			}
			requester := reader.JoinPeople(accounts).Identify(requests)[0].By

			if got := accountsOf(requester); !slices.Equal(got, test.want) {
				t.Errorf("the requester is %q, want %q", got, test.want)
			}

			unchecked := strings.Join(lists.Map(reader.Unchecked(), facts.Unchecked.Message), " ")
			if !strings.Contains(unchecked, test.unchecked) || test.unchecked == "" && unchecked != "" {
				t.Errorf("unchecked = %q, want %q", unchecked, test.unchecked)
			}
		})
	}
}

func accountsOf(requester media.Requester) []string {
	var names []string
	for server, users := range accounts {
		for _, user := range users {
			if requester.Is(media.Viewer{Server: server, UserID: user.UserID, User: user.User}) {
				names = append(names, server+"/"+user.User)
			}
		}
	}
	slices.Sort(names)
	return names
}

func TestRequestersAccountsAreNotShown(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})

	listed := b.Call("seerr_list_requests", nil)

	if !strings.Contains(listed.Text, "guest") {
		t.Fatalf("guest has no request: %s", listed.Text)
	}
	for _, id := range []string{"7000002", "9e11f1a0c0de4b0a8f000003"} {
		if strings.Contains(listed.Text+listed.String(), id) {
			t.Errorf("the list shows the account %s", id)
		}
	}
}
