package household

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// continuing lists what the viewers are in the middle of or have next: first what most of them share, and then the latest.
func (d *discovery) continuing() ([]pick, error) {
	if len(d.reader.Servers()) == 0 {
		return nil, facts.Needs("What someone is watching", media.ServesMedia)
	}
	if len(d.selection.People) == 0 {
		return nil, d.errNoViewer()
	}

	var entries []*facts.Entry
	sentences := map[*facts.Entry][]string{}
	add := func(entry *facts.Entry, sentence string) {
		entries = lists.AppendNew(entries, entry)
		sentences[entry] = append(sentences[entry], sentence)
	}

	for viewer, person := range d.selection.People {
		if len(person.Accounts)+len(person.Unread) == 0 {
			return nil, fault.New(fault.Unconfigured, "%q has no account on a media server.", person.Name).
				Fix("List their account under people in the settings.")
		}

		resumes, err := d.selection.Continuing(person)
		d.goOnWithout(err)
		for _, resume := range resumes {
			add(resume.Entry, d.describeResume(viewer, resume))
		}

		// A server that cannot be asked as the viewer still has their finished episodes in its history.
		if err != nil && len(resumes) == 0 {
			for _, entry := range d.selection.Titles {
				if entry.Viewings[viewer].State() == media.PartWatched && d.holds(entry) {
					add(entry, "Begun by "+d.nameOf(viewer)+", and not known to be finished.")
				}
			}
		}
	}

	slices.SortStableFunc(entries, func(a, b *facts.Entry) int {
		return cmp.Or(len(sentences[b])-len(sentences[a]), cmp.Compare(lastPlayed(b), lastPlayed(a)))
	})

	picks := lists.Map(entries, func(entry *facts.Entry) pick {
		p := d.libraryPick(entry)
		p.why = strings.Join(sentences[entry][:min(len(sentences[entry]), maxReasons)], " ")
		return p
	})
	return d.admit(picks, func(pick) bool { return true }), nil
}

func lastPlayed(entry *facts.Entry) media.Time {
	return slices.Max(lists.Map(entry.Viewings, func(viewing media.Viewing) media.Time { return viewing.LastPlayed }))
}

func (d *discovery) describeResume(viewer int, resume facts.Resume) string {
	video := resume.Video

	// The row names the series.
	episode := *video.Item
	episode.SeriesName = ""
	if !video.Viewing.Resumable {
		return fmt.Sprintf("Next for %s on %s: %s.", d.nameOf(viewer), resume.Account.Server.Name, episode.Label())
	}

	text := fmt.Sprintf("Left by %s at %d%%", d.nameOf(viewer), video.Viewing.Percent)
	if video.Item.Kind == media.KindEpisode {
		text += " of " + episode.Label()
	}
	text += " on " + resume.Account.Server.Name
	if video.Viewing.LastPlayed != 0 {
		text += ", " + d.day(video.Viewing.LastPlayed)
	}
	return text + "."
}
