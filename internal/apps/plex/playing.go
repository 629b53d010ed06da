package plex

import (
	"context"
	"math"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type session struct {
	Record metadata `json:",embed"`
	User   struct {
		ID    upstream.Text `json:"id"`
		Title string        `json:"title"`
	}
	Player struct {
		Product string `json:"product"`
		State   string `json:"state"`
	}
	Session struct {
		Location string `json:"location"`
	}
	// TranscodeSession is absent for direct play.
	TranscodeSession *struct {
		VideoDecision    string        `json:"videoDecision"`
		AudioDecision    string        `json:"audioDecision"`
		SubtitleDecision string        `json:"subtitleDecision"`
		SourceVideoCodec string        `json:"sourceVideoCodec"`
		SourceAudioCodec string        `json:"sourceAudioCodec"`
		VideoCodec       string        `json:"videoCodec"`
		AudioCodec       string        `json:"audioCodec"`
		Speed            upstream.Text `json:"speed"`
		Throttled        flag          `json:"throttled"`
		// transcodeHwRequested is only a wish; these name the hardware in use.
		HardwareDecoding string `json:"transcodeHwDecoding"`
		HardwareEncoding string `json:"transcodeHwEncoding"`
	}
}

// Playing implements media.Player.
func (c *Client) Playing(ctx context.Context) (streams []media.Playback, err error) {
	sessions, err := get[struct{ Metadata []session }](ctx, c, upstream.Request{Path: "status/sessions"})
	if err != nil {
		return nil, err
	}
	for i := range sessions.Metadata {
		streams = append(streams, sessions.Metadata[i].playback())
	}
	return streams, mediaserver.Join(ctx, streams, c.items)
}

func (s *session) playback() media.Playback {
	p := media.Playback{
		User: mediaserver.UserName(s.User.Title), UserID: string(s.User.ID), Client: redact.Label(s.Player.Product), Item: s.Record.item(),
		Paused: s.Player.State == "paused", Percent: mediaserver.Percent(s.Record.ViewOffset.Int(), s.Record.Duration.Int()),
		Remote: s.Session.Location == "wan" || s.Session.Location == "cellular", Delivery: media.DirectPlay,
	}
	t := s.TranscodeSession
	if t == nil {
		return p
	}
	video, audio := t.VideoDecision == "transcode", t.AudioDecision == "transcode"
	if p.Delivery = media.DirectStream; video || audio {
		p.Delivery = media.Transcode
	}
	p.Transcoding = &media.Transcoding{
		Video: mediaserver.Conversion(!video, t.SourceVideoCodec, t.VideoCodec), Audio: mediaserver.Conversion(!audio, t.SourceAudioCodec, t.AudioCodec),
		Hardware: t.HardwareDecoding != "" || t.HardwareEncoding != "", Speed: math.Round(t.Speed.Float()*10) / 10, Throttled: t.Throttled.on(),
	}
	if t.SubtitleDecision == "burn" {
		p.Transcoding.Reasons = []string{"subtitles are burnt in"}
	}
	return p
}
