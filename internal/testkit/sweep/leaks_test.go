package sweep

import (
	"context"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"bosun/internal/bosun"
	"bosun/internal/catalog"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/testkit/bosuntest"
)

const releaseFields = "downloadUrl magnetUrl guid infoUrl commentUrl nzbInfoUrl exception"

// privateFields are where the real apps are known to give a secret or a person away.
var privateFields = map[string]string{
	"sonarr":   releaseFields + " outputPath downloadId",
	"radarr":   releaseFields + " outputPath downloadId",
	"lidarr":   releaseFields + " outputPath downloadId",
	"prowlarr": releaseFields + " url host",
	"seerr": `email plexId plexToken jellyfinUserId jellyfinAuthToken jellyfinDeviceId avatar recoveryLinkExpirationDate
		pushbulletAccessToken pushoverApplicationToken pushoverUserKey pgpKey discordId telegramChatId telegramMessageThreadId
		serviceUrl mediaUrl plexUrl iOSPlexUrl tautulliUrl ratingKey jellyfinMediaId externalServiceSlug downloadStatus
		serviceUrl4k mediaUrl4k plexUrl4k iOSPlexUrl4k tautulliUrl4k ratingKey4k jellyfinMediaId4k externalServiceSlug4k downloadStatus4k
		appDataPath vapidPublic plexClientIdentifier applicationUrl jellyfinExternalHost jellyfinForgotPasswordUrl`,
	"qbittorrent":  "tracker magnet_uri url comment proxy_password dyndns_password mail_notification_password web_ui_api_key",
	"transmission": "announce scrape magnetLink comment",
	"deluge":       "tracker trackers proxy comment",
	"sabnzbd":      "password url url_info stage_log",
	"nzbget":       "URL Parameters",
	"plex":         "address remotePublicAddress myPlexUsername",
	"jellyfin":     "RemoteEndPoint DeviceName AccessToken",
	"emby":         "RemoteEndPoint DeviceName",
	"immich":       "latitude email originalPath",
	"romm":         "email url_cover url_manual note_raw_markdown",
	"maintainerr":  "notifications",
	"tautulli":     "email ip_address ip_address_public player machine_id friendly_name user_thumb pms_url",
	"tracearr":     "email ipAddress",
	"bookorbit":    "email personalNote",
	"docker":       "Env Cmd Args Command Labels Output",
}

// privateRoutes answer with credentials, and bosun has no need of them.
// Bazarr's settings are read, for Single Language, and the simulator fills them with secrets.
var privateRoutes = regexp.MustCompile(`/config/host|/log(/file)?\?|seerr .*/settings/[^p]|/:/prefs|/myplex/account|/Auth/Keys|` +
	`/system-config|/shared-links|maintainerr .*/settings|nzbget .*"config"|sabnzbd .*mode=get_config&output=json$`)

// prose names the fields where an app's own words can quote an address.
var prose = strings.Fields(`message errorMessage reason msg errorString lastAnnounceResult tracker_status fail_message Error`)

// unsent are the private fields that the simulator leaves out of the answers that bosun asks for.
var unsent = map[string]string{
	"sonarr": "exception", "radarr": "exception", "lidarr": releaseFields, "prowlarr": "nzbInfoUrl exception",
	"seerr": `plexId plexToken jellyfinUserId jellyfinAuthToken jellyfinDeviceId recoveryLinkExpirationDate telegramMessageThreadId plexUrl iOSPlexUrl
		tautulliUrl ratingKey serviceUrl4k mediaUrl4k plexUrl4k iOSPlexUrl4k tautulliUrl4k ratingKey4k jellyfinMediaId4k
		externalServiceSlug4k downloadStatus4k appDataPath plexClientIdentifier`,
	"qbittorrent":  "url comment proxy_password dyndns_password mail_notification_password web_ui_api_key",
	"transmission": "magnetLink comment", "deluge": "tracker proxy comment",
	"jellyfin": "AccessToken", "tracearr": "email", "romm": "note_raw_markdown",
}

// plant gives every record of an app its unsent fields, so that the check does not rest on which
// version or state the simulator is in, and makes each message quote a key.
func plant(x sim.Exchange, object map[string]any) {
	isRecord := false // And not a map from ids to records.
	for _, value := range object {
		_, nested := value.(map[string]any)
		isRecord = isRecord || !nested
	}
	for name := range strings.FieldsSeq(unsent[x.App]) {
		if isRecord && object[name] == nil {
			object[name] = host.SecretPassword
		}
	}
	for _, name := range prose {
		if text, _ := object[name].(string); strings.Contains(text, " ") {
			object[name] = text + " See https://" + host.SecretHost + ".example/" + host.SecretPasskey + "/rss?apikey=" + host.SecretIndexerKey
		}
	}
}

