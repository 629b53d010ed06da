package triage

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
)

var now = time.Date(2026, 6, 10, 12, 0, 0, 0, time.UTC)

func hoursAgo(n int) media.Time { return media.At(now.Add(-time.Duration(n) * time.Hour)) }

const (
	malwareRemark = "Caution: Found executable file"
	surplusRemark = "Not an upgrade for existing movie file."
	byIDRemark    = "Found matching movie via grab history, but release was matched to movie by ID."
)

type trait = func(*Item)

// dead is a public torrent for a movie, half there and silent for three days.
func dead(traits ...trait) Item {
	i := Item{Download: diagnose.Download{
		Download: media.Download{
			Key: "key", TitleID: 7, TitlePath: "/media/movies/Film", Origin: media.Origin{Protocol: "torrent"},
			Evidence: media.Evidence{Status: "warning", ErrorMessage: "The download is stalled with no connections"},
			Stalled:  true,
			Progress: media.Progress{Size: 100, Remaining: 50, Added: hoursAgo(200)},
		},
		Manager: &diagnose.Manager{Name: "radarr", Roots: []media.RootFolder{{Path: "/media/movies", Accessible: true}}},
		Client:  &diagnose.Client{},
		Transfer: &media.Transfer{
			State: media.TransferStalled, Private: media.PublicTorrent, ContentPath: "/downloads/Film", Progress: 0.5, Remaining: 50, LastActivity: hoursAgo(72),
		},
	}, Rule: diagnose.Known(media.SeedRule{})}
	for _, change := range traits {
		change(&i)
	}
	return i
}

func finished(remark string) trait {
	return func(i *Item) {
		i.Evidence = media.Evidence{Status: "completed", TrackedStatus: "warning", Messages: []media.StatusMessage{{Messages: []string{remark}}}}
		i.OutputPath, i.Progress.Remaining = "/downloads/Film", 0
		i.HasFile = remark == surplusRemark
		containing("a.mkv", "a.nfo")(i)
		if remark == malwareRemark {
			containing("a.mkv.lnk", "a.nfo")(i)
		}
		i.Transfer.State, i.Transfer.Progress, i.Transfer.Remaining = media.TransferSeeding, 1, 0
	}
}

func containing(names ...string) trait {
	return func(i *Item) {
		i.Contents = diagnose.Known([]media.DiskFile{})
		for _, name := range names {
			i.Contents.Value = append(i.Contents.Value, media.DiskFile{Path: name})
		}
	}
}

func scanned(files ...media.Candidate) trait {
	return func(i *Item) {
		i.Files = files
		i.Scanned = true
	}
}

func markedKeep(i *Item)     { i.Transfer.Tags = []string{"keep"} }
func noLibraryFile(i *Item)  { i.HasFile = false }
func contentsUnread(i *Item) { i.Contents.Known = false }

func holding(files ...media.Candidate) trait {
	return func(i *Item) { finished(byIDRemark)(i); i.Files, i.Scanned = files, true }
}

func private(i *Item)        { i.Transfer.Private = media.PrivateTorrent }
func privacyUnknown(i *Item) { i.Transfer.Private = media.PrivacyUnknown }
func goalMet(i *Item)        { i.Transfer.Ratio, i.Transfer.RatioGoal = 2, 1 }
func goalUnmet(i *Item)      { i.Transfer.Ratio, i.Transfer.RatioGoal = 0.5, 1 }
func ruleUnmet(i *Item)      { i.Rule.Value.Ratio = 3 }
func ruleUnread(i *Item)     { i.Rule.Known = false }
func shared(i *Item)         { i.Sharers = []string{"deluge abc"} }
func noClient(i *Item)       { i.Transfer, i.Client = nil, nil }
func clientUnread(i *Item)   { noClient(i); i.ClientUnread = true }
func usenet(i *Item)         { i.Origin.Protocol = "usenet" }
func inLibrary(i *Item)      { i.OutputPath = "/media/movies/incoming" }
func stopped(i *Item)        { i.Transfer.State = media.TransferFinished }

func episodes(list ...media.Episode) trait {
	return func(i *Item) { i.Series, i.Episodes = true, list }
}

func fate(d Decision) string {
	text := string(d.Action)
	if d.Erase {
		text += " erase"
	}
	if d.Blocklist {
		text += " blocklist"
	}
	if d.Search != nil {
		text += fmt.Sprint(" search", d.Search)
	}
	return text
}

