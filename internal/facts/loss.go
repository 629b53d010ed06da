package facts

import (
	"context"
	"slices"
	"strings"
	"time"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

// libraryPatience keeps an app that hangs from using up a call that only asks whether it minds.
const libraryPatience = 15 * time.Second

// Removal is a download that may be removed from its client.
type Removal struct {
	Name string
	// ClientID is its id, as its client or an *arr gives it.
	ClientID string
	Torrent  bool
	// Erases is set when its files would go too.
	Erases bool

	// Transfer and Client are set if one of bosun's clients has it. ClientUnread is set if one that might could not be asked.
	Transfer     *media.Transfer
	Client       string
	ClientUnread bool

	// Through is the instance that would remove it, if any, with the Path and the Indexer that it knows for it.
	Through *stack.Arr
	Path    string
	Indexer string
}

// placesOf returns where a download's files may lie, as the apps and its client see it.
func (r *Reader) placesOf(removal Removal) (places []string) {
	if removal.Path != "" {
		places = append(places, removal.Path)
	}
	if removal.Transfer != nil {
		places = append(places, r.Paths().Places(removal.Transfer)...)
	}
	return places
}

func (d Removal) is(clientID string) bool {
	if d.Transfer != nil {
		return d.Transfer.Is(clientID)
	}
	return clientID != "" && strings.EqualFold(clientID, d.ClientID)
}

// Loss is what the rest of the stack would lose by a removal.
type Loss struct {
	// MarkedKeep is set if the download itself is, and KeepUnread if its client could not be asked.
	MarkedKeep bool
	KeepUnread bool

	// Sharers are the other torrents that would lose files, and UnreadClients those that may have more.
	Sharers       []media.Holder
	UnreadClients []string

	// Awaiting names the other instances that have yet to import it.
	Awaiting []string
	// Libraries names the instances in whose library folders its files lie.
	Libraries []string
	// Titles are those whose own folders it would erase from. TitlesUnread is set if there may be more.
	Titles       []Copy
	TitlesUnread bool
	// Unplaced is set when its files may be a title's own under another mount, or its client does not say where they are.
	Unplaced bool
	// Unread names the instances that could not be asked.
	Unread []string

	// Rule is the seeding that its indexer is set up to need.
	Rule       media.SeedRule
	RuleUnread bool
}

// QuickLossOf reads the part of a loss that can change in seconds: its keep mark, who shares the files, and who waits for them.
func (r *Reader) QuickLossOf(removal Removal) Loss {
	r, cancel := r.impatient()
	defer cancel()

	var loss Loss
	loss.MarkedKeep, loss.KeepUnread = r.keepMarkOf(removal)

	for _, part := range stack.Gather(r.stack.Managers(), r.Queue) {
		awaits := slices.ContainsFunc(part.Value, func(download media.Download) bool {
			return removal.is(download.ClientID) && download.Evidence.TrackedState != "imported"
		})
		if part.Err != nil {
			loss.Unread = append(loss.Unread, part.From.Name)
		} else if awaits && part.From != removal.Through {
			loss.Awaiting = append(loss.Awaiting, part.From.Name)
		}
	}

	if removal.Erases && removal.Torrent && removal.Transfer != nil {
		torrents := r.Torrents()
		loss.Sharers = torrents.Sharers(removal.Client, removal.Transfer)
		loss.UnreadClients = torrents.Unread
	}
	return loss
}

// keepMarkOf asks a torrent's client again, since removal.Transfer may have been read for an earlier plan.
func (r *Reader) keepMarkOf(removal Removal) (marked, unread bool) {
	switch {
	case removal.Transfer == nil:
		return false, removal.Torrent && removal.ClientUnread
	case !removal.Torrent:
		return removal.Transfer.MarkedKeep(), false
	}

	transfers, err := r.Transfers(r.DownloadClient(removal.Client))
	now, found := lists.Find(transfers, func(transfer media.Transfer) bool { return transfer.ID == removal.Transfer.ID })
	if !found {
		return removal.Transfer.MarkedKeep(), err != nil
	}
	return now.MarkedKeep(), false
}

// LossOf reads all that a removal would cost.
func (r *Reader) LossOf(removal Removal) Loss {
	loss := r.QuickLossOf(removal)
	if transfer := removal.Transfer; transfer != nil && removal.Torrent && transfer.Complete() && transfer.Private != media.PublicTorrent {
		rule, err := r.seedRuleOf(removal, loss.Unread)
		loss.Rule = rule
		loss.RuleUnread = err != nil || len(loss.Unread) > 0
	}
	if !removal.Erases {
		return loss
	}

	places := r.placesOf(removal)
	hasFiles := removal.Transfer != nil && removal.Torrent && removal.Transfer.Progress > 0
	loss.Unplaced = hasFiles && len(places) == 0
	loss.Unread = lists.AppendNew(loss.Unread, r.Paths().Unread...)

	for _, part := range r.libraryFolders() {
		name := part.From.Name
		if part.Err != nil {
			loss.Unread = lists.AppendNew(loss.Unread, name)
			continue
		}

		inLibrary := slices.ContainsFunc(part.Value, func(folder string) bool { return media.Overlaps(places, folder) })
		if inLibrary {
			loss.Libraries = append(loss.Libraries, name)
		}

		arr := r.stack.Arr(name)
		switch {
		case arr == nil || !arr.App.Can(media.ManagesTitles):
		case inLibrary:
			titles, err := r.titlesWhere(arr, Fresh, func(folder string) bool { return media.Overlaps(places, folder) })
			loss.Titles = append(loss.Titles, titles...)
			loss.TitlesUnread = loss.TitlesUnread || err != nil
		case hasFiles:
			titles, err := r.titlesWhere(arr, Cached, media.NamedAlong(places))
			loss.Titles = append(loss.Titles, titles...)
			loss.Unplaced = loss.Unplaced || len(titles) > 0
			if err != nil {
				loss.Unread = lists.AppendNew(loss.Unread, name)
			}
		}
	}
	return loss
}

func (r *Reader) impatient() (*Reader, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(r.ctx, libraryPatience)
	return r.WithContext(ctx), cancel
}

// seedRuleOf finds the rule of the indexer that a torrent came from. It passes over the instances in unread.
func (r *Reader) seedRuleOf(removal Removal, unread []string) (media.SeedRule, error) {
	if removal.Through != nil && removal.Indexer != "" {
		rules, err := r.SeedRules(removal.Through)
		return rules[removal.Indexer], err
	}

	var failure error
	for _, arr := range r.stack.Managers() {
		if slices.Contains(unread, arr.Name) {
			continue
		}
		indexer, err := readArr(r, arr, "indexer of "+removal.Transfer.ID, "where a torrent came from", func(ctx context.Context) (string, error) {
			return arr.IndexerOf(ctx, removal.Transfer.ID)
		})
		failure = JoinFailures(failure, err)

		if indexer != "" {
			rules, err := r.SeedRules(arr)
			return rules[indexer], err
		}
	}
	return media.SeedRule{}, failure
}

// musicManager is an app that keeps a library of music.
type musicManager interface {
	Folders(context.Context) ([]media.MusicFolder, error)
}

type appFolders = stack.Part[stack.Member[stack.Adapter], []string]

// libraryFolders returns the folders of every app that keeps a library.
func (r *Reader) libraryFolders() []appFolders {
	return joinOnce(r, key{fact: "library folders"}, func() []appFolders {
		r, cancel := r.impatient()
		defer cancel()
		return stack.Gather(r.stack.Members, r.foldersOf)
	})
}

func (r *Reader) foldersOf(member stack.Member[stack.Adapter]) (folders []string, err error) {
	if member.App.Can(media.ManagesTitles) {
		roots, err := r.RootFolders(r.stack.Arr(member.Name))
		return media.RootPaths(roots), err
	}

	switch app := member.Client.(type) {
	case musicManager:
		roots, err := app.Folders(r.ctx)
		return lists.Map(roots, func(root media.MusicFolder) string { return root.Defaults.Path }), err
	case media.Server:
		libraries, err := app.Libraries(r.ctx)
		for _, library := range libraries {
			folders = append(folders, library.Folders...)
		}
		return folders, err
	}
	return nil, nil
}

func (r *Reader) titlesWhere(arr *stack.Arr, freshness Freshness, hasFolder func(string) bool) (titles []Copy, err error) {
	snapshot, err := r.Library(arr, freshness)
	if err != nil {
		return nil, err
	}
	for _, title := range snapshot.Find(library.Query{}) {
		if hasFolder(title.Path) {
			titles = append(titles, Copy{Title: title, Arr: arr})
		}
	}
	return titles, nil
}
