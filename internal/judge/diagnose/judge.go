package diagnose

import (
	"fmt"
	"slices"

	"bosun/internal/media"
)

// Judge returns why the title cannot be watched, the most decisive cause first.
// Where a fact that it needs is unknown, it says nothing.
func Judge(f *Facts) []Finding {
	var found collector
	var all []media.Episode
	for _, c := range f.Copies {
		if len(c.Episodes.Value) > len(all) {
			all = c.Episodes.Value
		}
		items := c.items(f.Ask)
		if len(items) == 0 && c.Episodes.Known {
			found.add(nil, f.withoutEpisodes(c))
		}
		for at, i := range items {
			if i.HasFile {
				found.add(&items[at], f.judgeFile(c, i)...)
			} else {
				found.add(&items[at], f.judgeMissing(c, i)...)
			}
		}
	}
	if len(f.Copies) == 0 {
		found.add(nil, f.judgeUnmanaged()...)
	} else {
		for _, finding := range f.unservedRequests() {
			found.add(nil, finding)
		}
	}
	findings := found.finish(f.Title.Label(), all)
	for _, c := range f.Copies {
		for at := range findings {
			if findings[at].Instance == c.Manager.Name {
				findings[at].Bystanders = c.bystanders(findings[at])
			}
		}
	}
	return findings
}

func (c *Copy) bystanders(f Finding) (count int) {
	for _, e := range c.Episodes.Value {
		if _, own := slices.BinarySearchFunc(f.episodes, e, media.CompareEpisodes); !own && !e.HasFile && !e.Monitored && slices.Contains(f.Seasons, e.Season) {
			count++
		}
	}
	return count
}

// withoutEpisodes is for a series, season or episode that Sonarr has no listing of.
func (f *Facts) withoutEpisodes(c *Copy) Finding {
	if c.Title.Status == "deleted" {
		return delisted(c)
	}
	finding := Finding{
		Cause: NotAired, Instance: c.Manager.Name, Subject: f.subject(), Summary: "No such episode has been announced.",
		Advice: "Check the numbers against TheTVDB's, or wait for it to be listed there. A series that was just added takes a minute to get its episodes.",
	}
	if all := c.Episodes.Value; len(all) > 0 {
		finding = finding.citing("the last one listed is " + slices.MaxFunc(all, media.CompareEpisodes).Code())
	}
	return finding.citing("the series is " + c.Title.Status)
}

func (a Ask) subject() string {
	if a.Episode != 0 {
		return media.Episode{Season: a.Seasons[0], Number: a.Episode}.Code()
	}
	return media.SeasonWords(a.Seasons)
}

func delisted(c *Copy) Finding {
	source := "TMDB"
	if c.Title.Series != nil {
		source = "TheTVDB"
	}
	return Finding{
		Cause: MetadataRemoved, Instance: c.Manager.Name, Summary: source + " has deleted this entry, often as a duplicate, so it is no longer updated.",
		Evidence: []string{"status deleted"}, Advice: "Find its new entry by name and add that. Then remove this one, keeping any files.",
	}
}

// judgeMissing follows an item without a file down the pipeline.
func (f *Facts) judgeMissing(c *Copy, i item) []Finding {
	findings := f.obstacles(c, i)
	if findings == nil {
		findings = f.judgeSearch(c, i)
		if findings != nil && findings[0].Action == Get && c.Searching {
			findings[0].Advice = "A search is under way, perhaps for this, so look again in a minute. Otherwise: " + findings[0].Advice
		}
	}
	if stale, ok := f.wronglyAvailable(c, i); ok {
		findings = append(findings, stale)
	}
	return findings
}

// obstacles is all that settles a missing item without asking the indexers.
func (f *Facts) obstacles(c *Copy, i item) []Finding {
	early, isEarly := f.early(c.Title, i)
	early.Instance = c.Manager.Name
	if findings := f.queued(c, i, isEarly); findings != nil {
		if isEarly {
			findings = append(findings, early)
		}
		return findings
	}
	switch {
	case c.Title.Status == "deleted":
		return []Finding{delisted(c)}
	case isEarly:
		return append([]Finding{early}, f.unwanted(c, i, Monitor)...)
	case c.storageOffline() != "":
		return []Finding{offline(c)}
	case !c.Title.Monitored || !i.Monitored:
		unwanted := f.unwanted(c, i, Get)
		// The apps can be set to unmonitor whatever is deleted.
		if past, ok := f.past(c, i); ok && past.Cause == FileDeleted && unwanted[0].Action == Get {
			return append([]Finding{past}, unwanted...)
		}
		return unwanted
	}
	blocker, blocked := f.supplyTrouble(c)
	if !blocked {
		return nil
	}
	if past, ok := f.past(c, i); ok {
		past.Action = ""
		past.Advice = ""
		return []Finding{blocker, past}
	}
	return []Finding{blocker}
}

