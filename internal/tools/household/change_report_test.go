package household_test

import (
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

func problemWith(title string) bosuntest.Args {
	return bosuntest.Args{"title": title, "kind": "audio", "message": "The sound drifts."}
}

func TestAProblemIsReportedOnceAsThatPerson(t *testing.T) {
	f := newFamily(t, "jellyfin", "seerr", "sonarr", "radarr").boundTo("guest")
	ledger := seerr.Show(910001)
	report := problemWith("The Lighthouse Ledger")
	report["season"] = 1
	report["episode"] = 2

	f.want("status", f.change("report_problem", report).Str("status"), "applied")
	f.Clock.Advance(time.Hour)
	f.has(f.change("report_problem", report).Text, "unchanged", "already has an open report")

	issues := f.Sim.Seerr.Issues(ledger)
	if len(issues) != 1 {
		t.Fatalf("issues = %+v, want one", issues)
	}
	got := issues[0]
	f.want("issue", []any{got.By, got.Type, got.Season, got.Episode, got.Message}, []any{2, seerr.AudioIssue, 1, 2, "The sound drifts."})

	report["season"] = 9
	f.refuses("report_problem", report, "no season 9")
}

func TestAnothersReportNeitherShowsNorStandsInForOnesOwn(t *testing.T) {
	f := newFamily(t, "jellyfin", "seerr").boundTo("guest")
	nosferatu := seerr.Movie(653)
	f.Sim.Seerr.Report(nosferatu, seerr.Issue{Type: seerr.AudioIssue})

	f.want("effects", f.change("report_problem", problemWith("Nosferatu")).Column("effects", "state"), []string{"succeeded"})
	f.want("issues", len(f.Sim.Seerr.Issues(nosferatu)), 2)
}

func TestAReportThatCannotBeMadeSaysWhy(t *testing.T) {
	f := newFamily(t, "jellyfin", "seerr")
	f.Sim.Jellyfin.Mismatch("Sintel", "Home Movie", 0)

	f.boundTo("kids").refuses("report_problem", problemWith("Big Buck Bunny"), "has no user in seerr")
	f.boundTo("guest").refuses("report_problem", problemWith("Home Movie"), "has no record of")
	f.refuses("report_problem", problemWith("Nosferatu"), "Give viewer", `"guest"`)

	unentitled := problemWith("Nosferatu")
	unentitled["viewer"] = "viewer"
	f.refuses("report_problem", unentitled, "Report Issues permission")

	asOwner := problemWith("Nosferatu")
	asOwner["viewer"] = "owner"
	limited := family{Bosun: f.As(gate.Caller{Name: "phone", Profile: gate.Manage, SeerrUser: 2}), t: t}
	limited.refuses("report_problem", asOwner, "acts as one Seerr user")
	f.want("writes", f.writes(), 0)

	limited.change("report_problem", problemWith("Nosferatu"))
	f.want("reporter", f.Sim.Seerr.Issues(seerr.Movie(653))[0].By, 2)
}

func TestAProblemIsReportedWithSeerrAlone(t *testing.T) {
	t.Parallel()
	f := family{Bosun: bosuntest.Start(t, bosuntest.Options{Apps: []string{"seerr"}}), t: t}.boundTo("guest")

	f.change("report_problem", problemWith("Big Buck Bunny"))
	f.change("report_problem", bosuntest.Args{"tmdbId": 653, "kind": "video", "message": "Green."})
	f.want("writes", f.writes(), 2)
	f.want("reporter", f.Sim.Seerr.Issues(seerr.Movie(653))[0].By, 2)
}
