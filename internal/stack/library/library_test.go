package library

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"bosun/internal/fault"
	"bosun/internal/media"
)

// shelf is a source whose titles are "name=alternate=…", with their index + 1 as id. "" is no title.
type shelf struct {
	names []string
	reads int
	err   error
}

func (s *shelf) title(id int) *media.Title {
	names := strings.Split(s.names[id-1], "=")
	return &media.Title{ID: id, Name: names[0], AlternateNames: media.TextsOf(names[1:]...), Year: 2000 + id}
}

func (s *shelf) EachTitle(_ context.Context, visit func(*media.Title)) error {
	s.reads++
	for i, name := range s.names {
		if name != "" {
			visit(s.title(i + 1))
		}
	}
	return s.err
}

func (s *shelf) Title(_ context.Context, id int) (*media.Title, error) {
	if s.names[id-1] == "" {
		return nil, fault.New(fault.StaleReference, "Gone.")
	}
	return s.title(id), s.err
}

func snapshot(t testing.TB, l *Library, fresh bool) *Snapshot {
	t.Helper()
	s, err := l.Snapshot(t.Context(), fresh)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func found(s *Snapshot, text string) string {
	var names []string
	for _, title := range s.Find(Query{Text: text}) {
		names = append(names, title.Name)
	}
	return strings.Join(names, "; ")
}

func TestFold(t *testing.T) {
	for title, want := range map[string]string{
		"Spider-Man: No. 2": "spidermanno2", "L'Été": "lete", "ŁØß ẞ": "lossss", "Æon Œuvre Þór": "aeonoeuvrethor", "R&B": "randb",
		"İstanbul ılık": "istanbulilik", "Alien³": "alien3", "ＡＫＩＲＡ": "akira", "ΟΔΌΣ οδός": "οδοσοδοσ", "Ёлки": "елки", "?!": "",
	} {
		if got := Fold(title); got != want {
			t.Errorf("Fold(%q) = %q, want %q", title, got, want)
		}
	}
	if Fold("パン") == Fold("ハン") {
		t.Error("a voicing mark was taken for an accent")
	}
}

func TestBestMatchesComeFirst(t *testing.T) {
	s := snapshot(t, New(&shelf{names: []string{
		"Skid Row", "Kidnapped", "Le Gosse=Billy the Kid", "The Karate Kid", "Kid Galahad", "El Chico=Kid", "The Kid", "Kid",
		"The Ring", "Her", "Spider-Man", "Tom & Jerry", "Rocky 2", "Blade Runner 2049", "?", "Dune", "Dune",
	}}, time.Now), false)
	for text, want := range map[string]string{
		"kid":        "Kid; The Kid; El Chico; Kid Galahad; The Karate Kid; Le Gosse; Kidnapped; Skid Row",
		"the karate": "The Karate Kid", "her": "Her", "the dune": "Dune; Dune", "ing": "The Ring", "ate ki": "The Karate Kid",
		"spiderman": "Spider-Man", "spider man": "Spider-Man", "spiderm": "Spider-Man",
		"tom and jerry": "Tom & Jerry", "tom&jerry": "Tom & Jerry", "jerry tom": "Tom & Jerry",
		"rocky 3": "", "runner 2": "Blade Runner 2049", "blade 2": "", "runner 2049": "Blade Runner 2049",
		"dune 2017": "Dune", "dune 1984": "", "?": "?", "gosse billy": "",
	} {
		if got := found(s, text); got != want {
			t.Errorf("%q found %q, want %q", text, got, want)
		}
	}
}

func TestOwnChangesCorrectASnapshotWithoutAFullRead(t *testing.T) {
	source, now := &shelf{names: []string{"One", "Two", "Three", ""}}, time.Now()
	l := New(source, func() time.Time { return now })
	before := snapshot(t, l, false)
	source.names = []string{"Uno", "", "Tres", "Four"}
	l.Touch(1, 2, 4)

	source.err = fault.New(fault.Unavailable, "Down.")
	if _, err := l.Snapshot(t.Context(), false); err == nil {
		t.Error("a snapshot known to be wrong was served")
	}
	source.err = nil
	if got := found(snapshot(t, l, false), ""); got != "Uno; Three; Four" || source.reads != 1 {
		t.Errorf("%q after %d reads", got, source.reads)
	}
	if got := found(before, ""); got != "One; Two; Three" {
		t.Errorf("the earlier snapshot became %q", got)
	}
	if got := found(snapshot(t, l, true), ""); got != "Uno; Tres; Four" {
		t.Errorf("a fresh one is %q", got)
	}
}

func BenchmarkSearch50000(b *testing.B) {
	source := &shelf{}
	for i := range 50_000 {
		source.names = append(source.names, fmt.Sprintf("The Amber Anchor of Dawn %d=L'Ancre d'ambre %[1]d=Der Bernsteinanker %[1]d", i))
	}
	s := snapshot(b, New(source, time.Now), false)
	for b.Loop() {
		s.Find(Query{Text: "dawn 49999"})
	}
}
