package connections

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"

	"bosun/internal/redact"
)

// shownPrefix is how much of a token identifies it in a list.
const shownPrefix = len(redact.TokenPrefix) + 4

func newToken() string {
	var secret [32]byte
	_, _ = rand.Read(secret[:]) // It never fails.
	return redact.TokenPrefix + base64.RawURLEncoding.EncodeToString(secret[:])
}

func hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
