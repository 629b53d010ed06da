package jellyfin

import (
	"slices"
	"strconv"
	"strings"
)

const (
	embyServerID   = "e3b1c0de5e2f4e2b9a00000000000001"
	embyUserIDs    = "e3b1c0de5e2f4e2b9a000003"
	embyLibraryIDs = "e3b1c0de5e2f4e2b9a000002"
)

// decimalRanges give each kind of thing its own range of Emby's ids, the highest first.
// An item's id is one more than on Plex, where it is another item's.
var decimalRanges = []struct {
	kind   string
	offset int64
}{
	{kind: otherIDs, offset: 30_000_000_000},
	{kind: personIDs, offset: 20_000_000_000},
	{kind: seasonIDs, offset: 10_000_000_000},
	{kind: itemIDs, offset: 1},
}

// Libraries and playlists have ids below every item's.
const (
	firstPlaylist = 100
	firstItem     = 1_000_000
)

// toDecimal returns Emby's id for one of Jellyfin's, and any other text as it is.
func toDecimal(id string) string {
	switch {
	case !isGUID(id):
		return id
	case strings.HasPrefix(id, userIDs):
		return guid(embyUserIDs, numberOf(userIDs, id))
	case strings.HasPrefix(id, libraryIDs):
		return strconv.Itoa(numberOf(libraryIDs, id))
	case strings.HasPrefix(id, playlistIDs):
		return strconv.Itoa(firstPlaylist + numberOf(playlistIDs, id))
	}

	for _, r := range decimalRanges {
		if strings.HasPrefix(id, r.kind) {
			return strconv.FormatInt(r.offset+int64(numberOf(r.kind, id)), 10)
		}
	}
	return id
}

// fromDecimals is the inverse for a list with commas, and false if any of it is no number.
func fromDecimals(list string) (string, bool) {
	var ids []string
	for text := range strings.SplitSeq(list, ",") {
		number, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return "", false
		}
		ids = append(ids, fromDecimal(number))
	}
	return strings.Join(ids, ","), true
}

func fromDecimal(number int64) string {
	if number >= firstItem {
		for _, r := range decimalRanges {
			if number >= r.offset {
				return guid(r.kind, int(number-r.offset))
			}
		}
	}
	if number >= firstPlaylist {
		return guid(playlistIDs, int(number-firstPlaylist))
	}
	return guid(libraryIDs, int(number))
}

func embyLibraryGUID(id string) string { return guid(embyLibraryIDs, numberOf(libraryIDs, id)) }

// embyAnswer rewrites one of Jellyfin's answers as Emby gives it.
type embyAnswer struct {
	fields  []string
	undated bool
}

func (a embyAnswer) convert(body any) any {
	switch body := body.(type) {
	case string:
		return toDecimal(body)
	case []object:
		for _, row := range body {
			a.convert(row)
		}
	case object:
		if _, isItem := body["LocationType"]; isItem {
			a.trimItem(body)
		}
		delete(body, "StartIndex")

		for name, value := range body {
			if value == nil {
				delete(body, name)
			} else {
				body[name] = a.convert(value)
			}
		}
	}
	return body
}

func (a embyAnswer) trimItem(item object) {
	for _, field := range []string{"ProductionYear", "OfficialRating", "CommunityRating", "Status"} {
		if !slices.Contains(a.fields, field) {
			delete(item, field)
		}
	}

	if tags, asked := item["Tags"].([]string); asked {
		named := []object{}
		for i, tag := range tags {
			named = append(named, object{"Name": tag, "Id": i + 1})
		}
		item["TagItems"] = named
		delete(item, "Tags")
	}

	delete(item, "MediaSourceCount")
	sources, _ := item["MediaSources"].([]object)
	for _, source := range sources {
		source["ItemId"] = source["Id"]
		source["Id"] = "mediasource_" + toDecimal(source["Id"].(string))
	}

	if data, forUser := item["UserData"].(object); forUser {
		if a.undated || !slices.Contains(a.fields, "UserDataPlayCount") {
			data["PlayCount"] = 0
		}
		if a.undated || !slices.Contains(a.fields, "UserDataLastPlayedDate") {
			delete(data, "LastPlayedDate")
		}
	}
}
