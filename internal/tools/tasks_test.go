// Package tools_test is the task benchmark: everyday asks, made over MCP on the whole simulated stack.
package tools_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/gate"
	"bosun/internal/server/mcpserver"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

const (
	maxAnswerBytes = 10_000
	addDefaults    = `instances:
  radarr: {quality_profile: HD-1080p, root_folder: /media/movies}
  sonarr: {quality_profile: HD-1080p, root_folder: /media/tv}
`
)

// session is a host at work on one ask. It keeps what it was answered and what the person was asked.
type session struct {
	*testing.T
	*bosuntest.Bosun
	host *bosuntest.Host

	tools, questions []string
	answers          []bosuntest.Result
}

func (s *session) call(name string, arguments args) bosuntest.Result {
	s.Helper()
	answer := s.host.Try(name, arguments)
	if s.tools, s.answers = append(s.tools, name), append(s.answers, answer); answer.Failed {
		s.Fatal(answer.Text)
	}
	return answer
}

// change previews and then applies, as a careful host does.
func (s *session) change(name string, arguments args) bosuntest.Result {
	s.Helper()
	plan := s.call(name, arguments)
	if plan.Str("status") != "planned" || plan.Str("undoable") == "" {
		s.Fatal(plan.Text)
	}
	return s.call(name, args{"mode": "apply", "plan": plan.Str("plan")})
}

// want checks a value, and shows the last answer if it is wrong.
func (s *session) want(got any, want string) {
	s.Helper()
	if fmt.Sprint(got) != want {
		s.Errorf("got %v, want %s, after:\n%s", got, want, s.answers[len(s.answers)-1].Text)
	}
}

// says checks that both forms of the last answer have the words, since a host shows the model only one.
func (s *session) says(words ...string) {
	s.Helper()
	answer := s.answers[len(s.answers)-1]
	for _, word := range words {
		if !strings.Contains(answer.Text, word) || !strings.Contains(answer.String(), word) {
			s.Errorf("%q is not in both forms of:\n%s", word, answer.Text)
		}
	}
}

// files counts those on the apps' disks whose path has the words.
func (s *session) files(words string) int {
	return len(slices.DeleteFunc(slices.Concat(s.Sim.Sonarr.DiskFiles(), s.Sim.Radarr.DiskFiles()), func(path string) bool { return !strings.Contains(path, words) }))
}

// row checks the ask against the limits, and returns its line of the table.
func (s *session) row(ask task) string {
	var text, structured []string
	for _, answer := range s.answers {
		text, structured = append(text, strconv.Itoa(len(answer.Text))), append(structured, strconv.Itoa(len(answer.String())))
		if max(len(answer.Text), len(answer.String())) > maxAnswerBytes {
			s.Errorf("an answer has %d bytes of text and %d of structured content", len(answer.Text), len(answer.String()))
		}
	}
	if most := map[kind]int{read: 1, write: 2, destructive: 2, verdict: 1}[ask.kind]; len(s.tools) == 0 || len(s.tools) > most {
		s.Errorf("it took %d calls, want 1 to %d", len(s.tools), most)
	}
	if asked := len(s.questions); asked > 1 || (asked == 1) != (ask.kind == destructive || ask.kind == verdict) {
		s.Errorf("the person was asked %d times", asked)
	}
	tools := strings.Join(slices.Compact(slices.Clone(s.tools)), "`, `")
	return fmt.Sprintf("| %s | `%s` | %d | %s | %s |", ask.words, tools, len(s.tools), strings.Join(text, " + "), strings.Join(structured, " + "))
}

// The asks follow one another on one stack, as in a conversation. With -v it prints the table of docs/tasks.md.
func TestTasks(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs on a library of 1,200 titles")
	}
	b := bosuntest.Start(t, bosuntest.Options{Groups: gate.Groups, File: addDefaults, Sim: sim.Options{Movies: 1000, Series: 200, Observe: func(sim.Exchange) {}}})
	server := mcpserver.New(mcpserver.Options{Core: b.Core, Caller: b.Caller})
	t.Cleanup(server.Close)
	serverEnd, hostEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), serverEnd, nil); err != nil {
		t.Fatal(err)
	}
	var current *session
	host := bosuntest.Connect(t, hostEnd, bosuntest.NewEra, bosuntest.Forms(func(question string) bool {
		current.questions = append(current.questions, question)
		return true
	}))

	table := []string{"| Ask | Tools | Calls | Text bytes | Structured bytes |", "|---|---|---|---|---|"}
	for _, ask := range tasks {
		t.Run(ask.words, func(t *testing.T) {
			current = &session{T: t, Bosun: b, host: host}
			ask.do(current)
			table = append(table, current.row(ask))
		})
	}
	if testing.Verbose() {
		fmt.Println(strings.Join(table, "\n"))
	}
}

func TestTheDocsListTheTasks(t *testing.T) {
	page, err := os.ReadFile("../../docs/tasks.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, ask := range tasks {
		if !strings.Contains(string(page), "| "+ask.words+" |") {
			t.Errorf("docs/tasks.md lacks %q", ask.words)
		}
	}
}
