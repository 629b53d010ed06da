package media

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"bosun/internal/lists"
)

func TestSharingAgreesWithComparingEveryPairOfPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	torrents, sharing := make([]Transfer, 200), Sharing{}
	for i := range torrents {
		torrents[i] = Transfer{ID: fmt.Sprintf("%03d", i), Size: int64(i)}
		for range 2 + random.IntN(3) {
			torrents[i].ContentPath += "/" + []string{"a", "ab", "b", "c"}[random.IntN(4)]
		}
		sharing.Add("one", &torrents[i])
	}
	for i, torrent := range torrents {
		var want []string
		for k, other := range torrents {
			if k != i && (Within(torrent.ContentPath, other.ContentPath) || Within(other.ContentPath, torrent.ContentPath)) {
				want = append(want, "one "+other.ID)
			}
		}
		if got := lists.Map(sharing.Sharers("one", &torrent), Holder.Key); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", torrent.ContentPath, got, want)
		}
	}
}

func TestSharingLooksBehindOtherMounts(t *testing.T) {
	mine := Transfer{ID: "aa", Name: "Film.2010", ContentPath: "/data/Film", Size: 5}
	for name, c := range map[string]struct {
		other  Transfer
		shares bool
	}{
		"the same hash":            {Transfer{ID: "aa", ContentPath: "/x/y"}, true},
		"the same name":            {Transfer{ID: "bb", Name: "Film.2010"}, true},
		"renamed in its client":    {Transfer{ID: "bb", Name: "Mine", ContentPath: `D:\links\Film`, Size: 5}, true},
		"the path in another case": {Transfer{ID: "bb", ContentPath: "/DATA/film/extras"}, true},
		"another size elsewhere":   {Transfer{ID: "bb", ContentPath: "/x/Film", Size: 6}, false},
		"no name and no path":      {Transfer{ID: "bb"}, false},
		"a magnet with no files":   {Transfer{ID: "bb", Name: "Film.2010", ContentPath: "/data", State: TransferMetadata}, false},
	} {
		var sharing Sharing
		sharing.Add("one", &mine)
		sharing.Add("two", &c.other)
		if to, from := sharing.Sharers("one", &mine), sharing.Sharers("two", &c.other); len(to) != len(from) || (len(to) == 1) != c.shares {
			t.Errorf("%s: found %d one way and %d the other", name, len(to), len(from))
		}
	}
}
