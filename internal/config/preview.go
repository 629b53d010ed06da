package config

import (
	"errors"
	"io/fs"
	"net/url"
	"path/filepath"
)

// Preview returns the settings that Save would, and writes nothing.
func (s *Settings) Preview(changes ...Change) (*Settings, error) {
	src := *s.source()
	if src.home != "" {
		var err error
		if src.unstored, err = readText(filepath.Join(src.home, FileName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, unsaved(err)
		}
	}
	return src.edited(changes)
}

// ParseAddress reads an app's address as the settings do. Its error calls it "The address".
func (a App) ParseAddress(text string) (*url.URL, error) {
	l, d := &loader{}, &draft{Instance: Instance{App: a}}
	l.setAddress(d, "The address", text)
	return d.URL, errors.Join(l.problems...)
}
