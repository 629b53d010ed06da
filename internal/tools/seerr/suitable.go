package seerr

import (
	"cmp"

	"bosun/internal/apps/seerr"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// limitedNotice is said whether or not anything was left out, so that it tells of no title.
const limitedNotice = "Only titles that are known to be for this connection's person are shown."

// checkSuitable refuses a title that a bound caller may not be shown, without naming it.
func checkSuitable(reader *facts.Reader, title titleInput) error {
	allowed, err := reader.MayShow(facts.KindOf(title.MediaType), title.TMDBID)
	if err != nil || allowed {
		return err
	}
	return seerr.Because(notForViewer, fault.NotPermitted, "That title is not known to be for %q, so it cannot be shown or requested on this connection.", reader.Bound().Name).
		Fix("Choose another title, or ask bosun's owner.")
}

// suitable returns which of the titles the caller may be shown, and the first failure that left one out.
func suitable(reader *facts.Reader, titles []titleInput) (allowed map[titleInput]bool, failure *fault.Error) {
	turns := make(chan struct{}, lookupsAtOnce)
	parts := stack.Gather(titles, func(title titleInput) (bool, error) {
		turns <- struct{}{}
		defer func() { <-turns }()
		return reader.MayShow(facts.KindOf(title.MediaType), title.TMDBID)
	})

	allowed = map[titleInput]bool{}
	for _, part := range parts {
		allowed[part.From] = part.Value
		failure = cmp.Or(failure, part.Err)
	}
	return allowed, failure
}

func inputOf(title media.Requestable) titleInput {
	return titleInput{MediaType: title.Type, TMDBID: title.TMDBID}
}
