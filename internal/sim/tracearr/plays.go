package tracearr

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// unknown is the fields that are sent as null when the server did not say.
const unknown = "showTitle seasonNumber episodeNumber artistName albumName trackNumber discNumber thumbPath bitrate resolution " +
	"sourceVideoCodec sourceAudioCodec sourceAudioChannels sourceVideoWidth sourceVideoHeight sourceVideoDetails sourceAudioDetails " +
	"streamVideoCodec streamAudioCodec streamVideoDetails streamAudioDetails transcodeInfo subtitleInfo " +
	"sourceVideoCodecDisplay sourceAudioCodecDisplay audioChannelsDisplay streamVideoCodecDisplay streamAudioCodecDisplay"

func session(id string, item *shelf.Item, how shelf.Playback, own object) object {
	video, audio := "directplay", "directplay"
	if how.Transcode {
		video, audio = "transcode", "copy"
	} else if how.Remux {
		video, audio = "copy", "copy"
	}
	record := object{
		"id": id, "serverId": uuid(serverIDs, 1), "serverName": serverName, "mediaTitle": item.Name, "mediaType": "movie", "year": item.Year,
		"progressMs": item.Runtime.Milliseconds() * int64(how.Percent) / 100, "isTranscode": how.Transcode, "videoDecision": video, "audioDecision": audio,
		"posterUrl": avatar, "device": "TV", "player": host.SecretUsername + "'s TV", "product": "Plex for Android (TV)", "platform": "Android",
	}
	rest.Fill(record, nil, unknown)
	if item.Series != nil {
		maps.Copy(record, object{"mediaType": "episode", "showTitle": item.Series.Name, "seasonNumber": item.Season, "episodeNumber": item.Number})
	}
	maps.Copy(record, own)
	return record
}

func streams(w *world, _ *http.Request) (int, any) {
	var transcodes, remuxes int
	data := rest.Render(w.Streams, nil, func(s *shelf.Stream) object {
		state := "playing"
		if s.Paused {
			state = "paused"
		}
		if s.Transcode {
			transcodes++
		} else if s.Remux {
			remuxes++
		}
		return session(uuid(streamIDs, s.ID), s.Item, s.Playback, object{
			"username": s.User.Name, "userThumb": avatar, "userAvatarUrl": avatar, "state": state,
			"startedAt": s.Started, "durationMs": s.Item.Runtime.Milliseconds(),
		})
	})
	return http.StatusOK, object{"data": data, "summary": object{
		"total": len(data), "transcodes": transcodes, "directStreams": remuxes, "directPlays": len(data) - transcodes - remuxes,
		"totalBitrate": "8.4 Mbps", "byServer": []object{},
	}}
}

func terminate(w *world, r *http.Request) (int, any) {
	at := slices.IndexFunc(w.Streams, func(s *shelf.Stream) bool { return uuid(streamIDs, s.ID) == r.PathValue("id") })
	if at < 0 {
		return refusal(http.StatusNotFound, "Session not found")
	}
	w.Streams = slices.Delete(w.Streams, at, at+1)
	return http.StatusOK, object{"success": true, "terminationLogId": uuid(otherIDs, 1), "message": "Stream termination command sent successfully"}
}

func (a *App) history(w *world, r *http.Request) (int, any) {
	query := r.URL.Query()
	start, _ := time.Parse(time.RFC3339, query.Get("startDate"))
	end, err := time.Parse(time.RFC3339, query.Get("endDate"))
	kind := map[string]shelf.Kind{"movie": shelf.Movie, "episode": shelf.Episode}[query.Get("mediaType")]
	sittings := slices.DeleteFunc(a.sittings(w), func(s shelf.Sitting) bool {
		tooLate := err == nil && !s.Stopped.Before(end.Truncate(day).Add(day))
		return s.Stopped.Before(start) || tooLate || query.Has("mediaType") && s.Item.Kind != kind
	})

	return paged(r, sittings, func(s shelf.Sitting) object {
		// durationMs is the time spent watching, which skipping makes shorter than the item.
		length := s.Item.Runtime.Milliseconds()
		return session(uuid(otherIDs, max(s.Item.ID, 0)), s.Item, shelf.Playback{Percent: percentOf(s)}, object{
			"user": person(s.User), "state": "stopped", "startedAt": startOf(s), "stoppedAt": s.Stopped,
			"watched": s.Percent == 0, "segmentCount": 1, "durationMs": length * 8 / 10, "totalDurationMs": length,
		})
	})
}

func titleOf(w *world, ref string) *shelf.Item {
	for _, library := range w.Libraries {
		for _, title := range library.Titles {
			kind := map[shelf.Kind]string{shelf.Movie: "movie", shelf.Series: "show"}[title.Kind]
			if slices.Contains([]string{fmt.Sprint(kind, ":tmdb:", title.TMDB), fmt.Sprint(kind, ":tvdb:", title.TVDB), kind + ":imdb:" + title.IMDB}, ref) {
				return title
			}
		}
	}
	return nil
}

func watchers(w *world, r *http.Request) (int, any) {
	title := titleOf(w, r.PathValue("ref"))
	if title == nil {
		return refusal(http.StatusNotFound, "Media not found")
	}
	var all []object
	for _, user := range w.Users {
		plays := slices.DeleteFunc(slices.Clone(w.History), func(p shelf.Play) bool {
			return p.User != user || p.Item.ID != title.ID && (p.Item.Series == nil || p.Item.Series.ID != title.ID)
		})
		if len(plays) == 0 {
			continue
		}
		watcher := object{
			"user":  object{"server_user_id": uuid(userIDs, user.ID), "user_id": uuid(userIDs, user.ID), "username": user.Name, "identity_name": host.SecretUsername},
			"plays": fmt.Sprint(len(plays)), "watch_time_ms": title.Runtime.Milliseconds() * int64(len(plays)), "completion_pct": 95.4,
			"last_watched_day":          slices.MaxFunc(plays, func(a, b shelf.Play) int { return a.At.Compare(b.At) }).At.Format(time.DateOnly),
			"distinct_episodes_watched": nil,
		}
		if title.Kind == shelf.Series {
			seen := map[int]bool{}
			for _, play := range plays {
				seen[play.Item.ID] = true
			}
			watcher["distinct_episodes_watched"] = len(seen)
		}
		all = append(all, watcher)
	}
	return http.StatusOK, object{"media_id": uuid(otherIDs, title.ID), "window": "all_time", "watchers": all}
}
