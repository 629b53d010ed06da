package plex

import (
	"context"
	"math"
	"net"
	"slices"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// loweredShare is the part of the file's bitrate under which a stream is taken to have been limited.
const loweredShare = 0.8

type session struct {
	Record metadata `json:",embed"`
	User   struct {
		ID    upstream.Text `json:"id"`
		Title string        `json:"title"`
	}
	Player struct {
		Product string `json:"product"`
		State   string `json:"state"`
		Relayed flag   `json:"relayed"`
		// PublicAddress is private, and read only to see whether it is the relay's.
		PublicAddress string `json:"remotePublicAddress"`
	}
	Session struct {
		Location string `json:"location"`
	}
	// TranscodeSession is absent for direct play.
	TranscodeSession *transcodeSession
}

type transcodeSession struct {
	VideoDecision    string        `json:"videoDecision"`
	AudioDecision    string        `json:"audioDecision"`
	SubtitleDecision string        `json:"subtitleDecision"`
	SourceVideoCodec string        `json:"sourceVideoCodec"`
	SourceAudioCodec string        `json:"sourceAudioCodec"`
	VideoCodec       string        `json:"videoCodec"`
	AudioCodec       string        `json:"audioCodec"`
	Speed            upstream.Text `json:"speed"`
	Throttled        flag          `json:"throttled"`
	Complete         flag          `json:"complete"`
	// transcodeHwRequested is only a wish; these name the hardware in use.
	HardwareDecoding string `json:"transcodeHwDecoding"`
	HardwareEncoding string `json:"transcodeHwEncoding"`
}

// Playing implements media.Player.
func (c *Client) Playing(ctx context.Context) ([]media.Playback, error) {
	found, err := get[struct{ Metadata []session }](ctx, c, upstream.Request{Path: "status/sessions"})
	if err != nil {
		return nil, err
	}
	sessions := found.Metadata

	var streams []media.Playback
	var converted []string
	for i := range sessions {
		streams = append(streams, sessions[i].playback())
		if sessions[i].TranscodeSession != nil {
			converted = append(converted, string(sessions[i].Record.RatingKey))
		}
	}

	// A session describes what is sent, so the files are read along with the titles.
	files := map[string][]version{}
	err = mediaserver.Join(ctx, streams, func(ctx context.Context, ids []string) (items []*media.Item, err error) {
		err = c.records(ctx, lists.AppendNew(ids, converted...), func(m *metadata) {
			items = append(items, m.item())
			files[string(m.RatingKey)] = m.Media
		})
		return items, err
	})

	for i := range sessions {
		sessions[i].addCauses(&streams[i], files[streams[i].Item.ID])
	}
	return streams, err
}

// sent is the version that is playing.
func (s *session) sent() version {
	versions := s.Record.Media
	if len(versions) == 1 {
		return versions[0]
	}

	selected, _ := lists.Find(versions, func(v version) bool { return v.Selected.on() })
	return selected
}

func (s *session) playback() media.Playback {
	p := media.Playback{
		User: mediaserver.UserName(s.User.Title), UserID: string(s.User.ID), Client: redact.Label(s.Player.Product), Item: s.Record.item(),
		Paused: s.Player.State == "paused", Percent: mediaserver.Percent(s.Record.ViewOffset.Int(), s.Record.Duration.Int()),
		Remote: s.Session.Location == "wan" || s.Session.Location == "cellular", Relayed: s.Player.Relayed.on(), Delivery: media.DirectPlay,
	}

	// The relay's tunnel ends on the server itself.
	if s.Player.Relayed.Text == "" && p.Remote && net.ParseIP(s.Player.PublicAddress).IsLoopback() {
		p.Relayed = true
		p.Inferred = append(p.Inferred, media.InferredRelay)
	}

	p.Bitrate.OutputKbps = int(s.sent().Kbps.Int())
	t := s.TranscodeSession
	if t == nil {
		p.Bitrate.SourceKbps = p.Bitrate.OutputKbps
		return p
	}

	p.Delivery = media.DirectStream
	if t.convertsVideo() || t.convertsAudio() {
		p.Delivery = media.Transcode
	}
	p.Transcoding = t.transcoding()
	return p
}

func (t *transcodeSession) convertsVideo() bool { return t.VideoDecision == "transcode" }

func (t *transcodeSession) convertsAudio() bool { return t.AudioDecision == "transcode" }

func (t *transcodeSession) transcoding() *media.Transcoding {
	speed := t.Speed.Float()
	work := &media.Transcoding{
		Video:     mediaserver.Conversion(!t.convertsVideo(), t.SourceVideoCodec, t.VideoCodec),
		Audio:     mediaserver.Conversion(!t.convertsAudio(), t.SourceAudioCodec, t.AudioCodec),
		Hardware:  t.HardwareDecoding != "" || t.HardwareEncoding != "",
		BurnIn:    t.SubtitleDecision == "burn",
		Speed:     math.Round(speed*10) / 10,
		Throttled: t.Throttled.on(),
	}

	if t.convertsVideo() {
		work.Decoder = media.ProcessorOf(t.HardwareDecoding != "")
		work.Encoder = media.ProcessorOf(t.HardwareEncoding != "")
	}
	if work.BurnIn {
		work.Reasons = []string{"subtitles are burnt in"}
	}

	switch {
	case work.Throttled || t.Complete.on():
		work.KeepsUp = new(true)
	case speed > 0:
		work.KeepsUp = new(speed >= 1)
	}
	return work
}

// addCauses infers why a stream is converted, which no field says. files are the versions of its item.
func (s *session) addCauses(p *media.Playback, files []version) {
	t := s.TranscodeSession
	if t == nil {
		return
	}

	playing := s.sent().ID
	if at := slices.IndexFunc(files, func(v version) bool { return v.ID == playing || len(files) == 1 }); at >= 0 {
		p.Bitrate.SourceKbps = int(files[at].Kbps.Int())
	}
	lowered := p.Bitrate.OutputKbps > 0 && float64(p.Bitrate.OutputKbps) < loweredShare*float64(p.Bitrate.SourceKbps)

	// Each of these makes Plex choose its own codec, so a changed codec counts only when none applies.
	switch {
	case p.Delivery == media.DirectStream:
		p.Causes = []string{media.CauseContainer}
	case !t.convertsVideo():
	case p.Transcoding.BurnIn:
		p.Causes = []string{media.CauseSubtitles}
	case p.Relayed:
		p.Causes = []string{"the relay does not carry the file's bitrate"}
	case lowered:
		p.Causes = []string{media.CauseBitrate}
	case t.SourceVideoCodec != t.VideoCodec:
		p.Causes = []string{media.CauseVideoCodec}
	}
	if len(p.Causes) == 0 && !t.convertsVideo() && t.SourceAudioCodec != t.AudioCodec {
		p.Causes = []string{media.CauseAudioCodec}
	}

	if len(p.Causes) > 0 {
		p.Inferred = append(p.Inferred, media.InferredCause)
	}
}
