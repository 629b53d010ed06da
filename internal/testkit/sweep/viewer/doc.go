// Package viewer holds only tests. They use everything that a connection with a viewer is offered,
// through the remote endpoint, and fail on any trace of another person or of a forbidden title.
package viewer
