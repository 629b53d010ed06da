package jellyfin

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// maxPeopleSearched bounds the answer to a search for part of a name, which may be one letter of it.
const maxPeopleSearched = 5000

var _ media.Describer = (*Client)(nil)

// credit is one person's part in a title.
type credit struct {
	Name, Type string
}

func (b *baseItem) credited(role string) []string {
	var names []string
	for _, person := range b.People {
		if person.Type == role {
			names = lists.AppendNew(names, person.Name)
		}
	}
	return names
}

func withPoster(q url.Values) url.Values {
	q.Set("enableImages", "true")
	q.Set("enableImageTypes", "Primary")
	q.Set("imageTypeLimit", "1")
	return q
}

// title reads the record of one film or series.
func (c *Client) title(ctx context.Context, id string, fields ...string) (*baseItem, error) {
	if !c.isID(id) {
		return nil, mediaserver.NotAnID(c.instance.Name)
	}

	q := withPoster(query("Movie Series", "ids", id))
	q["fields"] = fields
	found, _, err := c.page(ctx, q, 0, 1)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 || found[0].ID != id {
		return nil, mediaserver.Gone(c.instance.Name, id)
	}
	return &found[0], nil
}

// Details implements media.Describer.
func (c *Client) Details(ctx context.Context, id string) (media.Details, error) {
	title, err := c.title(ctx, id, "People", "Genres", "Overview", "CustomRating")
	if err != nil {
		return media.Details{}, err
	}

	cast := title.credited("Actor")
	return media.Details{
		Overview:  mediaserver.Overview(title.Overview),
		Genres:    redact.Names(title.Genres),
		AgeRating: title.ageRating(""),
		Directors: redact.Names(title.credited("Director")),
		Cast:      redact.Names(cast[:min(len(cast), mediaserver.MainCast)]),
	}, nil
}

// Filmographies implements media.Describer.
func (c *Client) Filmographies(ctx context.Context, name string) ([]media.Filmography, error) {
	if media.NameKey(name) == "" {
		return nil, nil
	}

	var people struct{ Items []baseItem }
	q := url.Values{"searchTerm": {personSearchTerm(name)}, "enableImages": {"false"}, "limit": {strconv.Itoa(maxPeopleSearched)}}
	if err := c.get(ctx, "Persons", q, &people); err != nil {
		return nil, err
	}

	// Jellyfin drops an id that it cannot parse, and would list every title.
	ids := map[string]string{}
	var names []string
	for _, person := range people.Items {
		if c.isID(person.ID) {
			ids[person.Name] = person.ID
			names = append(names, person.Name)
		}
	}

	var all []media.Filmography
	for _, person := range mediaserver.PeopleMeant(names, name) {
		work := media.Filmography{Name: mediaserver.Name(person)}

		err := c.each(ctx, query("Movie Series", "personIds", ids[person], "fields", "People"), func(b *baseItem) {
			if slices.Contains(b.credited("Director"), person) {
				work.Directed = append(work.Directed, b.ID)
			}
			if slices.Contains(b.credited("Actor"), person) {
				work.ActedIn = append(work.ActedIn, b.ID)
			}
		})
		if err != nil {
			return nil, err
		}

		if len(work.Directed)+len(work.ActedIn) > 0 {
			all = append(all, work)
		}
	}
	return all, nil
}

// personSearchTerm is the longest part of a name that Jellyfin can find. It capitalises all of the term, but only
// the ASCII letters of the names that it has, so any other letter matches only where a name has it as a capital.
func personSearchTerm(name string) string {
	letters := []rune(media.FoldName(strings.TrimSpace(name)))
	for i, letter := range letters {
		if letter > unicode.MaxASCII && (i == 0 || letters[i-1] == ' ') {
			letters[i] = unicode.ToUpper(letter)
		}
	}

	longest := ""
	for part := range strings.FieldsFuncSeq(string(letters), func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLower(r) }) {
		if part := strings.TrimSpace(part); len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

// Similar implements media.Describer.
func (c *Client) Similar(ctx context.Context, id string, limit int) ([]string, error) {
	if !c.isID(id) {
		return nil, mediaserver.NotAnID(c.instance.Name)
	}

	var found struct{ Items []baseItem }
	err := c.get(ctx, "Items/"+id+"/Similar", url.Values{"limit": {strconv.Itoa(limit)}}, &found)
	if fault.HasStatus(err, http.StatusNotFound) {
		return nil, mediaserver.Gone(c.instance.Name, id)
	}
	// Emby's 404 proves nothing, but a list does.
	if fault.Is(err, fault.Unexpected) {
		if _, missing := c.title(ctx, id); fault.Is(missing, fault.StaleReference) {
			return nil, missing
		}
	}
	return lists.Map(found.Items, func(b baseItem) string { return b.ID }), err
}

// Poster implements media.Describer. It looks first, because Jellyfin's 404 for a missing image is like a proxy's.
func (c *Client) Poster(ctx context.Context, id string) (media.Image, error) {
	title, err := c.title(ctx, id)
	if err != nil || title.ImageTags.Primary == "" {
		return media.Image{}, err
	}

	var data []byte
	q := url.Values{"fillWidth": {mediaserver.PosterWidth}, "fillHeight": {mediaserver.PosterHeight}, "quality": {"70"}, "format": {"Jpg"}}
	if err := c.get(ctx, "Items/"+id+"/Images/Primary", q, &data); err != nil {
		return media.Image{}, err
	}
	return mediaserver.Poster(c.instance.Name, data)
}
