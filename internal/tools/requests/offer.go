package requests

import (
	"fmt"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/media"
)

// Access is whether a caller can decide a Seerr's requests, for the tools that point to this one as a fix.
type Access struct {
	Offered bool
	// HowToGet is a sentence for a caller that lacks only the tool. It is blank where the tool would not help.
	HowToGet string
}

// AccessTo works that out for the Seerr with a name.
func AccessTo(c *catalog.Call, instance string) Access {
	seerrs := c.Facts.Seerrs()
	if c.Caller.Viewer != "" || len(seerrs) == 0 || seerrs[0].Name != instance || seerrs[0].ReadOnly {
		return Access{}
	}

	if from := seerrs[0]; !from.Client.IsOwner() {
		// A failure leaves the advice without a call.
		user, _ := c.Facts.Decider(from)
		if !user.MayDecide {
			return Access{}
		}
	}

	switch {
	case catalog.Offers(c.Offer(), Tool):
		return Access{Offered: true}
	case c.Caller.Profile == gate.Observe:
		return Access{HowToGet: Tool + " can do it, given the manage profile and the requests group."}
	case c.Caller.Groups == nil:
		return Access{HowToGet: Tool + " can do it, given --groups all,requests."}
	}
	return Access{HowToGet: Tool + " can do it, given requests in --groups."}
}

// Advice is a sentence on how to give a verdict from here, or blank. With id 0 it is for every request that the verdict applies to.
func (a Access) Advice(verdict media.Verdict, id int) string {
	switch {
	case !a.Offered:
		return a.HowToGet
	case id == 0:
		return fmt.Sprintf("%s does that, with intent %s.", Tool, verdict)
	}
	return fmt.Sprintf("%s does that, with intent %s and requestIds [%d].", Tool, verdict, id)
}
