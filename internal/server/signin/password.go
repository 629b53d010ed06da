package signin

import (
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"unicode/utf8"

	"bosun/internal/fault"
)

const (
	// MinPassword is a password's least length in characters.
	MinPassword = 10
	iterations  = 600_000
	// hashForm holds the count of iterations, so that raising it leaves old passwords working.
	hashForm = "pbkdf2-sha256 %d %s %x"
)

// HasPassword reports whether one is set.
func (k Keeper) HasPassword(ctx context.Context) (bool, error) {
	stored, err := k.value(ctx, "password")
	return stored != "", err
}

// SetPassword sets or replaces the password.
func (k Keeper) SetPassword(ctx context.Context, password string) error {
	if utf8.RuneCountInString(password) < MinPassword {
		return fault.New(fault.InvalidInput, "That password is too short.").Fix("Use at least %d characters.", MinPassword)
	}
	salt := rand.Text()
	key, err := pbkdf2.Key(sha256.New, password, []byte(salt), iterations, sha256.Size)
	if err != nil {
		return err
	}
	return k.setValue(ctx, "password", fmt.Sprintf(hashForm, iterations, salt, key))
}

// RemovePassword leaves links as the only way in.
func (k Keeper) RemovePassword(ctx context.Context) error { return k.setValue(ctx, "password", "") }

// IsPassword reports whether it is the password. While none is set, nothing is.
func (k Keeper) IsPassword(ctx context.Context, password string) (bool, error) {
	stored, err := k.value(ctx, "password")
	if stored == "" {
		return false, err
	}
	var rounds int
	var salt string
	var want []byte
	if _, err := fmt.Sscanf(stored, hashForm, &rounds, &salt, &want); err != nil {
		return false, fault.New(fault.Storage, "The stored password is damaged.").Fix("Run `bosun dashboard reset`.")
	}
	got, err := pbkdf2.Key(sha256.New, password, []byte(salt), rounds, sha256.Size)
	return err == nil && subtle.ConstantTimeCompare(got, want) == 1, err
}
