// Package seerr simulates Seerr 3.1, and on request Jellyseerr 2.3 or Overseerr 1.35. It is
// written from their source and from recordings of Seerr, which a test replays against it.
// All of its data is authored.
//
// Its titles are those that the simulated Radarr and Sonarr can look up. A show's TMDB id is its
// TVDB id plus 100000, so The Lighthouse Ledger is 910001. An approved request is added to the
// library and searched for at once. Each step then scans the library, which moves a title's
// status on and completes its requests. A title in the library is tracked without a request.
//
// # Discovery
//
// TMDB's lists are made of the seeded titles, never the generated ones. Popular is by rating, and
// trending is the newest that are out. Recommendations share a director or an actor, and similar
// titles a genre. People and collections are those that the titles name.
//
// # Seeded data
//
//	servers   Radarr 0; Radarr 4K 1 (the same library, Ultra-HD, /archive); Sonarr 0; no 4K Sonarr
//	settings  Jellyfin; partial requests on, Specials off
//	users     1 owner (admin); 2 guest (2 movies and 2 seasons a week, none used; may report problems);
//	          3 has no name; 4 viewer (no rights); 5 has an email address as username
//	requests  1 Nosferatu, by 1, completed, 400 days old
//	          2 Big Buck Bunny, by 2, completed, 200 days
//	          3 The Lighthouse Ledger seasons 1 and 2, by 2, approved and partly there, 60 days
//	          4 Shopping Hour season 1, by 2, declined, 30 days
//	          5 Night of the Living Dead, by 2, approved and missing, 20 days
//	          6 Steamboat Bill, Jr., by 1, failed, 5 days
//	          7 Tears of Steel, by 5, approved and downloading, 2 days
//	          8 The Gold Rush, by 3, pending, 1 day
//	titles    Reefer Madness is blocklisted; Metropolis has an open video issue
//
// # Controls
//
//	Put(Request)              a request in any state, handed to nobody: approved, it is unrouted
//	Approve, Retry            as a manager does in Seerr, hand-off included
//	Watchlist, PlexWatchlist  put titles on a user's watchlist
//	Filed, Delete             every request; remove one
//	Pin(Title, Status)        a status that scans leave alone, and so can be stale
//	HandedOn                  how many requests have reached a server
//	DropTVDB, DropSeason      make TMDB lack what TheTVDB has
//	Know(Other)               a person or a collection besides those that the titles name
//	SetList(route, titles)    what TMDB lists for trending, similar and so on
//	SetRatings(Title, …)      a title's age ratings by country, in place of its American one
//	Blocklist, Report, Issues
//	UseUpQuota(user)
//	Configure(func(*Settings)) flavour, flags, CSRF, the region, a TMDB outage, and each server's default and health
//
// The host's Requests, Writes, Intercept and Stop work as for every app.
//
// # Left out
//
// Sign-in, keywords, watch providers, lists of issues, comments, the blocklist's routes, override rules,
// notifications, changes to settings, and the caches that keep a stopped service looking alive for a while.
package seerr
