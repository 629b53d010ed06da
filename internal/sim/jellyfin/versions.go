package jellyfin

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"bosun/internal/sim/shelf"
)

// DemoteToVersion puts a better file beside a film's, so that the film's own becomes its second version.
func (a *App) DemoteToVersion(film string) {
	a.Locked(func(w *world) {
		item := itemNamed(w, film)
		a.state.versionOf(item).Path = item.Path
		item.Path = withSuffix(item.Path, " - 4320p")
	})
}

// DemoteToPart puts a first part before a film's file, which becomes its second.
func (a *App) DemoteToPart(film string) {
	a.Locked(func(w *world) {
		item := itemNamed(w, film)
		a.state.secondParts[item.ID] = item.Path
		item.Path = withSuffix(item.Path, " - part1")
	})
}

func withSuffix(file, suffix string) string {
	return strings.TrimSuffix(file, path.Ext(file)) + suffix + path.Ext(file)
}

func (s *state) describeVersions(record object, item *shelf.Item, fields []string) {
	sources := []object{{"Id": guid(itemIDs, item.ID), "Path": item.Path}}
	if version := s.versions[item.ID]; version != nil {
		sources = append(sources, object{"Id": guid(itemIDs, version.ID), "Path": version.Path})
	}

	if slices.Contains(fields, "MediaSources") {
		record["MediaSources"] = sources
	}
	if slices.Contains(fields, "MediaSourceCount") && len(sources) > 1 {
		record["MediaSourceCount"] = len(sources)
	}
	if s.secondParts[item.ID] != "" {
		record["PartCount"] = 2
	}
}

func (s *state) additionalParts(w *world, r *http.Request) (int, any) {
	item := w.Item(numberOf(itemIDs, r.PathValue("id")))
	if item == nil {
		return notFound()
	}

	parts := []object{}
	if file := s.secondParts[item.ID]; file != "" {
		parts = append(parts, object{"Id": guid(otherIDs, item.ID), "Name": path.Base(file), "Type": "Video", "Path": file})
	}
	return http.StatusOK, object{"StartIndex": 0, "TotalRecordCount": len(parts), "Items": parts}
}
