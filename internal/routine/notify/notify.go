// Package notify sends a summary to the webhook and the ntfy topic in the settings.
package notify

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/config"
	"bosun/internal/redact"
)

const (
	timeout = 15 * time.Second
	// ntfy turns a message of 4096 bytes into an attachment.
	ntfyLimit = 4000
)

// Message is one summary. Its texts must have passed the redactor.
type Message struct {
	Title string `json:"title"`
	Text  string `json:"message"`
	// Trouble is set when something went wrong.
	Trouble bool `json:"trouble"`
	// Detail goes to the webhook only.
	Detail any `json:"detail,omitzero"`
}

// Configured reports whether there is anywhere to send to.
func Configured(to config.Notify) bool { return to.Webhook.URL.IsSet() || to.Ntfy.URL.IsSet() }

// Send posts the message once to each destination, and says how each went.
func Send(ctx context.Context, to config.Notify, m Message) (outcomes []string, allSent bool) {
	allSent = true
	deliver := func(name string, d config.Destination, header http.Header, body []byte) {
		if !d.URL.IsSet() {
			return
		}
		if problem := post(ctx, d, header, body); problem != "" {
			outcomes, allSent = append(outcomes, fmt.Sprintf("Not sent to %s: %s.", name, problem)), false
		} else {
			outcomes = append(outcomes, fmt.Sprintf("Sent to %s.", name))
		}
	}
	body, _ := json.Marshal(m) // Redacted text is valid UTF-8.
	deliver("the webhook", to.Webhook, http.Header{"Content-Type": {"application/json"}}, body)

	// The title is always an encoded word, so that nothing in it can be read as one or as another header.
	title := "=?UTF-8?B?" + base64.StdEncoding.EncodeToString([]byte(redact.Plain(m.Title, redact.LabelCap))) + "?="
	header := http.Header{"Content-Type": {"text/plain; charset=utf-8"}, "X-Title": {title}}
	if m.Trouble {
		header.Set("X-Tags", "warning")
	}
	if len(m.Text) > ntfyLimit {
		m.Text = strings.ToValidUTF8(m.Text[:ntfyLimit], "") + "…"
	}
	deliver("ntfy", to.Ntfy, header, []byte(m.Text))
	return outcomes, allSent
}

// post words its own failures, because net/http's quote the address.
func post(ctx context.Context, d config.Destination, header http.Header, body []byte) (problem string) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.URL.Reveal(), bytes.NewReader(body))
	if err != nil {
		return "its address is not valid"
	}
	if request.Header, request.Close = header, true; d.Token.IsSet() {
		header.Set("Authorization", "Bearer "+d.Token.Reveal())
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(request)
	if err != nil {
		if ctx.Err() != nil {
			return "it did not answer in time"
		}
		return "it could not be reached. Check its address and certificate"
	}
	_ = answer.Body.Close()
	switch status := answer.StatusCode; {
	case status/100 == 2:
		return ""
	case status/100 == 3:
		return fmt.Sprintf("it redirects (%d). Give its final address in the settings", status)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Sprintf("it refused (%d). Check its token in the settings", status)
	}
	return fmt.Sprintf("it answered %d", answer.StatusCode)
}
