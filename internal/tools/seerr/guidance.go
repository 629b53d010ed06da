package seerr

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/media"
	"bosun/internal/tools/requests"
)

const (
	diagnoseTool = "media_diagnose"

	day = 24 * time.Hour
	// usualWait is how long a download may take before waiting is no longer the advice.
	usualWait = day

	needsApproval = "It needs approval from someone who manages requests in Seerr."
	needsRetry    = "Seerr could not hand it to %s. It needs a retry in Seerr, by someone who manages requests."
	deletedSince  = "The media has been deleted since. It takes a new request to get it back."
)

// standing is what is known of a request that has been filed.
type standing struct {
	request media.Request
	now     time.Time
	// unrouted is set when Seerr is known to have no server for it.
	unrouted    bool
	mayDiagnose bool
	deciding    requests.Access
}

// guidance gives the next step, and never a time to come: nothing in Seerr says how long a download takes.
func (s standing) guidance() string {
	request := s.request

	switch request.Status.Label {
	case media.RequestPending:
		return sentences(needsApproval, s.deciding.Advice(media.Approve, request.ID), s.age(), s.besides())
	case media.RequestFailed:
		return sentences(fmt.Sprintf(needsRetry, serviceName(request.Type)), s.deciding.Advice(media.Retry, request.ID), s.age(), s.besides())
	case media.RequestDeclined:
		return sentences("It was declined. Ask again only to reopen that decision.", s.besides())
	case media.RequestApproved, media.RequestCompleted:
	default:
		return ""
	}

	own := request.OwnStock().Label
	switch {
	case own == media.StockBlocklisted:
		return "The title has been blocklisted since. Seerr's admin can lift that."
	case request.Stock.In(request.Is4K).Label == media.StockDeleted:
		return deletedSince
	case request.Status.Label == media.RequestCompleted:
		return s.completed()
	case own == media.StockAvailable:
		return "It is ready to watch."
	}
	return s.awaited()
}

// besides is what else bears on a request that has not got past Seerr.
func (s standing) besides() string {
	switch {
	case s.request.OwnStock().Label == media.StockAvailable:
		return "What it asks for is available all the same."
	case s.unrouted:
		return noServer(s.request.Type, s.request.ServerID) + ", so nothing would be downloaded."
	}
	return ""
}

func (s standing) completed() string {
	deleted := s.request.OwnSeasons(media.StockDeleted)

	switch {
	case len(deleted) == 0:
		return "It is completed, and should be watchable."
	case len(deleted) == len(s.request.Seasons):
		return deletedSince
	}
	return fmt.Sprintf("It is completed, but Seerr has %s as deleted since. It takes a new request to get that back.", media.SeasonWords(deleted))
}

// awaited is for an approved request that has not arrived in full.
func (s standing) awaited() string {
	request := s.request
	service := serviceName(request.Type)
	whole := request.Stock.In(request.Is4K).Label
	const askAgain = "Seerr's admin must check Settings > Services, then delete the request so that it can be made again."

	switch {
	case s.unrouted && !request.InService:
		return sentences("It is approved, but "+noServer(request.Type, request.ServerID)+", so nothing is being downloaded.", s.arrived(), s.age(), askAgain)
	case s.unrouted:
		return sentences("It is approved, but "+noServer(request.Type, request.ServerID)+", so it may never have been passed on.", s.arrived(), s.age(),
			"Seerr's admin should check Settings > Services.", s.diagnosis())
	case request.OwnStock().Present():
		return sentences("It is approved.", s.arrived(), s.age(), s.nextStep())
	case whole == media.StockAvailable:
		return sentences("It is approved, but Seerr counts the whole show as available, and tells "+service+" of no request for such a show.", s.arrived(), s.age(),
			"Whoever runs "+service+" has to monitor it there.", s.diagnosis())
	case whole == media.StockUnknown:
		return sentences("It is approved but has not started. If it stays so, retry it in Seerr.", s.age(), s.diagnosis())
	case !request.InService:
		return sentences("It is approved, but Seerr has no record that "+service+" took it.", s.arrived(), s.age(),
			"If it stays so, have the request deleted in Seerr and make it again.", s.diagnosis())
	}
	return sentences("It is approved and handed to "+service+".", s.arrived(), s.age(), s.nextStep())
}

// arrived says how much of a show's requested seasons is there.
func (s standing) arrived() string {
	request := s.request
	if request.SeasonStock == nil || len(request.Seasons) == 0 {
		return ""
	}

	var parts []string
	if whole := request.OwnSeasons(media.StockAvailable); len(whole) > 0 {
		parts = append(parts, media.SeasonWords(whole))
	}
	if partial := request.OwnSeasons(media.StockPartial); len(partial) > 0 {
		parts = append(parts, "part of "+media.SeasonWords(partial))
	}

	if parts == nil {
		return fmt.Sprintf("Nothing of %s has arrived in %s.", media.SeasonWords(request.Seasons), quality(request.Is4K))
	}
	return "So far some of it is ready to watch: " + strings.Join(parts, " and ") + "."
}

func (s standing) waited() time.Duration {
	if s.request.Created == 0 {
		return 0
	}
	return s.now.Sub(s.request.Created.UTC())
}

// age counts from the filing, since Seerr does not record when it approved a request.
func (s standing) age() string {
	waited := s.waited()

	var span string
	switch {
	case waited >= 2*day:
		span = media.Count(int(waited/day), "day")
	case waited >= time.Hour:
		span = media.Count(int(waited/time.Hour), "hour")
	case waited >= time.Minute:
		span = media.Count(int(waited/time.Minute), "minute")
	default:
		return ""
	}
	return "It was requested " + span + " ago."
}

func (s standing) nextStep() string {
	switch {
	case s.waited() < usualWait:
		return sentences("Check again later.", s.diagnosis())
	case s.mayDiagnose:
		return s.diagnosis()
	}
	return "Seerr does not say what holds it up. If it is out already, ask whoever runs " + serviceName(s.request.Type) + "."
}

func (s standing) diagnosis() string {
	if !s.mayDiagnose {
		return ""
	}
	return diagnoseTool + " says what it is waiting for."
}

// noServer is the start of a sentence.
func noServer(kind media.RequestType, serverID *int) string {
	if serverID != nil {
		return fmt.Sprintf("Seerr has no %s server %d", serviceName(kind), *serverID)
	}
	return fmt.Sprintf("Seerr has no default %s server for that quality", serviceName(kind))
}

func serviceName(kind media.RequestType) string {
	if kind == media.RequestTV {
		return servarr.SonarrApp.Title
	}
	return servarr.RadarrApp.Title
}

func quality(is4K bool) string {
	if is4K {
		return "4K"
	}
	return "standard quality"
}

// sentences joins those that are not blank.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(sentence string) bool { return sentence == "" }), " ")
}
