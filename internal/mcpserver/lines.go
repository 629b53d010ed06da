package mcpserver

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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

// refusal answers a bad line. The SDK's encoder cannot write the null id that it may need.
type refusal struct {
	Version string `json:"jsonrpc"`
	ID      any    `json:"id"`
	Error   struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

func refuse(id any, code int, message string) *refusal {
	r := &refusal{Version: "2.0", ID: id}
	r.Error.Code, r.Error.Message = code, message
	return r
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
	// Windows shells put a byte order mark before what they pipe.
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	if len(text) == 0 {
		return line{}
	}
	if limit := misshapen(text); limit != "" {
		return line{refusal: refuse(idIn(text), jsonrpc.CodeInvalidRequest, limit)}
	}
	if !jsontext.Value(text).IsValid(lenient) {
		return line{refusal: refuse(nil, jsonrpc.CodeParseError, "The line is not JSON. Send one JSON-RPC message a line.")}
	}
	if text[0] == '[' {
		return line{refusal: refuse(nil, jsonrpc.CodeInvalidRequest, "Batches are not supported. Send one JSON-RPC message a line.")}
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
