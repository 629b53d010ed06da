// Package downloads is the tools for download clients, whatever their make.
package downloads

import (
	"slices"

	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/ref"
	"bosun/internal/stack"
	"bosun/internal/tool"
)

type client = stack.Member[media.DownloadClient]

// Tools returns downloads_query and downloads_change.
func Tools() []*tool.Tool {
	torrents, usenet := []string{"qbittorrent", "transmission", "deluge"}, []string{"sabnzbd", "nzbget"}
	all := slices.Concat(torrents, usenet)
	write := func(name string, needs []string) tool.Spec {
		return tool.Spec{Name: name, Needs: needs, Risk: gate.Write}
	}
	return []*tool.Tool{{
		Name: "downloads_query", Group: "downloads", Needs: all, Selector: "view",
		Doc: "Read the torrent and Usenet download clients.",
		Operations: []*tool.Operation{
			tool.Read(tool.Spec{Name: "list", Doc: "progress, ratio, seed time, tracker errors; trouble first"}, list),
			tool.Read(tool.Spec{Name: "history", Doc: "Usenet", Needs: usenet}, history),
			tool.Read(tool.Spec{Name: "status", Doc: "speeds, limits, free space"}, status),
		},
	}, {
		Name: "downloads_change", Group: "downloads", Needs: all, Selector: "intent",
		Doc: "Change downloads in their client. To replace a bad Sonarr or Radarr grab, use media_triage or arr_queue_resolve instead.",
		Operations: []*tool.Operation{
			tool.Change(write("pause", nil), setPaused(true)),
			tool.Change(write("resume", nil), setPaused(false)),
			tool.Change(write("recheck", torrents), nudge(media.RecheckTransfer, "Check the data of %s against its torrent.")),
			tool.Change(write("reannounce", torrents), nudge(media.ReannounceTransfer, "Ask the trackers of %s for peers now.")),
			tool.Change(write("set_priority", nil), setPriority),
			tool.Change(write("set_speed_limits", nil), setSpeedLimits),
			tool.Change(write("pause_usenet_queue", usenet), holdQueue(true)),
			tool.Change(write("resume_usenet_queue", usenet), holdQueue(false)),
			tool.Change(tool.Spec{Name: "add_magnet", Needs: torrents, Risk: gate.Destructive}, addMagnet),
			tool.Change(tool.Spec{Name: "remove", Risk: gate.Destructive}, remove),
		},
	}}
}

// handle is what a reference stands for.
type handle struct{ instance, id string }

// referenceTo returns the caller's name for a transfer, which downloads_change takes.
func referenceTo(c *tool.Call, instance string, t *media.Transfer) string {
	return c.Refs.Mint(ref.Transfer, instance+" "+t.ID, handle{instance, t.ID})
}

func clients(c *tool.Call) []client { return stack.Having[media.DownloadClient](c.Stack) }

// unchecked names the clients that could not be read. If none could, that is the call's failure.
func unchecked[S, T any](parts []stack.Part[stack.Member[S], T]) (problems []tool.Problem, none bool) {
	for _, part := range parts {
		if part.Err != nil {
			problems = append(problems, *tool.ProblemOf(part.From.Name, part.Err))
		}
	}
	return problems, len(problems) == len(parts)
}
