package host

import (
	"net"
	"testing"
)

// Without the reservation, some twenty of these ports would be given out again.
func TestAVacantAddressIsNotGivenOutAsFree(t *testing.T) {
	vacant := map[string]bool{}
	for range 100 {
		address, err := VacantAddress()
		if err != nil {
			t.Fatal(err)
		}
		vacant[address] = true
	}
	for range 2000 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		if _ = listener.Close(); vacant[listener.Addr().String()] {
			t.Fatalf("%s was given out", listener.Addr())
		}
	}
}
