package seerr

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/seerr"
	"bosun/internal/media"
)

// outlook is what Seerr will make of a request. Seerr decides, so none of it stops one.
type outlook struct {
	ActingAs *media.Requester `json:"actingAs,omitzero"`
	// WillWait is whether the request will wait for approval.
	WillWait *bool  `json:"needsApproval,omitzero"`
	Quota    *quota `json:"quota,omitzero"`

	notices []string
}

type quota struct {
	Unlimited bool   `json:"unlimited"`
	Remaining *int   `json:"remaining,omitzero"`
	Limit     int    `json:"limit,omitzero"`
	Unit      string `json:"unit,omitzero"`
	Days      int    `json:"days,omitzero"`
}

func (f *filing) lookAhead(ctx context.Context) {
	o, in := &f.outlook, f.in
	var rightsNote, quotaNote, routeNote string
	unread, _ := readAll(
		leg{"the user's permissions", func() error {
			rights, err := f.client.Rights(ctx, in.MediaType, in.Is4K)
			if err != nil {
				return err
			}
			if o.ActingAs = &rights.User; !rights.MayRequest {
				rightsNote = "This user lacks the permission for such a request, so Seerr will refuse it."
			} else if o.WillWait = new(!rights.AutoApproved); *o.WillWait {
				rightsNote = "Once filed, it will wait for approval in Seerr."
			} else {
				rightsNote = "Once filed, it needs no approval."
			}
			return nil
		}},
		leg{"the user's quota", func() error {
			q, err := f.client.Quota(ctx, f.client.User(), in.MediaType)
			if err == nil {
				o.Quota, quotaNote = f.judgeQuota(q)
			}
			return err
		}},
		leg{"where Seerr would send it", func() error {
			services, err := f.client.Services(ctx, seerr.ServiceFor(in.MediaType))
			if err == nil {
				routeNote = f.judgeRoute(services)
			}
			return err
		}},
	)
	o.notices = append(slices.DeleteFunc([]string{rightsNote, quotaNote, routeNote}, func(note string) bool { return note == "" }), unread...)
}

func (f *filing) judgeQuota(q media.RequestQuota) (*quota, string) {
	if q.Limit == 0 {
		return &quota{Unlimited: true}, ""
	}
	left, needed := &quota{Remaining: &q.Remaining, Limit: q.Limit, Unit: "movies", Days: q.Days}, 1
	if f.title.Type == media.RequestTV {
		fresh, _ := f.splitSeasons()
		left.Unit, needed = "seasons", len(fresh)
	}
	if q.Restricted || needed > q.Remaining {
		return left, fmt.Sprintf("It needs %d of the quota and %d is left, so Seerr will refuse it.", needed, q.Remaining)
	}
	return left, ""
}

// judgeRoute warns of a request that Seerr would accept and then hand to nobody.
func (f *filing) judgeRoute(services []media.RequestService) string {
	name, id := serviceName(f.title.Type), f.in.ServerID
	at := slices.IndexFunc(services, func(s media.RequestService) bool {
		return id != nil && s.ID == *id || id == nil && s.IsDefault && s.Is4K == f.in.Is4K
	})
	switch {
	case at < 0 && id != nil:
		return fmt.Sprintf("Seerr has no %s server %d, so nothing would be downloaded. See seerr_service_options.", name, *id)
	case at < 0:
		return fmt.Sprintf("Seerr has no default %s server for that quality, so nothing would be downloaded.", name)
	case services[at].Is4K != f.in.Is4K:
		return fmt.Sprintf("%s server %d is meant for the other quality. Leave out serverId to use the default.", name, *id)
	}
	return ""
}

// splitSeasons parts the wanted seasons into those that Seerr will keep and those already requested or owned.
func (f *filing) splitSeasons() (fresh, taken []int) {
	for _, s := range f.title.Seasons {
		if all := len(f.in.Seasons) == 0; all && s.Number == 0 || !all && !slices.Contains(f.in.Seasons, s.Number) {
			continue
		}
		stock := s.Stock.In(f.in.Is4K).Label
		if stock != "" && stock != media.StockUnknown && stock != media.StockDeleted || slices.ContainsFunc(f.title.Requests, func(r media.Request) bool {
			return r.Is4K == f.in.Is4K && r.Open() && slices.Contains(r.Seasons, s.Number)
		}) {
			taken = append(taken, s.Number)
		} else {
			fresh = append(fresh, s.Number)
		}
	}
	return fresh, taken
}

