package mediatools

import (
	"context"
	"slices"
	"strings"

	"bosun/internal/judge/diagnose"
	"bosun/internal/judge/triage"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// gather reads every queue, even of instances that the call leaves alone, since they may wait for the same download.
func (t *triaging) gather(ctx context.Context) (items []triage.Item, _ error) {
	all := t.Stack.Managers()
	queues, failure := fromManagers(ctx, t.survey, all, "its queue", func(arr *stack.Arr) ([]media.Download, error) { return arr.QueueOf(ctx, 0) })
	var everything []media.Download
	claims, unread := map[string]int{}, map[media.Kind]int{}
	for _, arr := range all {
		unread[arr.TitleKind()]++
	}
	for _, queue := range queues {
		unread[queue.From.TitleKind()]--
		slices.SortFunc(queue.Value, func(a, b media.Download) int { return strings.Compare(a.Key, b.Key) })
		everything = append(everything, queue.Value...)
		for _, d := range queue.Value {
			if d.ClientID != "" && d.TitleID != 0 {
				claims[strings.ToLower(d.ClientID)]++
			}
		}
	}
	queues = slices.DeleteFunc(queues, func(queue stack.Part[*stack.Arr, []media.Download]) bool {
		return !slices.Contains(t.managers, queue.From)
	})
	if len(queues) == 0 {
		return nil, failure
	}
	facts := newQueueFacts(ctx, t.survey)
	for _, part := range stack.Gather(queues, func(queue stack.Part[*stack.Arr, []media.Download]) ([]diagnose.Download, error) {
		t.noteHidden(facts.manager(queue.From))
		return facts.about(queue.From, queue.Value, everything), nil
	}) {
		if part.Err != nil {
			return nil, part.Err
		}
		arr := part.From.From
		rules := t.seedRules(ctx, arr, part.Value)
		for _, d := range part.Value {
			items = append(items, triage.Item{
				Download: d, Series: arr.TitleKind() == media.KindSeries, ReadOnly: arr.ReadOnly,
				Rule:    diagnose.Read[media.SeedRule]{Value: rules.Value[d.Origin.Indexer], Known: rules.Known},
				Claimed: claims[strings.ToLower(d.ClientID)] > 1, ClaimsUnread: unread[arr.TitleKind()] > 0,
			})
		}
	}
	findSharers(facts, items)
	return items, nil
}

// seedRules returns them by indexer, if any of the downloads could have met one.
func (t *triaging) seedRules(ctx context.Context, arr *stack.Arr, downloads []diagnose.Download) (rules diagnose.Read[map[string]media.SeedRule]) {
	if slices.ContainsFunc(downloads, func(d diagnose.Download) bool { return d.IsTorrent() && d.Transfer != nil && d.Transfer.Complete() }) {
		into(t.survey, &rules, arr.Name, "its indexers' seeding rules", func() (map[string]media.SeedRule, error) { return arr.SeedRules(ctx) })()
	}
	return rules
}

// noteHidden warns of what a queue leaves out, lest a short one pass for a healthy one.
func (t *triaging) noteHidden(m *diagnose.Manager) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if m.ImportsOff {
		t.change.Warnings = append(t.change.Warnings, m.Name+": import_disabled. Completed Download Handling is off, so finished downloads are neither listed nor imported.")
	}
	if warning := m.ClientWarning(); warning != "" {
		t.change.Warnings = append(t.change.Warnings, m.Name+" does not list the downloads of a client that it cannot reach: "+warning)
	}
	slices.Sort(t.change.Warnings)
}

func findSharers(facts *queueFacts, items []triage.Item) {
	if !slices.ContainsFunc(items, func(i triage.Item) bool { return i.IsTorrent() && !i.Pending }) {
		return
	}
	sharing, unread := media.Sharing{}, false
	clients := lists.Where(facts.clients, func(c *downloadClient) bool { return c.Client.Protocol() == media.Torrent })
	for _, part := range stack.Gather(clients, func(c *downloadClient) (*torrentList, error) { return c.torrents(), nil }) {
		if part.Value == nil {
			unread = true
			continue
		}
		for i := range part.Value.all {
			sharing.Add(part.From.Name, &part.Value.all[i])
		}
	}
	for i := range items {
		if item := &items[i]; item.IsTorrent() {
			if item.SharersUnread = unread; item.Transfer != nil {
				item.Sharers = lists.Map(sharing.Sharers(item.Client.Name, item.Transfer), media.Holder.Key)
			}
		}
	}
}