// queued judges an item's downloads. Malware comes first.
func (f *Facts) queued(c *Copy, i item, early bool) (findings []Finding) {
	for _, d := range c.downloadsOf(i) {
		v := Classify(d, f.Now)
		finding := f.adopt(c, v).citing(d.Name)
		finding.Overrulable = v.Overrulable && !early
		switch replaces := v.Kind == Dead || v.Kind == BadRelease; {
		case v.Cause == DangerousFile:
			finding.Action = Triage
		case early && (replaces || v.Cause == ImportUnmatched || v.Cause == ImportRejected):
			finding.Advice = "It is not out yet, so this is probably fake. Blocklist it, and look for no other before its date."
		case replaces || v.Kind == Unconfirmed:
			finding.Action = Triage
		}
		findings = append(findings, finding)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return slices.Index(decisiveness[:], a.Cause) - slices.Index(decisiveness[:], b.Cause)
	})
	return findings
}

func (f *Facts) adopt(c *Copy, v Verdict) Finding {
	return Finding{Cause: v.Cause, Instance: c.Manager.Name, Summary: v.Summary, Evidence: v.Evidence, Advice: v.Advice, Until: f.until(v.Until)}
}

// early reports whether an item is not out yet. It goes by the dates, since a search skips the apps' own check.
func (f *Facts) early(t *media.Title, i item) (Finding, bool) {
	const fakes = " Anything offered before then is probably fake."
	now := media.At(f.Now)
	switch {
	case i.film:
	case i.Airs == 0:
		return Finding{Cause: NotAired, Summary: "It has no air date yet.", Advice: "Wait for one to be announced."}, true
	default:
		return Finding{Cause: NotAired, Summary: "It has not aired yet.", Until: f.until(i.Airs), Advice: "Wait until " + f.clock(i.Airs) + "."}.
			citing(f.on(i.Code()+" airs", i.Airs)), i.Airs > now
	}
	// A film's dates are days, stored as midnight UTC, and stay the same in every zone.
	film := t.Movie
	finding := Finding{Cause: NotReleased, Summary: "It is not out for home viewing yet."}
	for at, date := range []media.Time{film.Cinema, film.Digital, film.Physical} {
		if date != 0 {
			finding = finding.citing([]string{"in cinemas ", "digital ", "on disc "}[at] + date.Day())
		}
	}
	switch home := t.HomeRelease(); {
	case home.Undated:
		finding.Advice = "Wait for a digital or disc date." + fakes
	case home.After(now):
		finding.Until = home.Date.Day()
		finding.Advice = "Wait until " + home.Date.UTC().Format("Mon 2 Jan 2006") + "." + fakes
	case t.ID != 0 && !film.Available:
		finding.Summary = "It is out, but Radarr does not count it as available yet."
		finding.Advice = "Wait, or shorten Radarr's availability delay."
		finding = finding.citing("minimum availability " + film.MinimumAvailability)
	default:
		return Finding{}, false
	}
	return finding, true
}

// unwanted says why an item is not monitored, if it is not.
func (f *Facts) unwanted(c *Copy, i item, remedy Action) []Finding {
	if c.Title.Monitored && i.Monitored {
		return nil
	}
	finding := Finding{Cause: TitleUnmonitored, Instance: c.Manager.Name, Summary: "The title is not monitored, so nothing is fetched for it.", Action: remedy}
	finding.Advice = "Monitor it."
	if remedy == Get {
		finding.Advice = "Monitor it and search."
	}
	finding = finding.citing("monitored is false")
	if c.Title.Monitored {
		finding.Cause = EpisodeUnmonitored
		finding.Summary = "The episode is not monitored, so it is not fetched."
		if season, ok := c.Title.Season(i.Season); ok && !season.Monitored {
			finding = finding.citing(fmt.Sprintf("season %d is not monitored", i.Season))
		}
		if c.Title.Series.IgnoresNewSeasons {
			finding = finding.citing("the series is set not to monitor new seasons")
		}
	}
	request, ok := f.requestFor(c, i)
	if !ok {
		return []Finding{f.unlessRefused(finding)}
	}
	if request.Cause != NotRequested && request.Cause != RequestFailed && request.Cause != RequestNotRouted {
		// Monitoring it would go round the person whose decision it is.
		finding.Action = ""
		finding.Advice = ""
	}
	return []Finding{request, finding}
}
