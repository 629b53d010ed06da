package mcpserver

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// lenient leaves faults inside the arguments for the catalog to word.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// unwrap drops what is around a message. Windows shells put a byte order mark before what they pipe.
func unwrap(text []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))) }

// vet refuses what is not one JSON value within the limits, on any transport, before the SDK decodes it.
func vet(text []byte) *refusal {
	if limit := misshapen(text); limit != "" {
		return refuse(idIn(text), jsonrpc.CodeInvalidRequest, limit)
	}
	if !jsontext.Value(text).IsValid(lenient) {
		return refuse(nil, jsonrpc.CodeParseError, "The message is not JSON. Send one message at a time, as one JSON-RPC object.")
	}
	if text[0] == '[' {
		return refuse(nil, jsonrpc.CodeInvalidRequest, "Batches are not supported. Send one message at a time.")
	}
	return nil
}

// misshapen says which limit a message's shape passes, or returns "". It stops at what is not JSON.
func misshapen(text []byte) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
	for values := 0; ; {
		container, position := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return ""
		}
		if isName := container == '{' && position%2 == 0; !isName && token.Kind() != ']' {
			values++
		}
		if decoder.StackDepth() > MaxDepth {
			return fmt.Sprintf("The message is nested deeper than bosun's limit of %d levels. Send a flatter one.", MaxDepth)
		}
		if values > MaxValues {
			return fmt.Sprintf("The message holds more than bosun's limit of %d values. Split it over several calls.", MaxValues)
		}
	}
}

// idIn finds the id of a request that is refused unread, so that its host does not wait for ever.
// It returns nil if text is cut or broken before both id and method: an answer's id is one of ours.
func idIn(text []byte) (id any) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for isRequest := false; id == nil || !isRequest; {
		var name string
		if json.UnmarshalDecode(decoder, &name) != nil {
			return nil
		}
		var err error
		if kind := decoder.PeekKind(); name == "id" && (kind == '"' || kind == '0') {
			err = json.UnmarshalDecode(decoder, &id)
		} else {
			isRequest, err = isRequest || name == "method", decoder.SkipValue()
		}
		if err != nil || decoder.PeekKind() == 0 && name == "id" { // A number may have been cut.
			return nil
		}
	}
	made, _ := jsonrpc.MakeID(id) // It is text or a number.
	return made.Raw()
}
