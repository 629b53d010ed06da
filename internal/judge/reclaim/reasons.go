package reclaim

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"bosun/internal/media"
)

const maxRequestersNamed = 3

// Reasons says who has watched the title and who asked for it. It claims nothing that is unknown.
func (v *Verdict) Reasons() []string {
	var reasons []string
	if played := v.playReason(); played != "" {
		reasons = append(reasons, played)
	}
	return append(reasons, v.requestReasons()...)
}

// playsKnown reports whether every play of the title has been seen, with its date.
func (v *Verdict) playsKnown() bool {
	undated := slices.ContainsFunc(v.Viewers, func(viewer media.Viewer) bool { return viewer.LastPlayed == 0 })
	return v.Listed && !v.Unread.Watch && len(v.WatchGaps) == 0 && !undated
}

func (v *Verdict) playReason() string {
	if len(v.viewers) == 0 {
		arrived, _ := v.arrival()
		if !v.playsKnown() || arrived == 0 {
			return ""
		}
		for _, gap := range v.Relisted {
			if v.Detail != nil && gap.Hides(arrived, 0) {
				return "no play since " + gap.Server + " added it on " + gap.Until.Day()
			}
		}
		return "no play since it arrived on " + arrived.Day()
	}

	latest := slices.MaxFunc(v.viewers, func(a, b media.Viewer) int { return cmp.Compare(a.LastPlayed, b.LastPlayed) })
	reason := "last played by " + strconv.Quote(latest.User)
	if latest.Uncertain {
		reason = "probably " + reason
	}
	if latest.LastPlayed != 0 {
		reason += " on " + latest.LastPlayed.Day()
	}
	if v.Series != nil {
		reason += " (" + media.Count(latest.Finished, "episode") + ")"
	}
	return reason
}

// namesakeFinished reports whether a viewer who may be the requester, under an account that nothing joins to theirs, has seen it.
func (v *Verdict) namesakeFinished(request media.Request) bool {
	return slices.ContainsFunc(v.viewers, func(viewer media.Viewer) bool {
		return media.SameName(viewer.User, request.By.DisplayName) && viewer.Finished >= max(v.FileCount, 1)
	})
}

func (v *Verdict) requestReasons() []string {
	var reasons []string
	for _, request := range v.Requests {
		if request.Status.Label == media.RequestDeclined {
			continue
		}

		viewing := "whose viewing is unknown"
		switch {
		case v.requesterFinished(request):
			viewing = "who has watched it"
		case v.playsKnown() && len(request.By.Accounts) > 0 && !v.namesakeFinished(request):
			viewing = "who has not finished it"
		}

		reason := "requested by " + strconv.Quote(request.By.DisplayName) + ", " + viewing
		if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}

	if more := len(reasons) - maxRequestersNamed; more > 0 {
		reasons = append(reasons[:maxRequestersNamed], fmt.Sprintf("requested by %d more", more))
	}
	return reasons
}
