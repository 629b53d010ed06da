package jellyfin

import (
	"context"
	"strconv"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// product is Jellyfin or Emby. They have the same port and much the same routes, so one is easily set up as the other.
type product string

const (
	jellyfinProduct product = "Jellyfin"
	embyProduct     product = "Emby"
)

// firstJellyfin is the major version at which Jellyfin began.
const firstJellyfin = 10

type systemInfo struct {
	ID                               string `json:"Id"`
	ServerName, Version, ProductName string
}

// product is blank for an answer that is neither's. Emby gives no product name, and nor does every Jellyfin on every route.
func (i systemInfo) product() product {
	major, _, _ := strings.Cut(i.Version, ".")
	number, err := strconv.Atoi(major)

	switch {
	case strings.Contains(i.ProductName, string(jellyfinProduct)):
		return jellyfinProduct
	case i.ID == "" || err != nil:
		return ""
	case number >= firstJellyfin:
		return jellyfinProduct
	}
	return embyProduct
}

// About implements media.Server.
func (c *Client) About(ctx context.Context) (media.ServerInfo, error) {
	var info systemInfo
	if err := c.get(ctx, "System/Info", nil, &info); err != nil {
		return media.ServerInfo{}, err
	}
	if info.Version == "" {
		return media.ServerInfo{}, c.misshapen()
	}
	if err := c.mustBeOwnProduct(info.product()); err != nil {
		return media.ServerInfo{}, err
	}

	return media.ServerInfo{ID: info.ID, Name: redact.Label(info.ServerName), Version: redact.Plain(info.Version, 40)}, nil
}

// readVersion looks closer at a refusal, since the other product may not know the route or the way that the key was sent.
func (c *Client) readVersion(ctx context.Context) (string, error) {
	about, err := c.About(ctx)
	if !fault.Is(err, fault.Authentication) && !fault.Is(err, fault.Unexpected) {
		return about.Version, err
	}

	keyless := upstream.New(c.instance, upstream.Dialect{})
	defer keyless.Close()

	var info systemInfo
	_ = keyless.Get(ctx, "System/Info/Public", nil, &info) // A failure only means that there is no more to learn.
	if mistaken := c.mustBeOwnProduct(info.product()); mistaken != nil {
		return "", mistaken
	}
	return "", err
}

func (c *Client) mustBeOwnProduct(found product) error {
	if found == "" || found == c.dialect.product {
		return nil
	}

	return fault.New(fault.Unexpected, "The address of %s is that of %s, not of %s.", c.instance.Name, found, c.dialect.product).
		Fix("Set that server up as %s instead, or give %s's own address.", strings.ToLower(string(found)), c.dialect.product)
}

func (c *Client) misshapen() error {
	return fault.New(fault.Unexpected, "%s did not answer as %s does.", c.instance.Name, c.dialect.product).
		Fix("Check that %s is %s's own address, with its base URL if it has one.", c.instance.Setting("URL"), c.dialect.product)
}