func TestDecisions(t *testing.T) {
	const purged, replaced, kept = "blocklist_and_remove erase blocklist search[7]", "replace erase blocklist search[7]", "replace blocklist search[7]"
	malware, surplus, sample := finished(malwareRemark), finished(surplusRemark), finished("Sample")
	film := media.Candidate{Path: "/downloads/Film/a.mkv", TitleID: 7}
	tracker := func(said string) trait {
		return func(i *Item) { i.Transfer.TrackerFailing, i.Transfer.TrackerMessage = true, said }
	}
	episodeFile := func(id int) media.Candidate {
		return media.Candidate{Path: fmt.Sprint(id, ".mkv"), TitleID: 7, Episodes: []media.Episode{{ID: id}}}
	}
	pack := episodes(media.Episode{ID: 1, Airs: hoursAgo(1)}, media.Episode{ID: 2, Airs: hoursAgo(1)})
	held := func(id int) media.Candidate {
		file := episodeFile(id)
		file.Episodes[0].HasFile = true
		return file
	}
	heldPack := episodes(held(1).Episodes[0], held(2).Episodes[0])
	cut := func(name string, rejections ...media.Rejection) media.Candidate {
		return media.Candidate{Path: name, TitleID: 7, Rejections: rejections}
	}
	for name, c := range map[string]struct {
		item Item
		want string
	}{
		"malware":                   {dead(malware), purged},
		"malware, private, shared":  {dead(malware, private, goalUnmet, shared), purged},
		"malware, client unread":    {dead(malware, clientUnread), "hold"},
		"malware, film not out":     {dead(malware, func(i *Item) { i.HomeRelease.Date = hoursAgo(-1) }), "blocklist_and_remove erase blocklist"},
		"malware, never grabbed":    {dead(malware, func(i *Item) { i.Progress.Added = 0 }), "blocklist_and_remove erase"},
		"malware, film unavailable": {dead(malware, func(i *Item) { i.Unavailable = true }), "blocklist_and_remove erase blocklist"},
		"malware in a root folder":  {dead(malware, inLibrary), purged},
		"malware as a root folder":  {dead(malware, usenet, func(i *Item) { i.OutputPath = "/media" }), "manual"},
		"malware, read-only":        {dead(malware, func(i *Item) { i.ReadOnly = true }), "manual"},
		"dead":                      {dead(), replaced},
		"dead, unmonitored":         {dead(func(i *Item) { i.Unmonitored = true }), "replace erase blocklist"},
		"dead, private":             {dead(private, goalMet), kept},
		"dead, privacy unknown":     {dead(privacyUnknown), kept},
		"dead, private, no data":    {dead(private, func(i *Item) { i.Transfer.Progress = 0 }), replaced},
		"dead, shared":              {dead(shared), kept},
		"dead, no client":           {dead(noClient), kept},
		"dead magnet, no client":    {dead(noClient, func(i *Item) { i.Progress.Size, i.Progress.Remaining = 0, 0 }), replaced},
		"dead, client unread":       {dead(clientUnread), "hold"},
		"dead, other client unread": {dead(func(i *Item) { i.SharersUnread = true }), "hold"},
		"dead, VPN unread":          {dead(func(i *Item) { i.Client.NetworkUnread = true }), "hold"},
		"dead, VPN unread, busy":    {dead(func(i *Item) { i.Client.NetworkUnread, i.Swarm.Moving = true, 1 }), "hold"},
		"dead, tracker down":        {dead(private, tracker("timed out")), "manual"},
		"dead, struck off":          {dead(private, tracker("Unregistered torrent")), kept},
		"dead, wanted elsewhere":    {dead(func(i *Item) { i.Claimed = true }), "manual"},
		"dead, someone's own":       {dead(func(i *Item) { i.Progress.Added = 0 }), "manual"},
		"dead pack, part aired": {dead(episodes(
			media.Episode{ID: 1, Monitored: true, Airs: hoursAgo(1)}, media.Episode{ID: 2, Airs: hoursAgo(1)}, media.Episode{ID: 3, Monitored: true, Airs: hoursAgo(-1)},
		)), "replace blocklist search[1]"},
		"a moment's stall":          {dead(func(i *Item) { i.Transfer.LastActivity = hoursAgo(1) }), "wait"},
		"outage":                    {dead(func(i *Item) { i.Swarm.Stalled = 3 }), "manual"},
		"full disk":                 {dead(finished("Not enough free space")), "manual"},
		"bad path":                  {dead(finished("No files found are eligible for import in x")), "manual"},
		"surplus":                   {dead(surplus), "dismiss erase"},
		"surplus, duty unmet":       {dead(surplus, private, goalUnmet), "dismiss"},
		"surplus, no goal":          {dead(surplus, private), "dismiss"},
		"surplus, duty met":         {dead(surplus, private, goalMet), "dismiss erase"},
		"surplus, indexer owed":     {dead(surplus, private, goalMet, ruleUnmet), "dismiss"},
		"surplus, rule unread":      {dead(surplus, private, goalMet, ruleUnread), "dismiss"},
		"surplus, in the library":   {dead(surplus, usenet, inLibrary), "dismiss"},
		"surplus, file gone":        {dead(surplus, noLibraryFile), "manual"},
		"surplus, not listed":       {dead(surplus, contentsUnread), "hold"},
		"surplus, library unread":   {dead(surplus, func(i *Item) { i.LibraryUnread = true }), "hold"},
		"surplus, nothing seen":     {dead(surplus, containing()), "dismiss"},
		"surplus and an archive":    {dead(surplus, containing("a.mkv", "b.r00")), "dismiss"},
		"surplus, not scanned":      {dead(surplus, containing("a.mkv", "b.mkv")), "hold"},
		"surplus and its sample":    {dead(surplus, containing("a.mkv", "b.mkv"), scanned(cut("a.mkv"), cut("b.mkv", media.Rejection{Reason: "Sample"}))), "dismiss erase"},
		"surplus and another cut":   {dead(surplus, containing("a.mkv", "b.mkv"), scanned(cut("a.mkv"), cut("b.mkv"))), "dismiss"},
		"surplus spelt otherwise":   {dead(surplus, containing("e\u0301.mkv", "b.mkv"), scanned(cut("\u00e9.mkv"), cut("b.mkv", media.Rejection{Reason: "Sample"}))), "dismiss erase"},
		"surplus in both spellings": {dead(surplus, containing("\u00e9.mkv", "e\u0301.mkv"), scanned(cut("\u00e9.mkv", media.Rejection{Reason: "Sample"}))), "dismiss"},
		"surplus pack":              {dead(surplus, heldPack, containing("1.mkv", "2.mkv"), scanned(held(1), held(2))), "dismiss erase"},
		"surplus pack, one lacking": {dead(surplus, episodes(held(1).Episodes[0], media.Episode{ID: 2})), "manual"},
		"surplus pack and one more": {dead(surplus, heldPack, containing("1.mkv", "3.mkv"), scanned(held(1), episodeFile(3))), "manual"},
		"sample and an archive":     {dead(sample, containing("sample.mkv", "a.rar")), "manual"},
		"dead, marked keep":         {dead(markedKeep), "manual"},
		"malware, marked keep":      {dead(malware, markedKeep), "manual"},
		"malware, sharer kept":      {dead(malware, shared, func(i *Item) { i.SharerKept = true }), "manual"},
		"sample":                    {dead(sample), replaced},
		"sample, seeding its duty":  {dead(sample, private, goalUnmet), kept},
		"sample the app may erase":  {dead(sample, shared, stopped), "manual"},
		"by id":                     {dead(holding(film, media.Candidate{Path: "a.nfo"})), "import"},
		"by id, not scanned":        {dead(finished(byIDRemark)), "hold"},
		"by id, with a program":     {dead(holding(film, media.Candidate{Path: "a.mkv.exe", TitleID: 7})), "manual"},
		"by id, two videos":         {dead(holding(film, film)), "manual"},
		"by id, another film":       {dead(holding(media.Candidate{Path: "a.mkv", TitleID: 8})), "manual"},
		"by id, rejected":           {dead(holding(media.Candidate{Path: "a.mkv", TitleID: 7, Rejections: []media.Rejection{{Reason: "No audio"}}})), "manual"},
		"by id, not out":            {dead(holding(film), func(i *Item) { i.HomeRelease.Undated = true }), "manual"},
		"by id, has a file":         {dead(holding(film), func(i *Item) { i.HasFile = true }), "manual"},
		"by id, a whole pack":       {dead(holding(episodeFile(2), episodeFile(1)), pack), "import"},
		"by id, an unasked episode": {dead(holding(episodeFile(1), episodeFile(3)), pack), "manual"},
	} {
		if got := fate(Decide([]Item{c.item}, now)[0]); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if twins := Decide([]Item{dead(holding(film)), dead(holding(film))}, now); twins[0].Action != Import || twins[1].Action != Manual {
		t.Errorf("two downloads of one film: got %s and %s", twins[0].Action, twins[1].Action)
	}
}

// The generator labels what it made, so the properties do not lean on the code's own idea of what is protected.
func TestNothingProtectedOrUnknownIsRemoved(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 49))
	plights := []struct {
		name string
		set  trait
	}{
		{"dead", func(*Item) {}}, {"surplus", finished(surplusRemark)}, {"sample", finished("Sample")}, {"malware", finished(malwareRemark)},
		{"by id", holding(media.Candidate{Path: "a.mkv", TitleID: 7})},
		{"blameless", finished("Not enough free space")}, {"blameless", finished("[x] is not a valid local path.")}, {"blameless", finished("Failed to import movie")},
		{"blameless", func(i *Item) { i.Swarm.Stalled = 3 + random.IntN(50) }},
		{"blameless", func(i *Item) { i.Client.Status.Connection = media.Disconnected }},
		{"blameless", func(i *Item) { i.Transfer.LastActivity = hoursAgo(random.IntN(24)) }},
		{"blameless", func(i *Item) { i.Transfer.State = media.TransferFailed }},
	}
	seen := map[string]int{}
	for range 30_000 {
		plight := plights[random.IntN(len(plights))]
		item := dead(plight.set)
		maybe := func(oneIn int, set trait) bool {
			chosen := random.IntN(oneIn) == 0
			if chosen {
				set(&item)
			}
			return chosen
		}
		complete := item.Transfer.Progress == 1
		notPublic := maybe(3, private) || maybe(3, privacyUnknown)
		met := !maybe(3, goalUnmet) && maybe(2, goalMet) && !maybe(5, ruleUnmet) && !maybe(8, ruleUnread) && complete
		halted := complete && maybe(3, stopped)
		sharing := maybe(5, shared)
		protected := maybe(10, inLibrary) || sharing || notPublic && !met
		sharersUnread := maybe(10, func(i *Item) { i.SharersUnread = true })
		unknown := sharersUnread || plight.name != "blameless" && maybe(10, noClient)
		rejected := plight.name == "surplus" || plight.name == "sample"
		unexplained := rejected && (maybe(8, containing("a.mkv", "a.rar")) || maybe(8, contentsUnread) || maybe(8, containing("a.mkv", "Extras/b.mkv")))
		unknown = unknown || unexplained
		spared := item.Transfer != nil && maybe(12, markedKeep) || maybe(12, clientUnread)
		untouchable := plight.name == "surplus" && maybe(8, noLibraryFile) || maybe(12, func(i *Item) { i.Manager.Unread = true }) || maybe(12, func(i *Item) { i.ClaimsUnread = true }) ||
			maybe(12, func(i *Item) { i.Claimed = true }) || maybe(12, func(i *Item) { i.Progress.Added = 0 })
		readOnly := maybe(20, func(i *Item) { i.ReadOnly = true })

		d := Decide([]Item{item}, now)[0]
		seen[fate(d)]++
		var broken string
		switch {
		case readOnly && d.Action.Acts():
			broken = "changed a read-only instance"
		case spared:
			if d.Action.Acts() {
				broken = "changed what is or may be marked keep"
			}
		case !d.Action.Removes() && (d.Erase || d.Blocklist) || d.Action != Import && d.Imports != nil:
			broken = "does more than its action says"
		case plight.name == "malware" && sharersUnread:
			if d.Action.Acts() {
				broken = "erased what a torrent that is marked keep may share"
			}
		case plight.name == "malware":
			if !readOnly && (d.Action != Purge || !d.Erase || d.Blocklist != (item.Progress.Added != 0)) {
				broken = "spared malware"
			}
		case d.Action.Removes() && (untouchable || plight.name == "blameless" || plight.name == "by id"):
			broken = "removed what is blameless or unreadable"
		case d.Erase && (protected || unknown):
			broken = "erased what is protected or unknown"
		case d.Blocklist && halted && (protected || unknown):
			broken = "let the app erase a stopped torrent"
		case !protected && !unknown && !untouchable && !readOnly && plight.name != "blameless" && !d.Erase && d.Action != Import:
			broken = "left what nothing protects"
		}
		if broken != "" {
			t.Fatalf("%s (%s, %s): %+v with %+v", broken, plight.name, fate(d), item, item.Transfer)
		}
	}
	for _, want := range []string{"replace erase blocklist search[7]", "replace blocklist search[7]", "dismiss", "dismiss erase", "import", "hold", "manual", "wait"} {
		if seen[want] < 100 {
			t.Errorf("only %d cases ended as %q", seen[want], want)
		}
	}
}

func BenchmarkDecide500(b *testing.B) {
	var items []Item
	for i := range 500 {
		items = append(items, dead([]trait{private, finished(surplusRemark), finished(malwareRemark)}[i%3]))
	}
	for b.Loop() {
		Groups(Decide(items, now))
	}
}
