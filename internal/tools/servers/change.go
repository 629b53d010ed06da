package servers

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/stack"
)

// A scan should not wait long for an *arr that is down.
const storageCheckLimit = 5 * time.Second

func propose(c *catalog.Call, w where, prepare func(context.Context, server) (*gate.Change, error)) (*catalog.Proposal, error) {
	s, err := w.one(c)
	return &catalog.Proposal{
		Targets: []config.Instance{s.Instance},
		Prepare: func(ctx context.Context) (*gate.Change, error) { return prepare(ctx, s) },
		Present: catalog.Reported,
	}, err
}

type scanInput struct {
	Library string `json:"library" arg:"len=200" doc:"name or id"`
	Folder  string `json:"folder" doc:"as the server sees it"`
	where
}

func scan(c *catalog.Call, in *scanInput) (*catalog.Proposal, error) {
	return propose(c, in.where, func(ctx context.Context, s server) (*gate.Change, error) {
		chosen, err := in.choose(ctx, s)
		if err != nil {
			return nil, err
		}
		folder, err := ownSpelling(ctx, s, in.Folder)
		if err != nil {
			return nil, err
		}

		change := &gate.Change{}
		offline := offlineRoots(ctx, c.Stack, change)
		for _, library := range chosen {
			change.Depend("library "+library.ID, library.Folders)
			change.Add(scanStep(s, library, folder, offline))
		}
		return change, nil
	})
}

// choose returns the libraries to scan. The servers accept a folder outside them, and do nothing.
func (in *scanInput) choose(ctx context.Context, s server) ([]media.ServerLibrary, error) {
	all, err := s.Client.Libraries(ctx)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fault.New(fault.Conflict, "%s has no library.", s.Name).Fix("Add one in %s first.", s.App.Title)
	}
	if in.Library != "" {
		library, err := libraryNamed(s, all, in.Library)
		if err != nil {
			return nil, err
		}
		all = []media.ServerLibrary{library}
	}
	if in.Folder == "" {
		return all, nil
	}
	var folders []string
	all = slices.DeleteFunc(all, func(l media.ServerLibrary) bool {
		folders = append(folders, l.Folders...)
		return !l.HasPath(in.Folder)
	})
	if len(all) == 0 {
		return nil, fault.New(fault.InvalidInput, "That folder is outside the library's folders, as %s sees them.", s.Name).
			Fix("Give one inside: %s.", redact.Cap(strings.Join(folders, ", "), redact.MessageCap))
	}
	return all, nil
}

// ownSpelling returns a folder with its accents stored as the server has them, or it might scan nothing.
func ownSpelling(ctx context.Context, s server, folder string) (string, error) {
	if !media.HasOtherSpellings(folder) {
		return folder, nil
	}
	index, err := s.Client.Index(ctx, false)
	if err != nil {
		return "", err
	}

	var paths []string
	for _, library := range index.Libraries {
		paths = append(paths, library.Folders...)
	}
	for _, item := range index.Items {
		paths = append(paths, item.Paths...)
	}
	return media.Respell(folder, paths), nil
}

func scanStep(s server, library media.ServerLibrary, folder string, offline []string) *gate.Step {
	what, reach := fmt.Sprintf("the library %q", library.Name), library.Folders
	if folder != "" {
		what, reach = fmt.Sprintf("%q in %s", redact.Plain(media.BaseName(folder), redact.TitleCap), what), []string{folder}
	}

	step := gate.NewStep(s.Instance, "library "+library.ID+" "+folder, "scan")
	step.Say(gate.Consequential, "Start a scan of %s for new and removed files. It runs in the background.", what)
	step.Label = library.Name
	step.Additive = true
	step.AnswerIsProof = true
	step.Send = func(ctx context.Context) error { return s.Client.Scan(ctx, library.ID, folder) }

	for _, root := range offline {
		if slices.ContainsFunc(reach, func(place string) bool { return media.Within(place, root) || media.Within(root, place) }) {
			step.Refusal = fault.New(fault.Conflict, "%s is not mounted, so a scan of %s could drop its titles.", root, what).Fix("Remount it, then scan.")
		}
	}
	if library.Scanning {
		step.Warn("%q is being scanned already.", library.Name)
	}
	return step
}

// offlineRoots lists the root folders that an *arr cannot reach. It also warns of them, since the server may know them by other paths.
func offlineRoots(ctx context.Context, s *stack.Stack, change *gate.Change) (offline []string) {
	ctx, cancel := context.WithTimeout(ctx, storageCheckLimit)
	defer cancel()
	for _, part := range stack.Gather(s.Managers(), func(arr *stack.Arr) ([]media.RootFolder, error) { return arr.RootFolders(ctx) }) {
		if part.Err != nil {
			change.Warnings = append(change.Warnings, part.From.Name+" could not be asked whether its storage is mounted.")
		}
		for _, root := range part.Value {
			if !root.Accessible {
				offline = append(offline, root.Path)
				change.Warnings = append(change.Warnings, fmt.Sprintf("%s cannot reach %s. A scan that finds that storage empty can drop its titles.", part.From.Name, root.Path))
			}
		}
	}
	return offline
}

type refreshInput struct {
	ID string `json:"id" arg:"required len=64" doc:"from search or find"`
	where
}

func refresh(c *catalog.Call, in *refreshInput) (*catalog.Proposal, error) {
	return propose(c, in.where, func(ctx context.Context, s server) (*gate.Change, error) {
		item, err := s.Client.Item(ctx, in.ID)
		if err != nil {
			return nil, err
		}

		step := gate.NewStep(s.Instance, "item "+item.ID, "refresh")
		step.Say(gate.Consequential, "Fetch the metadata of %q again. Its match and its files stay as they are.", item.Label())
		step.Additive = true
		step.AnswerIsProof = true
		step.Send = func(ctx context.Context) error { return s.Client.Refresh(ctx, item.ID) }

		change := &gate.Change{}
		change.Depend("item "+item.ID, item.Label())
		change.Add(step)
		return change, nil
	})
}
