package diagnose

import (
	"cmp"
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
			return f.unlessShutOut(playable)
		}
		// Without Sonarr nobody knows which episodes there should be.
		absent = absent.citing("some episodes are on " + strings.Join(servers, " and "))
	}
	if unheardOf, ok := f.unheardOfSeason(); ok && servers == nil {
		return []Finding{unheardOf}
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
			findings = append(findings, desk.notRequested(f.Seasons))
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
		if sure && servers == nil && !f.LibraryUnread && len(f.Servers) > 0 && desk.Title.StockOf(f.Seasons, false).Label == media.StockAvailable {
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

// unheardOfSeason reports whether the season in question is in neither the library's lookup nor any Seerr.
func (f *Facts) unheardOfSeason() (Finding, bool) {
	if len(f.Seasons) != 1 || len(f.Desks) == 0 || f.LibraryUnread {
		return Finding{}, false
	}

	_, lookedUp := f.Title.Season(f.Seasons[0])
	inSeerr := slices.ContainsFunc(f.Desks, func(d Desk) bool { return d.Title.Season(f.Seasons[0]) != nil || d.standing(f.Ask) != nil })
	if lookedUp || inSeerr {
		return Finding{}, false
	}

	finding := Finding{
		Cause:    NotAired,
		Instance: f.Desks[0].Name,
		Subject:  f.subject(),
		Summary:  "No such season has been announced.",
		Advice:   "Check the number, or wait for it to be listed on TMDB.",
	}
	return finding.citing(f.Desks[0].listedSeasons()), true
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
	finding := Finding{Cause: cause, Instance: d.Name, Summary: summary, Advice: advice, Seasons: r.Seasons, RequestID: r.ID}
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
		finding := f.about(d, r, RequestPending, "Its request waits for approval.", "Have a manager approve it in Seerr.")
		finding.Action = d.unlessFutile(r, Approve)
		return finding, true
	case media.RequestDeclined:
		return f.about(d, r, RequestDeclined, "Its request was declined.", "Ask Seerr's admin why."), true
	case media.RequestFailed:
		finding := f.about(d, r, RequestFailed, "Seerr could not hand its request over.", "Test the server under Seerr's Settings, Services, check its profile and folder, then retry the request.")
		finding.Action = d.unlessFutile(r, Retry)
		return finding, true
	}
	return Finding{}, false
}

// unlessFutile leaves out a verdict after which the request would still reach no library.
func (d Desk) unlessFutile(r media.Request, verdict Action) Action {
	unmatched := r.Type == media.RequestTV && d.Title.TVDBID == 0
	if d.blocklisted() || unmatched || d.hasNoServerFor(r) {
		return ""
	}
	return verdict
}

func (f *Facts) unrouted(d Desk, r media.Request, remedy Action) Finding {
	finding := f.about(d, r, RequestNotRouted, "Its request is approved, but no library has it: it never arrived, or was removed.", "Add it, or delete the request in Seerr and make it again.")
	switch nowhere := d.hasNoServerFor(r); {
	case nowhere && r.ServerID != nil:
		finding.Summary = "Its request is approved, but names a server that Seerr does not have."
		finding.Advice = "Delete the request in Seerr and make it again."
	case nowhere:
		finding.Summary = "Its request is approved, but Seerr has no default server to send it to."
		finding.Advice = "Mark one as the default for that quality under Seerr's Settings, Services, then retry the request."
	case r.Is4K:
		finding.Advice += " If the 4K library is one that bosun does not know, look there."
	}
	if !r.Is4K && len(f.Copies) == 0 {
		finding.Action = remedy
	}
	return finding
}

func (d Desk) hasNoServerFor(r media.Request) bool {
	_, routed := media.ServiceTaking(d.Services.Value, r.ServerID, r.Is4K)
	return d.Services.Known && !routed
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

// notRequested is about a film, some seasons, or with nil a whole series. It offers a request only where one would work.
func (d Desk) notRequested(seasons []int) Finding {
	finding := Finding{Cause: NotRequested, Instance: d.Name, Summary: "Nobody has requested it."}.citing("no request in " + d.Name)
	isShow := d.Title.Type == media.RequestTV
	fresh, taken := d.Title.SplitSeasons(seasons, false)

	switch {
	case isShow && fresh == nil && taken == nil:
		finding.Summary = "Nobody has requested it, and nobody can: TMDB, which Seerr goes by, has no such season."
		finding.Advice = "TMDB may number it differently or list it later. Until then only Sonarr can fetch it."
		finding = finding.citing(d.listedSeasons())
	case slices.Contains(seasons, 0) && d.Settings.Known && !d.Settings.Value.Specials:
		finding.Advice = "Seerr takes no requests for specials, so only Sonarr can fetch them."
	case isShow && fresh == nil:
		finding.Advice = "Seerr counts it as owned or on its way, and takes no request for it."
	case d.Title.Stock.Standard.Label == media.StockAvailable:
		finding.Advice = "Seerr counts the title as available, so it would pass no request on."
	case d.hasNoServerFor(media.Request{}):
		finding.Advice = "A request would go nowhere until a server is marked as the default under Seerr's Settings, Services."
	case seasons != nil && d.Settings.Known && !d.Settings.Value.PartialRequests:
		finding.Advice = "Seerr takes requests for whole shows only, so request all of its seasons."
	case !d.Quota.Value.Allows(len(fresh)):
		finding.Advice = fmt.Sprintf("Request part of it: this user's quota has %s left.", media.Count(d.Quota.Value.Remaining, "season"))
	default:
		finding.Action = Request
		finding.Advice = "Request it."
	}
	return finding
}

func (d Desk) listedSeasons() string {
	var numbers []int
	for _, season := range d.Title.Seasons {
		numbers = append(numbers, season.Number)
	}
	return "TMDB lists " + cmp.Or(media.SeasonWords(numbers), "no season")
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
			finding, ok := f.heldUp(desk, r)
			if r.Status.Label == media.RequestApproved && desk.hasNoServerFor(r) {
				finding = f.unrouted(desk, r, "")
				ok = true
			}
			if ok {
				finding.Subject = ""
				finding.Seasons = nil
				return finding, true
			}
		}
		if len(requests) == 0 && len(desk.Title.Requests) > 0 && !i.film && i.Season > 0 && f.serves(c, desk, false) {
			if refusal, ok := desk.refusal(); ok {
				return refusal, true
			}
			return desk.notRequested([]int{i.Season}), true
		}
	}
	return Finding{}, false
}

// unservedRequests judges the requests in a quality that no copy is for, such as 4K beside an HD copy.
func (f *Facts) unservedRequests() (findings []Finding) {
	for _, desk := range f.Desks {
		for _, r := range desk.standing(f.Ask) {
			if !desk.Services.Known || desk.isFilled(r, f.Ask) || slices.ContainsFunc(f.Copies, func(c *Copy) bool { return f.serves(c, desk, r.Is4K) }) {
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

// isFilled reports whether Seerr has those of a request's own seasons that are asked about.
// Part of them shows that an approved request has reached some library.
func (d Desk) isFilled(r media.Request, a Ask) bool {
	asked := slices.DeleteFunc(slices.Clone(r.Seasons), func(season int) bool { return a.Seasons != nil && !slices.Contains(a.Seasons, season) })
	if d.Title.StockOf(asked, r.Is4K).Label == media.StockAvailable {
		return true
	}
	return r.Status.Label == media.RequestApproved && d.Title.StockOf(r.Seasons, r.Is4K).Present()
}
