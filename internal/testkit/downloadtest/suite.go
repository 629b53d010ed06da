// Package downloadtest is the contract of a download client's adapter, and the
// means to start the real daemons. Every simulator and daemon passes it with one call to Run.
package downloadtest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Subject is a running client that holds three unfinished items, named by
// Waiting. A torrent client also holds Seeding, which is complete and private,
// is Size bytes long, and whose tracker answers TrackerSays and the passkey.
type Subject struct {
	// Env points bosun at it, with the password or key last.
	Env     []string
	Version string
	// HasFiles reports whether the data of Seeding is still there.
	HasFiles func() bool
}

// What a Subject holds.
const (
	Seeding     = "Seeding.Sample"
	Size        = 40_000
	TrackerSays = "Unregistered torrent"
	magnetHash  = "0123456789abcdef0123456789abcdef01234567"
)

// Waiting names the unfinished items.
var Waiting = []string{"First.Sample", "Second.Sample", "Third.Sample"}

// Connect returns the adapter for the one instance in env.
func Connect(t testing.TB, env ...string) media.DownloadClient {
	t.Helper()
	settings, err := config.Load(apps.All, append(slices.Clip(env), "BOSUN_HOME="+t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	s := stack.New(settings, time.Now)
	t.Cleanup(s.Close)
	return stack.Having[media.DownloadClient](s)[0].Client
}

type suite struct {
	*testing.T
	Subject
	ctx    context.Context
	client media.DownloadClient
}

// Run checks the whole contract. Each part builds on the one before.
func Run(t *testing.T, subject Subject) {
	s := suite{Subject: subject, ctx: upstream.Permit(t.Context()), client: Connect(t, subject.Env...)}
	type part struct {
		name string
		run  func(suite)
	}
	parts := []part{{"sign-in", suite.signIn}, {"list", suite.list}, {"bad ids", suite.badIDs}, {"pause", suite.pause}, {"order", suite.order}, {"limits", suite.limits}}
	if s.client.Protocol() == media.Torrent {
		parts = append(parts, part{"seeding", suite.seeding}, part{"magnet", suite.magnet}, part{"erase", suite.erase})
	} else {
		parts = append(parts, part{"hold", suite.hold}, part{"history", suite.history})
	}
	for _, p := range append(parts, part{"remove", suite.remove}) {
		if !t.Run(p.name, func(t *testing.T) { s.T = t; p.run(s) }) {
			return
		}
	}
}

func (s suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s suite) all() []media.Transfer {
	s.Helper()
	all, err := s.client.Transfers(s.ctx)
	s.must(err)
	return all
}

// named reads one transfer in full, by the id that an *arr would have. It is blank if there is none.
func (s suite) named(name string) media.Transfer {
	s.Helper()
	for _, t := range s.all() {
		if t.Name == name {
			found, err := s.client.FindTransfers(s.ctx, []string{t.DownloadID})
			if s.must(err); len(found) != 1 || found[0].ID != t.ID {
				s.Fatalf("finding %s gave %+v", name, found)
			}
			return found[0]
		}
	}
	return media.Transfer{}
}

func (s suite) status() media.ClientStatus {
	s.Helper()
	status, err := s.client.ClientStatus(s.ctx)
	s.must(err)
	return status
}

// eventually is for what a daemon does in its own time.
func (s suite) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("never saw %s in %+v", what, s.all())
		}
	}
}

func (s suite) signIn() {
	if version, err := s.client.(stack.Adapter).Check(s.ctx, 0); err != nil || version == "" || !strings.HasPrefix(version, s.Version) {
		s.Fatalf("version %q, %v; want %s", version, err, s.Version)
	}
	env := slices.Clone(s.Env)
	env[len(env)-1] += "x"
	wrong := Connect(s, env...)
	for range 7 { // More than qBittorrent's five, which would ban the right password too.
		if _, err := wrong.Transfers(s.ctx); !fault.Is(err, fault.Authentication) {
			s.Fatalf("a wrong password gave %v", err)
		}
	}
	_, err := Connect(s, s.Env...).Transfers(s.ctx)
	s.must(err)
}

