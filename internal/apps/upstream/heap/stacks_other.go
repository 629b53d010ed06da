//go:build !linux || !cgo

package heap

// shrinkThreadStacks has nothing to do where Go sizes the threads' stacks itself, or no limit counts them.
func shrinkThreadStacks() {}
