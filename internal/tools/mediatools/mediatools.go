// Package mediatools is the media group: one call for what people ask, across
// every configured app. It needs only Sonarr or Radarr, and joins the other
// apps by provider ids and download ids, never by names.
package mediatools

import (
	"bosun/internal/apps"
	"bosun/internal/catalog"
	"bosun/internal/media"
)

// Tools lists the group.
func Tools() []*catalog.Tool {
	tools := []*catalog.Tool{
		findTool(),
		diagnoseTool(),
		addTool(),
		triageTool(),
		reclaimTool(),
	}
	for _, t := range tools {
		t.Group = "media"
		t.Needs = apps.All.With(media.ManagesTitles).Names()
	}
	return tools
}
