package health

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"bosun/internal/apps/servarr"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Each folder looked into costs a request. A wrong mount shows in the first.
const mostFoldersListed = 6

func (s *survey) manager(app *servarr.Client) {
	ctx := s.ctx
	// These serve two checks each.
	disks := sync.OnceValue(func() error { return into(ctx, &s.disks, app.Disks) })
	roots := sync.OnceValue(func() error { return into(ctx, &s.roots, app.RootFolders) })
	clients := sync.OnceValue(func() error { return into(ctx, &s.clients, app.ClientLinks) })
	queue := sync.OnceValues(func() ([]media.Download, error) { return app.QueueOf(ctx, 0) })

	s.check("disks", disks)
	s.check("root folders", roots)
	s.check("download clients", clients)
	s.check("indexers", func() error { return into(ctx, &s.indexers, app.IndexerLinks) })
	s.check("download paths", func() error {
		downloads, err := queue()
		if err != nil {
			return err
		}
		s.downloads = outputPaths(downloads)
		s.unseen, err = findUnseen(ctx, app, downloads)
		return err
	})
	s.check("hardlinks", func() (err error) {
		if s.hardlinks, err = app.UsesHardlinks(ctx); err != nil || !s.hardlinks {
			return err
		}
		downloads, err := queue()
		for _, read := range []func() error{disks, roots, clients} {
			if err == nil {
				err = read()
			}
		}
		if err == nil && slices.ContainsFunc(s.clients.Value, func(c media.ClientLink) bool { return c.Protocol == media.Torrent }) {
			s.torrents, err = findTorrents(ctx, app, downloads)
		}
		return err
	})
}

func outputPaths(downloads []media.Download) []string {
	return slices.DeleteFunc(lists.Map(downloads, func(d media.Download) string { return d.OutputPath }), func(path string) bool { return path == "" })
}

// findUnseen has the *arr look for the finished downloads that it has failed to import. Their
// paths are its own, with remote path mappings applied, so no host name has to be matched.
func findUnseen(ctx context.Context, app *servarr.Client, downloads []media.Download) (unseen []unseenFolder, err error) {
	byFolder := map[string][]media.Download{}
	for _, d := range downloads {
		if folder := media.ParentPath(d.OutputPath); folder != "" && d.Evidence.Status == "completed" && d.Evidence.TrackedStatus == "warning" {
			byFolder[folder] = append(byFolder[folder], d)
		}
	}
	folders := slices.Sorted(maps.Keys(byFolder))
	for _, folder := range folders[:min(len(folders), mostFoldersListed)] {
		entries, err := app.Entries(ctx, folder)
		if err != nil {
			return unseen, err
		}
		// One that is there proves the folder; the others' files were deleted, which is no fault of the wiring.
		stuck := byFolder[folder]
		if !slices.ContainsFunc(stuck, func(d media.Download) bool { return entries[media.BaseName(d.OutputPath)] }) {
			unseen = append(unseen, unseenFolder{folder, stuck[0].Origin.Client, len(stuck)})
		}
	}
	return unseen, nil
}

// findTorrents returns where the *arr finds torrents: those in its queue, or else the last one imported.
func findTorrents(ctx context.Context, app *servarr.Client, downloads []media.Download) ([]string, error) {
	paths := outputPaths(lists.Where(downloads, func(d media.Download) bool { return d.Origin.Protocol == string(media.Torrent) }))
	if len(paths) == 0 {
		last, err := app.LastTorrentImport(ctx)
		if err != nil {
			return nil, err
		}
		paths = []string{last}
	}
	// A path from before the mounts were changed, or one that the *arr cannot see, says nothing about links.
	top, err := app.Entries(ctx, "/")
	if err != nil {
		return nil, err
	}
	paths = lists.Where(paths, func(path string) bool {
		return path != "" && (!strings.HasPrefix(path, "/") || top[media.BaseName(media.TopFolder(path))])
	})
	if len(paths) == 0 {
		return nil, fault.New(fault.Unsupported, "No torrent in its queue or recent history shows where it finds them.").Fix("Check again once one has finished.")
	}
	return paths, nil
}