func (s suite) list() {
	for _, name := range Waiting {
		s.eventually(name, func() bool {
			t := s.named(name)
			return t.ID != "" && t.State != media.TransferChecking && !t.Stopped()
		})
		t := s.named(name)
		if t.Complete() || t.Size <= 0 || t.Remaining <= 0 || t.Remaining > t.Size || t.Position < 1 || t.Protocol != s.client.Protocol() ||
			!slices.Contains([]media.TransferState{media.TransferDownloading, media.TransferStalled, media.TransferQueued}, t.State) ||
			t.Protocol == media.Torrent && t.Private != media.PublicTorrent || !t.Is(t.DownloadID) {
			s.Errorf("%+v", t)
		}
	}
	s.eventually("free space", func() bool { free := s.status().Free; return free != nil && *free > 1<<20 })
}

func (s suite) badIDs() {
	before := len(s.all())
	first, second := s.named(Waiting[0]).ID, s.named(Waiting[1]).ID
	for _, id := range []string{"", "all", "ALL", "failed", "completed", "*", " ", "../app", first + "|" + second, first + "," + second} {
		if found, err := s.client.FindTransfers(s.ctx, []string{id}); err != nil || len(found) > 0 {
			s.Errorf("finding %q gave %d, %v", id, len(found), err)
		}
		t := media.Transfer{ID: id}
		for _, err := range []error{s.client.ActOnTransfer(s.ctx, t, media.PauseTransfer), s.client.RemoveTransfer(s.ctx, t, true)} {
			if !fault.Is(err, fault.InvalidInput) || !fault.From(err).Unsent {
				s.Errorf("changing %q gave %v", id, err)
			}
		}
	}
	for _, ids := range [][]string{nil, {strings.Repeat("f", 40)}, {"SABnzbd_nzo_none"}, {"987654"}} {
		if found, err := s.client.FindTransfers(s.ctx, ids); err != nil || len(found) > 0 {
			s.Errorf("finding %q gave %d, %v", ids, len(found), err)
		}
	}
	if err := s.client.RemoveTransfer(s.Context(), s.named(Waiting[0]), true); !fault.Is(err, fault.NotPermitted) {
		s.Errorf("a removal that did not pass the gate gave %v", err)
	}
	if after := s.all(); len(after) != before || slices.ContainsFunc(after, func(t media.Transfer) bool { return t.State == media.TransferPaused }) {
		s.Errorf("something changed: %+v", after)
	}
}

func (s suite) pause() {
	s.must(s.client.ActOnTransfer(s.ctx, s.named(Waiting[0]), media.PauseTransfer))
	s.eventually("the pause", func() bool { return s.named(Waiting[0]).State == media.TransferPaused })
	if other := s.named(Waiting[1]); other.Stopped() {
		s.Errorf("another was paused too: %+v", other)
	}
	s.must(s.client.ActOnTransfer(s.ctx, s.named(Waiting[0]), media.ResumeTransfer))
	s.eventually("the resume", func() bool { return s.named(Waiting[0]).State != media.TransferPaused })
}

func (s suite) order() {
	ahead := func(a, b int) bool { return s.named(Waiting[a]).Position < s.named(Waiting[b]).Position }
	for range 2 { // The second time it is there already.
		s.must(s.client.ActOnTransfer(s.ctx, s.named(Waiting[1]), media.MoveToTop))
		s.eventually("it at the top", func() bool { return ahead(1, 0) && ahead(1, 2) })
	}
	s.must(s.client.ActOnTransfer(s.ctx, s.named(Waiting[1]), media.MoveToBottom))
	s.eventually("it at the bottom", func() bool { return ahead(0, 1) && ahead(2, 1) })
}

func (s suite) limits() {
	// 50 kB/s is a number that SABnzbd could take for a percentage.
	for _, want := range []media.SpeedLimits{{Down: 50_000, Up: 20_000}, {Down: 12_000_000}, {}} {
		if s.client.Protocol() == media.Usenet {
			want.Up = 0
		}
		s.must(s.client.SetSpeedLimits(s.ctx, want))
		s.eventually(fmt.Sprint("limits of ", want), func() bool {
			got := s.status().Limits
			return max(got.Down-want.Down, want.Down-got.Down, got.Up-want.Up, want.Up-got.Up) <= 512
		})
	}
}

