package arr

import (
	"slices"

	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// checkIndexers warns of the indexers that a search of a title's releases lacks.
// Only for an empty search does it wait until the app can tell, and so only then does it account for each.
func (t *task) checkIndexers(titleID int, found []media.Release) *completeness {
	var indexers diagnose.Indexers
	var err error
	if len(found) == 0 {
		indexers, err = t.Facts.IndexersAfter(t.arr, t.Now())
	} else {
		indexers, err = t.Facts.IndexerStates(t.arr)
	}

	var title *media.Title
	if err == nil {
		title, err = t.Facts.Title(t.arr, titleID)
	}
	if err != nil {
		t.warn("Whether every indexer answered is unknown, so there may be more. %s", fault.From(err).Message)
		return nil
	}

	answers := lists.Map(indexers.Interactive(title), func(link media.IndexerLink) indexerAnswer { return answerOf(link, indexers, found) })
	if len(answers) == 0 {
		t.warn("No indexer was asked: none has interactive search enabled and serves this title. Check their tags and, for an anime, their anime categories.")
	}

	account := t.completeness(answers)
	if len(found) > 0 {
		return nil
	}
	if account.Complete {
		t.warn("%s answered, with no release.", media.Count(account.Queried, "indexer"))
	}
	if title.Series != nil && account.Succeeded > 0 && title.LikelySeriesType() != title.Series.Type {
		t.warn("Its series type is %s, though it looks like %s, whose releases are searched for by other numbers.", title.Series.Type, title.LikelySeriesType())
	}
	return account
}

func answerOf(link media.IndexerLink, indexers diagnose.Indexers, found []media.Release) indexerAnswer {
	answer := indexerAnswer{Indexer: media.Named{ID: link.ID, Name: link.Name}, State: "succeeded"}

	answered := slices.ContainsFunc(found, func(release media.Release) bool { return release.Indexer.ID == link.ID })
	if !answered && indexers.Failing(link) {
		answer.State = "failed"
		answer.Reason = "It is left alone for a while after failures."
	}
	return answer
}
