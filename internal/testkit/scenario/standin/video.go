package standin

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"math"
	"slices"
	"time"
)

// Matroska's element ids, from RFC 8794 and RFC 9559.
const (
	idHeader        = "\x1a\x45\xdf\xa3"
	idDocType       = "\x42\x82"
	idSegment       = "\x18\x53\x80\x67"
	idInfo          = "\x15\x49\xa9\x66"
	idDuration      = "\x44\x89"
	idTracks        = "\x16\x54\xae\x6b"
	idTrack         = "\xae"
	idTrackNumber   = "\xd7"
	idTrackType     = "\x83"
	idCodec         = "\x86"
	idVideo         = "\xe0"
	idWidth         = "\xb0"
	idHeight        = "\xba"
	idAudio         = "\xe1"
	idSampleRate    = "\xb5"
	idChannels      = "\x9f"
	idBitDepth      = "\x62\x64"
	idCluster       = "\x1f\x43\xb6\x75"
	idTimestamp     = "\xe7"
	idBlock         = "\xa3"
	idVoid          = "\xec"
	elementSizeSize = 8
)

// Each track's number is also Matroska's code for its type.
const (
	videoTrack = 1
	audioTrack = 2
)

// video makes a Matroska file of that size with one black picture and a moment of silence. It claims the
// whole length, because the apps probe a file and reject one that is short or has no sound.
func video(height int, length time.Duration, size int) []byte {
	width := height * 16 / 9
	var picture bytes.Buffer
	_ = jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, width, height)), nil) // A buffer takes every write.

	tracks := element(idTracks,
		track(videoTrack, "V_MJPEG", element(idVideo, integer(idWidth, width), integer(idHeight, height))),
		track(audioTrack, "A_PCM/INT/LIT", element(idAudio, float(idSampleRate, 8000), integer(idChannels, 2), integer(idBitDepth, 16))),
	)
	cluster := element(idCluster, integer(idTimestamp, 0), keyFrame(videoTrack, picture.Bytes()), keyFrame(audioTrack, make([]byte, 3200)))
	info := element(idInfo, float(idDuration, float64(length.Milliseconds())))
	file := slices.Concat(element(idHeader, element(idDocType, []byte("matroska"))), element(idSegment, info, tracks, cluster))

	padding := make([]byte, size-len(file)-len(idVoid)-elementSizeSize)
	return append(file, element(idVoid, padding)...)
}

func track(number int, codec string, settings []byte) []byte {
	return element(idTrack, integer(idTrackNumber, number), integer(idTrackType, number), element(idCodec, []byte(codec)), settings)
}

func keyFrame(track byte, data []byte) []byte {
	return element(idBlock, []byte{0x80 | track, 0, 0, 0x80}, data)
}

func element(id string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	// The leading 1 says that the size takes eight bytes.
	head := binary.BigEndian.AppendUint64([]byte(id), 1<<56|uint64(len(body)))
	return append(head, body...)
}

func integer(id string, value int) []byte {
	return element(id, binary.BigEndian.AppendUint64(nil, uint64(value)))
}

func float(id string, value float64) []byte {
	return element(id, binary.BigEndian.AppendUint64(nil, math.Float64bits(value)))
}
