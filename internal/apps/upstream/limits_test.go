package upstream

import (
	"net/http"
	"strings"
	"testing"

	"bosun/internal/fault"
)

func TestHeadersPastTheLimitCountAsADroppedConnection(t *testing.T) {
	address, _ := serve(t, reply(200, "{}", "X-Filler", strings.Repeat("a", 250<<10)))
	if err := clientFor(t, address).Get(t.Context(), "series", nil, nil); err != nil {
		t.Error(err)
	}
	address, _ = serve(t, reply(200, "{}", "X-Filler", strings.Repeat("a", 257<<10)))
	_ = wantFailure(t, clientFor(t, address).Do(t.Context(), Request{Costly: true}, nil), fault.Unavailable, "dropped")
}

func TestReadsShareFewConnectionsAndHoldUpNoWrite(t *testing.T) {
	const connections, reads = 32, 100
	release, peers := make(chan struct{}), make(chan string, reads)
	address, _ := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			peers <- r.RemoteAddr
			<-release
		}
	})
	client, ended := clientFor(t, address), make(chan error, reads)
	for range reads {
		go func() { ended <- client.Get(t.Context(), "series", nil, nil) }()
	}
	for range connections {
		<-peers
	}
	if err := client.Do(Permit(t.Context()), Request{Method: http.MethodPost}, nil); err != nil {
		t.Error(err)
	}
	if extra := len(peers); extra > 0 {
		t.Errorf("%d reads reached the app at once", connections+extra)
	}
	close(release)
	for range reads {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	}
}
