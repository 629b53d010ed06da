package tools_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/pvr"
	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

type kind int

const (
	read kind = iota
	write
	destructive
	// verdict is a change that always asks, and so needs no preview.
	verdict
)

// task is an ask, and the calls that answer it. They use nothing but the ask's words and earlier answers to it.
type task struct {
	words string
	kind  kind
	do    func(*session)
}

var tasks = []task{
	{"Do we have Nosferatu?", read, func(s *session) {
		s.want(s.call("media_find", args{"title": "nosferatu"}).Column("titles", "status"), "[playable]")
		s.says("Bluray-1080p", "plex")
	}},
	{"Why isn't Signal/Noise S01E03 on Plex?", read, func(s *session) {
		s.Sim.Plex.Drop("Signal/Noise S01E03")
		found := s.call("media_diagnose", args{"title": "signal noise", "season": 1, "episode": 3})
		s.want(found.Column("findings", "cause"), "[server_not_scanned]")
		s.says("S01E03", "plex_change")
	}},
	{"Why hasn't London After Midnight downloaded?", read, func(s *session) {
		s.want(s.call("media_diagnose", args{"title": "London After Midnight", "searchReleases": true}).Str("findings.0.cause"), "rejected_seeders")
		s.says("Minimum seeders")
	}},
	{"When can I watch Winter Signal?", read, func(s *session) {
		s.want(s.call("media_diagnose", args{"title": "Winter Signal"}).Column("findings", "until"), "[2026-06-13]")
		s.says("not_released")
	}},
	{"Which requests are stuck?", read, func(s *session) {
		found := s.call("media_diagnose", args{"scope": "open_requests"})
		s.want(found.Column("findings", "cause"), "[request_failed request_pending download_failed download_failed downloading downloading not_aired]")
		s.says("Steamboat Bill", "The Gold Rush", "Night of the Living Dead", "S02E03")
	}},
	{"Is anything broken?", read, func(s *session) {
		s.want(s.call("health_check", nil).Str("findings.0.severity"), "error")
		s.says("Seedbox", "Night Owl")
	}},
	{"What is downloading?", read, func(s *session) {
		found := s.call("media_find", args{"status": "downloading"})
		s.want(found.Str("total"), "13")
		s.want(found.Row("titles", "title", "Tears of Steel").Str("downloading"), "40% downloading")
		s.says("Safety Last!", "50% paused")
	}},
	{"Who is watching right now?", read, func(s *session) {
		s.call("plex_query", args{"view": "playing"})
		s.says("guest", "The Lighthouse Ledger", "kids", "Big Buck Bunny")
	}},
	{"What did we start and not finish?", read, func(s *session) {
		s.want(s.call("media_find", args{"watched": "part_watched"}).Column("titles", "title"), "[The Lighthouse Ledger Metropolis]")
	}},
	{"Find a good comedy that nobody has seen", read, func(s *session) {
		found := s.call("media_find", args{"type": "movie", "genre": "comedy", "minRating": 7.5, "watched": "unwatched", "sort": "rating"})
		s.want(slices.Compact(found.Column("titles", "watched")), "[unwatched]")
		s.want(slices.Compact(found.Column("titles", "status")), "[playable]")
		s.want(slices.Min(found.Column("titles", "rating")) >= "7.5", "true")
	}},
	{"A short comedy for a seven-year-old", read, func(s *session) {
		found := s.call("media_discover", args{"type": "movie", "genre": "comedy", "forAge": 7, "maxRuntimeMinutes": 80})
		s.want(slices.Compact(found.Column("titles", "ageRating")), "[G]")
		s.want(slices.Compact(found.Column("titles", "status")), "[playable]")
		s.says("The General", "Big Buck Bunny")
	}},
	{"Something like The General", read, func(s *session) {
		found := s.call("media_discover", args{"source": "similar", "title": "The General"})
		s.want(found.Str("titles.0.status"), "playable")
		s.want(found.Row("titles", "title", "The Navigator").Str("status"), "not_in_library")
		s.says("like The General (1926)")
	}},
	{"Everything by Murnau", read, func(s *session) {
		found := s.call("media_discover", args{"source": "person", "person": "Murnau"})
		s.want(found.Column("titles", "title"), "[Sunrise Faust Nosferatu]")
		s.want(found.Column("titles", "status"), "[not_in_library not_in_library playable]")
	}},
	{"The rest of Sintel's collection", read, func(s *session) {
		found := s.call("media_discover", args{"source": "collection", "title": "Sintel"})
		s.want(found.Column("titles", "status"), "[not_in_library playable playable downloading]")
		s.says("Elephants Dream", "Big Buck Bunny", "Tears of Steel")
	}},
	{"What have the guest and I both not seen?", read, func(s *session) {
		found := s.call("media_discover", args{"viewer": []string{"owner@plex", "guest@plex"}})
		s.want(slices.Compact(found.Column("titles", "watched")), "[unwatched]")
		s.says("owner watched", "guest")
	}},
	{"What was I watching?", read, func(s *session) {
		s.want(s.call("media_discover", args{"source": "continue"}).Column("titles", "title"), "[The Lighthouse Ledger]")
		s.says("25% of S02E01")
	}},
	{"Which short comedies for a seven-year-old do we have?", read, func(s *session) {
		found := s.call("media_find", args{"type": "movie", "genre": "comedy", "maxRuntimeMinutes": 80, "forAge": 7, "status": "on_disk"})
		s.want(slices.Compact(found.Column("titles", "ageRating")), "[G]")
		s.want(found.Row("titles", "title", "Big Buck Bunny").Str("status"), "playable")
		for _, row := range found.List("titles") {
			minutes, _ := strconv.Atoi(row.Str("runtimeMinutes"))
			s.want(minutes > 0 && minutes <= 80 && strings.Contains(row.Str("genres"), "Comedy"), "true")
		}
	}},
	{"What do we have by Fritz Lang?", read, func(s *session) {
		found := s.call("media_find", args{"person": "Fritz Lang"})
		s.want(found.Column("titles", "title"), "[Metropolis]")
		s.want(found.Str("titles.0.directors"), `["Fritz Lang"]`)
	}},
	{"Which films take the most space?", read, func(s *session) {
		var largest int64
		for _, held := range s.Sim.Films().Holdings(true) {
			largest = max(largest, held.Items[0].Size)
		}
		s.want(s.call("media_find", args{"type": "movie", "sort": "size"}).Str("titles.0.sizeGB"), fmt.Sprint(float64((largest+5e7)/1e8)/10))
	}},
	{"Pause the Copper & Tide download", write, func(s *session) {
		found := s.call("downloads_query", args{"view": "list", "search": "Copper Tide"})
		s.call("downloads_change", args{"intent": "pause", "mode": "apply", "downloads": found.Column("downloads", "reference")})
		pack, _ := s.Sim.QBittorrent.Item("Copper")
		s.want(pack.Paused, "true")
	}},
	{"Undo that", write, func(s *session) {
		s.change("stack_undo", nil)
		pack, there := s.Sim.QBittorrent.Item("Copper")
		s.want(there && !pack.Paused, "true")
	}},
	{"Clear the stuck downloads", destructive, func(s *session) {
		malware := s.Sim.SnagMovie(pvr.Snag{Plight: pvr.Executable}, 4)
		dead := s.Sim.SnagMovie(pvr.Snag{Plight: pvr.Stalled, Age: 72 * time.Hour}, 17)
		s.change("media_triage", nil)
		for id, want := range map[string]string{malware: "false", dead: "false", "Caligari": "true", "Safety": "true"} {
			_, there := s.Sim.QBittorrent.Item(id)
			s.want(there, want)
		}
		s.Sim.Settle()
		s.want([]int{s.files(".exe"), s.files("/media/movies/Rødby Ferry"), s.files("/media/movies/His Girl Friday")}, "[0 1 1]")
	}},
	{"What airs tonight?", read, func(s *session) {
		s.Clock.Advance(24 * time.Hour)
		s.want(s.call("media_find", args{"airing": "tonight"}).Column("titles", "title"), "[The Lighthouse Ledger]")
		s.says("S02E05 Thu 11 Jun 23:30")
	}},
	{"Get season 2 of The Cartographers' Club", write, func(s *session) {
		s.change("media_add", args{"title": "the cartographers club", "seasons": []int{2}})
		s.Sim.Settle()
		s.want([]int{s.files("Club - S01"), s.files("Club - S02")}, "[0 4]")
	}},
	{"Add these eight films", write, func(s *session) {
		films := []string{"Sherlock Jr.", "Sherlock Holmes", "The Gold Rush", "Steamboat Bill", "A Trip to the Moon", "Elephants Dream", "The Navigator", "Sunrise"}
		named := slices.Clone(films)
		named[3], named[7] = "steamboat bill jr", "Sunrise (1927)"
		s.change("media_add", args{"titles": named})
		s.Sim.Settle()
		s.want(slices.DeleteFunc(films, func(film string) bool { return s.files("/media/movies/"+film) == 1 }), "[]")
	}},
	{"Approve what is waiting", verdict, func(s *session) {
		waiting := s.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(701), By: 2})
		s.want(s.call("requests_change", args{"intent": "approve", "mode": "apply"}).Column("effects", "state"), "[succeeded succeeded]")
		s.Sim.Settle()
		s.want(s.Sim.Seerr.Filed()[waiting-1].Status == seerr.Completed && s.files("/media/movies/Our Hospitality") == 1, "true")
		s.want(strings.Contains(s.questions[0], "The Gold Rush") && strings.Contains(s.questions[0], "Our Hospitality"), "true")
	}},
	{"Have Plex look for new files", write, func(s *session) {
		s.Sim.Plex.Drop("Sintel")
		s.change("plex_change", args{"intent": "scan"})
		s.Sim.Settle()
		s.want(s.Sim.Plex.Has("Sintel"), "true")
	}},
	{"Mark season 1 of The Lighthouse Ledger watched", write, func(s *session) {
		s.call("viewer_change", args{"intent": "mark_watched", "mode": "apply", "title": "lighthouse ledger", "season": 1, "viewer": "guest@plex"})
		for episode, plays := range map[string]string{"S01E01": "1", "S01E03": "1", "S02E01": "0"} {
			s.want(s.Sim.Plex.MarkOf("guest", "The Lighthouse Ledger "+episode).Plays, plays)
		}
	}},
	{"Delete Ebb/Flow", destructive, func(s *session) {
		before := s.files("/")
		s.change("media_reclaim", args{"title": "ebb flow"})
		s.Sim.Settle()
		s.want([]int{s.files("Ebb+Flow"), before - s.files("/")}, "[0 1]")
	}},
	{"Free 500 GB", destructive, func(s *session) {
		before := s.libraryBytes()
		s.want(s.change("media_reclaim", args{"freeGB": 500}).Str("goalReached"), "true")
		s.Sim.Settle()
		freed := before - s.libraryBytes()
		s.want(freed >= 500e9 && freed <= 550e9, "true")
		s.want(slices.ContainsFunc([]string{"Nosferatu", "Metropolis", "Big Buck Bunny"}, func(kept string) bool { return s.files("/media/movies/"+kept) == 0 }), "false")
		s.want(strings.Contains(s.questions[0], "This frees 5"), "true")
	}},
}

func (s *session) libraryBytes() (bytes int64) {
	for _, held := range slices.Concat(s.Sim.Films().Holdings(true), s.Sim.Shows().Holdings(true)) {
		for _, file := range held.Items {
			bytes += file.Size
		}
	}
	return bytes
}
