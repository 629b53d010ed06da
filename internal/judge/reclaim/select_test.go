package reclaim

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"bosun/internal/media"
)

// choose runs a selection as the tool does, holding back each Detail until it is wanted. Those in lost never arrive.
func choose(titles []*Title, rules Rules, goal int64, lost map[int]bool) (plan Plan, inspected int) {
	details, blind := map[int]*Detail{}, make([]*Title, len(titles))
	for i, t := range titles {
		blind[i] = new(*t)
		details[t.ID], blind[i].Detail = t.Detail, nil
	}
	s := Select(blind, rules, goal)
	for wanted := s.Wanted(); wanted != nil; wanted = s.Wanted() {
		for _, t := range wanted {
			if inspected++; !lost[t.ID] {
				t.Detail = details[t.ID]
			}
		}
	}
	return s.Plan(), inspected
}

func ids(verdicts []*Verdict) (all []int) {
	for _, v := range verdicts {
		all = append(all, v.ID)
	}
	return all
}

func films(sizes ...int64) (titles []*Title) {
	for i, size := range sizes {
		titles = append(titles, film(i+1, size*gb))
	}
	return titles
}

func TestSelectionTakesLittleMoreThanTheGoal(t *testing.T) {
	for name, c := range map[string]struct {
		sizes []int64
		goal  int64
		want  []int
	}{
		"largest first":             {[]int64{5, 20, 10}, 30, []int{2, 3}},
		"spares a giant":            {[]int64{2000, 30, 20}, 50, []int{2, 3}},
		"smallest that is enough":   {[]int64{2000, 80, 5}, 50, []int{2}},
		"all, if the goal is large": {[]int64{1, 2}, 50, []int{2, 1}},
		"nothing without files":     {[]int64{0}, 1, nil},
	} {
		if plan, _ := choose(films(c.sizes...), defaults, c.goal*gb, nil); !slices.Equal(ids(plan.Delete), c.want) || plan.Bounded {
			t.Errorf("%s: deletes %v (bounded: %t), want %v", name, ids(plan.Delete), plan.Bounded, c.want)
		}
	}
}

func TestWatchedGoesFirstAndAnUnwatchedRequestLast(t *testing.T) {
	titles := films(50, 40, 30, 20, 10)
	titles[0].Requests = requested("guest", 300, media.RequestCompleted)
	titles[1].Viewers = played("owner", 500) // of an earlier file
	titles[3].Viewers, titles[3].Requests = played("guest", 200), titles[0].Requests
	titles[4].Viewers = played("owner", 200)
	if plan, _ := choose(titles, defaults, 150*gb, nil); !slices.Equal(ids(plan.Delete), []int{4, 5, 2, 3, 1}) {
		t.Errorf("the ranks are %v", ids(plan.Delete))
	}
}

func TestAPlanIsBoundedAndSaysSo(t *testing.T) {
	titles := films(slices.Repeat([]int64{1}, 1000)...)
	if plan, inspected := choose(titles, defaults, 500*gb, nil); len(plan.Delete) != MaxTitles || inspected != MaxTitles || !plan.Bounded {
		t.Errorf("deletes %d after inspecting %d, bounded: %t", len(plan.Delete), inspected, plan.Bounded)
	}
	for _, title := range titles[1:] {
		title.Detail.Unseen = gb
	}
	if plan, inspected := choose(titles, defaults, 500*gb, nil); len(plan.Delete) != 1 || inspected != MaxInspected || !plan.Bounded {
		t.Errorf("deletes %d after inspecting %d, bounded: %t", len(plan.Delete), inspected, plan.Bounded)
	}
}

// The oracle is the list of hazards that were planted, and not Judge.
func TestNothingProtectedOrUnknownIsEverDeleted(t *testing.T) {
	deleted, removed := 0, 0
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 1))
		rules := defaults
		rules.RemoveTorrents, rules.UnwatchedDays = random.IntN(2) == 0, 90+random.IntN(100)
		protected, firm, lost := map[int]bool{}, map[int]bool{}, map[int]bool{}
		titles := make([]*Title, 1+random.IntN(150))
		for i := range titles {
			id := i + 1
			title := film(id, 1+random.Int64N(gb<<random.IntN(8)))
			title.Disposal.Bin, lost[id] = random.IntN(4) == 0, random.IntN(20) == 0
			if random.IntN(3) == 0 {
				title.Viewers = played("owner", 200+random.IntN(400))
			}
			if random.IntN(4) == 0 {
				free := torrent(media.PublicTorrent, 0, 0)
				free.ID, protected[id] = "free", !rules.RemoveTorrents
				title.Detail.Torrents = []Torrent{free}
			}
			for range random.IntN(3) {
				h := hazards[random.IntN(len(hazards))]
				h.apply(title)
				protected[id], firm[id] = true, firm[id] || !h.overridable
			}
			titles[i] = title
		}
		goal := 1 + random.Int64N(gb<<random.IntN(11))
		plan, inspected := choose(titles, rules, goal, lost)
		total := Total(plan.Delete)
		if len(plan.Delete) > MaxTitles || inspected > MaxInspected || total.Least > total.Most || len(slices.Compact(slices.Sorted(slices.Values(ids(plan.Delete))))) != len(plan.Delete) {
			t.Fatalf("seed %d: deletes %v after inspecting %d, for %+v", seed, ids(plan.Delete), inspected, total)
		}
		for _, v := range plan.Delete {
			if deleted++; protected[v.ID] || lost[v.ID] {
				t.Fatalf("seed %d: deletes protected or unread title %d", seed, v.ID)
			}
			if total.Eventual-v.Space.Eventual >= goal {
				t.Fatalf("seed %d: the goal is met without title %d", seed, v.ID)
			}
		}
		for _, title := range titles {
			if spared := !protected[title.ID] && !lost[title.ID] && !slices.Contains(ids(plan.Delete), title.ID); spared && total.Eventual < goal && !plan.Bounded {
				t.Fatalf("seed %d: stops short of the goal without title %d, and does not say so", seed, title.ID)
			}
		}
		named := Named(titles, rules)
		for _, v := range slices.Concat(named.Delete, plan.Delete) {
			if firm[v.ID] || protected[v.ID] && v.Concerns == nil {
				t.Fatalf("seed %d: naming deletes title %d against a firm protection, or without a word", seed, v.ID)
			}
			for _, gone := range v.Remove {
				if removed++; gone.ID != "free" || !rules.RemoveTorrents || v.Unread.Seeding {
					t.Fatalf("seed %d: removes a protected torrent of title %d", seed, v.ID)
				}
			}
		}
		random.Shuffle(len(titles), func(i, j int) { titles[i], titles[j] = titles[j], titles[i] })
		rules.Now = now.Add(time.Hour)
		if again, _ := choose(titles, rules, goal, lost); !slices.Equal(ids(again.Delete), ids(plan.Delete)) {
			t.Fatalf("seed %d: an hour later and in another order, deletes %v and not %v", seed, ids(again.Delete), ids(plan.Delete))
		}
	}
	if deleted < 1000 || removed < 100 {
		t.Errorf("only %d titles and %d torrents went, which proves little", deleted, removed)
	}
}

func BenchmarkSelect20000(b *testing.B) {
	titles := make([]*Title, 20000)
	for i := range titles {
		if titles[i] = film(i+1, gb+int64(i*7919%20000)*1e6); i%2 == 0 {
			hazards[i/2%len(hazards)].apply(titles[i])
		}
	}
	for b.Loop() {
		choose(titles, defaults, 500*gb, nil)
	}
}
