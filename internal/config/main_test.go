package config_test

import (
	"testing"

	"bosun/internal/apps"
	"bosun/internal/config"
)

func TestMain(m *testing.M) {
	config.KnownApps = apps.All
	m.Run()
}
