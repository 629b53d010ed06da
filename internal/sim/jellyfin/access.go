package jellyfin

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// Policy is what a user may do, besides which libraries they have. The zero value is everything.
type Policy struct {
	Disabled, NoPlayback bool
	// MaxRating is the highest that they may see, such as PG.
	MaxRating                string
	BlockedTags, AllowedTags []string
	// BlockUnrated holds Movie, Series or both.
	BlockUnrated []string
	Schedules    []Schedule
}

// Schedule is a time at which a user may use the server. Day may also be Everyday, Weekday or Weekend.
type Schedule struct {
	Day        string
	Start, End float64
}

// ratingScores are those of the United States.
var ratingScores = map[string]int{"G": 0, "TV-G": 0, "TV-Y": 0, "TV-Y7": 7, "PG": 10, "TV-PG": 10, "PG-13": 13, "TV-14": 14, "R": 17, "TV-MA": 17}

// SetPolicy replaces a user's policy.
func (a *App) SetPolicy(user string, policy Policy) {
	a.Locked(func(w *world) { a.state.policies[userNamed(w, user).ID] = policy })
}

// Rate gives a film, a series or an episode another rating, or with "" none.
func (a *App) Rate(item, rating string) {
	a.Locked(func(w *world) { a.state.ratings[itemNamed(w, item).ID] = rating })
}

// Tag gives a film, a series or an episode a tag.
func (a *App) Tag(item, tag string) {
	a.Locked(func(w *world) {
		id := itemNamed(w, item).ID
		a.state.tags[id] = append(a.state.tags[id], tag)
	})
}

// Block hides an item from a user, and their record of it from everyone, by a tag that is blocked for them alone.
func (a *App) Block(user, item string) {
	tag := "not for " + user
	a.Tag(item, tag)

	a.Locked(func(w *world) {
		id := userNamed(w, user).ID
		policy := a.state.policies[id]
		policy.BlockedTags = append(policy.BlockedTags, tag)
		a.state.policies[id] = policy
	})
}

// DisableLibrary switches a library off. It is still listed, and so are its items to an API key.
func (a *App) DisableLibrary(name string) {
	a.Locked(func(*world) { a.state.disabled[name] = true })
}

func (s *state) users(w *world, _ *http.Request) (int, any) {
	users := slices.SortedFunc(slices.Values(w.Users), func(a, b *shelf.User) int { return strings.Compare(a.Name, b.Name) })
	return http.StatusOK, rest.Render(users, nil, func(user *shelf.User) object {
		return object{"Id": guid(userIDs, user.ID), "Name": user.Name, "Policy": s.describePolicy(w, user)}
	})
}

func (s *state) describePolicy(w *world, user *shelf.User) object {
	enabled := []string{}
	for _, library := range w.Libraries {
		if user.Hidden != nil && !slices.Contains(user.Hidden, library) {
			enabled = append(enabled, guid(libraryIDs, library.ID))
		}
	}

	policy := s.policies[user.ID]
	record := object{
		"IsAdministrator": user.ID == 1, "IsDisabled": policy.Disabled, "EnableMediaPlayback": !policy.NoPlayback,
		"EnableAllFolders": user.Hidden == nil, "EnabledFolders": enabled, "BlockedMediaFolders": []string{},
		"BlockedTags": policy.BlockedTags, "AllowedTags": policy.AllowedTags, "BlockUnratedItems": policy.BlockUnrated,
		"AuthenticationProviderId": "Default", "PasswordResetProviderId": "Default",
		"AccessSchedules": rest.Render(policy.Schedules, nil, func(s Schedule) object {
			return object{"DayOfWeek": s.Day, "StartHour": s.Start, "EndHour": s.End}
		}),
	}
	if policy.MaxRating != "" {
		record["MaxParentalRating"] = ratingScores[policy.MaxRating]
	}
	return record
}

// hides reports whether parental controls keep an item out of a user's lists.
// An episode has its series' tags, and its rating unless it has its own. A version goes with its film.
func (s *state) hides(user *shelf.User, item *shelf.Item) bool {
	if user == nil {
		return false
	}

	rating := s.ratingOf(item)
	tags := s.tagsOf(item)
	if item.Series != nil {
		rating = cmp.Or(rating, s.ratingOf(item.Series))
		tags = slices.Concat(tags, s.tagsOf(item.Series))
	}

	policy := s.policies[user.ID]
	hasAny := func(wanted []string) bool {
		return slices.ContainsFunc(tags, func(tag string) bool {
			return slices.ContainsFunc(wanted, func(other string) bool { return strings.EqualFold(tag, other) })
		})
	}
	if hasAny(policy.BlockedTags) || len(policy.AllowedTags) > 0 && !hasAny(policy.AllowedTags) {
		return true
	}

	score, rated := ratingScores[rating]
	if !rated {
		return slices.Contains(policy.BlockUnrated, rest.If(item.Kind == shelf.Movie, "Movie", "Series"))
	}
	return policy.MaxRating != "" && score > ratingScores[policy.MaxRating]
}

func (s *state) hasLibrary(user *shelf.User, library *shelf.Library) bool {
	return !s.disabled[library.Name] && !slices.Contains(user.Hidden, library)
}

// opens is stricter than a list: the item's library and series count too.
func (s *state) opens(user *shelf.User, item *shelf.Item) bool {
	return s.hasLibrary(user, item.Library) && !s.hides(user, item) && (item.Series == nil || !s.hides(user, item.Series))
}
