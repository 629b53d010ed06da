package downloads_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/testkit/bosuntest"
)

// BenchmarkTenThousandTorrents lists them through the real binary, and reports its peak resident memory as Linux counts it.
func BenchmarkTenThousandTorrents(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "bosun")
	if said, err := exec.Command("go", "build", "-o", binary, "bosun/cmd/bosun").CombinedOutput(); err != nil {
		b.Fatal(string(said))
	}
	for _, app := range apps[:3] {
		b.Run(app, func(b *testing.B) {
			world := bosuntest.Start(b, bosuntest.Options{})
			simulated(world, app).Generate(10_000)
			bosun := exec.Command(binary, "call", "--json")
			bosun.Env = append(world.Sim.Env(), "BOSUN_HOME="+world.Home)
			in, _ := bosun.StdinPipe()
			out, _ := bosun.StdoutPipe()
			if err := bosun.Start(); err != nil {
				b.Fatal(err)
			}
			defer func() { _, _ = in.Close(), bosun.Wait() }()
			answers := bufio.NewReader(out)
			call := func(arguments, want string) {
				_, _ = fmt.Fprintf(in, "%s {\"instance\":%q,%s}\n", query, app, arguments)
				if answer, err := answers.ReadString('\n'); !strings.Contains(answer, want) {
					b.Fatal(answer, err)
				}
			}
			call(`"view":"status"`, "freeBytes")
			for b.Loop() {
				call(`"view":"list","category":"archive","sort":"ratio"`, `"total":10000`)
			}
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", bosun.Process.Pid))
			_, peak, _ := strings.Cut(string(status), "VmHWM:")
			var kib float64
			if _, err := fmt.Sscan(peak, &kib); err == nil {
				b.ReportMetric(kib*1024/1e6, "peak-MB")
			}
		})
	}
}
