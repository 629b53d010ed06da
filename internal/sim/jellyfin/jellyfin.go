// Package jellyfin simulates Jellyfin on a [shelf.Shelf], which has the seeded
// data and the controls. It keeps Jellyfin's traps: none of the older ways to
// send a key, ids that are dropped when they do not parse, watch state only for a
// named user, a collection that hides its films, episodes without a file, one
// item for a file of two episodes, idle sessions, and a remux called Transcode.
// Its own controls add those of watch state: restarts, second versions, hidden and blank records;
// and those of access: policies, ratings, tags and disabled libraries. [Emby] is simulated on the same state.
package jellyfin

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// Key is the API key.
const Key = host.SecretPassword + "-jellyfin"

type (
	object = shelf.Object
	world  = shelf.World
)

// App is a simulated Jellyfin.
type App struct {
	*host.Server
	*shelf.Shelf
	state *state
}

// New returns an app that is not listening yet.
func New(config host.Config, s *shelf.Shelf) *App {
	own := newState()
	return &App{Server: s.Serve("jellyfin", config, nil, guard, own.routes), Shelf: s, state: own}
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string { return []string{"JELLYFIN_URL=" + a.URL, "JELLYFIN_API_KEY=" + Key} }

func (s *state) routes() map[string]shelf.Handler {
	info := func(*world, *http.Request) (int, any) {
		return http.StatusOK, object{
			"Id": host.JellyfinServerID, "ServerName": "Den", "Version": "10.11.11", "ProductName": "Jellyfin Server",
			"LocalAddress": "http://" + host.SecretHost + ":8096",
		}
	}
	return map[string]shelf.Handler{
		"GET /System/Info":                 info,
		"GET /System/Info/Public":          info,
		"GET /Users":                       s.users,
		"GET /Library/VirtualFolders":      s.libraries,
		"GET /Items":                       s.listItems,
		"GET /Playlists/{id}/Items":        s.playlistItems,
		"GET /UserItems/{id}/UserData":     s.userItemData,
		"GET /Videos/{id}/AdditionalParts": s.additionalParts,
		"GET /System/Configuration":        s.configuration,
		"GET /Items/{id}/Similar":          s.similar,
		"GET /Items/{id}/Images/Primary":   poster,
		"GET /Persons":                     persons,
		"GET /UserItems/Resume":            s.resume,
		"GET /Shows/NextUp":                s.nextUp,
		"GET /ScheduledTasks":              tasks,
		"GET /Sessions":                    s.sessions,
		"POST /UserPlayedItems/{id}":       s.changingRecord(markPlayed),
		"DELETE /UserPlayedItems/{id}":     s.changingRecord(markUnplayed),
		"POST /UserItems/{id}/UserData":    s.updateUserData,
		"POST /Playlists":                  s.createPlaylist,
		"POST /Playlists/{id}/Items":       s.addToPlaylist,
		"POST /Items/{id}/Refresh":         refresh,
		"POST /Library/Media/Updated":      mediaUpdated,
	}
}

func guard(_ *world, r *http.Request) (int, any) {
	header := r.Header.Get("Authorization")
	inHeader := strings.HasPrefix(header, "MediaBrowser ") && strings.Contains(header, `Token="`+Key+`"`)
	if inHeader || r.URL.Query().Get("ApiKey") == Key || r.URL.Path == "/System/Info/Public" {
		return 0, nil
	}
	return http.StatusUnauthorized, nil
}

// Each kind of thing has its own range of ids.
const (
	itemIDs     = "9e11f1a0c0de4b0a8f000001"
	libraryIDs  = "9e11f1a0c0de4b0a8f000002"
	userIDs     = "9e11f1a0c0de4b0a8f000003"
	otherIDs    = "9e11f1a0c0de4b0a8f000004"
	playlistIDs = "9e11f1a0c0de4b0a8f000005"
	seasonIDs   = "9e11f1a0c0de4b0a8f000006"
)

func guid(kind string, id int) string { return fmt.Sprintf("%s%08x", kind, id) }

// numberOf is 0 for an id of another kind.
func numberOf(kind, id string) (number int) {
	if digits, ok := strings.CutPrefix(id, kind); ok {
		_, _ = fmt.Sscanf(digits, "%x", &number)
	}
	return number
}

func isGUID(id string) bool { return len(id) == 32 && strings.Trim(id, "0123456789abcdef") == "" }

func libraryOf(w *world, id string) *shelf.Library {
	return rest.Find(w.Libraries, func(l *shelf.Library) bool { return guid(libraryIDs, l.ID) == id })
}

func (s *state) libraries(w *world, _ *http.Request) (int, any) {
	if s.tokenOwner != nil {
		return http.StatusForbidden, nil
	}
	return http.StatusOK, rest.Render(w.Libraries, nil, func(l *shelf.Library) object {
		status := "Idle"
		if l.Scanning {
			status = "Active"
		}
		return object{
			"ItemId": guid(libraryIDs, l.ID), "Name": l.Name, "Locations": l.Folders, "RefreshStatus": status,
			"LibraryOptions": object{"Enabled": !s.disabled[l.Name]},
			"CollectionType": map[shelf.Kind]string{shelf.Movie: "movies", shelf.Series: "tvshows", shelf.Track: "music"}[l.Holds],
		}
	})
}

// taskKeys are in Jellyfin's order, which is that of their names.
var taskKeys = strings.Fields(`AudioNormalization CleanActivityLog DeleteCacheFiles CleanLogFiles DeleteTranscodeFiles CleanCollectionsAndPlaylists
	DownloadLyrics DownloadSubtitles RefreshChapterImages RefreshTrickplayImages KeyframeExtraction TaskExtractMediaSegments MoveTrickplayImages
	OptimizeDatabaseTask RefreshGuide RefreshPeople RefreshLibrary RefreshInternetChannels PluginUpdates CleanupUserDataTask`)

func tasks(w *world, _ *http.Request) (int, any) {
	var all []object
	for i, key := range taskKeys {
		task := object{"Id": guid(otherIDs, 2+i), "Key": key, "Name": key, "State": "Idle"}

		ended := w.Libraries[0].Scanned
		switch key {
		case "DeleteTranscodeFiles", "CleanCollectionsAndPlaylists": // These run at start-up.
			ended = ended.Add(-time.Hour)
			fallthrough
		case "RefreshLibrary":
			task["LastExecutionResult"] = object{"Id": task["Id"], "Key": key, "Name": key, "StartTimeUtc": date(ended), "EndTimeUtc": date(ended), "Status": "Completed"}
		}
		all = append(all, task)
	}
	return http.StatusOK, all
}

func refresh(w *world, r *http.Request) (int, any) {
	id := r.PathValue("id")
	library, item := libraryOf(w, id), w.Item(numberOf(itemIDs, id))
	switch mode := r.URL.Query().Get("metadataRefreshMode"); {
	case !isGUID(id):
		return http.StatusBadRequest, nil
	case library != nil:
		library.Scan("")
		library.Scanning = true
	case item == nil:
		return notFound()
	case mode == "FullRefresh": // The default, None, fetches nothing.
		w.Refresh(item)
	}
	return http.StatusNoContent, nil
}

// mediaUpdated scans later, and meanwhile no library shows that it will.
func mediaUpdated(w *world, r *http.Request) (int, any) {
	var body struct{ Updates []struct{ Path string } }
	if json.UnmarshalRead(r.Body, &body) != nil {
		return http.StatusBadRequest, nil
	}
	for _, update := range body.Updates {
		for _, library := range w.Libraries {
			if library.Has(update.Path) {
				library.Scan(update.Path)
			}
		}
	}
	return http.StatusNoContent, nil
}

// sessions shows an ordinary user's token only its own.
func (s *state) sessions(w *world, _ *http.Request) (int, any) {
	shown := func(user string) bool { return s.tokenOwner == nil || s.tokenOwner.Name == user }

	all := []object{}
	for _, stream := range w.Streams {
		if shown(stream.User.Name) {
			all = append(all, s.session(stream))
		}
	}

	for _, idle := range s.idle {
		record := object{"Id": "idle", "UserId": strings.Repeat("0", 32), "Client": idle.client, "RemoteEndPoint": host.SecretHost, "PlayState": object{"IsPaused": false}}
		if user := rest.Find(w.Users, func(u *shelf.User) bool { return u.Name == idle.user }); user != nil {
			record["UserId"] = guid(userIDs, user.ID)
			record["UserName"] = user.Name
		}
		if shown(idle.user) {
			all = append(all, record)
		}
	}
	return http.StatusOK, all
}

func (s *state) session(stream *shelf.Stream) object {
	item := s.describe(stream.Item, []string{"Path", "DateCreated", "ProviderIds", "Genres"})
	item["ImageTags"] = imageTags(stream.Item)
	item["MediaStreams"] = []object{
		{"Type": "Video", "Codec": "hevc", "Index": 0, "RealFrameRate": 24, "BitRate": (shelf.SourceKbps - audioKbps) * 1000},
		{"Type": "Audio", "Codec": "eac3", "Index": 1, "BitRate": audioKbps * 1000},
	}
	state := object{"PositionTicks": ticks(stream.Item, stream.Percent), "IsPaused": stream.Paused, "PlayMethod": "DirectPlay"}
	record := object{
		"Id": host.SecretCookie, "UserId": guid(userIDs, stream.User.ID), "UserName": stream.User.Name, "Client": "Android TV",
		"DeviceName": host.SecretUsername + "'s TV", "DeviceId": host.SecretGUID, "RemoteEndPoint": host.SecretHost,
		"NowPlayingItem": item, "PlayState": state,
	}

	switch {
	case stream.Transcode:
		state["PlayMethod"] = "Transcode"
		record["TranscodingInfo"] = transcodingInfo(stream)
	case stream.Remux:
		state["PlayMethod"] = "Transcode"
		record["TranscodingInfo"] = object{
			"VideoCodec": "hevc", "AudioCodec": "eac3", "IsVideoDirect": true, "IsAudioDirect": true, "Bitrate": playerLimit,
			"HardwareAccelerationType": "none", "TranscodeReasons": []string{"ContainerNotSupported"},
		}
	}
	return record
}

const (
	audioKbps = 640
	// playerLimit is the bitrate that a remux reports, though it sends the file's.
	playerLimit = 120_000_000
	// throttledAt is the percentage at which a transcode that is far ahead rests.
	throttledAt = 95
)

func transcodingInfo(stream *shelf.Stream) object {
	reason := "VideoCodecNotSupported"
	switch {
	case stream.BurnIn:
		reason = "SubtitleCodecNotSupported"
	case stream.Limited:
		reason = "ContainerBitrateExceedsLimit"
	}

	return object{
		"VideoCodec": "h264", "AudioCodec": "eac3", "IsVideoDirect": false, "IsAudioDirect": true, "Bitrate": stream.OutputKbps() * 1000,
		"Framerate":                rest.If(stream.Slow || stream.Throttled, 14, 41),
		"CompletionPercentage":     rest.If(stream.Throttled, throttledAt, stream.Percent),
		"HardwareAccelerationType": rest.If(stream.Hardware, "qsv", "none"),
		"TranscodeReasons":         []string{reason},
	}
}

// notFound is the web framework's answer for an unknown record.
func notFound() (int, any) {
	return http.StatusNotFound, object{
		"type": "https://tools.ietf.org/html/rfc9110#section-15.5.5", "title": "Not Found", "status": http.StatusNotFound,
		"traceId": "00-6f1d2c3b4a5968778695a4b3c2d1e0f0-0123456789abcdef-00",
	}
}
