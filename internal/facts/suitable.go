package facts

import (
	"bosun/internal/media"
)

// AccountMaxAge is the lowest age limit that a media server says one of the person's accounts has.
func (p *Person) AccountMaxAge() (age int, limited bool) {
	for _, account := range p.Accounts {
		if account.MaxAge != nil && (!limited || *account.MaxAge < age) {
			age = *account.MaxAge
			limited = true
		}
	}
	return age, limited
}

// accountAllows holds a bound caller's titles that no server has to the limit that a server would hold them to.
func (r *Reader) accountAllows(known AgeRatings, more ...media.AgeRating) bool {
	if r.Bound() == nil {
		return true
	}

	age, limited := r.Bound().AccountMaxAge()
	return !limited || known.Suits(age, more...)
}

// LimitsAge reports whether the caller is bound to a person with an age limit, in the settings or on a server.
func (r *Reader) LimitsAge() bool {
	person := r.Bound()
	if person == nil {
		return false
	}

	_, inSettings := person.MaxAge()
	_, onServer := person.AccountMaxAge()
	return inSettings || onServer
}

// MayShow reports whether the caller may be told of a title in Seerr. A bound caller may not if it is
// beyond their age, or if their server hides it from them. It fails if that could not be read.
func (r *Reader) MayShow(kind media.Kind, tmdbID int) (bool, error) {
	person := r.Bound()
	if person == nil {
		return true, nil
	}

	view, err := r.boundView()
	if err != nil {
		return false, err
	}
	if len(view.asked) == 0 && !r.LimitsAge() {
		return true, nil
	}

	// A server may know a series by its TVDB id alone.
	title := media.OutsideTitle{IDs: media.ProviderIDs{TMDB: tmdbID}}
	if r.LimitsAge() || kind == media.KindSeries {
		title, err = r.DescribeOutside(kind, tmdbID)
		if err != nil {
			return false, err
		}
	}

	var playable []Playable
	if known := r.entries().find(titleIDsOf(kind, title.IDs)); known != nil {
		var hidden bool
		playable, hidden = view.access(known)
		if hidden {
			return false, nil
		}
	}

	ratings := r.AgeRatingsOf(kind, title.IDs)
	age, limited := person.MaxAge()
	suits := (!limited || ratings.Suits(age, title.AgeRatings...)) && (len(playable) > 0 || r.accountAllows(ratings, title.AgeRatings...))
	if !suits && ratings.Incomplete {
		return false, r.unreadRatings()
	}
	return suits, nil
}

// boundView is what the bound person's accounts are shown, on the servers that tell.
func (r *Reader) boundView() (*personView, error) {
	return once(r, key{fact: "bound view"}, func() (*personView, error) {
		person := r.Bound()
		for _, server := range r.Servers() {
			if err := person.Unread[server.Name]; err != nil {
				return nil, r.unreadAccount(server, err)
			}
		}

		shown := &personView{shown: map[itemKey]media.Viewing{}, asked: map[string]bool{}}
		for _, account := range person.Accounts {
			view, err := r.View(account.Server, account.ID)
			if err != nil {
				return nil, r.unreadAccount(account.Server, err)
			}
			if view.Gap != "" {
				continue
			}

			// What they are not shown is known only beside all that there is.
			if _, err := r.View(account.Server, ""); err != nil {
				return nil, err
			}
			shown.add(account.Server.Name, view)
		}
		return shown, nil
	})
}

// unreadRatings tells of the apps whose ratings are missing.
func (r *Reader) unreadRatings() error {
	var failure error
	for _, arr := range r.stack.Managers() {
		_, err := r.managerRecords(arr)
		failure = JoinFailures(failure, err)
	}
	for _, server := range r.Servers() {
		_, err := r.View(server, "")
		failure = JoinFailures(failure, err)
	}
	return failure
}
