package media

import "slices"

// Present reports whether some or all of a title or a season is there.
func (s RequestState) Present() bool {
	return s.Label == StockAvailable || s.Label == StockPartial
}

// OwnStock is the state of what the request asks for: the movie or its own seasons, in its quality.
// It is the zero value for a show whose seasons were not read.
func (r Request) OwnStock() RequestState {
	whole := r.Stock.In(r.Is4K)
	if r.Type != RequestTV || whole.Label == StockBlocklisted {
		return whole
	}
	if r.SeasonStock == nil {
		return RequestState{}
	}
	return r.SeasonStock.Of(r.Seasons, r.Is4K)
}

// OwnSeasons returns those of the request's seasons that are in that state.
func (r Request) OwnSeasons(label RequestLabel) []int {
	return slices.DeleteFunc(slices.Clone(r.Seasons), func(number int) bool {
		return r.SeasonStock[number].In(r.Is4K).Label != label
	})
}

// Unfilled reports whether a row of a list, which has no season's state, may still lack something.
func (r Request) Unfilled() bool {
	switch r.Stock.In(r.Is4K).Label {
	case StockAvailable:
		// A show stays available when a new season or its specials are requested.
		return r.Type == RequestTV && (r.Status.Label == RequestPending || r.Created >= r.LastSeasonArrived)
	case StockDeleted:
		// A deleted title stays so until a new request for it is approved.
		return r.Status.Label == RequestPending
	}
	return true
}

// SeasonStock is by season number. It lacks the seasons that the request manager has no record of.
type SeasonStock map[int]Stock

// Of is the state of some seasons taken together.
func (s SeasonStock) Of(seasons []int, is4K bool) RequestState {
	unknown := RequestState{Raw: 1, Label: StockUnknown}

	var states []RequestState
	for _, number := range seasons {
		state := s[number].In(is4K)
		if state.Label == "" {
			state = unknown
		}
		states = append(states, state)
	}
	states = slices.Compact(states)

	switch {
	case len(states) == 1:
		return states[0]
	case slices.ContainsFunc(states, RequestState.Present):
		return RequestState{Raw: 4, Label: StockPartial}
	}
	for _, state := range states {
		if state.Label == StockProcessing || state.Label == StockPending {
			return state
		}
	}
	return unknown
}

// StockOf is the state of some seasons taken together, or with none of the whole title.
func (t Requestable) StockOf(seasons []int, is4K bool) RequestState {
	if len(seasons) == 0 {
		return t.Stock.In(is4K)
	}

	stock := SeasonStock{}
	for _, season := range t.Seasons {
		stock[season.Number] = season.Stock
	}
	return stock.Of(seasons, is4K)
}

// SplitSeasons parts the wanted seasons into those that a new request would keep, and those that are
// already requested or owned. None stands for all but the specials.
func (t Requestable) SplitSeasons(wanted []int, is4K bool) (fresh, taken []int) {
	for _, season := range t.Seasons {
		isWanted := slices.Contains(wanted, season.Number) || len(wanted) == 0 && season.Number > 0
		if !isWanted {
			continue
		}

		label := season.Stock.In(is4K).Label
		owned := label != "" && label != StockUnknown && label != StockDeleted
		requested := slices.ContainsFunc(t.EveryRequest(), func(r Request) bool {
			return r.Is4K == is4K && r.Open() && slices.Contains(r.Seasons, season.Number)
		})

		if owned || requested {
			taken = append(taken, season.Number)
		} else {
			fresh = append(fresh, season.Number)
		}
	}
	return fresh, taken
}

// ServiceTaking returns the service that a request goes to: the one with that id or, with nil, the
// default for its quality. Without one the request is still accepted and approved, and goes nowhere.
func ServiceTaking(services []RequestService, serverID *int, is4K bool) (RequestService, bool) {
	for _, service := range services {
		named := serverID != nil && service.ID == *serverID
		if named || serverID == nil && service.IsDefault && service.Is4K == is4K {
			return service, true
		}
	}
	return RequestService{}, false
}
