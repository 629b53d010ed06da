package apps

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"bosun/internal/apps/immich"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/stack"
)

type onImmich = target[*immich.Client]

func immichOperations() []*catalog.Operation {
	return []*catalog.Operation{
		read("immich.status", "Version, free space, and how many photos and videos there are.", immichStatus),
		read("immich.search", "Find photos and videos, newest first or, with showing, best match first.", immichSearch),
		read("immich.asset", "One photo or video: camera, size, people, description.",
			func(ctx context.Context, t onImmich, in *struct {
				ID string `json:"id" arg:"required len=64"`
			}) (media.PhotoDetail, error) {
				return t.Client.Asset(ctx, in.ID)
			}),
		read("immich.albums", "Albums, and which are shared.", searchable((*immich.Client).Albums, func(a media.PhotoAlbum) string { return a.Name })),
		read("immich.people", "The people who have been named.", searchable((*immich.Client).People, func(f media.Face) string { return f.Name })),
		read("immich.duplicates", "Groups of look-alikes, those that waste most space first.", listed((*immich.Client).Duplicates)),
		read("immich.libraries", "External libraries. Needs an administrator's key.", listed((*immich.Client).Libraries)),
		read("immich.queues", "Background work: active, waiting, failed. Needs an administrator's key.", listed((*immich.Client).Queues)),
		change("immich.create_album", "Make a private album.", gate.Write, immichCreateAlbum),
		change("immich.add_to_album", "Add photos to a private album.", gate.Write, immichAddToAlbum),
		change("immich.add_to_shared_album", "Add photos to an album that other people can see.", gate.Destructive, immichAddToAlbum),
		change("immich.scan_library", "Scan an external library. Needs an administrator's key.", gate.Write, immichScan),
	}
}

type immichStatusAnswer struct {
	Version  string             `json:"version"`
	Disk     *media.Disk        `json:"disk,omitzero"`
	Own      *media.PhotoCounts `json:"own,omitzero"`
	Everyone *media.PhotoCounts `json:"everyone,omitzero"`
	gaps
}

func immichStatus(ctx context.Context, t onImmich, _ *none) (out immichStatusAnswer, err error) {
	if out.Version, err = t.Client.Check(ctx, 0); err != nil {
		return out, err
	}
	out.Disk = part(&out.gaps, "disk", func() (media.Disk, error) { return t.Client.Storage(ctx) })
	out.Own = part(&out.gaps, "own", func() (media.PhotoCounts, error) { return t.Client.Counts(ctx, false) })
	out.Everyone = part(&out.gaps, "everyone", func() (media.PhotoCounts, error) { return t.Client.Counts(ctx, true) })
	return out, nil
}

type immichSearchInput struct {
	Showing  string   `json:"showing" arg:"len=200" doc:"what is in the picture, such as dog on a beach"`
	FileName string   `json:"fileName" arg:"len=200" doc:"part of it; not with showing"`
	People   []string `json:"people" arg:"len=200 items=10" doc:"names; all must be in it"`
	Album    string   `json:"album" arg:"len=200" doc:"name or id"`
	City     string   `json:"city" arg:"len=200" doc:"exact, as results spell it"`
	Country  string   `json:"country" arg:"len=200" doc:"likewise"`
	From     string   `json:"from" arg:"date"`
	To       string   `json:"to" arg:"date" doc:"inclusive"`
	Type     string   `json:"type" arg:"enum=image,video"`
	Favorite bool     `json:"favorite" doc:"only those"`
	catalog.Paging
}

func (in *immichSearchInput) query(ctx context.Context, t onImmich) (q media.PhotoQuery, err error) {
	q = media.PhotoQuery{Showing: in.Showing, FileName: in.FileName, City: in.City, Country: in.Country, Type: in.Type, Favorite: in.Favorite}
	if in.Showing != "" && in.FileName != "" {
		return q, fault.New(fault.InvalidInput, "Immich cannot search by showing and by fileName at once.").Fix("Give one of them.")
	}
	if in.To != "" && in.From > in.To {
		return q, fault.New(fault.InvalidInput, "from is after to.").Fix("Swap them.")
	}
	if day, err := time.Parse(time.DateOnly, in.From); err == nil {
		q.Taken.From = media.DayStart(day, 0, t.Call.Stack.Settings.Zone)
	}
	if day, err := time.Parse(time.DateOnly, in.To); err == nil {
		q.Taken.To = media.DayStart(day, 1, t.Call.Stack.Settings.Zone) - 1
	}
	if in.Album != "" {
		album, err := immichAlbum(ctx, t, in.Album)
		if err != nil {
			return q, err
		}
		q.AlbumID = album.ID
	}
	if in.People == nil {
		return q, nil
	}
	faces, err := t.Client.People(ctx)
	if err != nil {
		return q, err
	}
	for _, name := range in.People {
		face, err := choose("person", name, faces, func(f media.Face) candidate { return candidate{f.ID, []string{f.Name}} })
		if err != nil {
			return q, err
		}
		q.PersonIDs = append(q.PersonIDs, face.ID)
	}
	return q, nil
}

