// Package sim is a stateful simulator of a whole stack, for tests and for the demo. It is written
// from the apps' documents, source and recordings, keeps their traps, and shares no code with
// bosun's adapters. All of its data is authored. The tests named
// replay_* hold it to the recordings. This page is about Sonarr 4, Radarr 6 and
// Prowlarr 2; each other app is described in its own package.
//
//	stack, err := sim.Start(sim.Options{})
//	defer stack.Close()
//	stack.Env()    // SONARR_URL=…, SONARR_API_KEY=…, and so on
//	stack.Settle() // let commands run and downloads arrive
//
// # Controls
//
// Each [App] has URL and Key, and:
//
//	Requests, Writes, BytesSent   what it was asked and how much it answered
//	Intercept(f)                  hang, fail or drop answers; f may flush, hijack or abort
//	Handler, Stop, SetVersion
//	ExpireReleases                forget search results, as 30 minutes on Options.Now also does
//	SpeakGerman                   translate what the real apps translate
//	DiskFiles                     every path on its disk, downloads included
//	ResizeFile, RemoveFile        change the disk behind the app's back; ResizeFile also creates
//	SetUnreadable(folder)         have the folder browser list it as empty
//	SetFreeSpace(path, bytes)     of the mount holding path: /, /downloads, /media or /archive
//
// [Stack.OfferMovie] and [Stack.OfferSeries] add to what can be looked up. To set a recycle bin or
// turn off redownloading, PUT config/mediamanagement/1 or config/downloadclient/1.
//
// [Stack.SnagMovie] and [Stack.SnagEpisodes] put a download into any [pvr.Plight]; see also
// [Stack.ClearQueues], [Stack.SetImports] and [Stack.CutOffTorrents].
//
// [Stack.Films] and [Stack.Shows] change things behind bosun's back:
//
//	Tag, Enqueue, Renumber        tag a title, put it in the queue, give every record another's id
//	SetReadOnly, DelayDeletions   make deletions fail or take a while
//	SetMetadataDown               make lookups fail with a 503
//	Unmount, Remount              leave a root folder as an empty mount point
//	LoseRoot                      take the root folder away too
//
// [Stack.StreamTitle] has someone watch a title.
//
// [Stack.EditDescription] changes a title's genres, age rating or people in every app, and
// [Stack.AddComedies] adds three films rated G. Among the films with files, The General and Big Buck
// Bunny are comedies rated G, Salt & Cinder is R, Die Straße has no rating and Potemkin is NR.
// Of the series, Café Meridian is TV-G, Fjørd Patrol TV-MA and Straße der Uhren has none.
//
// # Time
//
// Nothing moves between steps. A command starts at one step and acts and completes at the next;
// Sonarr starts three at a time and Radarr two. Five minutes after its end it leaves the list and
// loses its message and result; after a day it is 404. A grab is in the history and the queue at
// once, downloads for three steps and is imported at the fourth. A new series has no episodes
// until its RefreshSeries has run. A deleted title's folder goes at the next step or the next
// look in the folder browser. A manual import
// takes a download off the queue only if one command, given its downloadId, imports all its items.
//
// Settle also finishes and imports the seeded downloads marked "downloading" below, which take 61
// steps. Settle first if a test compares the disk before and after.
//
// # Settings of Sonarr and Radarr
//
//	root folders   1 /media/tv, 2 /archive/tv; 1 /media/movies, 2 /archive/movies
//	profiles       1 Any (no upgrades), 4 HD-1080p (cutoff WEB 1080p), 5 Ultra-HD,
//	               6 HD - 720p/1080p (cutoff Bluray-1080p)
//	tags           1 favourites, 2 kids, 3 4k, 4 anime (Sonarr) or silent (Radarr)
//	indexers       1 Lantern News (usenet), 2 Harbour Tracker, 3 Open Reel, 4 Night Owl (RSS only),
//	               each named "… (Prowlarr)"
//	clients        qBittorrent, SABnzbd (changeCategory is a 500), Seedbox (unreachable)
//	health         one warning, one error
//
// # Radarr's library, by id
//
// Monitored, HD-1080p and in /media/movies unless noted. Tags are in brackets.
//
//	1   Nosferatu (1922), tmdb 653      file; upgraded and renamed in the history; alternate titles [1 4]
//	2   Metropolis (1927)               HDTV-720p file, cutoff unmet; profile 6 [4]
//	3   The General (1926)              file that a rename changes, in "General, The (1926)" [1 4]
//	4   Night of the Living Dead (1968) missing; two failed downloads, both on the blocklist
//	5   Sintel (2010)                   file; Ultra-HD, archive [3]
//	6   Big Buck Bunny (2008)           file [2]
//	7   Tears of Steel (2012)           queue: downloading (usenet)
//	8   The Cabinet of Dr. Caligari     queue: stalled (status warning) [4]
//	9   His Girl Friday (1940)          queue: importBlocked; scans to one importable file
//	10  Charade (1963)                  file; queue: importPending, scan says "Not an upgrade" [1]
//	11  Detour (1945)                   queue: delay
//	12  The Kid (1921)                  queue: downloadClientUnavailable [2 4]
//	13  Safety Last! (1923)             queue: paused; its errorMessage quotes secrets [4]
//	14  London After Midnight (1927)    missing; every release is rejected [4]
//	15  L'Été des méduses (2016)        file; also "The Jellyfish Summer"
//	16  Mała Latarnia (2018)            file; also "The Little Lighthouse" [2]
//	17  Rødby Ferry (2019)              missing; an ignored download in the history; profile 6
//	18  Die Straße (1923)               DVD file; Any [4]
//	19  Salt & Cinder (2021)            WEBDL-1080p file, cutoff unmet; Ultra-HD, archive [3]
//	20  Ebb/Flow (2014)                 file
//	21  Броненосец Потёмкин (1925)      file; also "Battleship Potemkin" [4]
//	22  Alice in Wonderland (1903)      unmonitored, file; Any, archive [2]
//	23  Alice in Wonderland (1915)      unmonitored, missing; Any, archive
//	24  Winter Signal                   in cinemas 40 days ago, digital in 3 days, physical in 30
//	25  The Glass Orchard               unreleased: in cinemas in 5 days
//
// Collection 1, Open Movie Collection, is 5, 6, 7 and Elephants Dream. Not in the library:
// Sherlock Jr. (1924, tmdb 992, tt0015324), Sherlock Holmes (1922), The Gold Rush (962),
// Steamboat Bill, Jr. (25768), A Trip to the Moon (775), Elephants Dream (9761), Reefer Madness
// (37833, on the exclusion list), Keaton's Our Hospitality (701) and The Navigator (32318), Murnau's
// Faust (10728) and Sunrise (631), and Lang's Destiny (29267, with no age rating).
// For what Radarr suggests, see [pvr.Suggestions].
//
// # Sonarr's library, by id
//
// TVDB ids are 810000 plus the id. Episode ids are in brackets.
//
//	1  The Lighthouse Ledger  a special [1]; season 1 [2-7] complete, E01 upgraded and renamed in the
//	                          history; season 2 [8-15]: E01-02 files, E03 missing with two blocklist
//	                          rows, E04 downloading, E05 airs tomorrow at 23:30 UTC
//	2  Copper & Tide          season 1 [16-20]: one file holds E01-E02; a rename changes it, E03 and
//	                          E04; season 2 [21-24] is a downloading pack of four queue rows
//	3  Fjørd Patrol           [25-30] profile 6; E01-03 cutoff unmet, E04 stalled, E05 paused,
//	                          E06 missing with an ignored download
//	4  Café Meridian          [31-38] E01-02 files; E03 and E04 are one importBlocked download of two
//	                          importable files; E05 airs in three days at 00:15 UTC, its airDate
//	                          being the day before
//	5  Signal/Noise           [39-42] complete; E02 has a download that is "Not an upgrade"
//	6  星の郵便局              [43-48] anime, also "The Star Post Office"; E01-04 files, E05 delay,
//	                          E06 downloadClientUnavailable
//	7  Straße der Uhren       [49-58] unmonitored, Any, archive; S01E01-02 files; S02E05 airs in four days
//	8  Biały Młyn             archive, also "The White Mill"; season 1 [59-61] complete,
//	                          season 2 [62-65] missing
//
// Not in the library: The Cartographers' Club (810101; a special and two seasons of four), Orbit
// Kitchen (810102; airing), Moss Valley Vets (810103), The Lighthouse Ledger: Origins (810104) and
// Shopping Hour (810105, on the exclusion list).
//
// Both queues also hold "Backyard.Astronomy…", a finished download that matches nothing.
// Movies 15 and 21 and season 1 of series 8 came as torrents that still seed: see [Downloads].
// Generated titles follow the seeded ones, with TMDb or TVDB ids from 2000000.
//
// # Releases
//
// A search returns 38 rows, by quality and so with rejected ones first: nine qualities from four groups, judged against
// the profile, the file, the queue and the blocklist. All are rejected for an item whose file or
// download meets the cutoff, or that is not out yet. The last two are always rejected and cannot be
// grabbed: "…-DEADLINK" gives 409 and "Unrelated.Home.Video…" 404.
//
// On [Stack.Films] and [Stack.Shows]:
//
//	BreakIndexers    searches lack their rows and still succeed; health says so a little later
//	SetClientsDown   their downloads leave the queue, a grab is a 500, and a search completes without queueing anything
//	OfferNumbered    an anime or a daily show, whose releases a standard series rejects
//	Publish          give a title just these releases, each with what becomes of it
//
// [Stack.UseOneTracker] does the like for Prowlarr, and puts it in the way of the other two's searches.
//
// # Prowlarr
//
// Indexers: 1 Lantern News (usenet), 2 Harbour Tracker (Cardigann), 3 Open Reel, 4 Night Owl (backed
// off for six hours) and 5 Dusty Shelf (disabled). Each working one finds twelve releases for any
// query, and none for a query with the word "nothing".
//
// # Left out
//
// JSON is compact, not indented. Providers and profiles are read-only. There are no provider
// tests, restores, logs, restarts, SignalR or RSS grabs, and a rescan does not adopt new files.
package sim
