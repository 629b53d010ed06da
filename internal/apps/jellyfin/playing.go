package jellyfin

import (
	"context"
	"math"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type session struct {
	UserName, Client string
	// NowPlayingItem is absent from a session that is only signed in.
	NowPlayingItem *struct {
		Record       baseItem `json:",embed"`
		MediaStreams []track
	}
	PlayState struct {
		PositionTicks    int64
		IsPaused         bool
		PlayMethod       string
		AudioStreamIndex *int
	}
	TranscodingInfo *struct {
		VideoCodec, AudioCodec       string
		IsVideoDirect, IsAudioDirect bool
		Framerate                    float64
		HardwareAccelerationType     string
		TranscodeReasons             []string
	}
}

type track struct {
	Type, Codec   string
	Index         int
	RealFrameRate float64
}

// Playing implements media.Player.
func (c *Client) Playing(ctx context.Context) (streams []media.Playback, err error) {
	var sessions []session
	if err := c.api.Get(ctx, "Sessions", nil, &sessions); err != nil {
		return nil, err
	}
	for i := range sessions {
		if sessions[i].NowPlayingItem != nil {
			streams = append(streams, sessions[i].playback())
		}
	}
	return streams, mediaserver.Join(ctx, streams, c.items)
}

// track returns the one with that index, or else the first of its kind.
func (s *session) track(kind string, index *int) track {
	for _, t := range s.NowPlayingItem.MediaStreams {
		if t.Type == kind && (index == nil || t.Index == *index) {
			return t
		}
	}
	return track{}
}

func (s *session) playback() media.Playback {
	item, state, t := &s.NowPlayingItem.Record, s.PlayState, s.TranscodingInfo
	p := media.Playback{
		User: mediaserver.UserName(s.UserName), Client: redact.Label(s.Client), Item: item.item(),
		Paused: state.IsPaused, Percent: mediaserver.Percent(state.PositionTicks, item.RunTimeTicks), Delivery: media.DirectPlay,
	}
	if state.PlayMethod != "Transcode" && state.PlayMethod != "DirectStream" {
		return p
	}
	// A remux is reported as Transcode too; only the tracks tell them apart.
	p.Delivery, p.Transcoding = media.DirectStream, &media.Transcoding{}
	if t == nil && state.PlayMethod == "Transcode" || t != nil && (!t.IsVideoDirect || !t.IsAudioDirect) {
		p.Delivery = media.Transcode
	}
	if t == nil {
		return p
	}
	video, audio := s.track("Video", nil), s.track("Audio", state.AudioStreamIndex)
	p.Transcoding.Video = mediaserver.Conversion(t.IsVideoDirect, video.Codec, t.VideoCodec)
	p.Transcoding.Audio = mediaserver.Conversion(t.IsAudioDirect, audio.Codec, t.AudioCodec)
	p.Transcoding.Hardware = !t.IsVideoDirect && t.HardwareAccelerationType != "" && t.HardwareAccelerationType != "none"
	if video.RealFrameRate > 0 {
		p.Transcoding.Speed = math.Round(t.Framerate/video.RealFrameRate*10) / 10
	}
	for _, reason := range t.TranscodeReasons {
		p.Transcoding.Reasons = append(p.Transcoding.Reasons, redact.Plain(reason, 40))
	}
	return p
}
