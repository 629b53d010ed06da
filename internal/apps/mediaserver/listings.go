package mediaserver

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
	"unique"

	"bosun/internal/cache"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	// MainCast is how many actors a title's details name.
	MainCast = 6
	// MaxContinuing bounds each list of what an account is in the middle of.
	MaxContinuing = 50

	// The size at which posters are asked for.
	PosterWidth  = "200"
	PosterHeight = "300"

	maxPosterBytes = 256 << 10
	maxPeople      = 10
	// A listing's overview is short because one is kept for every title.
	listedOverviewCap = 200
	overviewCap       = 1000
)

// Listings keeps a server's descriptions of its titles, which are the same for every account.
type Listings struct {
	held *cache.Value[[]*media.Listing]
}

// NewListings returns listings that read the server on first use.
func NewListings(now func() time.Time, read func(context.Context) ([]*media.Listing, error)) *Listings {
	return &Listings{held: cache.NewValue(now, read)}
}

// Whole is the view of nobody: every title, with no progress.
func (l *Listings) Whole(ctx context.Context) (*media.View, error) {
	all, err := l.held.Get(ctx, maxIndexAge)
	if err != nil {
		return nil, err
	}

	titles := lists.Map(all, func(listing *media.Listing) media.ViewTitle { return media.ViewTitle{Listing: listing} })
	return &media.View{Titles: titles}, nil
}

// Of describes the titles that an account is shown, given its progress by their ids.
func (l *Listings) Of(ctx context.Context, shown map[string]media.Viewing) ([]media.ViewTitle, error) {
	titles, err := l.describe(ctx, shown, maxIndexAge)
	if err != nil || len(titles) == len(shown) {
		return titles, err
	}

	// Something has been added since the descriptions were read.
	return l.describe(ctx, shown, 0)
}

func (l *Listings) describe(ctx context.Context, shown map[string]media.Viewing, maxAge time.Duration) ([]media.ViewTitle, error) {
	all, err := l.held.Get(ctx, maxAge)
	if err != nil {
		return nil, err
	}

	titles := make([]media.ViewTitle, 0, len(shown))
	for _, listing := range all {
		if progress, isShown := shown[listing.Item.ID]; isShown {
			titles = append(titles, media.ViewTitle{Listing: listing, Viewing: progress})
		}
	}
	return titles, nil
}

// Labels cleans genres or tags. Titles that have the same ones share their memory.
func Labels(texts []string) media.Texts {
	return unique.Make(media.TextsOf(redact.Names(texts)...)).Value()
}

// AgeRating cleans a rating. It is zero for a title without one.
func AgeRating(label, country string) media.AgeRating {
	if strings.TrimSpace(label) == "" {
		return media.AgeRating{}
	}
	return unique.Make(media.AgeRating{Label: redact.Plain(label, 20), Country: strings.ToUpper(redact.Plain(country, 3))}).Value()
}

// ListedOverview cleans an overview for a listing.
func ListedOverview(text string) string {
	return strings.Clone(redact.Plain(text, listedOverviewCap))
}

// Overview cleans an overview for a title's details.
func Overview(text string) string {
	return redact.Plain(text, overviewCap)
}

// Minutes rounds a length to the nearest minute, but never down to none.
func Minutes(length time.Duration) int {
	if length <= 0 {
		return 0
	}
	return max(int(length.Round(time.Minute).Minutes()), 1)
}

// PeopleMeant picks the names that are the wanted one, or else the first few that contain it.
func PeopleMeant(names []string, wanted string) []string {
	key := media.NameKey(wanted)
	if key == "" {
		return nil
	}

	found := lists.Where(names, func(name string) bool { return media.NameKey(name) == key })
	if len(found) == 0 {
		found = lists.Where(names, func(name string) bool { return strings.Contains(media.NameKey(name), key) })
	}

	slices.Sort(found)
	found = slices.Compact(found)
	return found[:min(len(found), maxPeople)]
}

// Poster takes bytes for a poster only if they are a small picture of a type that cannot hold a script.
func Poster(instance string, data []byte) (media.Image, error) {
	imageType := http.DetectContentType(data)
	isPicture := imageType == "image/jpeg" || imageType == "image/png" || imageType == "image/webp"

	if !isPicture || len(data) > maxPosterBytes {
		return media.Image{}, fault.New(fault.Unexpected, "%s's poster is not a small JPEG, PNG or WebP picture.", instance).
			Fix("Choose another poster for the title on the server.")
	}
	return media.Image{Type: imageType, Data: data}, nil
}

// NoSuchAccount is the failure for an account that the server does not have.
func NoSuchAccount(instance string) error {
	return fault.New(fault.StaleReference, "%s does not have that account.", instance).Fix("Name the viewer again.")
}

// VideosInOrder sorts episodes by season and number.
func VideosInOrder(episodes []media.Video) []media.Video {
	slices.SortStableFunc(episodes, func(a, b media.Video) int {
		return cmp.Or(a.Item.Season-b.Item.Season, a.Item.Number-b.Item.Number)
	})
	return episodes
}
