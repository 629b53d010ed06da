package mcpserver

// Limits that hold on every transport.
const (
	// MaxDepth and MaxValues bound a message's shape, since the SDK makes a map of each {} in it.
	MaxDepth  = 64
	MaxValues = 10_000
	// MaxInFlight is how many requests one caller may have unanswered.
	MaxInFlight = 64
	// MaxURI bounds a resource's URI, in bytes. Matching one to a template is slow and cannot be cancelled.
	MaxURI = 512
	// ordinarySize is more than any host's usual message. Larger ones are let in only a few at a time.
	ordinarySize = 32 << 10
	// maxEchoed bounds a name that comes back in an error or stays with a session.
	maxEchoed = 200
)
