package qbittorrent

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"bosun/internal/apps/download"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

const (
	addPath = "torrents/add"
	noETA   = 8_640_000
	// More would make an address too long for a proxy.
	hashesPerRequest = 80
)

type torrent struct {
	Hash         string  `json:"hash"`
	Name         string  `json:"name"`
	State        string  `json:"state"`
	Category     string  `json:"category"`
	Tags         string  `json:"tags"`
	SavePath     string  `json:"save_path"`
	ContentPath  string  `json:"content_path"`
	Position     int     `json:"priority"`
	Progress     float64 `json:"progress"`
	Size         int64   `json:"size"`
	Left         int64   `json:"amount_left"`
	DownSpeed    int64   `json:"dlspeed"`
	UpSpeed      int64   `json:"upspeed"`
	ETA          int64   `json:"eta"`
	Added        int64   `json:"added_on"`
	Completed    int64   `json:"completion_on"`
	LastActivity int64   `json:"last_activity"`
	Active       *int64  `json:"time_active"`
	Ratio        float64 `json:"ratio"`
	SeedSeconds  int64   `json:"seeding_time"`
	Seeds        int     `json:"num_seeds"`
	Peers        int     `json:"num_leechs"`
	// Tracker is the one that works, if any.
	Tracker  string `json:"tracker"`
	Trackers int    `json:"trackers_count"`
	// Private is absent before 5.0, and null without metadata.
	Private *bool `json:"private"`
	shareLimits
}

func (t *torrent) state() (_ media.TransferState, message string) {
	switch t.State {
	case "downloading", "forcedDL":
		return media.TransferDownloading, ""
	case "metaDL", "forcedMetaDL":
		return media.TransferMetadata, ""
	case "stalledDL":
		return media.TransferStalled, ""
	case "queuedDL":
		return media.TransferQueued, ""
	case "pausedDL", "stoppedDL":
		return media.TransferPaused, ""
	case "checkingDL", "checkingUP", "checkingResumeData", "allocating":
		return media.TransferChecking, ""
	case "moving":
		return media.TransferProcessing, ""
	case "uploading", "stalledUP", "forcedUP", "queuedUP":
		return media.TransferSeeding, ""
	case "pausedUP", "stoppedUP":
		return media.TransferFinished, ""
	case "missingFiles":
		return media.TransferFailed, "Its files are missing from the disk."
	case "error":
		return media.TransferFailed, "qBittorrent reports an error; its log has the cause."
	}
	return media.TransferUnknown, ""
}

func (t *torrent) transfer() media.Transfer {
	out := media.Transfer{
		ID: t.Hash, DownloadID: strings.ToUpper(t.Hash), ContentPath: t.ContentPath, SavePath: t.SavePath,
		Name: t.Name, Category: t.Category, Protocol: media.Torrent, Position: max(t.Position, 0),
		Size: max(t.Size, 0), Remaining: t.Left, Progress: t.Progress, DownSpeed: t.DownSpeed, UpSpeed: t.UpSpeed,
		Added: media.Time(max(t.Added, 0)), LastActivity: media.Time(max(t.LastActivity, 0)), ActiveSeconds: t.Active,
		Private: download.Privacy(t.Private != nil && *t.Private, t.Private != nil), Ratio: t.Ratio, SeedSeconds: t.SeedSeconds,
		Seeds: t.Seeds, Peers: t.Peers,
	}
	out.State, out.Message = t.state()
	t.apply(&out)
	if t.Tags != "" {
		out.Tags = strings.Split(t.Tags, ",")
	}
	if t.Ratio < 0 {
		out.Ratio = download.EndlessRatio
	}
	if out.Complete() {
		out.Completed = media.Time(max(t.Completed, 0))
	} else if t.ETA < noETA {
		out.SecondsLeft = max(t.ETA, 0)
	}
	// The list cannot tell a failing tracker from one that is yet to answer. FindTransfers can.
	idle := out.Stopped() || out.State == media.TransferFailed || out.State == media.TransferChecking || strings.HasPrefix(t.State, "queued")
	out.TrackerFailing = t.Tracker == "" && t.Trackers > 0 && !idle
	return download.Clean(out)
}

func (c *Client) list(ctx context.Context, query url.Values) (all []media.Transfer, _ error) {
	// inheriting has, by their places in all, the torrents whose goals depend on their categories.
	inheriting := map[int]torrent{}
	err := c.signedIn(ctx, upstream.Request{Path: "torrents/info", Query: query}, func(r upstream.Request) error {
		return upstream.Stream(ctx, c.api, r, func(t *torrent) {
			if t.inheritsMode() {
				inheriting[len(all)] = torrent{Category: t.Category, shareLimits: t.shareLimits}
			}
			all = append(all, t.transfer())
		})
	})
	if err != nil || len(inheriting) == 0 {
		return all, err
	}

	modes, err := c.limitModes(ctx)
	if err != nil {
		return nil, err
	}
	for i, t := range inheriting {
		t.Mode = modes.of(t.Category)
		t.apply(&all[i])
	}
	return all, nil
}

