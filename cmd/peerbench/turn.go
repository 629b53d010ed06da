package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/sim"
)

const (
	start     = "Start to first tool list, ms"
	idle      = "Idle memory, MB"
	firstPage = "First library page, ms"
	laterPage = "Each later page, ms"
	peak      = "Peak memory over five pages, MB"
	pulled    = "Pulled from Radarr for them, MB"
	answered  = "One page's answer, kB"
	listed    = "The *arr tools listed, kB"
)

var measures = []string{start, idle, firstPage, laterPage, peak, pulled, answered, listed}

// samples holds each measure's values.
type samples map[string][]float64

func (s samples) add(measure string, value float64) { s[measure] = append(s[measure], value) }

func (s samples) since(measure string, began time.Time) {
	s.add(measure, time.Since(began).Seconds()*1000)
}

// session is a running server, spoken to as a 2025-era host does.
type session struct {
	pid int
	in  io.Writer
	out *bufio.Reader
}

func (s *session) ask(method, params string) ([]byte, error) {
	fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	answer, err := s.out.ReadBytes('\n')
	if err == nil && (!bytes.Contains(answer, []byte(`"result":`)) || bytes.Contains(answer, []byte(`"isError":true`))) {
		err = fmt.Errorf("%s failed: %.400s", method, answer)
	}
	return answer, err
}

// megabytes reads a line of the process's status, such as VmRSS.
func (s *session) megabytes(name string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	var kibibytes float64
	if _, rest, _ := strings.Cut(string(status), name+":"); err == nil {
		_, err = fmt.Sscan(rest, &kibibytes)
	}
	return kibibytes * 1024 / 1e6, err
}

// turn starts the server, takes every measure once, and stops it.
func (s server) turn(folder string, stack *sim.Stack, into samples) error {
	process := exec.Command(s.command[0], s.command[1:]...)
	// Only the three apps that all of them know, and nothing of this user's environment.
	process.Env = append(slices.DeleteFunc(stack.Env(), func(line string) bool {
		app, _, _ := strings.Cut(line, "_")
		return !slices.Contains([]string{"SONARR", "RADARR", "PROWLARR"}, app)
	}), "BOSUN_HOME="+folder, "ARR_UPSTREAM_TIMEOUT_MS=600000")
	in, err := process.StdinPipe()
	if err != nil {
		return err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	// Counted from the start, or a server that reads ahead would seem to pull nothing.
	sent, began := stack.Radarr.BytesSent(), time.Now()
	if err := process.Start(); err != nil {
		return err
	}
	defer func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	}()
	host := &session{process.Process.Pid, in, bufio.NewReaderSize(out, 1<<20)}
	if err := host.list(began, into); err != nil {
		return err
	}
	err = host.page(s, into)
	into.add(pulled, float64(stack.Radarr.BytesSent()-sent)/1e6)
	return err
}

func (s *session) list(began time.Time, into samples) error {
	if _, err := s.ask("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"peerbench","version":"1"}}`); err != nil {
		return err
	}
	fmt.Fprintln(s.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	answer, err := s.ask("tools/list", "{}")
	if err != nil {
		return err
	}
	into.since(start, began)
	var list struct {
		Result struct {
			Tools []jsontext.Value `json:"tools"`
		} `json:"result"`
	}
	if err := json.Unmarshal(answer, &list); err != nil {
		return err
	}
	size, forArrs := 0, regexp.MustCompile(`"name":"(arr|sonarr|radarr|prowlarr)_`)
	for _, tool := range list.Result.Tools {
		if forArrs.Match(tool) {
			size += len(tool)
		}
	}
	into.add(listed, float64(size)/1000)
	time.Sleep(time.Second)
	resident, err := s.megabytes("VmRSS")
	into.add(idle, resident)
	return err
}

// titlePattern also finds a title in JSON that is itself inside a JSON string.
var titlePattern = regexp.MustCompile(`"title\\?":\s*\\?"([^"\\]+)`)

func (s *session) page(of server, into samples) error {
	var previous []byte
	titles := map[string]bool{}
	for number := range pages {
		call, began := of.page(number, previous), time.Now()
		answer, err := s.ask("tools/call", call)
		if err != nil {
			return err
		}
		into.since([]string{firstPage, laterPage}[min(number, 1)], began)
		into.add(answered, float64(len(answer))/1000)
		for _, title := range titlePattern.FindAllSubmatch(answer, -1) {
			titles[string(title[1])] = true
		}
		previous = answer
	}
	// A server that repeats a page would look fast. A few films do share a title.
	if len(titles) <= (pages-1)*pageSize {
		return fmt.Errorf("%d pages of %d held only %d titles: %.400s", pages, pageSize, len(titles), previous)
	}
	highest, err := s.megabytes("VmHWM")
	into.add(peak, highest)
	return err
}
