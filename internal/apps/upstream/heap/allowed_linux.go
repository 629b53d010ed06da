package heap

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

// allowed is the least of the machine's memory, a container's or service's limit, and `ulimit -d`.
func allowed() int64 {
	least := groupLimit(os.DirFS("/"))
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) == nil {
		least = min(least, uint64(machine.Totalram)*uint64(machine.Unit)) //nolint:unconvert // It has 32 bits on some machines.
	}
	var data syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &data) == nil {
		least = min(least, data.Cur)
	}
	return int64(least)
}

// groupLimit is the lowest limit on the process's control group and those above it.
// In a container only the top one is mounted, and it is the container's own.
func groupLimit(root fs.FS) uint64 {
	least := uint64(math.MaxInt64)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(line, ":")
		file, limitsMemory := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controller]
		for group = path.Clean("/" + group); limitsMemory; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", controller, group, file))
			if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				least = min(least, limit)
			}
			if group == "/" {
				break
			}
		}
	}
	return least
}
