package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReferenceAndSnapshotsMatchTheCode(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, err := os.ReadFile(filepath.Join("..", "..", path)); err != nil || string(got) != want {
			t.Errorf("%s is out of date. Run `go run ./cmd/tooldoc`, and check that the difference breaks no caller.", path)
		}
	}
}
