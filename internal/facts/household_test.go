package facts_test

import (
	"fmt"
	"strings"
	"testing"

	"bosun/internal/facts"
	"bosun/internal/testkit/bosuntest"
)

func describePerson(p *facts.Person) string {
	words := []string{p.Name + ":"}
	for _, account := range p.Accounts {
		words = append(words, account.Server.Name+"/"+account.Name)
	}
	if p.SeerrUser != 0 {
		words = append(words, fmt.Sprint("seerr/", p.SeerrUser))
	}
	if age, limited := p.MaxAge(); limited {
		words = append(words, fmt.Sprint("age ", age))
	}
	return strings.Join(words, " ")
}

func TestANameMeansOnePerson(t *testing.T) {
	tests := []struct{ name, people, down, viewer, want string }{
		{name: "joined by Seerr's ids", viewer: "GUEST", want: "guest: plex/guest jellyfin/guest seerr/2"},
		{name: "never by name alone", viewer: "kids", want: `Use one of: "kids@plex", "kids@jellyfin"`},
		{name: "picked by instance", viewer: "kids@jellyfin", want: "kids: jellyfin/kids"},
		{name: "unknown", viewer: "nobody", want: `"guest", "kids@plex"`},
		{name: "listed by name alone", people: "Kids: {max_age: 7}", viewer: "kids", want: "Kids: plex/kids jellyfin/kids age 7"},
		{name: "listed, and named by an account", people: "Junior: {jellyfin: kids, max_age: 0}", viewer: "kids@jellyfin", want: "Junior: jellyfin/kids age 0"},
		{name: "listed, with what the apps join", people: "Lodger: {seerr: 2}", viewer: "guest", want: "Lodger: plex/guest jellyfin/guest seerr/2"},
		{name: "listed, with a server down", people: "Kids: {max_age: 7}", down: "plex", viewer: "kids", want: "Kids: jellyfin/kids age 7"},
		{name: "a namesake may be on the server that is down", down: "plex", viewer: "kids", want: "plex"},
		{name: "an age limit may hang on the app that is down", people: "Lodger: {seerr: 2, max_age: 12}", down: "seerr", viewer: "guest@plex", want: "seerr"},
		{name: "an app that is down and joins nobody listed", down: "seerr", viewer: "guest@plex", want: "guest: plex/guest"},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			b := bosuntest.Start(t, bosuntest.Options{File: "people: {" + test.people + "}", Apps: []string{"plex", "jellyfin", "seerr"}})
			switch test.down {
			case "plex":
				b.Sim.Plex.Stop()
			case "seerr":
				b.Sim.Seerr.Stop()
			}

			person, err := facts.New(t.Context(), b.Core.Catalog.Stack(), facts.Options{Now: b.Clock.Now}).Person(test.viewer)
			wantsPerson := strings.Contains(test.want, "/")
			switch {
			case err != nil && (wantsPerson || !strings.Contains(err.Error(), test.want)):
				t.Errorf("failed with %q, want %q", err, test.want)
			case err == nil && describePerson(person) != test.want:
				t.Errorf("got %q, want %q", describePerson(person), test.want)
			}
		})
	}
}