// warnings are what the title's own state says about the request.
func (f *filing) warnings() (warnings []string) {
	t := f.title
	if r := t.Latest(); r != nil {
		warnings = append(warnings, fmt.Sprintf("The title already has request %d (%s, %s).", r.ID, r.Status.Label, quality(r.Is4K)))
	}
	if t.Stock.Standard.Label == media.StockBlocklisted {
		return append(warnings, "It is blocklisted, so Seerr will refuse it.")
	}
	if t.Stock.In(f.in.Is4K).Label == media.StockAvailable {
		warnings = append(warnings, "It is already available.")
	}
	if fresh, taken := f.splitSeasons(); taken != nil && fresh == nil {
		warnings = append(warnings, "Every one of those seasons is already requested or owned, so Seerr will file nothing.")
	} else if taken != nil {
		warnings = append(warnings, fmt.Sprintf("Seerr will leave out %s: already requested or owned.", media.SeasonWords(taken)))
	}
	if t.Type == media.RequestTV && t.TVDBID == 0 {
		warnings = append(warnings, "The show has no TVDB id, so Seerr will drop the request on approving it.")
	}
	return warnings
}

func quality(is4K bool) string {
	if is4K {
		return "4K"
	}
	return "standard quality"
}

// consequences is what the person is asked, and what goes on record. It holds
// nothing that ticks, such as a quota, since the change depends on all of it.
func (f *filing) consequences() string {
	in, name := f.in, quoted(f.title.Name)
	if f.title.Year != 0 {
		name += fmt.Sprintf(" (%d)", f.title.Year)
	}
	what := "the movie " + name
	if len(in.Seasons) > 0 {
		what = media.SeasonWords(in.Seasons) + " of " + name
	} else if in.MediaType == media.RequestTV {
		what = "all seasons of " + name
	}
	parts := []string{fmt.Sprintf("Request %s in %s", what, quality(in.Is4K))}
	if user := f.client.User(); user != seerr.Owner {
		parts = append(parts, fmt.Sprintf("as Seerr user %d", user))
	}
	if in.ServerID != nil {
		parts = append(parts, fmt.Sprintf("on server %d", *in.ServerID))
	}
	if in.ProfileID != 0 {
		parts = append(parts, fmt.Sprintf("with quality profile %d", in.ProfileID))
	}
	if in.LanguageProfileID != 0 {
		parts = append(parts, fmt.Sprintf("with language profile %d", in.LanguageProfileID))
	}
	if in.RootFolder != "" {
		parts = append(parts, "into the folder "+quoted(in.RootFolder))
	}
	text := strings.Join(parts, ", ") + "."
	if in.MediaType == media.RequestTV {
		fresh, _ := f.splitSeasons()
		text += fmt.Sprintf(" That is %s not yet requested or owned.", media.Count(len(fresh), "season"))
	}
	if waits := f.outlook.WillWait; waits != nil && !*waits {
		text += fmt.Sprintf(" It needs no approval in Seerr, so %s is told to download it at once.", serviceName(in.MediaType))
	} else {
		text += fmt.Sprintf(" Once it is approved, %s downloads it.", serviceName(in.MediaType))
	}
	if f.title.Stock.In(in.Is4K).Label == media.StockAvailable {
		text += " It is already available."
	}
	if r := f.title.Latest(); r != nil {
		text += fmt.Sprintf(" The title already has request %d.", r.ID)
	}
	return text
}

// afterword says what became of a request that was filed.
func (f *filing) afterword() (notes []string) {
	r := f.filed
	if dropped := slices.DeleteFunc(slices.Clone(f.in.Seasons), func(n int) bool { return slices.Contains(r.Seasons, n) }); len(dropped) > 0 && r.Seasons != nil {
		notes = append(notes, fmt.Sprintf("Seerr left out %s: already requested or owned.", media.SeasonWords(dropped)))
	}
	if r.Status.Label == media.RequestPending || r.Status.Label == media.RequestFailed {
		notes = append(notes, guidance(r))
	}
	return append(notes, fmt.Sprintf("Request %d was filed. mediaStatus lags behind; track it with seerr_request_status.", r.ID))
}
