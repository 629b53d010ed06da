package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"testing"

	"bosun/internal/cli"
)

// The program has no way to show its heap, and should not have one. So the soak starts this test
// binary, which then is bosun, and which reports on descriptor 3 when it is sent SIGUSR1.
const probedVariable = "BOSUN_TEST_PROBED"

func init() {
	if os.Getenv(probedVariable) == "" {
		return
	}
	asked, out := make(chan os.Signal, 1), os.NewFile(3, "probe")
	signal.Notify(asked, syscall.SIGUSR1)
	go func() {
		for range asked {
			runtime.GC()
			runtime.GC() // Pools take two to empty.
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			files, _ := os.ReadDir("/proc/self/fd")
			fmt.Fprintln(out, float64(stats.HeapAlloc)/1e6, runtime.NumGoroutine(), len(files))
		}
	}()
	os.Exit(cli.Main())
}

// vitals is what must not grow.
type vitals struct {
	heapMB            float64
	goroutines, files int
}

func (v vitals) String() string {
	return fmt.Sprintf("%5.1f MB, %3d goroutines, %3d files", v.heapMB, v.goroutines, v.files)
}

// probed returns a command of bosun's, and a way to read its vitals once it runs.
func probed(t testing.TB, env []string, words ...string) (*exec.Cmd, func() vitals) {
	reports, theirs, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = reports.Close() })
	cmd := exec.Command(os.Args[0], words...)
	cmd.Env, cmd.ExtraFiles = append([]string{probedVariable + "=1"}, env...), []*os.File{theirs}
	return cmd, func() (v vitals) {
		_ = theirs.Close() // So that its death ends the read.
		_ = cmd.Process.Signal(syscall.SIGUSR1)
		if _, err := fmt.Fscanln(reports, &v.heapMB, &v.goroutines, &v.files); err != nil {
			t.Fatal(err)
		}
		return v
	}
}
