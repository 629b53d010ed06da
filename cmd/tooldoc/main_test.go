package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPageMatchesTheCatalog(t *testing.T) {
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join("..", "..", page))
	if err != nil || string(got) != want {
		t.Errorf("%s is out of date. Run: go run ./cmd/tooldoc", page)
	}
}
