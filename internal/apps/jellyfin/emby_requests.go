package jellyfin

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"bosun/internal/apps/upstream"
)

// emby is the part of the adapter that only Emby needs.
type emby struct{ client *Client }

// Emby's lists leave these out unless they are asked for. A play count is then 0, whatever the truth.
var (
	embyItemFields = []string{"ProductionYear", "OfficialRating", "CommunityRating", "Status", "PartCount"}
	embyUserFields = []string{"UserDataPlayCount", "UserDataLastPlayedDate"}
)

func (e emby) authorize(r *http.Request) {
	r.Header.Set("X-Emby-Token", e.client.instance.APIKey.Reveal())
}

// embyMarked knows no 404: Emby's is not documented, and cannot be told from a proxy's.
func embyMarked(reply upstream.Reply) bool {
	return reply.Succeeded() && (reply.Has("PlaybackPositionTicks", "ItemAddedCount") || isDecimal(reply.Text("Id")))
}

// embyBare takes a 204, or the 200 that Emby documents. A proxy sends an empty 200 too, so that needs a header of Emby's.
func embyBare(reply upstream.Reply) bool {
	fromEmby := reply.Header.Get("Private-Network-Access-Id") != "" || strings.Contains(reply.Header.Get("Server"), "DLNADOC")
	return bare(reply) || reply.Succeeded() && fromEmby
}

// translate words one of Jellyfin's requests as Emby takes it.
func (e emby) translate(r upstream.Request) upstream.Request {
	q := embyQuery(r.Query)
	underUser := func(path string) string {
		user := q.Get("UserId")
		q.Del("UserId")
		return "Users/" + user + "/" + path
	}

	first, rest, _ := strings.Cut(r.Path, "/")
	switch {
	case r.Path == "Items" && q.Has("UserId"):
		r.Path = underUser("Items")
	case r.Path == "UserItems/Resume":
		q.Set("Recursive", "true")
		q.Set("MediaTypes", "Video")
		r.Path = underUser("Items/Resume")
	case first == "UserItems":
		r.Path = underUser("Items/" + rest)
	case first == "UserPlayedItems":
		r.Path = underUser("PlayedItems/" + rest)
	case strings.HasSuffix(r.Path, "/Refresh"):
		q.Set("Recursive", "true")
	case strings.HasSuffix(r.Path, "/AdditionalParts"):
		q.Set("Fields", "Path")
	}

	if !strings.HasSuffix(e.client.instance.URL.Path, "/emby") {
		r.Path = "emby/" + r.Path
	}
	r.Query = q
	return r
}

// embyQuery joins each list with commas, and leaves out what Emby does not have.
func embyQuery(jellyfin url.Values) url.Values {
	q := url.Values{}
	for name, values := range jellyfin {
		switch name {
		case "excludeLocationTypes", "enableResumable":
			// Placeholders and repeats are dropped from the answer.
		case "fields":
			q.Set("Fields", embyFields(values, jellyfin.Has("userId")))
		case "collapseBoxSetItems":
			// The first is documented, and other clients rely on the second.
			q["GroupItemsIntoCollections"] = values
			q["CollapseBoxSetItems"] = values
		case "fillWidth":
			q["MaxWidth"] = values
		case "fillHeight":
			q["MaxHeight"] = values
		case "format":
			q.Set("Format", strings.ToLower(values[0]))
		default:
			q.Set(strings.ToUpper(name[:1])+name[1:], strings.Join(values, ","))
		}
	}

	if jellyfin.Has("userId") && jellyfin.Has("limit") && !q.Has("Fields") {
		q.Set("Fields", embyFields(nil, true))
	}
	return q
}

func embyFields(asked []string, forUser bool) string {
	fields := slices.Concat(asked, embyItemFields)
	if forUser {
		fields = append(fields, embyUserFields...)
	}

	fields = slices.DeleteFunc(fields, func(field string) bool { return field == "MediaSourceCount" })
	return strings.Join(fields, ",")
}
