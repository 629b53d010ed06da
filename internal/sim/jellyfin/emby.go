package jellyfin

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"bosun/internal/sim/host"
	"bosun/internal/sim/shelf"
)

// EmbyKey is Emby's API key.
const EmbyKey = host.SecretPassword + "-emby"

// Emby is a simulated Emby 4.9, written from its makers' API document and what other clients report.
// It has Jellyfin's state and controls behind Emby's routes, and keeps Emby's traps:
// decimal ids that are Plex's for other titles, a 500 for a malformed id, no route for an item without a user,
// lists that must be joined with commas, fields and play counts that come only when asked for, placeholders
// that no filter removes, libraries that policies name by a second id, and a Next Up that is part of Resume.
type Emby struct {
	*App
	// undated is set for a server that does not know the fields for a play's count and date.
	undated bool
	version string
}

// NewEmby returns an app that is not listening yet.
func NewEmby(config host.Config, s *shelf.Shelf) *Emby {
	e := &Emby{App: &App{Shelf: s, state: newState()}, version: "4.9.5.0"}
	e.state.placeholdersEverywhere = true
	e.state.idle = []idleSession{{user: shelf.Owner, client: "Emby Web"}}

	header := http.Header{"Server": {"UPnP/1.0 DLNADOC/1.50"}, "Private-Network-Access-Id": {embyServerID}}
	e.Server = s.Serve("emby", config, header, embyGuard, e.routes)
	return e
}

// Env returns the settings that point bosun at it.
func (e *Emby) Env() []string { return []string{"EMBY_URL=" + e.URL, "EMBY_API_KEY=" + EmbyKey} }

// WithholdDates makes it ignore the undocumented fields that ask for a play's count and date.
func (e *Emby) WithholdDates() { e.Locked(func(*world) { e.undated = true }) }

// SetVersion changes the version that it reports.
func (e *Emby) SetVersion(version string) { e.Locked(func(*world) { e.version = version }) }

// embyGuard also takes the header that Jellyfin inherited.
func embyGuard(_ *world, r *http.Request) (int, any) {
	switch {
	case r.Header.Get("X-Emby-Token") == EmbyKey, r.URL.Query().Get("api_key") == EmbyKey:
	case strings.Contains(r.Header.Get("Authorization"), `Token="`+EmbyKey+`"`):
	case strings.HasSuffix(r.URL.Path, "/System/Info/Public"):
	default:
		return http.StatusUnauthorized, plainText("Access token is invalid or expired.")
	}
	return 0, nil
}

func plainText(text string) shelf.Raw { return shelf.Raw{ContentType: "text/plain", Text: text} }

func (e *Emby) routes() map[string]shelf.Handler {
	s := e.state
	own := map[string]shelf.Handler{
		"GET /System/Info":                  e.info,
		"GET /System/Info/Public":           e.info,
		"GET /System/Configuration":         s.configuration,
		"GET /Localization/ParentalRatings": parentalRatings,
		"GET /Users":                        s.users,
		"GET /Users/Query":                  e.users,
		"GET /Library/VirtualFolders":       e.libraries,
		"GET /Library/VirtualFolders/Query": asQueryResult(e.libraries),
		"GET /Items":                        s.listItems,
		"GET /Users/{user}/Items":           s.listItems,
		"GET /Users/{user}/Items/Resume":    e.resume,
		"GET /Shows/NextUp":                 e.nextUp,
		"GET /Playlists/{id}/Items":         s.playlistItems,
		"GET /Videos/{id}/AdditionalParts":  s.additionalParts,
		"GET /Items/{id}/Similar":           s.similar,
		"GET /Items/{id}/Images/Primary":    poster,
		"GET /Persons":                      persons,
		"GET /ScheduledTasks":               tasks,
		"GET /Sessions":                     e.sessions,
		"POST /Items/{id}/Refresh":          refresh,
		"POST /Library/Media/Updated":       mediaUpdated,

		"POST /Users/{user}/PlayedItems/{id}":    s.changingRecord(markPlayed),
		"DELETE /Users/{user}/PlayedItems/{id}":  s.changingRecord(markUnplayed),
		"POST /Users/{user}/Items/{id}/UserData": e.updateUserData,
		"POST /Playlists":                        e.createPlaylist,
		"POST /Playlists/{id}/Items":             e.addToPlaylist,
	}

	// The prefix is optional.
	all := map[string]shelf.Handler{}
	for pattern, handler := range own {
		all[pattern] = e.translating(handler)
		all[strings.Replace(pattern, " /", " /emby/", 1)] = all[pattern]
	}
	return all
}

// translating puts one of Jellyfin's handlers behind Emby's spelling of requests and answers.
func (e *Emby) translating(handler shelf.Handler) shelf.Handler {
	return func(w *world, r *http.Request) (int, any) {
		inner, wellFormed := asJellyfinRequest(r)
		if !wellFormed {
			return http.StatusInternalServerError, plainText("Unrecognized Guid format.")
		}

		status, body := handler(w, inner)
		switch status {
		case http.StatusNoContent:
			return http.StatusOK, nil
		case http.StatusNotFound:
			return status, plainText("Not found.")
		}

		answer := embyAnswer{fields: values(inner, "fields"), undated: e.undated}
		return status, answer.convert(body)
	}
}

