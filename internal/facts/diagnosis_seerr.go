package facts

import (
	"context"
	"slices"
	"strconv"

	"bosun/internal/apps/seerr"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// readDesks reads one Seerr's part of every case, in their order.
// It has nil for what could not be read, and an empty desk for a title that Seerr cannot know.
func (r *Reader) readDesks(from Seerr, cases []*Case, coverage Coverage) []*diagnose.Desk {
	return readEach(r, cases, func(c *Case) *diagnose.Desk {
		title, err := r.findInSeerr(from, c.Title)
		if err != nil {
			return nil
		}
		if title.TMDBID == 0 {
			return &diagnose.Desk{}
		}
		if coverage.Counts != nil {
			title.Requests = lists.Where(title.Requests, coverage.Counts)
		}

		desk := &diagnose.Desk{Name: from.Name, Title: title}
		kind := RequestType(c.Title.Kind)
		reads := []func(){func() { desk.Services = known(r.requestServices(from, kind)) }}
		if !coverage.Requested && mayNeedRequest(c.Title) {
			reads = append(reads,
				func() { desk.Rights = known(r.requestRights(from, kind)) },
				func() { desk.Quota = known(r.requestQuota(from, kind)) },
			)
			if kind == media.RequestTV {
				reads = append(reads, func() { desk.Settings = known(r.requestSettings(from)) })
			}
		}
		r.Parallel(reads...)
		return desk
	})
}

// mayNeedRequest reports whether no library has a title, or one leaves part of a series unmonitored.
func mayNeedRequest(title *Title) bool {
	unmonitored := func(season media.Season) bool { return season.Number > 0 && !season.Monitored }

	return title.Copies == nil || slices.ContainsFunc(title.Copies, func(held Copy) bool {
		return held.Series != nil && (!held.Monitored || slices.ContainsFunc(held.Series.Seasons, unmonitored))
	})
}

// findInSeerr returns nothing for a series that TMDB does not have.
func (r *Reader) findInSeerr(from Seerr, title *Title) (media.Requestable, error) {
	tmdb := title.TMDB
	if tmdb == 0 {
		matches, err := r.searchSeerr(from, "tvdb:"+strconv.Itoa(title.TVDB), whatRequests)
		series, found := lists.Find(matches, func(match media.Requestable) bool { return match.Type == media.RequestTV })
		if !found {
			return media.Requestable{}, err
		}
		tmdb = series.TMDBID
	}
	return r.requestable(from, RequestType(title.Kind), tmdb)
}

func (r *Reader) requestServices(from Seerr, kind media.RequestType) ([]media.RequestService, error) {
	k := key{fact: string(kind) + " services", instance: from.Name}
	return readOnce(r, k, "where requests go", func(ctx context.Context) ([]media.RequestService, error) {
		return from.Client.Services(ctx, seerr.ServiceFor(kind))
	})
}

func (r *Reader) requestRights(from Seerr, kind media.RequestType) (media.RequestRights, error) {
	k := key{fact: string(kind) + " rights", instance: from.Name}
	return readOnce(r, k, "who may request", func(ctx context.Context) (media.RequestRights, error) {
		return from.Client.Rights(ctx, kind, false)
	})
}

func (r *Reader) requestQuota(from Seerr, kind media.RequestType) (media.RequestQuota, error) {
	k := key{fact: string(kind) + " quota", instance: from.Name}
	return readOnce(r, k, "who may request", func(ctx context.Context) (media.RequestQuota, error) {
		return from.Client.Quota(ctx, from.Client.User(), kind)
	})
}

func (r *Reader) requestSettings(from Seerr) (media.RequestSettings, error) {
	return readOnce(r, key{fact: "request settings", instance: from.Name}, "what may be requested", from.Client.Settings)
}
