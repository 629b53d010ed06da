package docker

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"bosun/internal/fault"
	"bosun/internal/testkit/fuzztest"
)

// FuzzLogFrames cuts a log into frames of any size, with the other stream's between them.
func FuzzLogFrames(f *testing.F) {
	for i, text := range fuzztest.Inputs([]string{"one\ntwo words\n\nlast", "\x01\x00\x00\x00\x00\x00\x00\x02a\n", "\x02\x00\x00\x00\xff\xff\xff\xff"}, "\x00\x00\x00") {
		f.Add(text, uint8(i%9))
	}
	frame := func(stream byte, payload []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte{stream, 0, 0, 0}, uint32(len(payload))), payload...)
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		if _, err := unframe([]byte(text)); err != nil && !fault.Is(err, fault.Unexpected) {
			t.Fatal(err)
		}
		// A time stamp and a carriage return are taken off each frame.
		text = strings.NewReplacer("\r", "", "-", "").Replace(text)
		var body []byte
		for part := range slices.Chunk([]byte(text), 1+int(size)) {
			body = slices.Concat(body, frame(1, part), frame(2, []byte("other\n")))
		}
		log, err := unframe(body)
		var got strings.Builder
		for _, line := range log {
			if line.Stream == "stdout" {
				got.WriteString(line.Text + "\n")
			}
		}
		if err != nil || strings.TrimSuffix(got.String(), "\n") != strings.TrimSuffix(text, "\n") {
			t.Fatalf("got %q, %v", got.String(), err)
		}
		if _, err := unframe(body[:max(0, len(body)-1)]); err == nil && len(body) > 0 {
			t.Fatal("a cut log passed for whole")
		}
	})
}
