package mediatools

import (
	"cmp"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/tools/titles"
)

// checkKeepTags catches a misspelt tag, which would protect nothing.
func (r *reclaiming) checkKeepTags() error {
	all, complete := r.inventory.TagNames()
	among := "No instance"
	if !complete {
		among += " that could be read"
	}

	for _, tag := range r.in.KeepTags {
		exists := slices.ContainsFunc(all, func(known string) bool { return media.SameName(known, strings.TrimSpace(tag)) })
		if !exists {
			return fault.New(fault.InvalidInput, "%s has the tag %q, so it would keep nothing.", among, tag).
				Fix("The tags are: %s.", cmp.Or(strings.Join(all, ", "), "none"))
		}
	}
	return nil
}

// titlesInReach are those that freeGB chooses from.
func (r *reclaiming) titlesInReach() ([]*reclaim.Title, error) {
	var titles []*reclaim.Title
	var roots []string
	for _, arr := range r.scope.managing(r.in.Kind()) {
		titles = append(titles, r.inventory.Titles(arr)...)
		roots = append(roots, r.inventory.RootPaths(arr)...)
	}

	folder := r.in.RootFolder
	if folder == "" {
		return r.onOneDisk(titles), nil
	}
	holdsMount := slices.ContainsFunc(titles, func(title *reclaim.Title) bool {
		return title.Place != nil && media.SamePath(title.Place.Folder, folder)
	})
	if !holdsMount && !slices.ContainsFunc(roots, func(root string) bool { return media.Within(root, folder) }) {
		return nil, fault.New(fault.InvalidInput, "rootFolder is not a root folder that could be read, nor above one.").
			Fix("Use one of: %s.", cmp.Or(strings.Join(roots, ", "), "none"))
	}
	return r.onOneDisk(lists.Where(titles, func(title *reclaim.Title) bool { return media.Within(title.Path, folder) })), nil
}

// namedTitles adds a refusal for each name that is not just one record, and then returns no title at all.
func (r *reclaiming) namedTitles() ([]*reclaim.Title, error) {
	var titles []*reclaim.Title
	for _, name := range r.named {
		found, err := r.scope.resolve(name, forDeleting)
		switch {
		case err != nil:
			return nil, err
		case found.title == nil:
			r.answer.refuse(r.planner.Change, name, found, len(r.named) > 1)
		case len(found.title.Copies) > 1:
			r.askWhichCopy(name, found.title)
		default:
			held := found.title.Copies[0]
			title := r.inventory.Title(held.Arr, held.ID)
			if title == nil || facts.KeyOf(title.Title) != facts.KeyOf(held.Title) {
				return nil, fault.New(fault.Conflict, "The library changed while %s was looked up.", name).Fix("Try again.")
			}
			titles = lists.AppendNew(titles, title)
		}
	}

	if len(r.planner.Change.Steps) > 0 {
		return nil, nil
	}
	return titles, nil
}

func (r *reclaiming) askWhichCopy(name titles.Name, title *facts.Title) {
	instances := titles.CandidateOf(title).ManagedBy
	if r.answer.Choices == nil {
		r.answer.Choices = []choice{{Instance: title.Copies[0].Arr.App.Name, Argument: "instance", Options: instances}}
	}

	refusal := fault.New(fault.InvalidInput, "%q is in several instances.", title.Label()).
		Fix("Ask which copy is meant, and give instance as one of: %s.", strings.Join(instances, ", "))
	r.planner.Change.Add(&gate.Step{Key: "unresolved " + name.String(), Refusal: refusal})
}

// attempt is a title that a call set out to delete.
type attempt struct {
	instance string
	id       int
	key      facts.TitleKey
	step     *gate.Step
}

// unfinished returns the titles that an earlier try at the same call left in the library, and takes over the rest.
// Choosing afresh would delete other titles on top of those that are gone.
func (r *reclaiming) unfinished(earlier *gate.Outcome) []*reclaim.Title {
	before := earlier.Change.Detail.(*reclaimed)
	r.answer.Disk = before.Disk
	r.answer.OtherDisks = before.OtherDisks

	var titles []*reclaim.Title
	for _, tried := range before.attempts {
		title := r.inventory.Title(r.Stack.Arr(tried.instance), tried.id)
		if title != nil && facts.KeyOf(title.Title) == tried.key {
			titles = append(titles, title)
			continue
		}

		item, listed := lists.Find(before.Items, func(item reclaimItem) bool { return item.step == tried.step })
		if listed && earlier.Acted(tried.step) {
			r.answer.Items = append(r.answer.Items, item)
			r.answer.attempts = append(r.answer.attempts, tried)
		}
	}
	return titles
}
