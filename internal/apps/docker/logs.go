package docker

import (
	"context"
	"encoding/binary"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	frameHeader    = 8
	hidden         = "[redacted]"
	shortestSecret = 4
)

var patterns = sync.OnceValue(func() (p struct{ colour, secretName, announced, personal *regexp.Regexp }) {
	p.colour = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	p.secretName = regexp.MustCompile(`(?i)key|token|pass|pwd|secret|claim|user|auth|cookie|credential|webhook|dsn`)
	// As in qBittorrent's "A temporary password is provided for this session: …".
	p.announced = regexp.MustCompile(`(?i)((?:password|passphrase|passwd|token|secret|key|cookie|username)\b[^:=]{0,40}[:=]\s*)\S+`)
	p.personal = regexp.MustCompile(`\b(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)\b|(?i:\b[23][0-9a-f]{3}:[0-9a-f]{1,4}:[0-9a-f]{0,4}:[0-9a-f:]+)|[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
	return p
})

// ContainerLog returns the end of a container's output, oldest line first.
func (c *Client) ContainerLog(ctx context.Context, container media.Container, lines int, since media.Time) ([]media.LogLine, error) {
	detail, err := c.inspect(ctx, container.ID)
	if err != nil {
		return nil, err
	}
	query := url.Values{"stdout": {"true"}, "stderr": {"true"}, "timestamps": {"true"}, "tail": {strconv.Itoa(lines)}}
	if since != 0 {
		query.Set("since", strconv.FormatInt(int64(since), 10))
	}
	var body []byte
	if err := c.about(ctx, container.ID, upstream.Request{Path: "logs", Query: query}, &body); err != nil {
		return nil, err
	}
	log := splitLines("", string(body))
	if !detail.Config.Tty {
		if log, err = unframe(body); err != nil {
			return nil, err
		}
	}
	log = log[max(0, len(log)-lines):]
	secrets := secretsIn(detail.Config.Env)
	for i := range log {
		log[i].Text = clean(log[i].Text, secrets)
	}
	return log, nil
}

// unframe reads the output of a container without a terminal. A long line takes several frames.
func unframe(body []byte) (log []media.LogLine, err error) {
	unfinished := map[string]int{}
	for len(body) > 0 {
		if len(body) < frameHeader || body[0] > 2 || uint64(binary.BigEndian.Uint32(body[4:])) > uint64(len(body)-frameHeader) {
			return nil, fault.New(fault.Unexpected, "The container's log came cut short or garbled.").Fix("Try again with fewer lines.")
		}
		stream, end := "stdout", frameHeader+int(binary.BigEndian.Uint32(body[4:]))
		if body[0] == 2 {
			stream = "stderr"
		}
		payload := string(body[frameHeader:end])
		body = body[end:]
		at, continues := unfinished[stream]
		for i, line := range splitLines(stream, payload) {
			if i == 0 && continues {
				log[at].Text += line.Text
			} else {
				at, log = len(log), append(log, line)
			}
			unfinished[stream] = at
		}
		if strings.HasSuffix(payload, "\n") {
			delete(unfinished, stream)
		}
	}
	return log, nil
}

func splitLines(stream, text string) (lines []media.LogLine) {
	for text := range strings.Lines(text) {
		line := media.LogLine{Stream: stream, Text: strings.TrimRight(text, "\r\n")}
		stamp, rest, _ := strings.Cut(line.Text, " ")
		if _ = line.Time.UnmarshalText([]byte(stamp)); line.Time != 0 {
			line.Text = rest
		}
		lines = append(lines, line)
	}
	return lines
}

// secretsIn picks the credentials out of a container's environment, which start-up scripts like to print.
func secretsIn(environment []string) (secrets []string) {
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		if !patterns().secretName.MatchString(name) {
			continue
		}
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= shortestSecret && line != "true" && line != "false" {
				secrets = append(secrets, line)
			}
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return secrets
}

func clean(text string, secrets []string) string {
	p := patterns()
	text = p.colour.ReplaceAllString(text, "")
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, hidden)
	}
	text = p.announced.ReplaceAllStringFunc(redact.Message(text), func(match string) string {
		if strings.HasSuffix(match, "[redacted") { // The start of a mark of two words.
			return match
		}
		return p.announced.ReplaceAllString(match, "${1}"+hidden)
	})
	return p.personal.ReplaceAllString(text, hidden)
}
