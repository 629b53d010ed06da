package qbittorrent

import (
	"cmp"

	"bosun/internal/sim/rest"
)

// addLimits adds what, besides the goals in force, decides when a torrent stops seeding.
func addLimits(row object, s *world, i *item) {
	const none, inherited = -1, -2

	row["force_start"] = i.Forced && !i.Paused
	row["ratio_limit"] = rest.If(i.NoLimits, none, inherited)
	row["seeding_time_limit"] = rest.If(i.NoLimits, none, inherited)
	if s.Version >= "4.6" {
		row["max_inactive_seeding_time"] = rest.If(i.IdleGoal > 0, int64(i.IdleGoal.Minutes()), none)
	}
	if s.LimitsModes != nil {
		row["share_limits_mode"] = cmp.Or(i.LimitsMode, "Default")
	}
}

func categories(s *world) object {
	all := object{}
	for name, mode := range s.LimitsModes {
		if name != "" {
			all[name] = object{"name": name, "savePath": "", "share_limits_mode": mode}
		}
	}
	return all
}

func preferences(s *world) object {
	if s.LimitsModes == nil {
		return object{}
	}
	return object{"share_limits_mode": cmp.Or(s.LimitsModes[""], "MatchAny")}
}
