package mediatools

import (
	"context"
	"slices"
	"sync"

	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// queueFacts gathers what diagnose.Classify needs to know around queue items. Each part
// is read once, when it is first needed. It is safe for concurrent use.
type queueFacts struct {
	ctx      context.Context
	survey   *survey
	managers map[string]func() *diagnose.Manager
	clients  []*downloadClient
}

// downloadClient is one of bosun's download clients. Its readings are nil if they failed.
type downloadClient struct {
	stack.Member[media.DownloadClient]
	facts    func() *diagnose.Client
	torrents func() *torrentList
}

type torrentList struct {
	all   []media.Transfer
	swarm diagnose.Swarm
}

func newQueueFacts(ctx context.Context, s *survey) *queueFacts {
	q := &queueFacts{ctx: ctx, survey: s, managers: map[string]func() *diagnose.Manager{}}
	for _, arr := range s.Stack.Arrs {
		q.managers[arr.Name] = sync.OnceValue(func() *diagnose.Manager { return q.readManager(arr) })
	}
	containers := sync.OnceValues(q.readContainers)
	for _, m := range stack.Having[media.DownloadClient](s.Stack) {
		c := &downloadClient{Member: m}
		c.facts = sync.OnceValue(func() *diagnose.Client {
			status, err := m.Client.ClientStatus(ctx)
			if s.missed(m.Name, "its downloads", err) {
				return nil
			}
			all, unread := containers()
			return &diagnose.Client{Name: m.Name, Status: status, Network: networkOf(m.Name, all), NetworkUnread: unread}
		})
		c.torrents = sync.OnceValue(func() *torrentList {
			all, err := m.Client.Transfers(ctx)
			if s.missed(m.Name, "its downloads", err) {
				return nil
			}
			list := &torrentList{all: all}
			for i := range all {
				list.swarm.CountTransfer(&all[i])
			}
			return list
		})
		q.clients = append(q.clients, c)
	}
	return q
}

// manager returns an instance's health, disks, root folders and import setting.
func (q *queueFacts) manager(arr *stack.Arr) *diagnose.Manager { return q.managers[arr.Name]() }

func (q *queueFacts) readManager(arr *stack.Arr) *diagnose.Manager {
	m := &diagnose.Manager{Name: arr.Name}
	m.Unread = q.survey.missedAny(arr.Name, []reading{
		{"its health", func() (err error) { m.Health, err = arr.Health(q.ctx); return err }},
		{"its root folders", func() (err error) { m.Roots, err = arr.RootFolders(q.ctx); return err }},
		{"its free space", func() (err error) { m.Disks, err = arr.Disks(q.ctx); return err }},
		{"its import settings", func() (err error) { m.ImportsOff, err = arr.ImportsOff(q.ctx); return err }},
	})
	return m
}

func (q *queueFacts) readContainers() (all []media.Container, unread bool) {
	engines := stack.Having[media.ContainerEngine](q.survey.Stack)
	answers := fromMembers(q.survey, engines, "whether a download client's VPN is up", func(m stack.Member[media.ContainerEngine]) ([]media.Container, error) {
		return q.survey.Stack.VisibleContainers(q.ctx, m.Client)
	})
	for _, engine := range engines {
		all = append(all, answers[engine.Name]...)
	}
	return all, len(answers) < len(engines)
}

func networkOf(instance string, all []media.Container) *media.Container {
	own := slices.IndexFunc(all, func(c media.Container) bool { return slices.Contains(c.Instances, instance) && c.NetworkOf != "" })
	if at := slices.IndexFunc(all, func(c media.Container) bool { return own >= 0 && c.Name == all[own].NetworkOf }); at >= 0 {
		return &all[at]
	}
	return nil
}

// about returns the facts of some of an instance's downloads, in their order. queues is every
// download that the caller has read, which shows an outage where no download client is configured.
func (q *queueFacts) about(arr *stack.Arr, downloads, queues []media.Download) []diagnose.Download {
	if len(downloads) == 0 {
		return nil
	}
	swarms := map[string]diagnose.Swarm{}
	for i := range queues {
		swarm := swarms[queues[i].Origin.Client]
		swarm.CountQueued(&queues[i])
		swarms[queues[i].Origin.Client] = swarm
	}
	facts, manager := make([]diagnose.Download, len(downloads)), q.manager(arr)
	for i, d := range downloads {
		facts[i] = diagnose.Download{Download: d, Manager: manager, Swarm: swarms[d.Origin.Client]}
	}
	q.locate(facts)
	return facts
}

// locate finds downloads in the download clients, by their ClientID and Origin.Protocol.
func (q *queueFacts) locate(facts []diagnose.Download) {
	mayHave := func(c *downloadClient, d *diagnose.Download) bool {
		return d.ClientID != "" && d.IsTorrent() == (c.Client.Protocol() == media.Torrent)
	}
	parts := stack.Gather(q.clients, func(c *downloadClient) ([]media.Transfer, error) {
		var ids []string
		for i := range facts {
			if mayHave(c, &facts[i]) {
				ids = append(ids, facts[i].ClientID)
			}
		}
		if ids == nil {
			return nil, nil
		}
		return c.Client.FindTransfers(q.ctx, ids)
	})
	for _, part := range parts {
		c, unread := part.From, part.Err != nil
		if unread {
			q.survey.missed(c.Name, "its downloads", part.Err)
		}
		torrents := c.Client.Protocol() == media.Torrent
		unread = unread || len(part.Value) > 0 && (c.facts() == nil || torrents && c.torrents() == nil)
		for i := range facts {
			d := &facts[i]
			if !mayHave(c, d) {
				continue
			}
			if unread {
				d.ClientUnread = d.Transfer == nil
				continue
			}
			at := slices.IndexFunc(part.Value, func(t media.Transfer) bool { return t.Is(d.ClientID) })
			// One torrent may be in two clients. The *arr's is the one that is as far along as the *arr says.
			if at < 0 || d.Transfer != nil && d.Transfer.Complete() == (d.Evidence.Status == "completed") {
				continue
			}
			if d.Transfer, d.Client, d.ClientUnread = &part.Value[at], c.facts(), false; torrents {
				d.Swarm = c.torrents().swarm
			}
		}
	}
}
