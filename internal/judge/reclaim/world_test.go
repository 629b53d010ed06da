package reclaim

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"bosun/internal/media"
)

// world is a random stack. It knows what is really so, and shows the judge only what the apps would.
type world struct {
	random *rand.Rand
	// free is each real disk's free space, and diskOf the real disk of each title.
	free   []int64
	diskOf map[int]int
	// wanted says why a title must stay.
	wanted map[int]string

	titles []*Title
	roots  []string
	index  TorrentIndex
	onDisk map[int][]media.DiskFile
}

func newWorld(seed uint64) *world {
	w := &world{random: rand.New(rand.NewPCG(seed, 2)), diskOf: map[int]int{}, wanted: map[int]string{}, onDisk: map[int][]media.DiskFile{}}

	// The disks are of one model, and any number of them may be quite full.
	for disk := range 1 + w.random.IntN(4) {
		free := int64(4*w.random.IntN(500)+disk+1) * gb
		if w.oneIn(5) {
			free = 0
		}
		w.free = append(w.free, free)
	}

	for instance := range 1 + w.random.IntN(3) {
		w.addInstance(fmt.Sprint("radarr-", instance))
	}

	folders := NewFolders(w.titles, w.roots)
	for _, title := range w.titles {
		files := title.Detail.Files
		title.Detail = w.index.Detail(title, files, nil, nil, folders)
		title.Detail.Untracked = Untracked(title.Path, w.onDisk[title.ID], files)
	}
	return w
}

func (w *world) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func (w *world) addInstance(name string) {
	mounts := []media.Disk{{Path: "/", Free: new(9000 * gb), Total: new(9999 * gb)}}
	var roots []media.RootFolder
	var disks []int

	for i := range 1 + w.random.IntN(4) {
		disk := w.random.IntN(len(w.free))
		point := fmt.Sprintf("/%s/mount%d", name, i)
		// Nothing tells an unlisted share from the mount around it if neither has a byte free.
		if i > 0 && w.free[disk] > 0 && w.oneIn(3) {
			point = fmt.Sprintf("/%s/mount0/nested%d", name, i)
		}

		// A disk that is being written to gives another figure each time.
		reading := func() *int64 { return new(max(w.free[disk]-w.random.Int64N(1e6), 0)) }
		if isShare := w.oneIn(3); !isShare {
			mounts = append(mounts, media.Disk{Path: point, Free: reading(), Total: new(8000 * gb)})
		}
		root := media.RootFolder{Path: point + "/films", Accessible: true, Free: reading()}
		if w.oneIn(10) {
			root.Free = nil
		}
		roots = append(roots, root)
		disks = append(disks, disk)
	}

	for i, root := range roots {
		w.roots = append(w.roots, root.Path)
		for range 1 + w.random.IntN(12) {
			title := w.addTitle(name, root.Path)
			title.Place = PlaceOf(mounts, roots, title.Path)
			w.diskOf[title.ID] = disks[i]
			if root.Free == nil {
				w.wanted[title.ID] = "its disk is unknown"
			}
		}
	}
}

func (w *world) addTitle(instance, root string) *Title {
	id := len(w.titles) + 1
	title := film(id, gb+w.random.Int64N(50*gb))
	title.Instance = instance
	title.Path = fmt.Sprintf("%s/Film %d", root, id)
	title.Detail.Files[0].RelativePath = fmt.Sprintf("Film.%d.mkv", id)
	w.titles = append(w.titles, title)
	w.onDisk[id] = []media.DiskFile{
		{Path: fmt.Sprintf("%s/Film.%d.mkv", title.Path, id), Size: title.SizeOnDisk},
		{Path: title.Path + "/poster.jpg", Size: 1e6},
	}

	seed := func(name, place string, size int64) {
		transfer := media.Transfer{ID: fmt.Sprint(id), Name: name, ContentPath: place, Size: size, Progress: 1, State: media.TransferSeeding, Private: media.PublicTorrent}
		w.index.Torrents = append(w.index.Torrents, Torrent{Client: "qbittorrent", Transfer: transfer})
	}
	remote := fmt.Sprintf([]string{"/seed/%d/", `S:\Seed\%d\`}[w.random.IntN(2)], id)

	switch w.random.IntN(16) {
	case 0:
		w.wanted[id] = "a torrent seeds from it through a mapping"
		w.index.Paths = append(w.index.Paths, media.PathMapping{Remote: remote, Local: title.Path + "/"})
		seed("video", remote+"video.mkv", 5)
	case 1:
		w.wanted[id] = "a torrent seeds from it with no mapping"
		seed("video", fmt.Sprintf("/elsewhere/Film %d/video.mkv", id), 5)
	case 2:
		w.wanted[id] = "a cross-seed has its size"
		seed("video", remote+"video.mkv", title.SizeOnDisk)
	case 3:
		w.wanted[id] = "a cross-seed has its name"
		seed(fmt.Sprint("Film ", id), remote+"video.mkv", 5)
	case 4:
		w.wanted[id] = "a second cut lies beside it"
		w.onDisk[id] = append(w.onDisk[id], media.DiskFile{Path: title.Path + "/Extras/cut.avi", Size: w.random.Int64N(gb)})
	case 5:
		w.wanted[id] = "it is marked, or a source is unread"
		marks := []func(){
			func() { title.ExcludedIn = []string{"maintainerr"} },
			func() { title.Watchlisted = []string{"guest"} },
			func() { title.Unread.Tags = true },
			func() { title.Unread.Exclusions = true },
			func() { title.Unread.Watchlists = true },
			func() { title.Unread.Seeding = true },
		}
		marks[w.random.IntN(len(marks))]()
	case 6:
		// This one only looks alike.
		w.index.Paths = append(w.index.Paths, media.PathMapping{Remote: remote, Local: title.Path + " extras/"})
		seed(fmt.Sprintf("Film %d extras", id), remote+"video.mkv", title.SizeOnDisk+1)
	}
	return title
}

func TestAllThatIsChosenIsUnwantedAndOnTheFullestDisk(t *testing.T) {
	deleted := 0
	for seed := range uint64(500) {
		w := newWorld(seed)
		disks, _ := ByDisk(w.titles)
		if len(disks) == 0 {
			continue
		}

		disk := w.diskOf[disks[0].Titles[0].ID]
		rules := defaults
		rules.RemoveTorrents = w.oneIn(2)
		plan, _ := choose(disks[0].Titles, rules, 1e6*gb, nil)
		chosen := ids(plan.Delete)
		deleted += len(chosen)

		for _, title := range w.titles {
			own := w.diskOf[title.ID]
			isChosen := slices.Contains(chosen, title.ID)
			switch {
			case isChosen && w.wanted[title.ID] != "":
				t.Fatalf("seed %d: %s is chosen, though %s", seed, title.Path, w.wanted[title.ID])
			case isChosen && own != disk:
				t.Fatalf("seed %d: %s is chosen from disk %d, and others from disk %d", seed, title.Path, own, disk)
			case title.Place != nil && w.free[own] < w.free[disk]:
				t.Fatalf("seed %d: %s is on a fuller disk than the one chosen", seed, title.Path)
			case !isChosen && w.wanted[title.ID] == "" && own == disk && w.free[disk] > 0 && !plan.Bounded:
				t.Fatalf("seed %d: %s is spared for no reason", seed, title.Path)
			}
		}
	}

	if deleted < 3000 {
		t.Errorf("only %d titles went, which proves little", deleted)
	}
}
