//go:build !linux

package memory

import "math"

func allowed() int64 { return math.MaxInt64 }
