package upstream

import "strings"

// IsUUID reports whether id has the form of one. No word of a route has.
func IsUUID(id string) bool {
	shape := strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789abcdefABCDEF", r) {
			return '0'
		}
		return r
	}, id)
	return shape == "00000000-0000-0000-0000-000000000000"
}
