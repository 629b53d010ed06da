package mcpserver

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// MaxLine is the longest message that stdio accepts, in bytes.
const MaxLine = 4 << 20

// line is one line of input: a message, or the reason that it is not one.
type line struct {
	message jsonrpc.Message
	size    int
	refusal *refusal
}

// readLines sends each line of in until it ends or done is closed.
func readLines(in io.Reader, lines chan<- line, done <-chan struct{}) {
	defer close(lines)
	reader := bufio.NewReaderSize(in, 16<<10)
	for {
		text, err := readLine(reader)
		select {
		case lines <- parse(text):
		case <-done:
			return
		}
		// The refusal of a line that is too long has not waited for its end, which may never come.
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		if err != nil {
			return
		}
	}
}

// readLine stops with bufio.ErrBufferFull once a line is over MaxLine.
func readLine(reader *bufio.Reader) (text []byte, err error) {
	for {
		part, err := reader.ReadSlice('\n')
		if text = append(text, part...); !errors.Is(err, bufio.ErrBufferFull) || len(text) > MaxLine {
			return bytes.TrimSuffix(text, []byte("\n")), err
		}
	}
}

// parse returns the zero line for one that needs no answer.
func parse(text []byte) line {
	if len(text) > MaxLine {
		return line{refusal: refuse(idIn(text), jsonrpc.CodeInvalidRequest, tooLarge(MaxLine))}
	}
	if text = unwrap(text); len(text) == 0 {
		return line{}
	}
	if refused := vet(text); refused != nil {
		return line{refusal: refused}
	}
	message, err := jsonrpc.DecodeMessage(text)
	if response, ok := message.(*jsonrpc.Response); err == nil && (!ok || response.Result != nil || response.Error != nil) {
		return line{message: message, size: len(text)}
	}
	var parts map[string]any
	_ = json.Unmarshal(text, &parts, lenient) // What is not an object has no id to echo.
	if parts["method"] == nil && parts["error"] != nil {
		return line{} // Answering an error with an error could go on for ever.
	}
	id, _ := jsonrpc.MakeID(parts["id"]) // One of another type is answered as null.
	return line{refusal: refuse(id.Raw(), jsonrpc.CodeInvalidRequest, `The line is not a JSON-RPC message. It needs "jsonrpc":"2.0", a method, and text or a number as its id.`)}
}
