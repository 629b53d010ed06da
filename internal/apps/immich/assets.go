package immich

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type assetJSON struct {
	ID       string        `json:"id"`
	Name     string        `json:"originalFileName"`
	Type     string        `json:"type"`
	Created  media.Time    `json:"fileCreatedAt"`
	Favorite bool          `json:"isFavorite"`
	Trashed  bool          `json:"isTrashed"`
	Offline  bool          `json:"isOffline"`
	Duration upstream.Text `json:"duration"`
	Width    int           `json:"width"`
	Height   int           `json:"height"`
	People   []personJSON  `json:"people"`
	Exif     struct {
		City        string `json:"city"`
		Country     string `json:"country"`
		Make        string `json:"make"`
		Model       string `json:"model"`
		Lens        string `json:"lensModel"`
		Description string `json:"description"`
		Size        int64  `json:"fileSizeInByte"`
	} `json:"exifInfo"`
}

type personJSON struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Hidden bool   `json:"isHidden"`
}

func (row *assetJSON) photo() media.Photo {
	return media.Photo{
		ID: row.ID, Name: redact.Name(row.Name), Type: strings.ToLower(redact.Name(row.Type)), Taken: row.Created,
		City: redact.Name(row.Exif.City), Country: redact.Name(row.Exif.Country),
		Favorite: row.Favorite, Seconds: seconds(row.Duration), Size: row.Exif.Size,
	}
}

// seconds reads a duration, which version 2 writes as 0:01:30.500 and version 3 as milliseconds.
func seconds(duration upstream.Text) (total int) {
	if !strings.Contains(string(duration), ":") {
		return int(duration.Int() / 1000)
	}
	for part := range strings.SplitSeq(string(duration), ":") {
		total = total*60 + int(upstream.Text(part).Int())
	}
	return total
}

// Asset reads one photo or video.
func (c *Client) Asset(ctx context.Context, id string) (media.PhotoDetail, error) {
	path, err := route("assets/%s", id)
	if err != nil {
		return media.PhotoDetail{}, err
	}
	var row assetJSON
	if err := c.api.Get(ctx, path, nil, &row); err != nil {
		return media.PhotoDetail{}, err
	}
	if row.ID == "" {
		return media.PhotoDetail{}, c.api.Lacks("the asset")
	}
	detail := media.PhotoDetail{
		Photo: row.photo(), Width: row.Width, Height: row.Height, Trashed: row.Trashed, Offline: row.Offline,
		Camera: redact.Name(row.Exif.Make + " " + row.Exif.Model), Lens: redact.Name(row.Exif.Lens), Description: redact.Message(row.Exif.Description),
	}
	for _, person := range row.People {
		if person.Name != "" && !person.Hidden {
			detail.People = append(detail.People, redact.Name(person.Name))
		}
	}
	return detail, nil
}

// Search reads one page, counted from 1. Immich does not count matches, so the
// total is only those so far, and one more if another page follows.
func (c *Client) Search(ctx context.Context, q media.PhotoQuery, number, size int) (page media.Page[media.Photo], err error) {
	body := struct {
		Query    string     `json:"query,omitzero"`
		FileName string     `json:"originalFileName,omitzero"`
		City     string     `json:"city,omitzero"`
		Country  string     `json:"country,omitzero"`
		Type     string     `json:"type,omitzero"`
		Albums   []string   `json:"albumIds,omitempty"`
		People   []string   `json:"personIds,omitempty"`
		After    media.Time `json:"takenAfter,omitzero"`
		Before   media.Time `json:"takenBefore,omitzero"`
		Favorite bool       `json:"isFavorite,omitzero"`
		WithExif bool       `json:"withExif"`
		Page     int        `json:"page"`
		Size     int        `json:"size"`
	}{q.Showing, q.FileName, q.City, q.Country, strings.ToUpper(q.Type), strings.Fields(q.AlbumID), q.PersonIDs, q.Taken.From, q.Taken.To, q.Favorite, true, number, size}
	request := upstream.Request{Method: http.MethodPost, Path: "search/metadata", Body: body, Harmless: true}
	if q.Showing != "" {
		request.Path = "search/smart"
	}
	var found struct {
		Assets *struct {
			Items []assetJSON   `json:"items"`
			Next  upstream.Text `json:"nextPage"`
		} `json:"assets"`
	}
	if err := c.api.Do(ctx, request, &found); err != nil {
		return page, err
	}
	if found.Assets == nil {
		return page, c.api.Lacks("assets")
	}
	for i := range found.Assets.Items {
		page.Records = append(page.Records, found.Assets.Items[i].photo())
	}
	if page.Total = (number-1)*size + len(page.Records); found.Assets.Next != "" {
		page.Total = number*size + 1
	}
	return page, nil
}

const maxDuplicatesShown = 6

// Duplicates lists the groups of look-alikes, those that waste most first.
func (c *Client) Duplicates(ctx context.Context) ([]media.PhotoDuplicates, error) {
	type groupJSON struct {
		Assets []assetJSON `json:"assets"`
	}
	groups, err := upstream.List(ctx, c.api, upstream.Request{Path: "duplicates"}, func(row *groupJSON) (group media.PhotoDuplicates) {
		slices.SortStableFunc(row.Assets, func(a, b assetJSON) int { return cmp.Compare(b.Exif.Size, a.Exif.Size) })
		for i, asset := range row.Assets {
			if i > 0 {
				group.Spare += asset.Exif.Size
			}
			if i < maxDuplicatesShown {
				group.Names, group.IDs = append(group.Names, redact.Name(asset.Name)), append(group.IDs, asset.ID)
			}
		}
		group.Copies = len(row.Assets)
		return group
	})
	slices.SortStableFunc(groups, func(a, b media.PhotoDuplicates) int { return cmp.Compare(b.Spare, a.Spare) })
	return groups, err
}

const maxPeoplePages = 100

// People lists those who have been named and are not hidden.
func (c *Client) People(ctx context.Context) ([]media.Face, error) {
	faces := []media.Face{}
	for number := 1; number <= maxPeoplePages; number++ {
		var page struct {
			People []personJSON `json:"people"`
			More   bool         `json:"hasNextPage"`
		}
		if err := c.api.Get(ctx, "people", url.Values{"withHidden": {"false"}, "page": {strconv.Itoa(number)}, "size": {"1000"}}, &page); err != nil {
			return nil, err
		}
		if page.People == nil {
			return nil, c.api.Lacks("people")
		}
		for _, person := range page.People {
			if person.Name != "" && !person.Hidden {
				faces = append(faces, media.Face{ID: person.ID, Name: redact.Name(person.Name)})
			}
		}
		if !page.More {
			return faces, nil
		}
	}
	return nil, c.api.Lacks("a last page of people")
}
