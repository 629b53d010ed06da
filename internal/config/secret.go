package config

import (
	"fmt"
	"io"
)

const hidden = "[secret]"

// Secret is a credential that cannot be printed, logged or marshalled by accident.
type Secret struct {
	// A function, because fmt prints unexported strings and follows pointers.
	reveal func() string
}

// NewSecret wraps a credential.
func NewSecret(value string) Secret {
	if value == "" {
		return Secret{}
	}
	return Secret{func() string { return value }}
}

// Reveal returns the credential, for the request that needs it.
func (s Secret) Reveal() string {
	if s.reveal == nil {
		return ""
	}
	return s.reveal()
}

// IsSet reports whether there is a credential.
func (s Secret) IsSet() bool { return s.reveal != nil }

// Format hides the credential from every fmt verb.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, hidden) }

// MarshalText hides the credential from encoders and loggers.
func (Secret) MarshalText() ([]byte, error) { return []byte(hidden), nil }