// echo puts a key and an address from bosun's own settings in each name. No allow-list
// keeps a name out, so only the last pass stands between these and the reader.
func (w *world) echo(x sim.Exchange, object map[string]any) {
	extendNames(x, object, " "+w.sim.Radarr.Key+" "+strings.TrimPrefix(w.sim.Sonarr.URL, "http://"))
}

// markers notes which private fields, and which markers, have been sent to bosun.
type markers struct{ sync.Map }

func (m *markers) plant(x sim.Exchange, object map[string]any) {
	plant(x, object)
	for name := range strings.FieldsSeq(privateFields[x.App]) {
		if value := object[name]; value != nil && !m.has(x.App+" "+name) && holdsMarker(bosuntest.Value{Raw: value}.String()) {
			m.Store(x.App+" "+name, true)
		}
	}
}

func (m *markers) has(key string) bool {
	_, ok := m.Load(key)
	return ok
}

func holdsMarker(text string) bool {
	return slices.ContainsFunc(sim.Secrets(), func(secret string) bool {
		return strings.Contains(strings.ToLower(bosuntest.WithoutLinkedIDs(text)), strings.ToLower(secret))
	})
}

// bosuntest searches each result, question, progress note and log line, and the world its files.
func TestNothingLeaks(t *testing.T) {
	var sent markers
	each(t, anyCall, func(t *testing.T, c call) {
		w := start(t)
		w.faults.Edit = func(x sim.Exchange, object map[string]any) {
			sent.plant(x, object)
			w.echo(x, object)
		}
		w.everything(c)
		for _, p := range w.faults.Passed() {
			if privateRoutes.MatchString(p.Key()) {
				t.Errorf("it asks for %s", p.Key())
			}
		}
	})
	for app, names := range privateFields {
		for name := range strings.FieldsSeq(names) {
			if !sent.has(app+" "+name) && everyCallRuns() {
				t.Errorf("no marker reached bosun in %s's %s", app, name)
			}
		}
	}
}

// The commands that print what the apps said or what was stored do not enter as a host does.
func TestNothingLeaksFromTheTerminal(t *testing.T) {
	w, program, home := startApart(t, func(_ sim.Exchange, out http.ResponseWriter, r *http.Request, app http.Handler) {
		app.ServeHTTP(out, r)
	})
	w.faults.Edit = func(x sim.Exchange, object map[string]any) {
		plant(x, object)
		w.echo(x, object)
	}
	run := func(words ...string) {
		command := exec.Command(program.Path, words...)
		command.Env = program.Env
		said, _ := command.CombinedOutput() // It fails when the apps do.
		if w.screen(strings.Join(words, " "), string(said)); !strings.Contains(string(said), "radarr") || strings.Contains(string(said), "goroutine ") {
			t.Errorf("%s printed:\n%s", words, said)
		}
	}
	w.find("unmonitoring")
	for _, fault := range []host.Fault{"", host.Refused, host.Crash, host.WebPage} {
		w.faults.Set(seed, func(sim.Exchange) host.Fault { return fault })
		run("doctor")
		run("call", "--json", "health_check")
	}
	run("activity")
	run("activity", "--json")
	w.screenFiles(home)
}

// Few of the real tools report an app's words as progress or log them, so this one does both with what must not come out.
func TestProgressAndLogsCrossTheLastPass(t *testing.T) {
	w := start(t)
	var log strings.Builder
	c := bosun.New(bosun.Options{Settings: w.bosun.Core.Settings(), Log: &log, Ephemeral: true})
	defer c.Close()
	c.Catalog.Swap([]*catalog.Tool{{Name: "chatty", Operations: []*catalog.Operation{
		catalog.Read(catalog.Spec{}, func(_ context.Context, call *catalog.Call, in *catalog.Paging) (catalog.Result, error) {
			words := "Asking " + w.sim.Radarr.URL + " with " + w.sim.Radarr.Key
			call.Progress(words)
			c.Log.Warn(words)
			return catalog.Answer(in), nil
		}),
	}}}, c.Catalog.Stack())
	var progress string
	_, err := c.Catalog.Call(t.Context(), catalog.Request{Caller: w.bosun.Caller, Tool: "chatty", Progress: func(note string) { progress = note }})
	for what, text := range map[string]string{"progress": progress, "the log": log.String()} {
		if w.screen(what, text); !strings.Contains(text, "Asking") {
			t.Errorf("%s is %q (%v)", what, text, err)
		}
	}
}
