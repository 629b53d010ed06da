package downloads

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// libraryPatience keeps an app that hangs from using up the call.
const libraryPatience = 15 * time.Second

// stake is what one app with a library could lose by a removal.
type stake struct {
	folders []string
	// awaited holds the ids of the downloads that it has yet to import.
	awaited []string
}

type stakeholder = stack.Member[stack.Adapter]

type (
	importer interface {
		RootFolders(context.Context) ([]media.RootFolder, error)
		QueueOf(ctx context.Context, titleID int) ([]media.Download, error)
	}
	musicManager interface {
		Folders(context.Context) ([]media.MusicFolder, error)
	}
)

// readStakes asks every app that keeps a library. Folders matter only if files are erased.
func readStakes(ctx context.Context, apps *stack.Stack, erasing bool) []stack.Part[stakeholder, stake] {
	ctx, cancel := context.WithTimeout(ctx, libraryPatience)
	defer cancel()
	members := slices.DeleteFunc(slices.Clone(apps.Members), func(m stakeholder) bool { return m.App.Can(media.ManagesIndexers) })
	return stack.Gather(members, func(m stakeholder) (s stake, err error) {
		if app, ok := m.Client.(importer); ok {
			s.awaited, err = awaitedBy(ctx, app)
		}
		if err == nil && erasing {
			s.folders, err = foldersOf(ctx, m.Client)
		}
		return s, err
	})
}

func awaitedBy(ctx context.Context, app importer) (ids []string, err error) {
	queue, err := app.QueueOf(ctx, 0)
	for _, download := range queue {
		if download.Evidence.TrackedState != "imported" {
			ids = append(ids, download.ClientID)
		}
	}
	return ids, err
}

func foldersOf(ctx context.Context, app stack.Adapter) (folders []string, _ error) {
	switch app := app.(type) {
	case importer:
		roots, err := app.RootFolders(ctx)
		return media.RootPaths(roots), err
	case musicManager:
		roots, err := app.Folders(ctx)
		for _, root := range roots {
			folders = append(folders, root.Defaults.Path)
		}
		return folders, err
	case media.Server:
		libraries, err := app.Libraries(ctx)
		for _, library := range libraries {
			folders = append(folders, library.Folders...)
		}
		return folders, err
	}
	return nil, nil
}

// atStake words what the libraries lose with a transfer, and names those that could not be asked.
func atStake(change *gate.Change, t target, erases bool, stakes []stack.Part[stakeholder, stake]) (text string) {
	var holding, awaiting, unread []string
	for _, part := range stakes {
		if part.Err != nil {
			unread = append(unread, part.From.Name)
			continue
		}
		if erases && slices.ContainsFunc(part.Value.folders, func(folder string) bool { return media.Within(t.ContentPath, folder) }) {
			holding = append(holding, part.From.Name)
		}
		if slices.ContainsFunc(part.Value.awaited, t.Is) {
			awaiting = append(awaiting, part.From.Name)
		}
	}
	say := func(format string, names []string) {
		if names != nil {
			text += fmt.Sprintf(format, strings.Join(names, ", "))
		}
	}
	say(" Its files are inside a library folder of %s, so the library's own copy may be what is erased.", holding)
	say(" It has yet to be imported by %s, and will not be.", awaiting)
	say(" Whether %s needs it could not be read.", unread)
	change.Depend("libraries "+t.client.Name+" "+t.ID, holding, awaiting, unread)
	return text
}
