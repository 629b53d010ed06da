package facts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/judge/health"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Each folder looked into costs a request. A wrong mount shows in the first.
const maxFoldersListed = 6

func (c *checker) startManagerChecks(arr *stack.Arr) {
	r := c.reader

	c.start("disks", intoKnown(&c.facts.Disks, r.Disks, arr))
	c.start("root folders", intoKnown(&c.facts.Roots, r.RootFolders, arr))
	c.start("download clients", intoKnown(&c.facts.Clients, r.ClientLinks, arr))
	c.start("indexers", intoKnown(&c.facts.Indexers, r.IndexerLinks, arr))
	c.start("download paths", func() error { return c.readDownloadPaths(arr) })
	c.start("hardlinks", func() error { return c.readHardlinks(arr) })
}

func (c *checker) readDownloadPaths(arr *stack.Arr) error {
	queue, err := c.reader.Queue(arr)
	if err != nil {
		return err
	}
	c.facts.DownloadPaths = outputPaths(queue)

	c.facts.Unseen, err = c.reader.unseenFolders(arr, queue)

	return err
}

func (c *checker) readHardlinks(arr *stack.Arr) error {
	r := c.reader

	usesHardlinks, err := r.UsesHardlinks(arr)
	if err != nil || !usesHardlinks {
		return err
	}
	c.facts.UsesHardlinks = true

	// Without all of these the check has not been made.
	queue, queueErr := r.Queue(arr)
	_, disksErr := r.Disks(arr)
	_, rootsErr := r.RootFolders(arr)
	clients, clientsErr := r.ClientLinks(arr)
	if err := cmp.Or(queueErr, disksErr, rootsErr, clientsErr); err != nil {
		return err
	}

	if !slices.ContainsFunc(clients, func(client media.ClientLink) bool { return client.Protocol == media.Torrent }) {
		return nil
	}

	c.facts.TorrentPaths, err = r.torrentPaths(arr, queue)

	return err
}

func outputPaths(downloads []media.Download) []string {
	var paths []string
	for _, download := range downloads {
		if download.OutputPath != "" {
			paths = append(paths, download.OutputPath)
		}
	}

	return paths
}

// unseenFolders has the app look for the finished downloads that it has failed to import. Their
// paths are its own, with remote path mappings applied, so no host name has to be matched.
func (r *Reader) unseenFolders(arr *stack.Arr, queue []media.Download) ([]health.UnseenFolder, error) {
	stuckIn := map[string][]media.Download{}
	for _, download := range queue {
		folder := media.ParentPath(download.OutputPath)
		if folder != "" && download.Evidence.Status == "completed" && download.Evidence.TrackedStatus == "warning" {
			stuckIn[folder] = append(stuckIn[folder], download)
		}
	}

	folders := slices.Sorted(maps.Keys(stuckIn))
	folders = folders[:min(len(folders), maxFoldersListed)]

	var unseen []health.UnseenFolder
	for _, folder := range folders {
		entries, err := arr.Entries(r.ctx, folder)
		if err != nil {
			return unseen, err
		}

		// One that is there proves the folder; the others' files were deleted, which is no fault of the wiring.
		stuck := stuckIn[folder]
		seesAny := slices.ContainsFunc(stuck, func(download media.Download) bool {
			return media.ListedAs(entries, media.BaseName(download.OutputPath)) != ""
		})
		if !seesAny {
			unseen = append(unseen, health.UnseenFolder{Path: folder, Client: stuck[0].Origin.Client, Downloads: len(stuck)})
		}
	}

	return unseen, nil
}

// torrentPaths returns where the app finds torrents: those in its queue, or else the last one imported.
func (r *Reader) torrentPaths(arr *stack.Arr, queue []media.Download) ([]string, error) {
	torrents := lists.Where(queue, func(download media.Download) bool { return download.Origin.Protocol == string(media.Torrent) })

	paths := outputPaths(torrents)
	if len(paths) == 0 {
		last, err := arr.LastTorrentImport(r.ctx)
		if err != nil {
			return nil, err
		}
		paths = []string{last}
	}

	// A path from before the mounts were changed, or one that the app cannot see, says nothing about links.
	topFolders, err := arr.Entries(r.ctx, "/")
	if err != nil {
		return nil, err
	}
	paths = lists.Where(paths, func(path string) bool {
		return path != "" && (!strings.HasPrefix(path, "/") || media.ListedAs(topFolders, media.BaseName(media.TopFolder(path))) != "")
	})

	if len(paths) == 0 {
		return nil, fault.New(fault.Unsupported, "No torrent in its queue or recent history shows where it finds them.").
			Fix("Check again once one has finished.")
	}

	return paths, nil
}
