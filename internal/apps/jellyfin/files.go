package jellyfin

import (
	"context"
	"net/url"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// addFiles gives the items that have MorePaths the files of their other versions and parts, which no list has.
func (c *Client) addFiles(ctx context.Context, items []*media.Item) error {
	incomplete := lists.Where(items, func(item *media.Item) bool { return item.MorePaths })

	records := map[string]*baseItem{}
	err := c.eachByID(ctx, idsOf(incomplete), url.Values{"fields": {"MediaSources"}}, func(b *baseItem) { records[b.ID] = b })
	if err != nil {
		return err
	}

	for _, item := range incomplete {
		record := records[item.ID]
		if record == nil {
			continue
		}

		parts, err := c.furtherParts(ctx, record)
		if err != nil {
			return err
		}
		for _, source := range record.MediaSources {
			item.Paths = lists.AppendNew(item.Paths, source.Path)
		}
		item.Paths = lists.AppendNew(item.Paths, parts...)
		item.MorePaths = false
	}
	return nil
}

func (c *Client) furtherParts(ctx context.Context, video *baseItem) ([]string, error) {
	if video.PartCount < 2 {
		return nil, nil
	}

	var parts struct{ Items []baseItem }
	err := c.get(ctx, "Videos/"+video.ID+"/AdditionalParts", nil, &parts)
	return lists.Map(parts.Items, func(part baseItem) string { return part.Path }), err
}
