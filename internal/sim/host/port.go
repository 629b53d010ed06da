package host

import (
	"io"
	"net"
	"net/http"
	"time"
)

// reserve leaves a closed connection on the port of a Go HTTP server. For as long as the system remembers
// that, it gives the port to nobody who asks for a free one, such as a test in another process.
func reserve(address string) {
	connection, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer func() { _ = connection.Close() }()
	_ = connection.SetDeadline(time.Now().Add(10 * time.Second))
	// The server answers this by itself, and hangs up first.
	_, _ = io.WriteString(connection, "OPTIONS * HTTP/1.0\r\n\r\n")
	_, _ = io.Copy(io.Discard, connection)
}

// VacantAddress returns a loopback address where nothing listens, and for a minute nothing will unless it names the port.
func VacantAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	go func() { _ = http.Serve(listener, http.NotFoundHandler()) }()
	reserve(listener.Addr().String())
	return listener.Addr().String(), listener.Close()
}
