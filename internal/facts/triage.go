package facts

import (
	"slices"
	"strings"

	"bosun/internal/judge/diagnose"
	"bosun/internal/judge/triage"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// TriageItems returns every download in the queues of some instances, with all that a decision about it rests on.
// It fails only if none of those queues can be read.
func (r *Reader) TriageItems(arrs []*stack.Arr) ([]triage.Item, error) {
	// The other instances are read too, since they may wait for the same download.
	queues, failure := fromEach(r.stack.Managers(), r.Queue)

	var queued []media.Download
	var covered []*stack.Arr
	for _, queue := range queues {
		queued = append(queued, queue.Value...)
		if slices.Contains(arrs, queue.From) {
			covered = append(covered, queue.From)
		}
	}
	if covered == nil {
		return nil, failure
	}

	parts, err := fromEach(covered, func(arr *stack.Arr) ([]triage.Item, error) {
		return r.triageItemsOf(arr, queued)
	})
	if err != nil {
		return nil, err
	}

	var items []triage.Item
	for _, part := range parts {
		items = append(items, part.Value...)
	}
	markClaimed(items, queued)
	r.addSharers(items)
	r.addContents(items)
	return items, nil
}

func (r *Reader) triageItemsOf(arr *stack.Arr, queued []media.Download) ([]triage.Item, error) {
	queue, err := r.Queue(arr)
	if err != nil {
		return nil, err
	}
	queue = slices.Clone(queue)
	slices.SortFunc(queue, func(a, b media.Download) int { return strings.Compare(a.Key, b.Key) })
	downloads := r.DescribeDownloads(arr, queue, queued)

	// Only a finished torrent can have met a seeding rule.
	var rules map[string]media.SeedRule
	rulesKnown := false
	if slices.ContainsFunc(downloads, isFinishedTorrent) {
		rules, err = r.SeedRules(arr)
		rulesKnown = err == nil
	}

	claimsUnread := r.anyQueueFailed(arr.TitleKind())
	items := make([]triage.Item, len(downloads))
	for i, download := range downloads {
		items[i] = triage.Item{
			Download:     download,
			Series:       arr.TitleKind() == media.KindSeries,
			ReadOnly:     arr.ReadOnly,
			Rule:         diagnose.Read[media.SeedRule]{Value: rules[download.Origin.Indexer], Known: rulesKnown},
			ClaimsUnread: claimsUnread,
		}
	}
	return items, nil
}

func isFinishedTorrent(download diagnose.Download) bool {
	return download.IsTorrent() && download.Transfer != nil && download.Transfer.Complete()
}

func (r *Reader) anyQueueFailed(kind media.Kind) bool {
	return slices.ContainsFunc(r.stack.Managers(), func(arr *stack.Arr) bool {
		_, err := r.Queue(arr)
		return err != nil && arr.TitleKind() == kind
	})
}

// markClaimed marks the downloads that more than one queue entry waits for.
func markClaimed(items []triage.Item, queued []media.Download) {
	claims := map[string]int{}
	for _, download := range queued {
		if download.ClientID != "" && download.TitleID != 0 {
			claims[strings.ToLower(download.ClientID)]++
		}
	}

	for i := range items {
		items[i].Claimed = claims[strings.ToLower(items[i].ClientID)] > 1
	}
}

func (r *Reader) addSharers(items []triage.Item) {
	if !slices.ContainsFunc(items, func(item triage.Item) bool { return item.IsTorrent() && !item.Pending }) {
		return
	}

	torrents := r.Torrents()
	for i := range items {
		item := &items[i]
		if !item.IsTorrent() {
			continue
		}

		inLibrary, known := r.liesInLibrary(&item.Download)
		item.InLibrary = inLibrary
		item.SharersUnread = len(torrents.Unread) > 0 || !known
		if item.Transfer != nil {
			sharers := torrents.Sharers(item.Client.Name, item.Transfer)
			item.Sharers = lists.Map(sharers, media.Holder.Key)
			item.SharerKept = slices.ContainsFunc(sharers, func(other media.Holder) bool { return other.MarkedKeep() })
		}
	}
}

// addContents reads, for the finished downloads that might be imported or erased, their files and the library's.
func (r *Reader) addContents(items []triage.Item) {
	var finished []*triage.Item
	for i := range items {
		if items[i].NeedsContents(r.Now()) {
			finished = append(finished, &items[i])
		}
	}

	parts := stack.Gather(finished, func(item *triage.Item) ([]media.DiskFile, error) {
		arr := r.stack.Arr(item.Manager.Name)
		if item.TitleID == 0 {
			return r.filesOfDownload(arr, item.Download.Download)
		}

		download, err := r.WithLibraryFiles(arr, item.Download.Download)
		if err != nil {
			item.LibraryUnread = true
			return nil, err
		}
		item.Download.Download = download
		return r.filesOfDownload(arr, download)
	})

	for _, part := range parts {
		if part.Err != nil {
			r.Note(part.From.Manager.Name, "what is in a finished download", part.Err)
			continue
		}
		part.From.Contents = diagnose.Known(part.Value)
	}
}

func (r *Reader) filesOfDownload(arr *stack.Arr, download media.Download) ([]media.DiskFile, error) {
	if download.OutputPath == "" {
		return nil, nil
	}

	files, err := arr.FilesUnder(r.ctx, download.OutputPath)
	if err == nil && len(files) == 0 && media.IsVideo(download.OutputPath) {
		// A torrent of one file has no folder.
		return []media.DiskFile{{Path: download.OutputPath, Size: download.Progress.Size}}, nil
	}
	return files, err
}

// WithLibraryFiles returns a download with the present word on whether its film or its episodes have files.
// The queue goes on saying what was so when the download finished.
func (r *Reader) WithLibraryFiles(arr *stack.Arr, download media.Download) (media.Download, error) {
	if arr.TitleKind() == media.KindMovie {
		film, err := r.Title(arr, download.TitleID)
		download.HasFile = err == nil && film.FileCount > 0
		return download, err
	}

	episodes, err := r.Episodes(arr, download.TitleID)
	download.Episodes = lists.Map(download.Episodes, func(queued media.Episode) media.Episode {
		queued.HasFile = slices.ContainsFunc(episodes, func(e media.Episode) bool { return e.ID == queued.ID && e.HasFile })
		return queued
	})
	return download, err
}

// ScanDownloads fills in what is in finished downloads. Each scan makes the app probe every file.
func (r *Reader) ScanDownloads(items []*triage.Item) {
	parts := stack.Gather(items, func(item *triage.Item) ([]media.Candidate, error) {
		return r.stack.Arr(item.Manager.Name).Scan(r.ctx, media.Scan{ClientID: item.ClientID})
	})

	for _, part := range parts {
		if part.Err != nil {
			r.Note(part.From.Manager.Name, "what is in a finished download", part.Err)
			continue
		}
		part.From.Files = part.Value
		part.From.Scanned = true
	}
}
