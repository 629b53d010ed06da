//go:build !linux

package heap

import "math"

func systemBudget() int64 { return math.MaxInt64 }
