package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/media"
)

// judgeUnmanaged is for a title that no library is known to have.
func (f *Facts) judgeUnmanaged() (findings []Finding) {
	servers, sure := f.listedBy(func(e *media.Item) bool {
		return f.covers(e.Season, e.Number) || f.Episode != 0 && e.Covers(f.Seasons[0], f.Episode)
	})
	absent := f.absence()
	if servers != nil && !f.LibraryUnread {
		playable := Finding{Cause: None, Instance: servers[0], Summary: "It is listed on " + strings.Join(servers, " and ") + ", though no library manages it."}
		if f.Title.Kind == media.KindMovie || f.Episode != 0 {
			playable.Subject = f.subject()
			return []Finding{playable}
		}
		// Without Sonarr nobody knows which episodes there should be.
		absent = absent.citing("some episodes are on " + strings.Join(servers, " and "))
	}
	for _, desk := range f.Desks {
		before := len(findings)
		for _, r := range desk.standing(f.Ask) {
			if finding, ok := f.heldUp(desk, r); ok {
				findings = append(findings, finding)
			} else if r.Status.Label == media.RequestApproved && !f.LibraryUnread {
				findings = append(findings, f.unrouted(desk, r, absent.Action))
			} else if r.Status.Label == media.RequestCompleted {
				absent = absent.citing(f.describe(r) + ", so it has been removed since")
			}
		}
		if refusal, ok := desk.refusal(); ok && (len(findings) == before || refusal.Cause == NoTVDBMatch || desk.blocklisted()) && !f.LibraryUnread {
			findings = slices.Insert(findings, before, refusal)
		} else if len(desk.standing(f.Ask)) == 0 && !f.LibraryUnread {
			findings = append(findings, notRequested(desk))
		}
	}
	// Adding it would go round a manager's decision, or repeat the remedy of an unrouted request.
	if !f.LibraryUnread && !slices.ContainsFunc(findings, func(g Finding) bool { return g.Cause != NotRequested && g.Cause != NoTVDBMatch }) {
		findings = append(findings, absent)
	}
	if early, ok := f.earlyTitle(); ok {
		findings = append(findings, early)
	}
	for _, desk := range f.Desks {
		if sure && servers == nil && !f.LibraryUnread && len(f.Servers) > 0 && desk.Title.Stock.Standard.Label == media.StockAvailable {
			findings = append(findings, falselyAvailable(desk))
		}
	}
	for at := range findings {
		if findings[at].Subject == "" {
			findings[at].Subject, findings[at].Seasons = f.subject(), f.Seasons
		}
	}
	return findings
}

// earlyTitle is early for a title that has only a lookup result to go by.
func (f *Facts) earlyTitle() (Finding, bool) {
	if f.Title.Movie != nil {
		return f.early(f.Title, item{film: true})
	}
	return Finding{Cause: NotAired, Summary: "The series has not begun.", Evidence: []string{"status upcoming"}, Advice: "Wait."}, f.Title.Status == "upcoming"
}

func (f *Facts) absence() Finding {
	finding := Finding{Cause: NotInLibrary, Summary: "It is not in the library.", Action: Get, Advice: "Add it."}.citing("not in " + strings.Join(f.Lacking, " or "))
	if len(f.Lacking) > 0 {
		finding.Instance = f.Lacking[0]
	}
	if _, early := f.earlyTitle(); early {
		finding.Action = Monitor
	}
	if f.Excluding != nil {
		finding = finding.citing("excluded from the import lists of " + strings.Join(f.Excluding, " and ") + ", so no list will add it")
	}
	return f.unlessRefused(finding)
}

// unlessRefused takes back a remedy that would go round a manager's decision, if there might be one.
func (f *Facts) unlessRefused(finding Finding) Finding {
	if f.DesksUnread {
		finding.Action = ""
		finding.Advice = "A request for it may be pending or declined. " + lookAgain
	}
	return finding
}

// standing returns the newest request for each season and quality that is asked about.
func (d Desk) standing(a Ask) (requests []media.Request) {
	type slot struct {
		season int
		is4K   bool
	}
	taken := map[slot]bool{}
	for _, r := range slices.Backward(d.Title.Requests) {
		seasons := r.Seasons
		stands := false
		if r.Type == media.RequestMovie {
			seasons = []int{0}
		}
		for _, season := range seasons {
			if at := (slot{season, r.Is4K}); !taken[at] && (a.Seasons == nil || slices.Contains(a.Seasons, season)) {
				taken[at], stands = true, true
			}
		}
		if stands {
			requests = append(requests, r)
		}
	}
	return requests
}

func (f *Facts) describe(r media.Request) string {
	return f.on(fmt.Sprintf("request %d by %s is %s; made", r.ID, r.By.DisplayName, r.Status.Label), r.Created)
}

// about starts the finding for one request.
func (f *Facts) about(d Desk, r media.Request, cause Cause, summary, advice string) Finding {
	finding := Finding{Cause: cause, Instance: d.Name, Summary: summary, Advice: advice, Seasons: r.Seasons}
	finding.Subject = media.SeasonWords(r.Seasons)
	if r.Is4K {
		finding.Subject = strings.TrimSpace(finding.Subject + " in 4K")
	}
	return finding.citing(f.describe(r))
}

