package pvr

import (
	"slices"

	"bosun/internal/testkit/replay"
)

// anyValue allows any value in these places, as long as there is one where the recording has one.
func anyValue(reason string, places ...string) (differences []replay.Difference) {
	for _, place := range places {
		differences = append(differences, replay.Difference{Field: place, ValueOnly: true, NotZero: true, Reason: reason})
	}
	return differences
}

const (
	fromMetadata = "The metadata service makes it up, and the app passes it on."
	fromClock    = "It follows from the time of day."
	fromFiles    = "It follows from the files and disks, which in the recordings were a few megabytes."
)

// unread allows anything in places that have the name of a field that bosun reads elsewhere.
func unread(places ...string) (differences []replay.Difference) {
	for _, place := range places {
		differences = append(differences, replay.Difference{Field: place, Reason: "bosun does not read it here."})
	}
	return differences
}

var sharedDifferences = slices.Concat(
	anyValue(fromMetadata, "ratings"),
	anyValue(fromClock, "added", "date", "dateAdded", "lastSearchTime", "queued", "started", "ended", "time"),
	anyValue(fromClock, "/api/v3/release ageMinutes", "estimatedCompletionTime", "timeleft"),
	anyValue(fromFiles, "size", "sizeleft", "sizeOnDisk", "freeSpace", "totalSpace", "mediaInfo"),
	anyValue("It names the version.", ".version", "/api/v3/system/backup name", "/api/v3/system/backup path"),
	unread("data.ageMinutes", "data.customFormatScore", "data.indexerFlags", "/api/v3/history customFormats", "body.type", "/api/v3/customformat label"),
	[]replay.Difference{
		{Field: "overview", Reason: fromMetadata},
		{Field: "certification", Reason: fromMetadata},
	},
)

// Each app has these in other recordings.

func problemLinks(in ...int) replay.Difference {
	return replay.Difference{In: in, Field: ".type", ValueOnly: true, Reason: "It links to the RFC that the version of .NET prefers."}
}

func metadataWriters(in int) replay.Difference {
	return replay.Difference{In: []int{in}, Field: replay.Body, Reason: "The simulator has one of the five built-in metadata writers, which bosun only lists."}
}

func mountOrder(in ...int) replay.Difference {
	return replay.Difference{
		In: in, Field: replay.Body, Ties: &replay.Ties{Alike: "label", By: []string{"path"}},
		Reason: "Sonarr lists mounts in the system's order.",
	}
}

func queueTies(field string, in ...int) replay.Difference {
	return replay.Difference{
		In: in, Field: field, Ties: &replay.Ties{Alike: "status", By: []string{"title", "episodeId"}},
		Reason: "Downloads that have the same time left come in the client's order, which is none.",
	}
}

func startedAtOnce(in ...int) []replay.Difference {
	const reason = "A free worker sometimes takes a command before the answer is written. In the simulator that takes a step."
	return []replay.Difference{{In: in, Field: ".status", ValueOnly: true, Reason: reason}, {In: in, Field: ".started", Reason: reason}}
}

func progressMessage(in int) replay.Difference {
	return replay.Difference{In: []int{in}, Field: ".message", Reason: "A running command says what it is doing, which bosun only quotes."}
}

func olderBackup(in int) replay.Difference {
	return replay.Difference{
		In: []int{in}, Field: replay.Body, Without: map[string][]string{"type": {"scheduled"}},
		Reason: "The simulated app has run long enough to have made a backup by itself.",
	}
}

func metadataAddress(in int) replay.Difference {
	return replay.Difference{In: []int{in}, Field: ".message", ValueOnly: true, Reason: "It goes on to quote the stand-in's address."}
}

func unrecordedHistory(in int) replay.Difference {
	return replay.Difference{In: []int{in}, Field: ".totalRecords", ValueOnly: true, Reason: "It counts trials that were not recorded."}
}

var sonarrDifferences = slices.Concat(
	anyValue(fromMetadata, "network", "airDate", "finaleType", "tmdbId"),
	anyValue(fromMetadata, "episode.tvdbId", "episodes.tvdbId", "/api/v3/episode .tvdbId", "/api/v3/calendar .tvdbId", "/api/v3/wanted .records.tvdbId"),
	unread("data.tvdbId", "data.releaseType", "body.files.seasonNumber", "body.files.releaseType", "/api/v3/release .imdbId", "/api/v3/blocklist languages"),
	startedAtOnce(102, 130, 217, 222),
	[]replay.Difference{
		problemLinks(40, 155, 280),
		metadataWriters(50),
		mountOrder(57, 229),
		queueTies("records", 87, 284),
		queueTies(replay.Body, 171),
		progressMessage(150),
		olderBackup(158),
		metadataAddress(168),
		unrecordedHistory(286),

		{Field: "absoluteEpisodeNumber", Reason: "The stand-in numbered only the anime. TVDB numbers other series too."},
		{In: []int{63}, Field: "airDateUtc", ValueOnly: true, Reason: "The simulator's specials are weekly."},
		{In: []int{66, 242, 246}, Field: ".runtime", ValueOnly: true, Reason: "The stand-in knew the length of episodes that had not aired. TVDB often does not."},
		{
			In: []int{64}, Field: replay.Body, Ties: &replay.Ties{Alike: "seriesId", By: []string{"seasonNumber", "episodeNumber"}},
			Reason: "Episodes come in the metadata service's order, and the stand-in put this special last.",
		},
		{
			In: []int{99, 104}, Field: replay.Body, Ties: &replay.Ties{Alike: "downloadId", By: []string{"path"}},
			Reason: "A scan lists files in the file system's order.",
		},
		{In: []int{94}, Field: ".name", ValueOnly: true, Reason: "The simulator knows a sample by its name, and the app by its running time."},
		{In: []int{109}, Field: ".releaseGroup", Reason: "A file without a group has an empty one, which bosun reads as none."},
		{In: []int{89}, Field: ".records", Reason: "The page ends among downloads that have the same time left."},
	},
)

var radarrDifferences = slices.Concat(
	anyValue(fromMetadata, "studio", "personName"),
	[]replay.Difference{{In: []int{225}, Field: "message", ValueOnly: true, Reason: "It quotes what the stand-in had sent."}},
	unread("data.imdbId", "data.tmdbId", "data.indexerId", "/api/v3/history movie.movieFile", "/api/v3/blocklist movie.movieFile"),
	startedAtOnce(87, 216, 219),
	[]replay.Difference{
		problemLinks(39, 130, 263),
		metadataWriters(49),
		queueTies("records", 77, 270),
		progressMessage(125),
		olderBackup(133),
		metadataAddress(143),
		unrecordedHistory(271),

		{
			In: []int{154}, Field: replay.Body, Reason: "The simulator runs no chores by itself.",
			Without: map[string][]string{"name": {
				"RefreshMonitoredDownloads", "ProcessMonitoredDownloads", "CheckHealth", "RefreshCollections", "MessagingCleanup", "ImportListSync", "RssSync",
			}},
		},
		{
			In: []int{214}, Field: "rejections",
			Reason: "For some seconds after a manual import, the app still rejects that release as being in the queue too.",
		},
	},
)
