package dashboard

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"text/template/parse"
	"time"

	"bosun/internal/gate"
	"bosun/internal/media"
)

//go:embed pages static
var files embed.FS

// own is text that a page shows without redaction: a new token, or the dashboard's own address. It is still escaped.
type own string

// frame is what every page is given.
type frame struct {
	Section, Title string
	Notice         *notice
	CSRF           own
	Waiting        int
	Demo           bool
	Version        string
	Typed          typed
	// Mistake says why config.yaml is not in force.
	Mistake []string
	Data    any
}

func (v *visit) frame(section, title string, data any) frame {
	f := frame{Section: section, Title: title, CSRF: own(v.csrf), Demo: v.Demo, Version: v.Core.Version, Data: data}
	if v.csrf != "" {
		waiting, _ := v.Core.Queue.Waiting(v.ctx, v.owner) // The approvals page says why it cannot be read.
		f.Waiting, f.Mistake = len(waiting), slices.Collect(strings.Lines(v.Core.SettingsMistake()))
	}
	return f
}

// show answers with a page, under one section of the menu.
func (v *visit) show(page, section, title string, data any) error {
	f := v.frame(section, title, data)
	status := http.StatusOK
	if v.again != nil {
		status, f.Notice, f.Typed = v.again.status, v.again.notice, typed(v.r.Form)
	} else {
		f.Notice, _ = v.notices.Take(v.session.ID)
	}
	v.write(status, page, "layout", f)
	return nil
}

func (v *visit) write(status int, page, part string, data any) {
	var out bytes.Buffer
	if err := v.pages()[page].ExecuteTemplate(&out, part, data); err != nil {
		v.Core.Log.Error("A page hit an internal fault. " + err.Error())
		http.Error(v.w, "bosun hit an internal fault. Its log has the cause.", http.StatusInternalServerError)
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = v.w.Write(out.Bytes()) // The browser may have gone.
}

func (v *visit) static() error {
	name := v.r.PathValue("file")
	content, err := files.ReadFile("static/" + name)
	if err != nil {
		return notFound("file")
	}
	// Not from the system's table, which on Windows can call a script plain text.
	v.w.Header().Set("Content-Type", map[string]string{".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}[path.Ext(name)]+"; charset=utf-8")
	v.w.Header().Set("Cache-Control", "no-cache")
	v.w.Header().Set("ETag", `"`+gate.Digest(string(content))+`"`)
	http.ServeContent(v.w, v.r, name, time.Time{}, bytes.NewReader(content))
	return nil
}

func (d *Dashboard) parsePages() map[string]*template.Template {
	functions := template.FuncMap{
		"redacted": d.redacted, "base": func() own { return own(d.base()) },
		"when": d.when, "ago": d.ago, "at": media.At, "size": size, "gist": gist, "count": media.Count,
		"tone": tone, "words": words, "spans": d.spans, "list": func(items ...any) []any { return items },
	}
	names, _ := fs.Glob(files, "pages/*.html") // The pattern is well formed.
	pages := map[string]*template.Template{}
	for _, name := range names {
		page := template.Must(template.New("").Funcs(functions).ParseFS(files, "pages/layout.html", name))
		for _, part := range page.Templates() {
			if part.Tree != nil {
				redactOutput(part.Tree.Root)
			}
		}
		pages[strings.TrimSuffix(path.Base(name), ".html")] = page
	}
	return pages
}

// redactOutput ends every action that prints with a call of redacted, so that no page can forget it.
func redactOutput(list *parse.ListNode) {
	if list == nil {
		return
	}
	branches := func(b *parse.BranchNode) {
		redactOutput(b.List)
		redactOutput(b.ElseList)
	}
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				node.Pipe.Cmds = append(node.Pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier("redacted")}})
			}
		case *parse.IfNode:
			branches(&node.BranchNode)
		case *parse.RangeNode:
			branches(&node.BranchNode)
		case *parse.WithNode:
			branches(&node.BranchNode)
		}
	}
}

// redacted always returns a plain string, so nothing reaches a page as markup.
func (d *Dashboard) redacted(value any) string {
	if text, ok := value.(own); ok {
		return string(text)
	}
	return d.Core.Catalog.Redactor().Line(fmt.Sprint(value))
}

// span is a piece of a sentence. Code stood between backticks.
type span struct {
	Text own
	Code bool
}

// spans redacts a sentence whole, and then splits it at its backticks.
func (d *Dashboard) spans(text string) (pieces []span) {
	text = d.redacted(text)
	if strings.Count(text, "`")%2 == 1 {
		return []span{{Text: own(text)}}
	}
	for i, piece := range strings.Split(text, "`") {
		pieces = append(pieces, span{own(piece), i%2 == 1})
	}
	return pieces
}

func (d *Dashboard) now() time.Time { return d.Core.Now().In(d.Core.Settings().Zone) }

func (d *Dashboard) when(t media.Time) string {
	now := d.now()
	local := t.UTC().In(now.Location())
	switch {
	case t == 0:
		return "never"
	case local.Year() != now.Year():
		return local.Format("2 Jan 2006, 15:04")
	}
	return local.Format("2 Jan, 15:04")
}

func (d *Dashboard) ago(t media.Time) string {
	switch since := d.now().Sub(t.UTC()); {
	case t == 0 || since >= 24*time.Hour || since < -time.Minute:
		return d.when(t)
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return fmt.Sprintf("%d min ago", since/time.Minute)
	default:
		return fmt.Sprintf("%d h ago", since/time.Hour)
	}
}

// tone is the colour of a status. One that is not known is never good.
func tone(status any) string {
	switch fmt.Sprint(status) {
	case "ok", "success", "succeeded", "active", "applied", "finished", "valid", "unchanged":
		return "good"
	case "error", "failed", "failing", "destructive":
		return "bad"
	case "warning", "incomplete", "denied", "outcome_unknown", "partial", "attention", "expired", "skipped":
		return "warn"
	case "notice", "started", "running", "waiting":
		return "info"
	}
	return "plain"
}

// size adds kilobytes, in which a small archive is best read.
func size(bytes int64) string {
	if bytes >= 1e3 && bytes < 1e6 {
		return fmt.Sprintf("%d KB", bytes/1e3)
	}
	return media.Size(bytes)
}

// gist drops the count from the outcome of one step that worked.
func gist(outcome string) string { return strings.TrimPrefix(outcome, "1 done, 0 failed, 0 unknown. ") }

func words(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") }
