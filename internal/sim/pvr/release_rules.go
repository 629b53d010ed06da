package pvr

import (
	"fmt"
	"slices"
	"strings"
)

// judge gives a release the rejections that a search for those items does, in the apps' order.
func (a *App) judge(r *release, searched []*item, queued []*download) {
	reject := func(reason string) {
		if reason != "" && !slices.Contains(r.rejections, reason) {
			r.rejections = append(r.rejections, reason)
		}
	}
	t := r.items[0].title

	if isPack(r.items) && len(searched) == 1 {
		reject("Full season pack")
		return
	}

	reject(numberingRejection(r.items))
	for _, term := range a.releaseProfile.ignored {
		if strings.Contains(strings.ToLower(r.Title), strings.ToLower(term)) {
			reject("Contains these ignored terms: " + term)
		}
	}
	if wanted := a.originalLanguage(t.metadata); !a.tv && !slices.Contains(r.languages, wanted) {
		reject(fmt.Sprintf("Original Language (%s) is wanted, but found %s", wanted.Name, r.languages[0].Name))
	}
	if splitsFile(r.items) {
		reject("Episode file on disk contains more episodes than this release contains")
	}

	if p, _ := a.profile(t.profileID); !p.allows(r.quality.Quality) {
		reject(r.quality.Quality.Name + " is not wanted in profile")
	}
	if r.Seeders != nil && *r.Seeders == 0 {
		reject("Not enough seeders: 0. Minimum seeders: 1")
	}
	for _, b := range a.blocklist {
		if b.sourceTitle == r.Title {
			reject("Release is blocklisted")
		}
	}

	for _, d := range queued {
		if !d.pending() && overlap(d.items, r.items) {
			reject(a.noUpgrade(r, d.traits, a.queueWording()))
		}
	}
	for _, i := range r.items {
		if i.file != nil {
			reject(a.noUpgrade(r, i.file.traits, a.diskWording()))
		}
	}
}

// upgradeWording is how the apps say that a release is no upgrade of a file, or of a download.
type upgradeWording struct {
	// held starts most of the sentences.
	held string
	// cutoff takes a quality, and score a custom format score.
	cutoff, score string
	forbidden     string
}

func (a *App) diskWording() upgradeWording {
	return upgradeWording{
		held:      "Existing file on disk",
		cutoff:    "Existing file meets cutoff: %s" + a.word("", " []"),
		score:     "Existing file on disk has a equal or higher Custom Format score: %d",
		forbidden: "Existing file and the Quality profile does not allow upgrades",
	}
}

func (a *App) queueWording() upgradeWording {
	return upgradeWording{
		held:   "Release in queue",
		cutoff: a.word("Release in queue", "Quality for release in queue") + " already meets cutoff: %s",
		score:  "Release in queue has an equal or higher Custom Format score: %d",
	}
}

// noUpgrade is why a release would not replace what is held, or "".
func (a *App) noUpgrade(r *release, held traits, say upgradeWording) string {
	t := r.items[0].title
	p, _ := a.profile(t.profileID)
	gain := a.weight(r.quality.Quality.ID) - a.weight(held.quality.Quality.ID)
	heldScore := a.formats(held).CustomFormatScore

	switch {
	case !a.belowCutoff(t, held.quality):
		return fmt.Sprintf(say.cutoff, held.quality.Quality.Name)
	case gain > 0 && !p.upgrades:
		return say.forbidden
	case gain > 0:
		return ""
	case gain < 0:
		return fmt.Sprintf("%s is of equal or higher preference: %s v%d", say.held, held.quality.Quality.Name, held.quality.Revision.Version)
	case r.quality.Revision.Version > held.quality.Revision.Version:
		return ""
	case !p.upgrades:
		return fmt.Sprintf("%s and Quality Profile '%s' does not allow upgrades", say.held, p.name)
	case a.formats(r.traits).CustomFormatScore <= heldScore:
		return fmt.Sprintf(say.score, heldScore)
	}
	return say.held + " meets Custom Format cutoff: 0"
}
