package heap

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestGroupLimit(t *testing.T) {
	for name, c := range map[string]struct {
		groups string
		files  map[string]string
		want   int64
	}{
		"none":               {"0::/user.slice", map[string]string{"user.slice/memory.max": "max"}, math.MaxInt64},
		"a container":        {"0::/", map[string]string{"memory.max": "300"}, 300},
		"a service's slice":  {"0::/a.slice/b.service", map[string]string{"a.slice/memory.max": "200", "a.slice/b.service/memory.max": "900"}, 200},
		"an older container": {"5:cpu:/x\n4:memory:/docker/abc", map[string]string{"memory/memory.limit_in_bytes": "400"}, 400},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.groups + "\n")}}
		for file, text := range c.files {
			root["sys/fs/cgroup/"+file] = &fstest.MapFile{Data: []byte(text + "\n")}
		}
		if got := groupLimit(root); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestTheBudgetLeavesOutWhatIsMappedAlready(t *testing.T) {
	mapped := mappedData(fstest.MapFS{"proc/self/status": {Data: []byte("VmRSS:\t   19112 kB\nVmData:\t   81920 kB\n")}})

	for limit, want := range map[int64]int64{64: 0, 128: 36, 256: 128, 1024: 512} {
		if got := dataBudget(limit<<20, mapped); got != want<<20 {
			t.Errorf("under %d MiB the budget is %d MiB, want %d", limit, got>>20, want)
		}
	}
}