func immichSearch(ctx context.Context, t onImmich, in *immichSearchInput) (out listing[media.Photo], err error) {
	q, err := in.query(ctx, t)
	if err != nil {
		return out, err
	}
	out, err = pageOf(ctx, t, in.Paging, func(ctx context.Context, number, size int) (media.Page[media.Photo], error) {
		return t.Client.Search(ctx, q, number, size)
	})
	if err == nil && out.Page.HasMore {
		out.Page.Total = nil // Only the last page tells.
	}
	return out, err
}

func immichAlbum(ctx context.Context, t onImmich, name string) (media.PhotoAlbum, error) {
	albums, err := t.Client.Albums(ctx)
	if err != nil {
		return media.PhotoAlbum{}, err
	}
	return choose("album", name, albums, func(a media.PhotoAlbum) candidate { return candidate{a.ID, []string{a.Name}} })
}

// immichAssets proves that each id is an asset, which Immich does not, and words them for a person.
func immichAssets(ctx context.Context, t onImmich, ids []string) (string, error) {
	const maxNamed = 5
	var names []string
	for _, read := range stack.Gather(ids, func(id string) (media.PhotoDetail, error) { return t.Client.Asset(ctx, id) }) {
		if read.Err != nil {
			failure := *read.Err
			failure.Message = fmt.Sprintf("assetIds[%d]: %s", slices.Index(ids, read.From), failure.Message)
			return "", &failure
		}
		names = append(names, strconv.Quote(read.Value.Name))
	}
	if len(names) == 0 {
		return "no assets", nil
	}
	return fmt.Sprintf("%s (%s)", media.Count(len(ids), "asset"), strings.Join(media.Abridged(names, maxNamed), ", ")), nil
}

type immichCreateInput struct {
	Name     string   `json:"name" arg:"required len=200"`
	AssetIDs []string `json:"assetIds" arg:"len=64 items=100" doc:"from search"`
}

func immichCreateAlbum(ctx context.Context, t onImmich, in *immichCreateInput) (*gate.Change, error) {
	name := redact.Name(in.Name)
	if name == "" {
		return nil, fault.New(fault.InvalidInput, "name has no visible character.").Fix("Give the album a name.")
	}

	find := func(ctx context.Context) (media.PhotoAlbum, bool, error) {
		albums, err := t.Client.Albums(ctx)
		album, found := lists.Find(albums, func(a media.PhotoAlbum) bool { return media.SameName(a.Name, name) })
		return album, found, err
	}
	_, taken, err := find(ctx)
	if err != nil {
		return nil, err
	}
	if taken {
		return nil, fault.New(fault.Conflict, "%s already has an album named %q.", t.Name, name).Fix("Use add_to_album, or another name.")
	}

	assets, err := immichAssets(ctx, t, in.AssetIDs)
	if err != nil {
		return nil, err
	}

	step := gate.NewStep(t.Instance, "album "+name, fmt.Sprint("create with ", in.AssetIDs))
	step.Say(gate.Consequential, "Create the private album %q with %s.", name, assets)

	var noted sync.Once
	step.Send = func(ctx context.Context) error { return t.Client.CreateAlbum(ctx, name, in.AssetIDs) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		album, found, err := find(ctx)
		if err != nil || !found {
			return false, err
		}

		noted.Do(func() {
			noteResult(step, "It holds %s, and its id is %s.", media.Count(album.Assets, "asset"), album.ID)
		})
		if album.Assets < len(lists.AppendNew(nil, in.AssetIDs...)) {
			return false, someAssetsRefused(t)
		}
		return true, nil
	}
	step.Holds = func(ctx context.Context) (bool, error) {
		_, found, err := find(ctx)
		return found, err
	}
	return steps(step), nil
}

const assetShareRemedy = "The key needs the permission asset.share, and its user must own the assets."

