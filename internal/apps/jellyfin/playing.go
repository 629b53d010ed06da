package jellyfin

import (
	"context"
	"math"
	"net/http"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type session struct {
	UserID           string `json:"UserId"`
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
func (c *Client) Playing(ctx context.Context) ([]media.Playback, error) {
	var sessions []session
	if err := c.api.Get(ctx, "Sessions", nil, &sessions); err != nil {
		return nil, err
	}
	if err := c.mustBeAdministrator(ctx); err != nil {
		return nil, err
	}

	var streams []media.Playback
	for i := range sessions {
		if sessions[i].NowPlayingItem == nil {
			continue
		}

		stream := sessions[i].playback()
		item, err := c.titleOfVideo(ctx, stream.Item)
		if err != nil {
			return nil, err
		}
		stream.Item = item
		streams = append(streams, stream)
	}
	return streams, mediaserver.Join(ctx, streams, c.items)
}

// mustBeAdministrator fails for an ordinary user's token, which is shown only its own sessions, with no sign of that.
// Only an administrator or an API key may list the libraries' folders.
func (c *Client) mustBeAdministrator(ctx context.Context) error {
	_, err := c.Libraries(ctx)
	if fault.HasStatus(err, http.StatusForbidden) {
		return fault.New(fault.Authentication, "%s does not show other people's streams to this token, which is not an administrator's.", c.instance.Name).
			Fix("Set %s to a key from Dashboard > API Keys.", c.instance.Setting("API_KEY"))
	}
	return err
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
		User: mediaserver.UserName(s.UserName), UserID: s.UserID, Client: redact.Label(s.Client), Item: item.item(),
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
