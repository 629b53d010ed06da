package jellyfin

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// policy is what a user may do.
type policy struct {
	IsAdministrator, IsDisabled, EnableMediaPlayback bool

	EnableAllFolders                    bool
	EnabledFolders, BlockedMediaFolders []string

	// MaxParentalRating is about the age that a rating stands for.
	MaxParentalRating                           *int
	BlockedTags, AllowedTags, BlockUnratedItems []string
	AccessSchedules                             []schedule

	// On Emby MaxParentalRating is a step on a scale of its own, and a user can lack some of a library's folders.
	ratingIsLevel, lacksSubfolders bool
}

// schedule is a time at which a user may use the server. Its day may also be Everyday, Weekday or Weekend.
type schedule struct {
	DayOfWeek          string
	StartHour, EndHour float64
}

// unratedLabels are the ratings that Jellyfin takes for none.
var unratedLabels = []string{"", "n/a", "unrated", "not rated", "nr"}

// unrestricted reports whether the user has no parental controls.
func (u user) unrestricted() bool {
	p := u.Policy
	return p.MaxParentalRating == nil && !p.lacksSubfolders && len(p.BlockedTags)+len(p.AllowedTags)+len(p.BlockUnratedItems) == 0
}

// sees follows Jellyfin's own rule, in which a list of blocked libraries overrides the rest.
func (u user) sees(libraryID string) bool {
	listed := func(ids []string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return strings.ReplaceAll(id, "-", "") == libraryID })
	}
	if len(u.Policy.BlockedMediaFolders) > 0 {
		return !listed(u.Policy.BlockedMediaFolders)
	}
	return u.Policy.EnableAllFolders || listed(u.Policy.EnabledFolders)
}

func (u user) isShutOutOf(library media.ServerLibrary) bool {
	return library.Disabled || !u.sees(library.ID)
}

// hours words when the user may use the server, or is blank for always.
func (u user) hours() string {
	var spans []string
	for _, s := range u.Policy.AccessSchedules {
		if s.DayOfWeek == "Everyday" && s.StartHour <= 0 && s.EndHour >= 24 {
			return ""
		}
		spans = append(spans, fmt.Sprintf("%s %s-%s", redact.Plain(s.DayOfWeek, 12), clockTime(s.StartHour), clockTime(s.EndHour)))
	}
	return strings.Join(spans, ", ")
}

func clockTime(hour float64) string {
	minutes := int(math.Round(hour * 60))
	return fmt.Sprintf("%02d:%02d", minutes/60, minutes%60)
}

// barrier names what makes Jellyfin hide an item from the user. levels are the records whose
// tags and rating count for it, the nearest first. Any of them may be nil.
func (u user) barrier(item *media.Item, libraries []media.ServerLibrary, levels ...*baseItem) media.Access {
	// Two libraries can have one folder, and either lets the user in.
	holding := lists.Where(libraries, func(l media.ServerLibrary) bool {
		return l.ID == item.LibraryID || slices.ContainsFunc(item.Paths, l.HasPath)
	})
	if len(holding) > 0 && len(lists.Where(holding, u.isShutOutOf)) == len(holding) {
		if holding[0].Disabled {
			return media.Access{Barrier: media.LibraryDisabled, Detail: fmt.Sprintf("the library %q is disabled", holding[0].Name)}
		}
		return media.Access{Barrier: media.LibraryNotShared, Detail: fmt.Sprintf("they have no access to the library %q", holding[0].Name)}
	}

	var tags []string
	var custom, official string
	for _, level := range levels {
		if level != nil {
			tags = append(tags, level.tags()...)
			custom = cmp.Or(custom, level.CustomRating)
			official = cmp.Or(official, level.OfficialRating)
		}
	}

	if access := u.tagBarrier(tags); access.Barrier != "" {
		return access
	}
	return u.ratingBarrier(item.Kind, cmp.Or(custom, official))
}

// tagBarrier is zero if the tags let the user through.
func (u user) tagBarrier(tags []string) media.Access {
	isOnItem := func(tag string) bool {
		return slices.ContainsFunc(tags, func(own string) bool { return media.SameName(own, tag) })
	}

	if tag, found := lists.Find(u.Policy.BlockedTags, isOnItem); found {
		return media.Access{Barrier: media.TagBlocked, Detail: fmt.Sprintf("its tag %q is blocked for them", redact.Label(tag))}
	}
	if allowed := u.Policy.AllowedTags; len(allowed) > 0 && !slices.ContainsFunc(allowed, isOnItem) {
		return media.Access{Barrier: media.TagNotAllowed, Detail: "it has none of their allowed tags: " + media.Quoted(redact.Names(allowed))}
	}
	return media.Access{}
}

// ratingBarrier is for an item that nothing else hides.
func (u user) ratingBarrier(kind media.Kind, rating string) media.Access {
	unratedKind := "Series"
	if kind == media.KindMovie {
		unratedKind = "Movie"
	}
	blocksUnrated := slices.Contains(u.Policy.BlockUnratedItems, unratedKind)
	unrated := slices.Contains(unratedLabels, strings.ToLower(rating))
	limit := u.Policy.MaxParentalRating
	rating = redact.Label(rating)

	switch {
	case unrated && blocksUnrated:
		return media.Access{Barrier: media.UnratedBlocked, Detail: "it has no rating, and unrated items are blocked for them"}
	case u.Policy.lacksSubfolders:
		// A folder may be the cause, whatever the rating.
		return media.Access{Barrier: media.Restricted, Detail: "their folder access or parental controls hide it"}
	case !unrated && limit != nil && u.Policy.ratingIsLevel:
		return media.Access{Barrier: media.RatingLimit, Detail: fmt.Sprintf("its rating %q does not pass their limit", rating)}
	case !unrated && limit != nil:
		detail := fmt.Sprintf("its rating %q does not pass their limit of age %d", rating, *limit)
		return media.Access{Barrier: media.RatingLimit, Detail: detail}
	case blocksUnrated:
		detail := fmt.Sprintf("the server does not know its rating %q, and unrated items are blocked for them", rating)
		return media.Access{Barrier: media.UnratedBlocked, Detail: detail}
	}
	return media.Access{Barrier: media.Restricted, Detail: "their parental controls hide it"}
}