func someAssetsRefused(t onImmich) *gate.Partly {
	return &gate.Partly{Failure: fault.New(fault.PartialFailure, "%s left some of the assets out of the album.", t.Name).Fix(assetShareRemedy)}
}

type immichAddInput struct {
	Album    string   `json:"album" arg:"required len=200" doc:"name or id"`
	AssetIDs []string `json:"assetIds" arg:"required len=64 items=100" doc:"from search"`
}

// immichAddToAlbum serves two operations, since showing photos to other people needs a person's yes.
func immichAddToAlbum(ctx context.Context, t onImmich, in *immichAddInput) (*gate.Change, error) {
	album, err := immichAlbum(ctx, t, in.Album)
	if err != nil {
		return nil, err
	}
	if album.Shared && t.Call.Operation.Risk != gate.Destructive {
		return nil, fault.New(fault.Conflict, "The album %q is shared, so other people would see these photos.", album.Name).Fix("If that is meant, use add_to_shared_album.")
	}
	assets, err := immichAssets(ctx, t, in.AssetIDs)
	if err != nil {
		return nil, err
	}
	summary := fmt.Sprintf("Add %s to the album %q.", assets, album.Name)
	if album.Users > 0 {
		summary += fmt.Sprintf(" %s will see them.", media.Count(album.Users, "other user"))
	}
	if album.Linked {
		summary += " Anyone with the album's link will see them."
	}

	severity := gate.Consequential
	if t.Call.Operation.Risk == gate.Destructive {
		severity = gate.Irreversible
	}

	step := gate.NewStep(t.Instance, "album "+album.ID, fmt.Sprint("add ", in.AssetIDs))
	step.Say(severity, "%s", summary)
	step.Additive = true
	step.SafeToRepeat = true

	step.Guard = func(ctx context.Context) error {
		now, err := immichAlbum(ctx, t, album.ID)
		if err == nil && albumAudience(now) != albumAudience(album) {
			return changedMeanwhile("who can see the album %q has changed", album.Name)
		}
		return err
	}

	// Immich's own counts are worth repeating only once the album is seen to hold the assets.
	var counts string
	var noted sync.Once
	step.Send = func(ctx context.Context) error {
		added, present, err := t.Client.AddToAlbum(ctx, album.ID, in.AssetIDs)
		if err != nil {
			return err
		}
		if added+present == 0 {
			return fault.New(fault.Rejection, "%s added none of them.", t.Name).Fix(assetShareRemedy)
		}

		counts = fmt.Sprintf("Added %d, already there %d, refused %d.", added, present, len(in.AssetIDs)-added-present)
		return nil
	}
	step.Confirm = func(ctx context.Context) (bool, error) {
		held, err := countInAlbum(ctx, t, album.ID, in.AssetIDs)
		if err != nil || held == 0 {
			return false, err
		}
		if held < len(in.AssetIDs) {
			return false, someAssetsRefused(t)
		}

		if counts != "" {
			noted.Do(func() { noteResult(step, "%s", counts) })
		}
		return true, nil
	}

	change := steps(step)
	change.Depend("audience", albumAudience(album))
	return change, nil
}

func albumAudience(album media.PhotoAlbum) string {
	return gate.Digest(album.Shared, album.Users, album.Linked)
}

// countInAlbum reads how many of the assets an album holds.
func countInAlbum(ctx context.Context, t onImmich, albumID string, assetIDs []string) (held int, err error) {
	for _, read := range stack.Gather(assetIDs, func(id string) (bool, error) { return t.Client.InAlbum(ctx, albumID, id) }) {
		if read.Err != nil {
			return 0, read.Err
		}
		if read.Value {
			held++
		}
	}
	return held, nil
}

func immichScan(ctx context.Context, t onImmich, in *libraryChoice) (*gate.Change, error) {
	libraries, err := t.Client.Libraries(ctx)
	if err != nil {
		return nil, err
	}
	chosen, err := choose("library", in.Library, libraries, func(l media.PhotoLibrary) candidate { return candidate{l.ID, []string{l.Name}} })
	if err != nil {
		return nil, err
	}

	step := gate.NewStep(t.Instance, "library "+chosen.ID, "scan")
	step.Say(gate.Consequential, "Scan the library %q. New files are imported, and assets whose files are gone are marked offline.", chosen.Name)
	step.AnswerIsProof = true
	step.Send = func(ctx context.Context) error { return t.Client.Scan(ctx, chosen.ID) }
	return steps(step), nil
}
