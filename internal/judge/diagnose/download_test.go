package diagnose

import (
	"strings"
	"testing"
	"time"

	"bosun/internal/media"
)

var queueNow = time.Date(2026, 6, 10, 12, 0, 0, 0, time.UTC)

func queueAgo(d time.Duration) media.Time { return media.At(queueNow.Add(-d)) }

func finishedSaying(remarks ...string) *Download {
	d := &Download{Manager: &Manager{}}
	d.Name, d.TitlePath, d.Progress.Size = "Film.2020", "/media/movies/Film", 4e9
	d.Evidence = media.Evidence{Status: "completed", TrackedStatus: "warning", TrackedState: "import_pending"}
	for _, remark := range remarks {
		d.Evidence.Messages = append(d.Evidence.Messages, media.StatusMessage{Title: d.Name, Messages: []string{remark}})
	}
	return d
}

func TestImportRemarks(t *testing.T) {
	for _, c := range []struct {
		remarks string
		cause   Cause
		kind    Kind
	}{
		{"Caution: Found executable file", DangerousFile, ""},
		{"Not enough free space|Caution: Found potentially dangerous file with extension: .lnk", DangerousFile, ""},
		{"[[redacted path]] is not a valid local path. You may need a Remote Path Mapping.", ImportPath, ""},
		{"No files found are eligible for import in [redacted path]", ImportPath, ""},
		{"Failed to import movie", ImportWriteFailed, ""},
		{"Failed to import episode, Root folder missing.", StorageOffline, ""},
		{"Not enough free space", DiskFull, ""},
		{"Found archive file, might need to be extracted", ImportArchive, ""},
		{"File is still being unpacked", ImportArchive, Passing},
		{"Found matching movie via grab history, but release was matched to movie by ID. Manual Import required.", ImportUnmatched, Unconfirmed},
		{"Movie title mismatch, automatic import is not possible. Manual Import required.", ImportUnmatched, ""},
		{"Episodes 1x02, 1x03 were unexpected considering the Show.S01E01 folder name", ImportUnmatched, ""},
		{"Episode has a TBA title and recently aired", ImportTitleTBA, Passing},
		{"Sample", ImportRejected, BadRelease},
		{"No audio tracks detected", ImportRejected, BadRelease},
		{"Not a Custom Format upgrade for existing movie file(s). New: [] (0) do not improve on Existing: [x] (5)", ImportRejected, Surplus},
		{"Sample|Episode file already imported at 1 June", ImportRejected, Surplus},
		{"", ImportUnmatched, ""},

		// One file that is held up for another reason protects the whole pack.
		{"Not an upgrade for existing episode file(s).|Not enough free space", DiskFull, ""},
		{"Not an upgrade for existing episode file(s).|Episode has a TBA title and recently aired", ImportTitleTBA, Passing},
		{"Sample|A remark from a later version", ImportRejected, ""},
		{"Unable to determine if file is a sample", ImportRejected, ""},
		{"Episode file on disk contains more episodes than this file contains", ImportRejected, ""},
	} {
		got := Classify(finishedSaying(strings.FieldsFunc(c.remarks, func(r rune) bool { return r == '|' })...), queueNow)
		if got.Cause != c.cause || got.Kind != c.kind || len(got.Evidence) == 0 {
			t.Errorf("%q: got %+v, want %s %s with evidence", c.remarks, got, c.cause, c.kind)
		}
	}
}

func TestNamesCannotPassForRemarks(t *testing.T) {
	names := []string{"Sample", "The download is stalled with no connections", "No space left on device"}
	for _, rule := range importRules {
		names = append(names, rule.openings...)
	}
	for _, name := range names {
		for remark, want := range map[string]Cause{
			"Episode 1x02 was not found in the grabbed release: " + name: ImportUnmatched,
			"No files found are eligible for import in " + name:          ImportPath,
			"Unknown Series for file: " + name:                           ImportUnmatched,
		} {
			d := finishedSaying(remark)
			d.Name, d.Evidence.ErrorMessage, d.Evidence.Messages[0].Title = name, name, name
			d.Evidence.Messages = append(d.Evidence.Messages, media.StatusMessage{Title: name})
			if got := Classify(d, queueNow); got.Cause != want || got.Kind != "" {
				t.Errorf("%q: got %s %s, want %s", remark, got.Cause, got.Kind, want)
			}
		}
		d := &Download{Manager: &Manager{}}
		d.Name, d.Evidence = name, media.Evidence{Status: "warning", ErrorMessage: "Tracker refused " + name}
		if got := Classify(d, queueNow); got.Cause != DownloadFailed || got.Kind != "" {
			t.Errorf("a client's error about %q: got %s %s", name, got.Cause, got.Kind)
		}
	}
}

func TestImportSurroundings(t *testing.T) {
	for name, c := range map[string]struct {
		remark  string
		manager Manager
		want    Cause
	}{
		"a write to a full disk":  {"Failed to import movie", Manager{Disks: []media.Disk{{Path: "/", Free: new(int64(9e11))}, {Path: "/media", Free: new(int64(1e9))}}}, DiskFull},
		"another disk is full":    {"Failed to import movie", Manager{Disks: []media.Disk{{Path: "/", Free: new(int64(1))}, {Path: "/media", Free: new(int64(9e11))}}}, ImportWriteFailed},
		"its root is offline":     {"Not an upgrade for existing movie file.", Manager{Roots: []media.RootFolder{{Path: "/media/movies"}}}, StorageOffline},
		"another root is offline": {"Not an upgrade for existing movie file.", Manager{Roots: []media.RootFolder{{Path: "/media/mov"}}}, ImportRejected},
		"malware comes first":     {"Caution: Found executable file", Manager{ImportsOff: true, Roots: []media.RootFolder{{Path: "/media/movies"}}}, DangerousFile},
		"imports are off":         {"Sample", Manager{ImportsOff: true}, ImportDisabled},
	} {
		d := finishedSaying(c.remark)
		if d.Manager = &c.manager; Classify(d, queueNow).Cause != c.want {
			t.Errorf("%s: got %s, want %s", name, Classify(d, queueNow).Cause, c.want)
		}
	}
}

