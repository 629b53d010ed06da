package diagnose

import (
	"slices"
	"time"

	"bosun/internal/media"
)

// stockOf is what Seerr believes of the film, or of the item's season.
func (d Desk) stockOf(i item) (stock media.Stock) {
	if i.film {
		return d.Title.Stock
	}
	if season := d.Title.Season(i.Season); season != nil && i.Season > 0 {
		return season.Stock
	}
	return stock
}

// syncLag is how long Seerr may fairly take: it looks for new items every five minutes.
const syncLag = 15 * time.Minute

// wronglyUnavailable reports whether Seerr still shows as awaited what can be watched.
func (f *Facts) wronglyUnavailable(c *Copy, i item, file *media.File) (Finding, bool) {
	for _, desk := range f.Desks {
		stock := desk.stockOf(i)
		if stock.Standard.Present() || stock.FourK.Present() || f.within(syncLag, file.Added) {
			continue
		}
		state := stock.In(Named4K(c.Manager.Name)).Label
		if state == media.StockPending || state == media.StockProcessing || state == media.StockDeleted {
			return Finding{
				Cause: RequestStatusStale, Instance: desk.Name, Summary: "It is there, but Seerr does not show it as available.", Evidence: []string{"Seerr has it as " + string(state)},
				Advice: "Run the full library scan under Seerr's Settings, Jobs & Cache, and check that its library is synced.",
			}, true
		}
	}
	return Finding{}, false
}

// wronglyAvailable reports whether Seerr shows as available a film or season of which there is nothing.
func (f *Facts) wronglyAvailable(c *Copy, i item) (Finding, bool) {
	for _, desk := range f.Desks {
		if f.LibraryUnread || desk.stockOf(i).In(Named4K(c.Manager.Name)).Label != media.StockAvailable {
			continue
		}
		held := slices.ContainsFunc(f.Copies, func(other *Copy) bool {
			season, _ := other.Title.Season(i.Season)
			return i.film && other.Title.FileCount > 0 || season.FileCount > 0
		})
		if servers, sure := f.listedBy(func(e *media.Item) bool { return e.Season == i.Season }); !held && sure && servers == nil {
			return falselyAvailable(desk), true
		}
	}
	return Finding{}, false
}

func falselyAvailable(d Desk) Finding {
	return Finding{
		Cause: RequestStatusStale, Instance: d.Name, Summary: "Seerr shows it as available, though it is not there, and so takes no request for it.",
		Evidence: []string{"Seerr has it as available"}, Advice: "Run Media Availability Sync under Seerr's Settings, Jobs & Cache.",
	}
}
