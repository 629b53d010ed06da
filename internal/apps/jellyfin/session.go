package jellyfin

import (
	"math"
	"slices"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// safeLead is how far ahead of the player a transcode is when it may be resting, so that its speed means nothing.
const safeLead = time.Minute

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
	TranscodingInfo *transcodingInfo
}

type transcodingInfo struct {
	VideoCodec, AudioCodec          string
	IsVideoDirect, IsAudioDirect    bool
	Framerate, CompletionPercentage float64
	// Bitrate is in bits a second. While the video is copied, it is only the player's limit.
	Bitrate          int
	TranscodeReasons []string

	// HardwareAccelerationType is Jellyfin's. It repeats the server's setting, and proves no use.
	HardwareAccelerationType string

	// The rest is Emby's.
	VideoDecoderIsHardware, VideoEncoderIsHardware *bool
	CurrentThrottle                                int
	VideoPipelineInfo                              []pipelineStep
}

type pipelineStep struct{ StepType string }

func (s pipelineStep) burnsSubtitles() bool {
	return s.StepType == "BurnInTextSubs" || s.StepType == "BurnInGraphicSubs" || s.StepType == "SubtitleOverlay"
}

type track struct {
	Type, Codec    string
	Index, BitRate int
	RealFrameRate  float64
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
	item := &s.NowPlayingItem.Record
	state := s.PlayState
	video := s.track("Video", nil)
	audio := s.track("Audio", state.AudioStreamIndex)

	p := media.Playback{
		User: mediaserver.UserName(s.UserName), UserID: s.UserID, Client: redact.Label(s.Client), Item: item.item(),
		Paused: state.IsPaused, Percent: mediaserver.Percent(state.PositionTicks, item.RunTimeTicks), Delivery: s.delivery(),
	}

	// The sound's bitrate alone would pass for a film's.
	if video.BitRate > 0 || video.Type == "" {
		p.Bitrate.SourceKbps = (video.BitRate + audio.BitRate) / 1000
	}
	if p.Delivery != media.Transcode {
		p.Bitrate.OutputKbps = p.Bitrate.SourceKbps
	}
	if p.Delivery == media.DirectPlay {
		return p
	}

	p.Transcoding = &media.Transcoding{}
	info := s.TranscodingInfo
	if info == nil {
		return p
	}

	p.Transcoding.Video = mediaserver.Conversion(info.IsVideoDirect, video.Codec, info.VideoCodec)
	p.Transcoding.Audio = mediaserver.Conversion(info.IsAudioDirect, audio.Codec, info.AudioCodec)
	for _, reason := range info.TranscodeReasons {
		reason = redact.Plain(reason, 40)
		p.Transcoding.Reasons = append(p.Transcoding.Reasons, reason)
		p.Causes = lists.AppendNew(p.Causes, causeOf(reason))
	}

	s.addPace(&p, video)
	if !info.IsVideoDirect && video.Type != "" {
		p.Bitrate.OutputKbps = info.Bitrate / 1000
		info.addHardware(&p)
		info.addBurnIn(&p)
	}
	return p
}

// delivery goes by the tracks, because a remux is reported as Transcode too.
func (s *session) delivery() media.Delivery {
	method := s.PlayState.PlayMethod
	info := s.TranscodingInfo

	switch {
	case method != "Transcode" && method != "DirectStream":
		return media.DirectPlay
	case info == nil && method == "Transcode":
		return media.Transcode
	case info != nil && (!info.IsVideoDirect || !info.IsAudioDirect):
		return media.Transcode
	}
	return media.DirectStream
}

func (s *session) addPace(p *media.Playback, video track) {
	info := s.TranscodingInfo

	var speed float64
	if video.RealFrameRate > 0 {
		speed = info.Framerate / video.RealFrameRate
	}
	p.Transcoding.Speed = math.Round(speed*10) / 10
	p.Transcoding.Throttled = info.CurrentThrottle > 0

	converted := int64(float64(s.NowPlayingItem.Record.RunTimeTicks) * info.CompletionPercentage / 100)
	lead := time.Duration(converted-s.PlayState.PositionTicks) * tick

	switch {
	case p.Transcoding.Throttled || speed >= 1 || lead >= safeLead || info.CompletionPercentage >= 100:
		p.Transcoding.KeepsUp = new(true)
	case speed > 0 && !p.Paused:
		// The frame rate is an average, which an earlier rest also lowers.
		p.Transcoding.KeepsUp = new(false)
		p.Inferred = append(p.Inferred, media.InferredPace)
	}
}

func (t *transcodingInfo) addHardware(p *media.Playback) {
	work := p.Transcoding
	if t.VideoDecoderIsHardware != nil {
		work.Decoder = media.ProcessorOf(*t.VideoDecoderIsHardware)
	}
	if t.VideoEncoderIsHardware != nil {
		work.Encoder = media.ProcessorOf(*t.VideoEncoderIsHardware)
	}

	switch t.HardwareAccelerationType {
	case "":
	case "none":
		work.Decoder = media.Software
		work.Encoder = media.Software
	default:
		work.Encoder = media.Hardware
		p.Inferred = append(p.Inferred, media.InferredHardware)
	}

	work.Hardware = work.Decoder == media.Hardware || work.Encoder == media.Hardware
}

func (t *transcodingInfo) addBurnIn(p *media.Playback) {
	switch {
	case slices.ContainsFunc(t.VideoPipelineInfo, pipelineStep.burnsSubtitles):
		p.Transcoding.BurnIn = true
	case len(t.VideoPipelineInfo) == 0 && slices.Contains(t.TranscodeReasons, "SubtitleCodecNotSupported"):
		p.Transcoding.BurnIn = true
		p.Inferred = append(p.Inferred, media.InferredBurnIn)
	}
}

// causeOf puts one of either server's reasons into plain words.
func causeOf(reason string) string {
	switch reason {
	case "ContainerNotSupported", "StreamCountExceedsLimit":
		return media.CauseContainer
	case "ContainerBitrateExceedsLimit", "VideoBitrateNotSupported", "AudioBitrateNotSupported":
		return media.CauseBitrate
	case "VideoCodecNotSupported", "VideoCodecTagNotSupported":
		return media.CauseVideoCodec
	case "AudioCodecNotSupported":
		return media.CauseAudioCodec
	case "SubtitleCodecNotSupported":
		return media.CauseSubtitles
	case "SubtitleContentOptionsEnabled":
		return "the user's subtitle options need it"
	case "VideoRangeTypeNotSupported", "VideoRangeNotSupported":
		return "the player cannot show this kind of HDR"
	case "VideoResolutionNotSupported":
		return "the resolution is above the player's limit"
	case "VideoProfileNotSupported", "VideoLevelNotSupported", "VideoBitDepthNotSupported", "VideoFramerateNotSupported",
		"RefFramesNotSupported", "AnamorphicVideoNotSupported", "InterlacedVideoNotSupported", "VideoRotationNotSupported":
		return "the player cannot play the video as it was encoded"
	case "AudioChannelsNotSupported":
		return "the player cannot play so many channels of sound"
	case "AudioProfileNotSupported", "AudioSampleRateNotSupported", "AudioBitDepthNotSupported":
		return "the player cannot play the sound as it was encoded"
	case "AudioIsExternal", "SecondaryAudioNotSupported":
		return "the player cannot switch to the chosen sound track"
	case "UnknownVideoStreamInfo", "UnknownAudioStreamInfo":
		return "the server does not know what is in the file"
	case "DirectPlayError":
		return "playing the file directly failed or is turned off"
	}
	return "the server gives the reason " + reason
}