func TestStalls(t *testing.T) {
	const day = 24 * time.Hour
	vpn := func(state, health string, up time.Duration) func(*Download) {
		return func(d *Download) {
			d.Client.Network = &media.Container{Name: "vpn", State: state, Health: health, Started: queueAgo(up)}
		}
	}
	down := func(client string) func(*Download) {
		return func(d *Download) {
			d.Manager.Clients = []media.ClientLink{{Name: "qBittorrent"}, {Name: client}}
			d.Manager.Health = []media.Health{{Source: "DownloadClientCheck", Message: "Unable to communicate with " + client + ". Failed to connect to qBittorrent"}}
		}
	}
	alone := func(d *Download) { d.Transfer, d.Client = nil, nil }
	for name, c := range map[string]struct {
		change func(*Download)
		cause  Cause
		kind   Kind
	}{
		"silent for three days":         {func(*Download) {}, DownloadStalled, Dead},
		"had data an hour ago":          {func(d *Download) { d.Transfer.LastActivity = queueAgo(time.Hour) }, DownloadStalled, Passing},
		"just got its slot":             {func(d *Download) { d.Transfer.ActiveSeconds = new(int64(60)) }, DownloadStalled, Passing},
		"has a seed":                    {func(d *Download) { d.Transfer.Seeds = 1 }, DownloadStalled, Passing},
		"moving again":                  {func(d *Download) { d.Transfer.State = media.TransferDownloading }, Downloading, Passing},
		"only the client sees it":       {func(d *Download) { d.Evidence = media.Evidence{Status: "downloading"} }, DownloadStalled, Dead},
		"all stalled":                   {func(d *Download) { d.Swarm = Swarm{Stalled: 3} }, ClientOffline, ""},
		"many stalled, one moving":      {func(d *Download) { d.Swarm = Swarm{Stalled: 30, Moving: 1} }, DownloadStalled, Dead},
		"disconnected":                  {func(d *Download) { d.Client.Status.Connection = media.Disconnected }, ClientOffline, ""},
		"firewalled":                    {func(d *Download) { d.Client.Status.Connection = media.Firewalled }, DownloadStalled, Dead},
		"VPN unhealthy":                 {vpn("running", "unhealthy", day), ClientOffline, ""},
		"VPN stopped":                   {vpn("exited", "", day), ClientOffline, ""},
		"VPN just back":                 {vpn("running", "healthy", time.Minute), DownloadStalled, Passing},
		"VPN fine":                      {vpn("running", "healthy", day), DownloadStalled, Dead},
		"no room":                       {func(d *Download) { d.Client.Status.Free = new(int64(10)) }, DiskFull, ""},
		"its client is down":            {down("qBittorrent"), ClientUnavailable, ""},
		"another client is down":        {down("qBittorrent 2"), DownloadStalled, Dead},
		"another of its kind is down":   {down("Seedbox"), DownloadStalled, Dead},
		"no client, part arrived":       {alone, DownloadStalled, Passing},
		"no client, nothing arrived":    {func(d *Download) { alone(d); d.Progress.Remaining = d.Progress.Size }, DownloadStalled, Dead},
		"no client, grabbed a week ago": {func(d *Download) { alone(d); d.Progress.Added = queueAgo(7 * day) }, DownloadStalled, Dead},
		"no client, no date":            {func(d *Download) { alone(d); d.Progress.Added = 0 }, DownloadStalled, Passing},
	} {
		d := &Download{Manager: &Manager{}, Client: &Client{}, Swarm: Swarm{Stalled: 1}}
		d.Origin, d.Progress = media.Origin{Protocol: "torrent", Client: "qBittorrent"}, media.Progress{Size: 100, Remaining: 50, Added: queueAgo(3 * day)}
		d.Evidence = media.Evidence{Status: "warning", ErrorMessage: "The download is stalled with no connections"}
		d.Stalled = true
		d.Transfer = &media.Transfer{State: media.TransferStalled, Progress: 0.5, Remaining: 50, Added: queueAgo(3 * day), LastActivity: queueAgo(3 * day)}
		c.change(d)
		if got := Classify(d, queueNow); got.Cause != c.cause || got.Kind != c.kind {
			t.Errorf("%s: got %s %s, want %s %s", name, got.Cause, got.Kind, c.cause, c.kind)
		}
	}
}

func TestNZBGetsLackOfSpaceIsReadInAnyLanguage(t *testing.T) {
	for message, want := range map[string]Cause{
		"PAR Status: SUCCESS - Unpack Status: SPACE - Move Status: NONE":             DiskFull,
		"PAR-Status: SUCCESS - Entpack-Status: SPACE - Verschiebe-Status: NONE":      DiskFull,
		"PAR-Status: SUCCESS - Entpack-Status: SUCCESS - Verschiebe-Status: FAILURE": DownloadFailed,
	} {
		d := &Download{Manager: &Manager{}}
		d.Origin.Protocol = "usenet"
		d.Evidence = media.Evidence{Status: "warning", ErrorMessage: message}

		if got := Classify(d, queueNow); got.Cause != want || got.Kind != "" {
			t.Errorf("%q: got %s %s, want %s", message, got.Cause, got.Kind, want)
		}
	}
}
