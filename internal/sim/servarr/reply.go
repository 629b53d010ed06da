package servarr

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// Object is a JSON object that the simulator only ever writes.
type Object = map[string]any

// Reply is a status and a body. A nil body sends nothing.
type Reply struct {
	Status int
	Body   any
}

// EncodedList is an array whose elements are already JSON. They must never change afterwards.
type EncodedList [][]byte

// OK answers 200.
func OK(body any) Reply { return Reply{http.StatusOK, body} }

// Created answers 201.
func Created(body any) Reply { return Reply{http.StatusCreated, body} }

// Accepted answers 202, as every PUT does.
func Accepted(body any) Reply { return Reply{http.StatusAccepted, body} }

func (r Reply) encode() [][]byte {
	switch body := r.Body.(type) {
	case nil:
		return nil
	case EncodedList:
		comma := []byte(",")
		chunks := append(make([][]byte, 0, 2*len(body)+2), []byte("["))
		for i, element := range body {
			if i > 0 {
				chunks = append(chunks, comma)
			}
			chunks = append(chunks, element)
		}
		return append(chunks, []byte("]"))
	default:
		return [][]byte{Encode(body)}
	}
}

// Encode marshals one of the simulator's own values, which cannot fail.
func Encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// Map converts a list. The result is never nil, so it encodes as [].
func Map[T, U any](list []T, convert func(T) U) []U {
	out := make([]U, len(list))
	for i, element := range list {
		out[i] = convert(element)
	}
	return out
}

// Filter returns a new list of the elements to keep.
func Filter[T any](list []T, keep func(T) bool) []T {
	out := []T{}
	for _, element := range list {
		if keep(element) {
			out = append(out, element)
		}
	}
	return out
}

// TimeSpan writes a duration as .NET does: [d.]hh:mm:ss.
func TimeSpan(d time.Duration) string {
	s := int(d.Seconds())
	clock := fmt.Sprintf("%02d:%02d:%02d", s/3600%24, s/60%60, s%60)
	if days := s / 86400; days > 0 {
		return fmt.Sprintf("%d.%s", days, clock)
	}
	return clock
}
