// Package downloads is the tools for download clients, whatever their make.
package downloads

import (
	"bosun/internal/apps"
	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

type client = stack.Member[media.DownloadClient]

// Tools returns downloads_query and downloads_change.
func Tools() []*catalog.Tool {
	torrents := apps.All.With(media.DownloadsTorrents).Names()
	usenet := apps.All.With(media.DownloadsUsenet).Names()
	all := apps.All.With(media.Downloads).Names()
	write := func(name string, needs []string) catalog.Spec {
		return catalog.Spec{Name: name, Needs: needs, Risk: gate.Write}
	}
	return []*catalog.Tool{{
		Name: "downloads_query", Group: "downloads", Needs: all, Selector: "view",
		Doc: "Read the torrent and Usenet download clients.",
		Operations: []*catalog.Operation{
			catalog.Read(catalog.Spec{Name: "list", Doc: "progress, ratio, seed time, tracker errors; trouble first"}, list),
			catalog.Read(catalog.Spec{Name: "history", Doc: "Usenet", Needs: usenet}, history),
			catalog.Read(catalog.Spec{Name: "status", Doc: "speeds, limits, free space"}, status),
		},
	}, {
		Name: "downloads_change", Group: "downloads", Needs: all, Selector: "intent",
		Doc: "Change downloads in their client. To replace a bad Sonarr or Radarr grab, use media_triage or arr_queue_resolve instead.",
		Operations: []*catalog.Operation{
			catalog.Change(write("pause", nil), setPaused(true)),
			catalog.Change(write("resume", nil), setPaused(false)),
			catalog.Change(write("recheck", torrents), recheck),
			catalog.Change(write("reannounce", torrents), reannounce),
			catalog.Change(write("set_priority", nil), setPriority),
			catalog.Change(write("set_speed_limits", nil), setSpeedLimits),
			catalog.Change(write("pause_usenet_queue", usenet), holdQueue(true)),
			catalog.Change(write("resume_usenet_queue", usenet), holdQueue(false)),
			catalog.Change(catalog.Spec{Name: "add_magnet", Needs: torrents, Risk: gate.Destructive}, addMagnet),
			catalog.Change(catalog.Spec{Name: "remove", Risk: gate.Destructive}, remove),
		},
	}}
}

// handle is what a reference stands for.
type handle struct{ instance, id string }

// referenceTo returns the caller's name for a transfer, which downloads_change takes.
func referenceTo(c *catalog.Call, instance string, t *media.Transfer) string {
	return c.Refs.Mint(ref.Transfer, instance+" "+t.ID, handle{instance, t.ID})
}

func clients(c *catalog.Call) []client { return stack.Having[media.DownloadClient](c.Stack) }

// unchecked names the clients that could not be read. If none could, that is the call's failure.
func unchecked[S, T any](parts []stack.Part[stack.Member[S], T]) (problems []catalog.Problem, none bool) {
	for _, part := range parts {
		if part.Err != nil {
			problems = append(problems, *catalog.ProblemOf(part.From.Name, part.Err))
		}
	}
	return problems, len(problems) == len(parts)
}
