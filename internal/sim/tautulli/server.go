package tautulli

import (
	"strconv"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// What Tautulli gives away of a person.
const (
	email  = host.SecretUsername + "@example.org"
	avatar = "https://" + host.SecretHost + ".example/avatar"
	player = host.SecretUsername + "'s TV"
)

func flag(set bool) int { return rest.If(set, 1, 0) }

func info() object {
	return object{"tautulli_version": "v2.17.2", "tautulli_branch": "master", "tautulli_platform_device_name": host.SecretHost}
}

func (d *database) serverInfo() object {
	return object{"pms_name": d.serverName, "pms_identifier": d.serverID, "pms_ip": host.SecretHost, "pms_url": "http://" + host.SecretHost}
}

func (d *database) listUsers() []object {
	if d.broken {
		return []object{}
	}

	return rest.Render(d.users, nil, func(u user) object {
		return object{
			"user_id": u.id, "username": u.name, "friendly_name": host.SecretUsername, "email": email, "thumb": avatar,
			"is_active": 1, "is_admin": flag(u.admin), "keep_history": flag(u.recorded),
		}
	})
}

// table is a page of a list. A failed query gives an empty one whose draw is 0.
func (d *database) table(rows []object, filtered, total int) object {
	if d.broken {
		return object{"recordsFiltered": 0, "recordsTotal": 0, "draw": 0, "data": []object{}}
	}
	return object{"recordsFiltered": filtered, "recordsTotal": total, "draw": 1, "data": rows}
}

func (d *database) librariesTable() object {
	rows := rest.Render(d.libraries, nil, func(l library) object {
		return object{
			"server_id": d.serverID, "section_id": l.id, "section_name": l.name, "section_type": l.kind,
			"keep_history": flag(l.recorded), "is_active": 1,
		}
	})
	return d.table(rows, len(rows), len(rows))
}

// activity has its numbers as strings. Without Plex it is empty, and still a success.
func (d *database) activity() object {
	if !d.connected {
		return object{}
	}

	sessions := rest.Render(d.streams, nil, func(s session) object {
		row := s.render(func(number int) any { return strconv.Itoa(number) })
		row["progress_percent"] = strconv.Itoa(s.percent)
		row["bandwidth"] = rest.If(s.decision == "transcode", "4200", "8400")
		row["state"] = s.state
		row["email"] = email
		row["ip_address_public"] = host.SecretHost
		return row
	})
	return object{"stream_count": strconv.Itoa(len(sessions)), "sessions": sessions}
}

// render gives what the activity and the history share. A film's missing numbers are blank strings.
func (s session) render(number func(int) any) object {
	row := object{
		"user_id": s.userID, "user": s.user, "friendly_name": host.SecretUsername, "user_thumb": avatar,
		"product": "Plex for Android", "player": player, "ip_address": host.SecretHost, "machine_id": host.SecretGUID,
		"location": rest.If(s.remote, "wan", "lan"), "transcode_decision": s.decision, "live": 0,
		"media_type": s.item.mediaType(), "rating_key": number(s.item.key), "title": s.item.name, "full_title": s.item.fullTitle(),
		"year": number(s.item.year), "grandparent_title": s.item.series,
	}
	rest.Fill(row, "", "grandparent_rating_key parent_media_index media_index")

	if s.item.series != "" {
		row["grandparent_rating_key"] = number(s.item.seriesKey)
		row["parent_media_index"] = number(s.item.season)
		row["media_index"] = number(s.item.episode)
	}
	return row
}
