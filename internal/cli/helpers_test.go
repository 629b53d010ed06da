package cli_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"bosun/internal/cli"
	"bosun/internal/config"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// machine is a user's computer: an environment, a home and perhaps some apps.
type machine struct {
	t        *testing.T
	home     string
	env      []string
	sim      *sim.Stack
	terminal bool
}

func bareMachine(t *testing.T) *machine {
	home := t.TempDir()
	return &machine{t: t, home: home, env: []string{"BOSUN_HOME=" + home}}
}

func machineWithApps(t *testing.T) *machine {
	m := bareMachine(t)
	var err error
	if m.sim, err = sim.Start(sim.Options{}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.sim.Close)
	m.env = append(m.env, m.sim.Env()...)
	return m
}

func (m *machine) writeSettings(text string) {
	if err := os.WriteFile(filepath.Join(m.home, config.FileName), []byte(text), 0o600); err != nil {
		m.t.Fatal(err)
	}
}

// output can be written by a call's goroutines while the test reads it.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type ran struct {
	t              *testing.T
	status         int
	stdout, stderr string
}

func (m *machine) run(args ...string) ran { return m.pipe("", args...) }

func (m *machine) pipe(stdin string, args ...string) ran {
	var stdout, stderr output
	status := cli.Run(m.t.Context(), &cli.Process{Args: args, Environ: m.env, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr, Terminal: m.terminal})
	bosuntest.Screen(m.t, fmt.Sprint(args), stdout.String()+stderr.String())
	return ran{m.t, status, stdout.String(), stderr.String()}
}

// want checks the exit status, and that the words were printed.
func (r ran) want(status int, words ...string) ran {
	r.t.Helper()
	if r.status != status {
		r.t.Errorf("exit status %d, want %d:\n%s%s", r.status, status, r.stdout, r.stderr)
	}
	for _, word := range words {
		if !strings.Contains(r.stdout+r.stderr, word) {
			r.t.Errorf("%q is missing from:\n%s%s", word, r.stdout, r.stderr)
		}
	}
	return r
}

// dialogue is a `bosun call --json` that is still running.
type dialogue struct {
	t         *testing.T
	in        io.WriteCloser
	out       *bufio.Reader
	stderr    output
	interrupt func()
	status    chan int
}

func (m *machine) converse(args ...string) *dialogue {
	stdin, in, inErr := os.Pipe()
	out, stdout, outErr := os.Pipe()
	if inErr != nil || outErr != nil {
		m.t.Fatal(inErr, outErr)
	}
	ctx, interrupt := context.WithCancel(m.t.Context())
	d := &dialogue{t: m.t, in: in, out: bufio.NewReader(out), interrupt: interrupt, status: make(chan int, 1)}
	go func() {
		d.status <- cli.Run(ctx, &cli.Process{
			Args: append([]string{"call", "--json"}, args...), Environ: m.env, Stdin: stdin, Stdout: stdout, Stderr: &d.stderr, Terminal: m.terminal,
		})
		_ = stdout.Close()
	}()
	m.t.Cleanup(func() { _, _, _ = in.Close(), stdin.Close(), out.Close() })
	return d
}

// say types the lines and returns the next result.
func (d *dialogue) say(format string, values ...any) (result bosuntest.Value) {
	d.t.Helper()
	fmt.Fprintf(d.in, format+"\n", values...)
	line, err := d.out.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &result.Raw) != nil {
		d.t.Fatalf("got %q, %v:\n%s", line, err, d.stderr.String())
	}
	return result
}

func (d *dialogue) end() int {
	_ = d.in.Close()
	return <-d.status
}

// planDeletion plans a change that needs a person's yes.
func (d *dialogue) planDeletion() (plan string) {
	d.t.Helper()
	movie := d.say(`arr_library_query {"view":"movies","query":"nosferatu"}`).Str("applications.0.data.items.0.reference")
	return d.say(`arr_library_change {"intent":"delete_media","mode":"plan","items":[%q],"deleteFiles":true,"addImportListExclusion":false}`, movie).Str("mutation.plan")
}
