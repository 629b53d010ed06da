package mcpserver

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"bosun/internal/testkit/fuzztest"
)

func depthOf(value any) (depth int) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			depth = max(depth, depthOf(item))
		}
	case map[string]any:
		for _, member := range value {
			depth = max(depth, depthOf(member))
		}
	default:
		return 0
	}
	return depth + 1
}

// linesOf returns what is made of each line, as it would be written.
func linesOf(t *testing.T, in io.Reader) (all []string) {
	lines := make(chan line)
	go readLines(in, lines, t.Context().Done())
	for l := range lines {
		var encoded []byte
		var err error
		switch {
		case l.refusal != nil && l.message != nil:
			t.Fatalf("a line is both taken and refused: %+v", l)
		case l.refusal != nil:
			encoded, err = json.Marshal(l.refusal)
			encoded = fmt.Append(nil, "refused ", string(encoded))
		case l.message != nil:
			encoded, err = jsonrpc.EncodeMessage(l.message)
		}
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, string(encoded))
	}
	return all
}

func FuzzLines(f *testing.F) {
	const ping = `{"jsonrpc":"2.0","id":"after","method":"ping"}`
	deep := strings.Repeat("[", MaxDepth-2) + strings.Repeat("]", MaxDepth-2)
	fuzztest.Seed(f, []string{
		ping, "\ufeff" + ping + "\r\n\n[" + ping + "]", `{"jsonrpc":"2.0","id":1,"result":{}}`, `{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":"x"}}`,
		`{"method":"tools/call","params":{"arguments":` + deep + `},"jsonrpc":"2.0","id":2}`, `{"id":3,"method":"a","params":[[[` + deep + `]]]}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"\ud800"}}`,
	}, "[", "]", "{", "}", `"id":1.5,`, `"id":{},`, `"method":null,`, `"error":0,`, "null")
	f.Fuzz(func(t *testing.T, text string) {
		input := text + "\n" + ping
		got, sent := linesOf(t, strings.NewReader(input)), strings.Split(input, "\n")
		if len(got) != len(sent) || got[len(got)-1] != ping || !slices.Equal(got, linesOf(t, iotest.OneByteReader(strings.NewReader(input)))) {
			t.Fatalf("%d lines became %q", len(sent), got)
		}
		for i, made := range got {
			text := []byte(strings.TrimSpace(strings.TrimPrefix(sent[i], "\ufeff")))
			var value any
			_ = json.Unmarshal(text, &value)
			object, _ := value.(map[string]any)
			switch {
			case made == "" && len(text) > 0 && object["error"] == nil:
				t.Fatalf("%q was passed over in silence", text)
			case strings.HasPrefix(made, "{") && (!json.Valid(text) || depthOf(value) > MaxDepth):
				t.Fatalf("%q was let through", text)
			}
		}
	})
}
