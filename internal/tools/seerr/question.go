package seerr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/media"
)

// consequences is what the person is asked, and what goes on record. It holds
// nothing that ticks, such as what is left of a quota, since the change depends on all of it.
func (f *filing) consequences() string {
	var count string
	if f.in.MediaType == media.RequestTV {
		count = fmt.Sprintf("That is %s not yet requested or owned.", media.Count(f.quotaNeeded(), "season"))
	}

	var existing string
	if latest := f.title.Latest(); latest != nil {
		existing = fmt.Sprintf("The title already has request %d, for %s.", latest.ID, scopeOf(*latest))
	}

	return sentences(f.order(), count, cmp.Or(f.refusal(), f.deadEnd(), f.download()), f.otherQuality(), existing)
}

// order names what is requested, by whom and where to.
func (f *filing) order() string {
	in := f.in
	name := quoted(f.title.Name)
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
	if !f.client.IsOwner() {
		parts = append(parts, fmt.Sprintf("as Seerr user %d", f.client.User()))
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
	return strings.Join(parts, ", ") + "."
}

// download is what follows from a request that nothing is known to stand in the way of.
func (f *filing) download() string {
	service := serviceName(f.in.MediaType)

	switch {
	case len(f.forecast.unread) > 0:
		return "Whether Seerr will accept it and pass it on could not be read. If it does, " + service + " may start a download at once."
	case f.forecast.rights.value.AutoApproved:
		return "It needs no approval in Seerr, so " + service + " is told to download it at once."
	}
	return "Once it is approved, " + service + " downloads it."
}

func (f *filing) otherQuality() string {
	service, routed := f.service()
	if !routed || service.Is4K == f.in.Is4K {
		return ""
	}
	return fmt.Sprintf("%s server %d is meant for the other quality.", serviceName(f.in.MediaType), service.ID)
}

// scopeOf is "4K", or "season 2 in standard quality".
func scopeOf(r media.Request) string {
	if len(r.Seasons) == 0 {
		return quality(r.Is4K)
	}
	return media.SeasonWords(r.Seasons) + " in " + quality(r.Is4K)
}

// previewNotice says what Seerr will make of the request.
func (f *filing) previewNotice() string {
	var notes []string
	if latest := f.title.Latest(); latest != nil {
		notes = append(notes, fmt.Sprintf("The title already has request %d (%s, %s).", latest.ID, latest.Status.Label, scopeOf(*latest)))
	}

	if refusal := f.refusal(); refusal != "" {
		notes = append(notes, refusal)
		return sentences(slices.Concat(notes, f.forecast.unread, []string{"Nothing was created."})...)
	}

	if _, taken := f.title.SplitSeasons(f.in.Seasons, f.in.Is4K); taken != nil {
		notes = append(notes, fmt.Sprintf("Seerr will leave out %s: already requested or owned.", media.SeasonWords(taken)))
	}

	switch rights := f.forecast.rights; {
	case rights.err != nil:
	case rights.value.AutoApproved:
		notes = append(notes, "Once filed, it needs no approval.")
	default:
		notes = append(notes, "Once filed, it will wait for approval in Seerr.")
	}

	notes = append(notes, f.deadEnd(), f.otherQuality())
	if service, routed := f.service(); f.in.ServerID != nil && f.forecast.services.err == nil && (!routed || service.Is4K != f.in.Is4K) {
		notes = append(notes, "Leave out serverId to use the default, or see seerr_service_options.")
	}

	notes = append(notes, f.forecast.unread...)
	notes = append(notes, "Nothing was created. To file it, call again with mode request.")
	return sentences(notes...)
}

// afterword says what became of a request that was filed.
func (f *filing) afterword() string {
	filed := f.filed
	var notes []string

	dropped := slices.DeleteFunc(slices.Clone(f.in.Seasons), func(number int) bool { return slices.Contains(filed.Seasons, number) })
	if len(dropped) > 0 && filed.Seasons != nil {
		notes = append(notes, fmt.Sprintf("Seerr left out %s: already requested or owned.", media.SeasonWords(dropped)))
	}

	switch filed.Status.Label {
	case media.RequestPending:
		notes = append(notes, needsApproval)
	case media.RequestFailed:
		notes = append(notes, fmt.Sprintf(needsRetry, serviceName(filed.Type)))
	}

	caveat := "lags behind"
	if filed.Type == media.RequestTV {
		caveat = "is the whole show's"
	}
	notes = append(notes, f.deadEnd(), fmt.Sprintf("Request %d was filed. mediaStatus %s; track it with seerr_request_status.", filed.ID, caveat))
	return sentences(notes...)
}
