package servers

import (
	"context"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/media"
)

type listInput struct {
	where
	catalog.Paging
}

// unread names a part of a row that is missing.
func (n *notes) unread(s server, part string, err error) {
	problem := catalog.ProblemOf(s.Name, fault.From(err))
	problem.Message = part + " could not be read. " + problem.Message
	n.Unchecked = append(n.Unchecked, problem)
}

type statusRow struct {
	Instance   string           `json:"instance"`
	Info       media.ServerInfo `json:",embed"`
	Libraries  *int             `json:"libraries,omitzero"`
	Scanning   []string         `json:"scanning,omitempty"`
	LastScan   media.ScanResult `json:"lastFullScan,omitzero"`
	Streams    *int             `json:"streams,omitzero"`
	Transcodes *int             `json:"transcodes,omitzero"`
}

func status(ctx context.Context, c *catalog.Call, in *where) (catalog.Result, error) {
	return list(c, *in, catalog.Paging{}, nil, func(s server, n *notes) ([]statusRow, error) {
		info, err := s.Client.About(ctx)
		if err != nil {
			return nil, err
		}
		row := statusRow{Instance: s.Name, Info: info}
		if all, err := s.Client.Libraries(ctx); err != nil {
			n.unread(s, "The libraries", err)
		} else {
			row.Libraries = new(len(all))
			for _, library := range all {
				if library.Scanning {
					row.Scanning = append(row.Scanning, library.Name)
				}
			}
		}
		if keeper, ok := s.Client.(media.ScanKeeper); ok {
			if row.LastScan, err = keeper.LastScan(ctx); err != nil {
				n.unread(s, "The last scan", err)
			}
		}
		if streams, err := s.Client.Playing(ctx); err != nil {
			n.unread(s, "The streams", err)
		} else {
			row.Streams, row.Transcodes = new(len(streams)), new(0)
			for _, stream := range streams {
				if stream.Delivery == media.Transcode {
					*row.Transcodes++
				}
			}
		}
		return []statusRow{row}, nil
	})
}

type libraryRow struct {
	Instance   string              `json:"instance"`
	Library    media.ServerLibrary `json:",embed"`
	HiddenFrom []string            `json:"hiddenFrom,omitempty"`
}

func libraries(ctx context.Context, c *catalog.Call, in *listInput) (catalog.Result, error) {
	return list(c, in.where, in.Paging, nil, func(s server, n *notes) (rows []libraryRow, err error) {
		all, err := s.Client.Libraries(ctx)
		if err != nil {
			return nil, err
		}
		hidden, told, err := s.Client.Hidden(ctx)
		if err != nil {
			n.unread(s, "Who may see each library", err)
		} else if !told {
			n.add(s.App.Title + " does not tell who may see each library, or not for every user.")
		}
		for _, library := range all {
			rows = append(rows, libraryRow{s.Name, library, hidden[library.ID]})
		}
		return rows, nil
	})
}

type streamRow struct {
	Instance    string             `json:"instance"`
	User        string             `json:"user"`
	Title       string             `json:"title"`
	ID          string             `json:"id,omitzero"`
	SeriesID    string             `json:"seriesId,omitzero"`
	IDs         media.ProviderIDs  `json:",embed"`
	State       string             `json:"state"`
	Percent     int                `json:"percent"`
	Client      string             `json:"client,omitzero"`
	Remote      bool               `json:"remote,omitzero"`
	Relayed     bool               `json:"relayed,omitzero"`
	Bitrate     media.Bitrate      `json:"bitrate,omitzero"`
	Delivery    media.Delivery     `json:"delivery"`
	Transcoding *media.Transcoding `json:"transcoding,omitzero"`
	Why         []string           `json:"why,omitempty"`
	Inferred    []media.Inference  `json:"inferred,omitempty"`
}

func playing(ctx context.Context, c *catalog.Call, in *listInput) (catalog.Result, error) {
	return list(c, in.where, in.Paging, nil, func(s server, _ *notes) (rows []streamRow, err error) {
		streams, err := s.Client.Playing(ctx)
		for _, p := range streams {
			state := "playing"
			if p.Paused {
				state = "paused"
			}
			rows = append(rows, streamRow{
				Instance: s.Name, User: p.User, Title: p.Item.Label(), ID: p.Item.ID, SeriesID: p.Item.SeriesID, IDs: p.Title.ProviderIDs,
				State: state, Percent: p.Percent, Client: p.Client, Remote: p.Remote, Delivery: p.Delivery, Transcoding: p.Transcoding,
				Relayed: p.Relayed, Bitrate: p.Bitrate, Why: p.Why(), Inferred: p.Inferred,
			})
		}
		return rows, err
	})
}