// heldUp reports whether a request never got past Seerr.
func (f *Facts) heldUp(d Desk, r media.Request) (Finding, bool) {
	switch r.Status.Label {
	case media.RequestPending:
		return f.about(d, r, RequestPending, "Its request waits for approval.", "Have a manager approve it in Seerr."), true
	case media.RequestDeclined:
		return f.about(d, r, RequestDeclined, "Its request was declined.", "Ask Seerr's admin why."), true
	case media.RequestFailed:
		return f.about(d, r, RequestFailed, "Seerr could not hand its request over.", "Test the server under Seerr's Settings, Services, check its profile and folder, then retry the request there."), true
	}
	return Finding{}, false
}

func (f *Facts) unrouted(d Desk, r media.Request, remedy Action) Finding {
	finding := f.about(d, r, RequestNotRouted, "Its request is approved, but no library has it: it never arrived, or was removed.", "Add it, or delete the request in Seerr and make it again.")
	if d.Services.Known && r.ServerID == nil && !slices.ContainsFunc(d.Services.Value, func(s media.RequestService) bool { return s.IsDefault && s.Is4K == r.Is4K }) {
		finding.Summary = "Its request is approved, but Seerr has no default server to send it to."
		finding.Advice = "Mark one as the default for that quality under Seerr's Settings, Services, then retry the request."
	} else if r.Is4K {
		finding.Advice += " If the 4K library is one that bosun does not know, look there."
	}
	if !r.Is4K && len(f.Copies) == 0 {
		finding.Action = remedy
	}
	return finding
}

func (d Desk) blocklisted() bool { return d.Title.Stock.Standard.Label == media.StockBlocklisted }

// refusal reports whether Seerr would turn a new request down, or drop it.
func (d Desk) refusal() (Finding, bool) {
	finding := Finding{Cause: RequestRefused, Instance: d.Name}
	switch quota := d.Quota.Value; {
	case d.blocklisted():
		finding.Summary = "It is on Seerr's blocklist, so it cannot be requested."
		finding.Advice = "Ask Seerr's admin to take it off."
		return finding.citing("status blocklisted"), true
	case d.Title.Type == media.RequestTV && d.Title.TVDBID == 0:
		finding.Cause = NoTVDBMatch
		finding.Summary = "TMDB has no TVDB id for it, so Seerr drops its requests on approval."
		finding.Advice = "Add it to Sonarr by its TVDB id, or add that id to its page on TMDB."
		return finding.citing(fmt.Sprintf("TMDB %d has no TVDB id", d.Title.TMDBID)), true
	case d.Rights.Known && !d.Rights.Value.MayRequest:
		finding.Summary = "This user may not request it."
		finding.Advice = "Ask Seerr's admin for the permission."
		return finding.citing(d.Rights.Value.User.DisplayName + " lacks the permission"), true
	case quota.Restricted:
		finding.Summary = "This user's request quota is used up."
		finding.Advice = "Wait for an earlier request to leave the period, or ask Seerr's admin to raise the quota."
		return finding.citing(fmt.Sprintf("%d of %d used in %s", quota.Used, quota.Limit, media.Count(quota.Days, "day"))), true
	}
	return Finding{}, false
}

func notRequested(d Desk) Finding {
	return Finding{Cause: NotRequested, Instance: d.Name, Summary: "Nobody has requested it.", Evidence: []string{"no request in " + d.Name}, Action: Request, Advice: "Request it."}
}

// serves reports whether a request in that quality is the copy's to fulfil. It goes by the instance's
// name, and by the folders that Seerr sends each quality to. An only instance serves every plain request.
func (f *Facts) serves(c *Copy, d Desk, is4K bool) bool {
	sentHere := func(is4K bool) bool {
		return slices.ContainsFunc(d.Services.Value, func(s media.RequestService) bool { return s.Is4K == is4K && media.Within(c.Title.Path, s.ActiveFolder) })
	}
	if is4K {
		return Named4K(c.Manager.Name) || sentHere(true)
	}
	return len(f.Copies)+len(f.Lacking) == 1 || !Named4K(c.Manager.Name) && (sentHere(false) || !sentHere(true))
}

// requestFor explains an unmonitored item by its request, or by the lack of one where other seasons have theirs.
func (f *Facts) requestFor(c *Copy, i item) (Finding, bool) {
	for _, desk := range f.Desks {
		requests := slices.DeleteFunc(desk.standing(Ask{Seasons: []int{i.Season}}), func(r media.Request) bool { return !f.serves(c, desk, r.Is4K) })
		for _, r := range requests {
			if finding, ok := f.heldUp(desk, r); ok {
				finding.Subject = ""
				finding.Seasons = nil
				return finding, true
			}
		}
		if len(requests) == 0 && len(desk.Title.Requests) > 0 && !i.film && i.Season > 0 && f.serves(c, desk, false) {
			if refusal, ok := desk.refusal(); ok {
				return refusal, true
			}
			return notRequested(desk), true
		}
	}
	return Finding{}, false
}

// unservedRequests judges the requests in a quality that no copy is for, such as 4K beside an HD copy.
func (f *Facts) unservedRequests() (findings []Finding) {
	for _, desk := range f.Desks {
		for _, r := range desk.standing(f.Ask) {
			if !desk.Services.Known || inStock(desk.Title.Stock.In(r.Is4K)) || slices.ContainsFunc(f.Copies, func(c *Copy) bool { return f.serves(c, desk, r.Is4K) }) {
				continue
			}
			if finding, ok := f.heldUp(desk, r); ok {
				findings = append(findings, finding)
			} else if r.Status.Label == media.RequestApproved && !f.LibraryUnread {
				findings = append(findings, f.unrouted(desk, r, ""))
			}
		}
	}
	return findings
}
