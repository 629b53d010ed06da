package facts

import (
	"context"

	"bosun/internal/apps/servarr"
	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// checkVersion fails for an instance that is down or too old. Every read of an instance waits for it.
func (r *Reader) checkVersion(arr *stack.Arr) error {
	_, err := once(r, key{fact: "version", instance: arr.Name}, func() (string, error) {
		return arr.Check(r.ctx, servarr.VersionMaxAge)
	})
	return err
}

// readArr is readOnce for Sonarr, Radarr or Prowlarr.
func readArr[T any](r *Reader, arr *stack.Arr, fact, what string, read func(context.Context) (T, error)) (T, error) {
	return readOnce(r, key{fact: fact, instance: arr.Name}, what, func(ctx context.Context) (T, error) {
		if err := r.checkVersion(arr); err != nil {
			var none T
			return none, err
		}
		return read(ctx)
	})
}

// Tags returns an instance's tags.
func (r *Reader) Tags(arr *stack.Arr) ([]media.Named, error) {
	return readArr(r, arr, "tags", "its tags", arr.Tags)
}

// Profiles returns an instance's quality profiles.
func (r *Reader) Profiles(arr *stack.Arr) ([]media.Named, error) {
	return readArr(r, arr, "profiles", "its quality profiles", arr.Profiles)
}

// RootFolders returns an instance's root folders.
func (r *Reader) RootFolders(arr *stack.Arr) ([]media.RootFolder, error) {
	return readArr(r, arr, "root folders", "its root folders", arr.RootFolders)
}

// Disks returns the disks that an instance sees.
func (r *Reader) Disks(arr *stack.Arr) ([]media.Disk, error) {
	return readArr(r, arr, "disks", "its free space", arr.Disks)
}

// DiskOf returns the disk that holds one of an instance's paths.
func (r *Reader) DiskOf(arr *stack.Arr, path string) (media.Disk, error) {
	mounts, err := r.Disks(arr)
	if err != nil {
		return media.Disk{}, err
	}
	roots, err := r.RootFolders(arr)
	if err != nil {
		return media.Disk{}, err
	}
	return media.DiskOf(mounts, roots, path), nil
}

// Health returns an instance's own warnings.
func (r *Reader) Health(arr *stack.Arr) ([]media.Health, error) {
	return readArr(r, arr, "health", "its health", arr.Health)
}

// Queue returns an instance's whole queue.
func (r *Reader) Queue(arr *stack.Arr) ([]media.Download, error) {
	return readArr(r, arr, "queue", "what is downloading", func(ctx context.Context) ([]media.Download, error) {
		return arr.QueueOf(ctx, 0)
	})
}

// QueueOf returns the part of the whole queue that is for one title.
func (r *Reader) QueueOf(arr *stack.Arr, titleID int) ([]media.Download, error) {
	byTitle, err := once(r, key{fact: "queue by title", instance: arr.Name}, func() (map[int][]media.Download, error) {
		queue, err := r.Queue(arr)
		byTitle := map[int][]media.Download{}
		for _, download := range queue {
			byTitle[download.TitleID] = append(byTitle[download.TitleID], download)
		}
		return byTitle, err
	})
	return byTitle[titleID], err
}

// Moving returns the ids of the titles whose files an instance is moving.
func (r *Reader) Moving(arr *stack.Arr) ([]int, error) {
	return readArr(r, arr, "moving", "what is being moved", arr.Moving)
}

// Disposal returns what an instance does with the files that it deletes.
func (r *Reader) Disposal(arr *stack.Arr) (media.Disposal, error) {
	return readArr(r, arr, "disposal", "its recycle bin", arr.Disposal)
}

// SeedRules returns an instance's seeding rules by indexer name.
func (r *Reader) SeedRules(arr *stack.Arr) (map[string]media.SeedRule, error) {
	return readArr(r, arr, "seed rules", "its indexers' seeding rules", arr.SeedRules)
}

// Redownload returns when an instance searches again by itself after a failed download.
func (r *Reader) Redownload(arr *stack.Arr) (media.Redownload, error) {
	return readArr(r, arr, "redownload", "whether it searches again by itself", arr.Redownload)
}

// ImportsOff reports whether an instance's Completed Download Handling is off.
func (r *Reader) ImportsOff(arr *stack.Arr) (bool, error) {
	return readArr(r, arr, "imports off", "its import settings", arr.ImportsOff)
}

// Collections returns a Radarr's collections.
func (r *Reader) Collections(arr *stack.Arr) ([]*media.Title, error) {
	return readArr(r, arr, "collections", "which collections are monitored", arr.Collections)
}

// Manager returns an instance's health, root folders, disks, download clients and import setting together.
func (r *Reader) Manager(arr *stack.Arr) *diagnose.Manager {
	return joinOnce(r, key{fact: "manager", instance: arr.Name}, func() *diagnose.Manager {
		manager := &diagnose.Manager{Name: arr.Name}
		complete := allSucceed(
			into(&manager.Health, r.Health, arr),
			into(&manager.Roots, r.RootFolders, arr),
			into(&manager.Disks, r.Disks, arr),
			into(&manager.Clients, r.ClientLinks, arr),
			into(&manager.ImportsOff, r.ImportsOff, arr),
		)
		manager.Unread = !complete
		return manager
	})
}
