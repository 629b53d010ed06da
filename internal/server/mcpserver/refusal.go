package mcpserver

import (
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
)

// codeRefused is JSON-RPC's code for a server's own errors.
const codeRefused = -32000

// refusal answers a message that the SDK never sees. The SDK's encoder cannot write the null id that it may need.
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

func (r *refusal) send(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, r) // The client may have gone.
}

// Refuse answers an HTTP request that will reach no tool, in a form that MCP clients show.
func Refuse(w http.ResponseWriter, status int, message string) {
	refuse(nil, codeRefused, message).send(w, status)
}

func tooMany(w http.ResponseWriter, message string) {
	w.Header().Set("Retry-After", "1")
	Refuse(w, http.StatusTooManyRequests, message)
}

func tooLarge(limit int) string {
	return fmt.Sprintf("The message is over %d MiB. Send a smaller one.", limit>>20)
}
