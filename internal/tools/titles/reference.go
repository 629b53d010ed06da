package titles

import (
	"fmt"
	"net/url"

	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/stack"
)

// Record is what the reference of a film or a series stands for.
type Record struct {
	Instance string
	// Address ends the reference when the instance's name comes to mean another server.
	Address *url.URL
	// A restored app numbers its records anew, and ExternalID tells.
	ID, ExternalID int
}

// Reference returns the token by which the arr_* tools name a film or a series. Every tool gives the same one.
func Reference(c *catalog.Call, arr *stack.Arr, id, externalID int) string {
	identity := fmt.Sprintf("%s %s title %d %d", arr.Name, arr.URL, id, externalID)
	return c.Refs.Mint(ref.Media, identity, &Record{Instance: arr.Name, Address: arr.URL, ID: id, ExternalID: externalID})
}
