package facts

import (
	"slices"

	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Describe gives titles their viewers, streams and requests, and says what shares their folders. It asks no app.
func (inv *Inventory) Describe(titles []*reclaim.Title) {
	for _, title := range titles {
		unread := inv.unread
		unread.Record = title.Unread.Record
		unread.Tags = title.Unread.Tags
		unread.Seeding = unread.Seeding || slices.Contains(inv.paths.Unread, title.Instance)
		title.Unread = unread

		title.SharedWith = inv.folders.SharedWith(title)
		title.Requests, _ = inv.reader.RequestsOf(title.Title) // Unread.Requests tells of a failure.
		inv.addWatching(title)
		inv.addMarks(title)
	}
}

// Inspect gives titles their Detail: their files, and the torrents that those came from.
// It costs requests for each title. A title whose instance fails is left without one.
func (inv *Inventory) Inspect(titles []*reclaim.Title) {
	for batch := range slices.Chunk(titles, maxParallel) {
		// Once an instance has failed, asking it about every other title would only add time-outs.
		batch = lists.Where(batch, func(title *reclaim.Title) bool {
			return title.Detail == nil && !inv.libraries[title.Instance].incomplete
		})

		for _, part := range stack.Gather(batch, inv.readDetail) {
			title := part.From
			lib := inv.libraries[title.Instance]
			if part.Err != nil {
				inv.reader.Note(title.Instance, "a title's files and history", part.Err)
				lib.incomplete = true
				continue
			}

			title.Detail = part.Value
			inv.readPrivacy(title.Detail.Torrents)
			if title.Detail.Absent {
				inv.checkMount(lib, media.ParentPath(title.Path))
			}
		}
	}
}

func (inv *Inventory) readDetail(title *reclaim.Title) (*reclaim.Detail, error) {
	ctx := inv.reader.ctx
	lib := inv.libraries[title.Instance]

	files, err := lib.arr.Files(ctx, title.ID)
	if err != nil {
		return nil, err
	}
	imports, err := lib.arr.TorrentImports(ctx, title.ID)
	if err != nil {
		return nil, err
	}

	detail := inv.torrents.Detail(title, files, imports, lib.seedRules, inv.folders)
	if title.Path == "" {
		return detail, nil
	}

	onDisk, err := lib.arr.FilesUnder(ctx, title.Path)
	if err != nil {
		return nil, err
	}
	// The apps go on listing the files of a disk that has gone.
	detail.Absent = len(files) > 0 && len(onDisk) == 0
	detail.Untracked = reclaim.Untracked(title.Path, onDisk, files)
	return detail, nil
}

// checkMount marks every title under a folder as offline if it is empty, as a failed mount leaves it.
// Otherwise those titles would use up the inspections that the other disks' titles need.
func (inv *Inventory) checkMount(lib *libraryFacts, folder string) {
	if slices.Contains(lib.checkedMounts, folder) {
		return
	}
	lib.checkedMounts = append(lib.checkedMounts, folder)

	names, err := inv.reader.Entries(lib.arr, folder)
	if err != nil {
		inv.reader.Note(lib.arr.Name, "whether a root folder is empty", err)
		return
	}
	if len(names) > 0 {
		return
	}

	for _, title := range lib.titles {
		if title.FileCount > 0 && media.Within(title.Path, folder) {
			title.Offline = true
		}
	}
}

// readPrivacy asks about the torrents whose privacy a client's list leaves out. One that stays unknown counts as private.
func (inv *Inventory) readPrivacy(torrents []reclaim.Torrent) {
	idsByClient := map[string][]string{}
	for _, torrent := range torrents {
		if torrent.Private == media.PrivacyUnknown {
			idsByClient[torrent.Client] = append(idsByClient[torrent.Client], torrent.ID)
		}
	}

	r := inv.reader
	for client, ids := range idsByClient {
		found, err := r.DownloadClient(client).Client.FindTransfers(r.ctx, ids)
		r.Note(client, "which torrents are private", err)

		for _, transfer := range found {
			at := slices.IndexFunc(torrents, func(torrent reclaim.Torrent) bool {
				return torrent.Client == client && torrent.ID == transfer.ID
			})
			if at >= 0 {
				torrents[at].Private = transfer.Private
			}
		}
	}
}
