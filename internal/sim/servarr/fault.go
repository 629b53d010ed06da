package servarr

import (
	"fmt"
	"net/http"

	"bosun/internal/sim/host"
)

// Fault is an exception in the simulated app. The real apps throw from any depth and turn the
// exception into an answer or a failed command in one place, leaving earlier changes standing.
// Panicking with a *Fault has the same effect here, and never escapes a request or a step.
type Fault struct {
	Reply
	message string
	// framework marks an answer of the web framework's. It is no exception, so it keeps the version header.
	framework bool
}

func catch(f func()) (fault *Fault) {
	defer func() {
		if thrown := recover(); thrown != nil {
			var ok bool
			if fault, ok = thrown.(*Fault); !ok {
				panic(thrown)
			}
		}
	}()
	f()
	return nil
}

func stackTrace(message string) string {
	return "System.Exception: " + message + "\n   at NzbDrone.Core." + host.SecretStackFrame + ".Execute() in ./NzbDrone.Core/Service.cs:line 42"
}

// Exception is an error that carries a stack trace.
func Exception(status int, format string, args ...any) *Fault {
	message := fmt.Sprintf(format, args...)
	return &Fault{Reply: Reply{status, Object{"message": message, "description": stackTrace(message)}}, message: message}
}

// Crash is an exception the app did not expect.
func Crash(format string, args ...any) *Fault {
	return Exception(http.StatusInternalServerError, format, args...)
}

// NullReference is what leaving out a value the app relies on leads to.
func NullReference() *Fault { return Crash("Object reference not set to an instance of an object.") }

// NoSuchRow is a missing database row, met anywhere but in a GET by id.
func NoSuchRow(model string, id int) *Fault {
	return Exception(http.StatusNotFound, "%s with ID %d does not exist", model, id)
}

// BadRequest is a controller's own refusal.
func BadRequest(content string) *Fault {
	message := "BadRequest: " + content
	return &Fault{Reply: Reply{http.StatusBadRequest, Object{"message": message, "content": content}}, message: message}
}

// NotFound is a controller's own 404.
func NotFound() *Fault {
	return &Fault{Reply: Reply{http.StatusNotFound, Object{"message": "NotFound"}}, message: "NotFound"}
}

// Problem is an error from the web framework, such as the 404 of a GET by id.
func Problem(status int) *Fault {
	title := http.StatusText(status)
	body := Object{
		"type": "https://tools.ietf.org/html/rfc9110#section-15.5", "title": title, "status": status,
		"traceId": "00-6f1d2c3b4a5968778695a4b3c2d1e0f0-0123456789abcdef-00",
	}
	return &Fault{Reply: Reply{status, body}, message: title, framework: true}
}

// Unbindable is the framework's 400 for a value of the wrong type.
func Unbindable(field, message string) *Fault {
	fault := Problem(http.StatusBadRequest)
	body := fault.Body.(Object)
	body["title"] = "One or more validation errors occurred."
	body["errors"] = Object{field: []string{message}}
	return fault
}

// Validation collects a validator's failures.
type Validation []Object

// Fail adds a failure.
func (v *Validation) Fail(property, code string, attempted any, message string) {
	*v = append(*v, Object{
		"propertyName": property, "errorMessage": message, "attemptedValue": attempted,
		"severity": "error", "errorCode": code,
	})
}

// Enforce ends the request with 400 and the array of failures, if there are any.
func (v *Validation) Enforce() {
	if len(*v) > 0 {
		panic(&Fault{Reply: Reply{http.StatusBadRequest, *v}, message: "Validation failed"})
	}
}

// Found returns the record of a GET by id, or ends the request with the framework's 404.
func Found[T any](record *T) *T {
	if record == nil {
		panic(Problem(http.StatusNotFound))
	}
	return record
}

// Row returns the record with the id, or throws the repository's 404.
func Row[T any](table map[int]*T, model string, id int) *T {
	if table[id] == nil {
		panic(NoSuchRow(model, id))
	}
	return table[id]
}

// Rows returns the records with the ids. One unknown or repeated id is a 500.
func Rows[T any](table map[int]*T, ids []int) []*T {
	var rows []*T
	seen := map[int]bool{}
	for _, id := range ids {
		if table[id] != nil && !seen[id] {
			rows = append(rows, table[id])
		}
		seen[id] = true
	}
	if len(rows) != len(ids) {
		panic(Crash("Expected query to return %d rows but returned %d", len(ids), len(rows)))
	}
	return rows
}