func (s suite) seeding() {
	s.eventually("it seeding with its tracker's words", func() bool {
		t := s.named(Seeding)
		return t.State == media.TransferSeeding && strings.Contains(t.TrackerMessage, TrackerSays)
	})
	t := s.named(Seeding)
	if !t.Complete() || t.Size != Size || t.Remaining != 0 || t.Private != media.PrivateTorrent || !t.TrackerFailing || t.Ratio < 0 || t.Added <= 0 ||
		t.DownloadID != strings.ToUpper(t.ID) || !media.SamePath(t.ContentPath, media.JoinPath(t.SavePath, Seeding)) ||
		!media.SamePath(t.SavePath, s.status().SavePath) || strings.Contains(t.TrackerMessage, "SECRET") {
		s.Errorf("%+v", t)
	}
	s.must(s.client.ActOnTransfer(s.ctx, t, media.ReannounceTransfer))
	s.must(s.client.ActOnTransfer(s.ctx, s.named(Waiting[2]), media.RecheckTransfer))
	s.must(s.client.ActOnTransfer(s.ctx, t, media.PauseTransfer))
	s.eventually("it finished", func() bool { return s.named(Seeding).State == media.TransferFinished })
}

func (s suite) magnet() {
	torrents := s.client.(media.TorrentClient)
	link := "magnet:?xt=urn:btih:" + magnetHash + "&dn=Magnet.Sample"
	for _, bad := range []string{"", "/etc/hostname", "http://127.0.0.1:1/a.torrent", link + "\n" + link} {
		if err := torrents.AddMagnet(s.ctx, bad, ""); !fault.Is(err, fault.InvalidInput) {
			s.Errorf("adding %q gave %v", bad, err)
		}
	}
	s.must(torrents.AddMagnet(s.ctx, link, "films"))
	s.eventually("the magnet in its category", func() bool { return s.named("Magnet.Sample").Category == "films" })
	if t := s.named("Magnet.Sample"); t.ID != magnetHash || t.Private != media.PrivacyUnknown || t.Complete() || t.ContentPath != "" {
		s.Errorf("%+v", t)
	}
}

func (s suite) erase() {
	if !s.HasFiles() {
		s.Fatal("the files are gone too early")
	}
	s.must(s.client.RemoveTransfer(s.ctx, s.named(Seeding), true))
	s.eventually("it gone with its files", func() bool { return !s.HasFiles() && s.named(Seeding).ID == "" })
}

func (s suite) hold() {
	for _, paused := range []bool{true, false} {
		s.must(s.client.(media.UsenetClient).HoldQueue(s.ctx, paused))
		s.eventually(fmt.Sprint("the queue's pause ", paused), func() bool { return s.status().Paused == paused })
	}
	if err := s.client.ActOnTransfer(s.ctx, s.named(Waiting[0]), media.RecheckTransfer); !fault.Is(err, fault.Unsupported) {
		s.Errorf("a recheck gave %v", err)
	}
}

// history goes through whatever the client's history has. With no news server, only NZBGet's gains a row.
func (s suite) history() {
	s.must(s.client.RemoveTransfer(s.ctx, s.named(Waiting[2]), true))
	s.eventually("it out of the queue", func() bool { return s.named(Waiting[2]).ID == "" })
	page, err := s.client.(media.UsenetClient).TransferHistory(s.ctx, 1, 50)
	if s.must(err); page.Total != len(page.Records) {
		s.Errorf("%d rows of %d", len(page.Records), page.Total)
	}
	for _, t := range page.Records {
		found, err := s.client.FindTransfers(s.ctx, []string{t.DownloadID})
		if s.must(err); len(found) != 1 || !found[0].InHistory || found[0].Name == "" || found[0].LastActivity == 0 {
			s.Fatalf("finding %+v gave %+v", t, found)
		}
		s.must(s.client.RemoveTransfer(s.ctx, t, true))
		if found, err = s.client.FindTransfers(s.ctx, []string{t.ID}); err != nil || len(found) > 0 {
			s.Errorf("after its removal: %+v, %v", found, err)
		}
	}
}

func (s suite) remove() {
	s.must(s.client.RemoveTransfer(s.ctx, s.named(Waiting[0]), false))
	s.eventually("it gone", func() bool { return s.named(Waiting[0]).ID == "" })
	if s.named(Waiting[1]).ID == "" {
		s.Error("another went too")
	}
}
