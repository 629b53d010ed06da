// Package docker is the adapter for Docker's Engine API, which Podman also
// serves. It sends nothing that creates, removes or runs inside a container.
package docker

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/apps/upstream"
	"bosun/internal/cache"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// The levels of the API, 1.x, that bosun was written against.
const (
	oldestLevel = 41
	newestLevel = 57
	// An engine that is updated while bosun runs may drop the level in use.
	levelMaxAge = time.Minute
)

// Client talks to one engine.
type Client struct {
	upstream.Link
	instance config.Instance
	api      *upstream.Client
	level    *cache.Value[int]
}

var _ media.ContainerEngine = (*Client)(nil)

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	c.api = upstream.New(instance, upstream.Dialect{Marked: marked, Explain: explain, Refusal: refusal})
	c.level, c.Link = cache.NewValue(now, c.readLevel), upstream.NewLink(c.api, now, c.readVersion)
	return c
}

func (c *Client) readLevel(ctx context.Context) (int, error) {
	offered := ""
	ping := upstream.Request{Path: "_ping", Seen: func(_ int, header http.Header) { offered = header.Get("Api-Version") }}
	if err := c.api.Do(ctx, ping, new([]byte)); err != nil {
		return 0, err
	}
	var level int
	if _, err := fmt.Sscanf(offered, "1.%d", &level); err != nil {
		return 0, fault.New(fault.Unexpected, "%s did not answer as a container engine does.", c.instance.Name).
			Fix("Set %s to Docker's or Podman's socket, or to a socket proxy.", c.instance.Setting("URL"))
	}
	if level < oldestLevel && !c.instance.AllowUnsupportedVersion {
		return 0, fault.New(fault.Unsupported, "%s offers API 1.%d, and bosun needs 1.%d or later.", c.instance.Name, level, oldestLevel).
			Fix("Update it, or set instances.%s.allow_unsupported_version in %s.", c.instance.Name, config.FileName)
	}
	return min(level, newestLevel), nil
}

// readVersion also proves that the engine lets bosun list containers.
func (c *Client) readVersion(ctx context.Context) (string, error) {
	level, err := c.level.Get(ctx, 0)
	if err == nil {
		err = c.get(ctx, "containers/json", url.Values{"limit": {"1"}}, new([]struct{}))
	}
	if err != nil {
		return "", err
	}
	var answer struct {
		Version    string
		Components []struct{ Name string }
	}
	switch err := c.get(ctx, "version", nil, &answer); {
	case fault.HasStatus(err, http.StatusForbidden): // A proxy may hold it back, and nothing depends on it.
		return fmt.Sprintf("API 1.%d", level), nil
	case err != nil:
		return "", err
	case len(answer.Components) > 0 && strings.HasPrefix(answer.Components[0].Name, "Podman"):
		return "Podman " + redact.Label(answer.Version), nil
	}
	return redact.Label(answer.Version), nil
}

func (c *Client) get(ctx context.Context, path string, query url.Values, out any) error {
	return c.do(ctx, upstream.Request{Path: path, Query: query}, out)
}

// do sends a request at the level that both sides know.
func (c *Client) do(ctx context.Context, r upstream.Request, out any) error {
	level, err := c.level.Get(ctx, levelMaxAge)
	if err != nil {
		return fault.Unsent(err)
	}
	r.Path = fmt.Sprintf("v1.%d/%s", level, r.Path)
	return c.api.Do(ctx, r, out)
}

// about sends a request to one of a container's routes.
func (c *Client) about(ctx context.Context, id string, r upstream.Request, out any) error {
	segment, err := upstream.Segment("container", id)
	if err != nil {
		return err
	}
	r.Path = "containers/" + segment + "/" + r.Path
	err = c.do(ctx, r, out)
	if fault.HasStatus(err, http.StatusNotFound) {
		return fault.New(fault.StaleReference, "That container has been removed or replaced.").Fix("Look at containers_query's overview again.")
	}
	return err
}

// ChangeContainer starts, stops or restarts a container, which keeps its own time to stop.
func (c *Client) ChangeContainer(ctx context.Context, container media.Container, action media.ContainerAction) error {
	err := c.about(ctx, container.ID, upstream.Request{Method: http.MethodPost, Path: string(action), Patience: container.Grace}, nil)
	if fault.HasStatus(err, http.StatusNotModified) {
		return nil // It was so already.
	}
	return err
}

func explain(body []byte) string {
	var answer struct {
		Message string `json:"message"`
	}
	_ = json.Unmarshal(body, &answer) // Any other body says nothing.
	return redact.Message(answer.Message)
}

// refusal words a socket proxy's 403, which is about its switches and not about a credential,
// and the engine's own "no", which comes as a 409 or 500 and leaves no doubt.
func refusal(r upstream.Request, status int, body []byte) *fault.Error {
	writes := r.Method == http.MethodPost
	switch said := explain(body); {
	case status == http.StatusForbidden && writes:
		action := path.Base(r.Path)
		return fault.New(fault.NotPermitted, "The socket proxy does not let bosun %s containers (403).", action).
			Fix("Allow that in the proxy, or do it on the host. LinuxServer's takes %s=1. Tecnativa's takes POST=1, which also opens container creation.", proxySwitch(action))
	case status == http.StatusForbidden && path.Base(r.Path) == "logs":
		return fault.New(fault.NotPermitted, "The socket proxy does not let bosun read logs (403).").
			Fix("Allow that in the proxy, or read them on the host. LinuxServer's takes ALLOW_LOGS=1.")
	case status == http.StatusForbidden:
		return fault.New(fault.NotPermitted, "The socket proxy does not let bosun read this (403).").
			Fix("Set CONTAINERS=1 and PING=1 in the proxy.")
	case writes && said != "" && (status == http.StatusConflict || status == http.StatusInternalServerError):
		return fault.New(fault.Rejection, "The container engine could not do it (%d). It said: %s", status, said).
			Fix("Correct that, and see containers_query for the container's state now.")
	}
	return nil
}

// proxySwitch is the variable with which LinuxServer's proxy allows an action, and no other POST.
func proxySwitch(action string) string {
	if action == "restart" {
		return "ALLOW_RESTARTS"
	}
	return "ALLOW_" + strings.ToUpper(action)
}