// asJellyfinRequest reads only the first of a repeated parameter, and none that is Jellyfin's alone.
func asJellyfinRequest(r *http.Request) (inner *http.Request, wellFormed bool) {
	query := url.Values{}
	for name, given := range r.URL.Query() {
		query.Set(strings.ToLower(name[:1])+name[1:], given[0])
	}
	query.Del("excludeLocationTypes")
	query.Del("enableResumable")
	if query.Has("groupItemsIntoCollections") {
		query.Set("collapseBoxSetItems", query.Get("groupItemsIntoCollections"))
	}

	if user := r.PathValue("user"); user != "" {
		query.Set("userId", user)
	}
	if user := query.Get("userId"); user != "" {
		if !isGUID(user) {
			return nil, false
		}
		query.Set("userId", guid(userIDs, numberOf(embyUserIDs, user)))
	}

	for _, name := range []string{"ids", "parentId", "personIds"} {
		if !query.Has(name) {
			continue
		}
		ids, ok := fromDecimals(query.Get(name))
		if !ok {
			return nil, false
		}
		query.Set(name, ids)
	}

	inner = r.Clone(r.Context())
	inner.URL.RawQuery = query.Encode()
	if id := r.PathValue("id"); id != "" {
		id, ok := fromDecimals(id)
		inner.SetPathValue("id", id)
		return inner, ok
	}
	return inner, true
}

func asQueryResult(handler shelf.Handler) shelf.Handler {
	return func(w *world, r *http.Request) (int, any) {
		status, body := handler(w, r)
		rows, isList := body.([]object)
		if !isList {
			return status, body
		}
		return status, object{"Items": rows, "TotalRecordCount": len(rows)}
	}
}

func (e *Emby) info(*world, *http.Request) (int, any) {
	return http.StatusOK, object{
		"Id": embyServerID, "ServerName": "Loft", "Version": e.version,
		"LocalAddresses": []string{"http://" + host.SecretHost + ":8096"}, "RemoteAddresses": []string{},
	}
}

// libraries answers any user.
func (e *Emby) libraries(w *world, r *http.Request) (int, any) {
	open := *e.state
	open.tokenOwner = nil

	status, body := open.libraries(w, r)
	for _, library := range body.([]object) {
		library["Guid"] = embyLibraryGUID(library["ItemId"].(string))
		library["LibraryOptions"] = object{}
	}
	return status, body
}

// ratingLevels are the steps of Emby's scale, by the age that Jellyfin has for the same rating.
var ratingLevels = map[int]int{0: 1, 7: 3, 10: 5, 13: 7, 14: 8, 17: 9}

func parentalRatings(*world, *http.Request) (int, any) {
	var scale []object
	for _, name := range slices.Sorted(maps.Keys(ratingScores)) {
		scale = append(scale, object{"Name": name, "Value": ratingLevels[ratingScores[name]]})
	}
	return http.StatusOK, scale
}

func (e *Emby) users(w *world, r *http.Request) (int, any) {
	if e.state.tokenOwner != nil {
		return http.StatusForbidden, plainText("User does not have admin access.")
	}

	status, body := asQueryResult(e.state.users)(w, r)
	for _, user := range body.(object)["Items"].([]object) {
		policy := user["Policy"].(object)

		enabled := policy["EnabledFolders"].([]string)
		for i, id := range enabled {
			enabled[i] = embyLibraryGUID(id)
		}
		if age, limited := policy["MaxParentalRating"].(int); limited {
			policy["MaxParentalRating"] = ratingLevels[age]
		}

		if allowed := policy["AllowedTags"].([]string); len(allowed) > 0 {
			policy["BlockedTags"] = allowed
			policy["IsTagBlockingModeInclusive"] = true
		}
		delete(policy, "AllowedTags")
		delete(policy, "PasswordResetProviderId")
	}
	return status, body
}

// resume also has the next episode of each series, and nothing at all unless videos are asked for.
func (e *Emby) resume(w *world, r *http.Request) (int, any) {
	if r.URL.Query().Get("mediaTypes") != "Video" {
		return e.nextUp(w, r)
	}

	status, body := e.state.resume(w, r)
	if status != http.StatusOK {
		return status, body
	}

	r.URL.RawQuery += "&enableResumable=false"
	_, next := e.state.nextUp(w, r)
	rows := slices.Concat(body.(object)["Items"].([]object), next.(object)["Items"].([]object))
	return status, object{"Items": rows, "TotalRecordCount": len(rows)}
}

// nextUp is empty unless a series is named, which bosun never does.
func (e *Emby) nextUp(*world, *http.Request) (int, any) {
	return http.StatusOK, object{"Items": []object{}, "TotalRecordCount": 0}
}

// sessions tells what hardware is in use, and each step of the video's way.
func (e *Emby) sessions(w *world, r *http.Request) (int, any) {
	status, body := e.state.sessions(w, r)

	for _, record := range body.([]object) {
		info, converts := record["TranscodingInfo"].(object)
		if !converts {
			continue
		}

		hardware := info["HardwareAccelerationType"] != "none"
		delete(info, "HardwareAccelerationType")
		if info["IsVideoDirect"] == true {
			continue
		}

		steps := []object{{"StepType": "Decoder"}, {"StepType": "Encoder"}}
		if slices.Contains(info["TranscodeReasons"].([]string), "SubtitleCodecNotSupported") {
			steps = slices.Insert(steps, 1, object{"StepType": "BurnInTextSubs"})
		}
		maps.Copy(info, object{"VideoDecoderIsHardware": hardware, "VideoEncoderIsHardware": hardware, "VideoPipelineInfo": steps})
		if info["CompletionPercentage"] == throttledAt {
			info["CurrentThrottle"] = 80
		}
	}

	// What is playing comes with all of its fields.
	r.URL.RawQuery = "fields=ProductionYear,OfficialRating,CommunityRating"
	return status, body
}
