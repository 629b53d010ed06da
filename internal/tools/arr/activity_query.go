package arr

import (
	"context"
	"slices"
	"strconv"

	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

func activityQueryTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "arr_activity_query", Selector: "view",
		Doc: "Read what Sonarr, Radarr and Prowlarr are doing and have done. The queue has one row a download, a season pack included.",
		Operations: []*catalog.Operation{
			query(catalog.Spec{Name: "queue_status", Apps: managers}, queueStatusView),
			query(catalog.Spec{Name: "queue", Apps: managers}, queueView),
			query(catalog.Spec{Name: "queue_details", Apps: managers}, queueDetailsView),
			query(catalog.Spec{Name: "history", Apps: allApps}, historyView),
			query(catalog.Spec{Name: "blocklist", Apps: managers}, blocklistView),
			query(catalog.Spec{Name: "health", Apps: allApps}, plainView((*stack.Arr).Health, func(a fromApp, h media.Health) healthRow { return healthRow{a, h} })),
			query(catalog.Spec{Name: "commands", Apps: allApps}, plainView((*stack.Arr).Commands, func(a fromApp, c media.Command) commandRow { return commandRow{a, c} })),
			query(catalog.Spec{Name: "disk_space", Apps: managers}, plainView((*stack.Arr).DisksAndShares, func(a fromApp, d media.Disk) diskRow { return diskRow{a, d} })),
			query(catalog.Spec{Name: "indexer_status", Apps: prowlarrOnly}, indexerStatusView),
			query(catalog.Spec{Name: "indexer_statistics", Apps: prowlarrOnly}, indexerStatisticsView),
			query(catalog.Spec{Name: "digest", Doc: "what arrived, failed and was deleted", Apps: managers}, digestView),
		},
	}
}

type fromApp struct {
	Application string `json:"application"`
}

type (
	healthRow struct {
		fromApp
		media.Health
	}
	commandRow struct {
		fromApp
		media.Command
	}
	diskRow struct {
		fromApp
		media.Disk
	}
)

// plainView lists records that need no arguments and no references.
func plainView[T, Row any](read func(*stack.Arr, context.Context) ([]T, error), row func(fromApp, T) Row) func(context.Context, *task, *queryArgs) (view[Row], error) {
	return func(ctx context.Context, t *task, _ *queryArgs) (view[Row], error) {
		records, err := paged(t, func() ([]T, error) { return read(t.arr, ctx) })
		return viewOf(t, records, func(record T) Row { return row(fromApp{t.app}, record) }), err
	}
}

type queueSummary struct {
	View    string `json:"view"`
	Summary struct {
		fromApp
		media.QueueStatus
	} `json:"summary"`
}

// single reports a view that is one record as a whole page.
func (t *task) single() {
	_, _ = paged(t, func() ([]struct{}, error) { return make([]struct{}, 1), nil })
}

func queueStatusView(ctx context.Context, t *task, _ *queryArgs) (data queueSummary, err error) {
	t.single()
	data.View, data.Summary.Application = t.Operation.Name, t.app
	data.Summary.QueueStatus, err = t.arr.QueueStatus(ctx)
	return data, err
}

type downloadRow struct {
	fromApp
	Reference string `json:"reference"`
	ID        string `json:"id"`
	Kind      string `json:"kind"`
	Title     string `json:"title"`
	Media     *link  `json:"media,omitzero"`
	// Episode is the first of Episodes, which is set only when there are several.
	Episode   *link          `json:"episode,omitzero"`
	Episodes  []*link        `json:"episodes,omitzero"`
	Quality   string         `json:"quality,omitzero"`
	Evidence  media.Evidence `json:"evidence"`
	Progress  media.Progress `json:"progress"`
	Origin    media.Origin   `json:"origin"`
	Languages []string       `json:"languages" detail:"full"`
}

func downloadKind(d media.Download) string {
	if d.Pending {
		return "pending_release"
	}
	return "tracked_download"
}

func (t *task) downloadRow(d media.Download) downloadRow {
	row := downloadRow{
		fromApp: fromApp{t.app}, Reference: t.mint(ref.Download, handle{titleID: d.TitleID, key: d.Key, detail: d.Name}), ID: strconv.Itoa(d.RowIDs[0]),
		Kind: downloadKind(d), Title: d.Name, Media: t.titleLink(d.TitleID, d.TitleExternalID, d.TitleName), Quality: d.Quality.Name,
		Evidence: d.Evidence, Progress: d.Progress, Origin: d.Origin, Languages: media.Names(d.Languages),
	}
	episodes := t.episodeLinks(d.Episodes)
	if len(episodes) > 0 {
		row.Episode = episodes[0]
	}
	if len(episodes) > 1 {
		row.Episodes = episodes
	}
	return row
}

type mediaArgs struct {
	Media []string `json:"media" arg:"ref=med" doc:"of series or movies"`
	queryArgs
}

func queueView(ctx context.Context, t *task, in *mediaArgs) (view[downloadRow], error) {
	downloads, err := paged(t, func() ([]media.Download, error) {
		ids, err := t.ids("media", in.Media, t.arr.TitleKind())
		if err != nil {
			return nil, err
		}
		all, err := t.arr.Queue(ctx)
		if err == nil && !slices.ContainsFunc(all, func(d media.Download) bool { return !d.Pending }) {
			t.warnOfUnreachableClient()
		}
		return lists.Where(all, func(d media.Download) bool { return ids == nil || slices.Contains(ids, d.TitleID) }), err
	})
	return viewOf(t, downloads, t.downloadRow), err
}

// warnOfUnreachableClient keeps an outage from passing for an empty queue.
func (t *task) warnOfUnreachableClient() {
	health, err := t.Facts.Health(t.arr)
	if err != nil {
		t.warn("Whether %s can reach its download clients is unknown: %s", t.arr.Name, fault.From(err).Message)
		return
	}

	manager := diagnose.Manager{Health: health}
	if warning := manager.ClientWarning(); warning != "" {
		t.warn("%s does not list the downloads of a client that it cannot reach: %s", t.arr.Name, warning)
	}
}

type queueArgs struct {
	Queue string `json:"queue" arg:"required ref=que"`
	queryArgs
}

type queueDetails struct {
	View string      `json:"view"`
	Item downloadRow `json:"item"`
}

func queueDetailsView(ctx context.Context, t *task, in *queueArgs) (queueDetails, error) {
	t.single()
	download, err := t.download(ctx, t.held[in.Queue])
	if err != nil {
		return queueDetails{}, err
	}
	return queueDetails{t.Operation.Name, t.downloadRow(download)}, nil
}

// download reads the download behind a reference afresh.
func (t *task) download(ctx context.Context, h *handle) (media.Download, error) {
	queue, err := t.arr.QueueOf(ctx, h.titleID)
	if err != nil {
		return media.Download{}, err
	}
	return t.pick(queue, h)
}

func (t *task) pick(queue []media.Download, h *handle) (media.Download, error) {
	if at := slices.IndexFunc(queue, func(d media.Download) bool { return d.Key == h.key }); at >= 0 {
		return queue[at], nil
	}
	return media.Download{}, t.arr.Gone("download in its queue")
}
