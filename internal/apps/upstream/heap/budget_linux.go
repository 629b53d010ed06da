package heap

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

// unlimited stands for no limit.
const unlimited = math.MaxInt64

// systemBudget is the heap's share of the machine's memory, a container's or service's limit, or `ulimit -d`.
func systemBudget() int64 {
	root := os.DirFS("/")
	budget := min(machineMemory(), groupLimit(root)) / 2

	if limit := dataLimit(); limit != unlimited {
		budget = min(budget, dataBudget(limit, mappedData(root)))
	}

	return budget
}

// dataBudget is the heap's share of `ulimit -d`. That limit counts what is mapped and
// not what is used, and the runtime maps about 80 MiB before the heap has anything.
func dataBudget(limit, mapped int64) int64 {
	free := max(limit-mapped, 0)

	return min(limit/2, free-free/4)
}

func machineMemory() int64 {
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) != nil {
		return unlimited
	}

	return int64(machine.Totalram) * int64(machine.Unit)
}

// dataLimit is `ulimit -d`.
func dataLimit() int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) != nil {
		return unlimited
	}

	return int64(min(limit.Cur, unlimited))
}

// mappedData is how much of `ulimit -d` the process has taken, or 0 if that cannot be read.
func mappedData(root fs.FS) int64 {
	status, _ := fs.ReadFile(root, "proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmData:")

	var kibibytes int64
	_, _ = fmt.Sscan(rest, &kibibytes)

	return kibibytes << 10
}

// groupLimit is the lowest limit on the process's control groups.
func groupLimit(root fs.FS) int64 {
	least := int64(unlimited)

	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(line, ":")

		switch controller {
		case "":
			least = min(least, inheritedLimit(root, "sys/fs/cgroup", group, "memory.max"))
		case "memory":
			least = min(least, inheritedLimit(root, "sys/fs/cgroup/memory", group, "memory.limit_in_bytes"))
		}
	}

	return least
}

// inheritedLimit is the lowest limit on a group and those above it.
// In a container only the top one is mounted, and it is the container's own.
func inheritedLimit(root fs.FS, mount, group, file string) int64 {
	least := int64(unlimited)

	for group = path.Clean("/" + group); ; group = path.Dir(group) {
		text, _ := fs.ReadFile(root, path.Join(mount, group, file))
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			least = min(least, limit)
		}
		if group == "/" {
			return least
		}
	}
}