func (c *Client) listed(ctx context.Context, hashes []string) (found []media.Transfer, _ error) {
	for some := range slices.Chunk(hashes, hashesPerRequest) {
		more, err := c.list(ctx, url.Values{"hashes": {strings.Join(some, "|")}})
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

// Transfers implements media.DownloadClient.
func (c *Client) Transfers(ctx context.Context) ([]media.Transfer, error) {
	if err := c.lag.Await(ctx, c.listed); err != nil {
		return nil, err
	}
	return c.list(ctx, nil)
}

// FindTransfers implements media.DownloadClient.
func (c *Client) FindTransfers(ctx context.Context, ids []string) ([]media.Transfer, error) {
	found, err := c.lag.Find(ctx, c.listed, ids)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	removed := make([]bool, len(found))
	for i := range found {
		group.Go(func() error {
			err := fault.Guard(func() error { return c.complete(ctx, &found[i]) })
			if fault.Is(err, fault.Unexpected) && c.unlisted(ctx, found[i].ID) {
				removed[i] = true
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	var remaining []media.Transfer
	for i, transfer := range found {
		if !removed[i] {
			remaining = append(remaining, transfer)
		}
	}
	return remaining, nil
}

// unlisted reports whether a torrent is known to have gone since it was listed.
func (c *Client) unlisted(ctx context.Context, hash string) bool {
	found, err := c.listed(ctx, []string{hash})
	return err == nil && len(found) == 0
}

// complete reads what the list leaves out.
func (c *Client) complete(ctx context.Context, t *media.Transfer) error {
	query := url.Values{"hash": {t.ID}}
	if t.Private == media.PrivacyUnknown && t.Size > 0 {
		var properties struct {
			Private *bool `json:"is_private"` // From 4.5.1.
		}
		if err := c.do(ctx, upstream.Request{Path: "torrents/properties", Query: query}, &properties); err != nil {
			return err
		}
		if properties.Private != nil {
			t.Private = download.Privacy(*properties.Private, true)
		}
	}
	if !t.TrackerFailing {
		return nil
	}
	var trackers []struct {
		URL     string `json:"url"`
		Status  int    `json:"status"`
		Message string `json:"msg"`
	}
	if err := c.do(ctx, upstream.Request{Path: "torrents/trackers", Query: query}, &trackers); err != nil {
		return err
	}
	const working, firstFailing = 2, 4
	var addresses []string
	failing, works := false, false
	for _, tracker := range trackers {
		if strings.HasPrefix(tracker.URL, "** [") { // DHT, PeX and LSD.
			continue
		}
		addresses, works = append(addresses, tracker.URL), works || tracker.Status == working
		if tracker.Status >= firstFailing {
			failing, t.TrackerMessage = true, cmp.Or(t.TrackerMessage, tracker.Message)
		}
	}
	if t.TrackerFailing = failing && !works; !t.TrackerFailing {
		t.TrackerMessage = ""
	}
	*t = download.Clean(*t, addresses...)
	return nil
}

var actionNames = map[media.TransferAction]string{
	media.PauseTransfer: "pause", media.ResumeTransfer: "resume", media.RecheckTransfer: "recheck",
	media.ReannounceTransfer: "reannounce", media.MoveToTop: "topPrio", media.MoveToBottom: "bottomPrio",
}

// ActOnTransfer implements media.DownloadClient.
func (c *Client) ActOnTransfer(ctx context.Context, t media.Transfer, action media.TransferAction) error {
	return c.lag.Act(c.instance.Name, t.ID, action, actionNames, func(route string) error {
		if renamed, ok := map[string]string{"pause": "stop", "resume": "start"}[route]; ok {
			version, err := c.Check(ctx, 0)
			if err != nil {
				return fault.Unsent(err)
			}
			if major(version) >= 5 {
				route = renamed
			}
		}
		_, err := c.post(ctx, "torrents/"+route, url.Values{"hashes": {t.ID}})
		return err
	})
}

// RemovalErases implements media.DownloadClient.
func (*Client) RemovalErases(_ media.Transfer, withData bool) bool { return withData }

// RemoveTransfer implements media.DownloadClient.
func (c *Client) RemoveTransfer(ctx context.Context, t media.Transfer, withData bool) error {
	if !download.IsHash(t.ID) {
		return download.BadID()
	}
	_, err := c.post(ctx, "torrents/delete", url.Values{"hashes": {t.ID}, "deleteFiles": {strconv.FormatBool(withData)}})
	if download.MayHaveActed(err) {
		c.lag.Listed(t.ID, false)
	}
	return err
}

// AddMagnet implements media.TorrentClient.
func (c *Client) AddMagnet(ctx context.Context, link, category string) error {
	magnet, err := download.ParseMagnet(link)
	if err != nil {
		return err
	}
	answer, err := c.post(ctx, addPath, url.Values{"urls": {link}, "category": {category}})
	if answer == "Fails." { // Before 5.2, with status 200.
		return c.notAdded()
	}
	if download.MayHaveActed(err) {
		c.lag.Listed(magnet.Hash, true)
	}
	return err
}

func (c *Client) notAdded() *fault.Error {
	return fault.New(fault.Rejection, "%s did not add the link.", c.instance.Name).Fix("It may have that torrent already; its log has the cause.")
}
