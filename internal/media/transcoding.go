package media

import (
	"fmt"
	"slices"
	"strings"
)

// Transcoding is what the server is doing to a stream.
type Transcoding struct {
	// Video and Audio are "copy", or a conversion such as "hevc to h264".
	Video string `json:"video,omitzero"`
	Audio string `json:"audio,omitzero"`
	// Hardware is set when it does the decoding, the encoding or both.
	Hardware bool `json:"hardware,omitzero"`
	// Decoder and Encoder are blank when the video is copied, or the server does not say.
	Decoder Processor `json:"decoder,omitzero"`
	Encoder Processor `json:"encoder,omitzero"`
	// BurnIn is set when subtitles are drawn into the picture.
	BurnIn bool `json:"burnIn,omitzero"`
	// Speed below 1 means that the viewer waits, unless the server has throttled itself for being ahead.
	Speed     float64 `json:"speed,omitzero"`
	Throttled bool    `json:"throttled,omitzero"`
	// KeepsUp is nil when nothing tells.
	KeepsUp *bool `json:"keepsUp,omitzero"`
	// Reasons are the server's own.
	Reasons []string `json:"reasons,omitempty"`
}

// Processor is what decodes or encodes a video.
type Processor string

// The processors.
const (
	Hardware Processor = "hardware"
	Software Processor = "software"
)

// ProcessorOf words a server's yes or no.
func ProcessorOf(isHardware bool) Processor {
	if isHardware {
		return Hardware
	}
	return Software
}

// Bitrate is that of the file and of what is sent. Zero is unknown.
type Bitrate struct {
	SourceKbps int `json:"sourceKbps,omitzero"`
	OutputKbps int `json:"outputKbps,omitzero"`
}

// Inference names a fact about a stream that its server does not state.
type Inference string

// The inferences. All but the first are the names of fields.
const (
	InferredCause    Inference = "reason"
	InferredRelay    Inference = "relayed"
	InferredHardware Inference = "hardware"
	InferredBurnIn   Inference = "burnIn"
	InferredPace     Inference = "keepsUp"
)

// The causes of a transcode that every server has.
const (
	CauseContainer  = "the player cannot open this type of file"
	CauseBitrate    = "the bitrate is above the limit of the player, the user or the server"
	CauseVideoCodec = "the player cannot play the video's codec"
	CauseAudioCodec = "the player cannot play the sound's codec"
	CauseSubtitles  = "the player cannot show these subtitles itself"
)

// heavyKbps is more than many homes can upload.
const heavyKbps = 20_000

// Why says what may make the stream buffer, the likeliest first, and why it is converted.
func (p Playback) Why() []string {
	var sentences []string
	say := func(about Inference, format string, values ...any) {
		sentence := fmt.Sprintf(format, values...)
		if slices.Contains(p.Inferred, about) {
			sentence += " (inferred)"
		}
		sentences = append(sentences, sentence+".")
	}

	var work Transcoding
	if p.Transcoding != nil {
		work = *p.Transcoding
	}

	if work.KeepsUp != nil && !*work.KeepsUp {
		say(InferredPace, "The server converts it more slowly than it plays, so it will buffer")
	}
	if p.Relayed {
		say(InferredRelay, "The player cannot reach the server directly, and the relay between them limits the bitrate")
	}
	if p.Remote && p.Bitrate.OutputKbps >= heavyKbps {
		say("", "It needs %d Mbit/s of the server's upload and of the viewer's connection", p.Bitrate.OutputKbps/1000)
	}
	if work.BurnIn {
		say(InferredBurnIn, "Subtitles are burnt in, so all of the video is encoded again")
	}

	switch {
	case work.Encoder == Software:
		say("", "The video is encoded in software, which is slower than hardware")
	case slices.Contains(p.Inferred, InferredHardware):
		say(InferredHardware, "The video is encoded in hardware, going only by the server's setting")
	}

	if len(p.Causes) > 0 {
		verb := "converted"
		if p.Delivery == DirectStream {
			verb = "repackaged"
		}
		say(InferredCause, "It is %s because %s", verb, strings.Join(p.Causes, ", and "))
	}
	return sentences
}
