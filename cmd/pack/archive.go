package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// fixedTime makes the same binaries give the same packages.
var fixedTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

type object = map[string]any

// entry is a file of a package: a copy of source, or else value as JSON.
type entry struct {
	name   string
	mode   fs.FileMode
	source string
	value  any
}

var licence = entry{name: "LICENSE", mode: 0o644, source: "LICENSE"}

func (e entry) content() ([]byte, error) {
	if e.source != "" {
		return os.ReadFile(e.source)
	}
	text, err := json.Marshal(e.value, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(text, '\n'), err
}

func (r *release) write(name string, format func(io.Writer, []entry) error, entries ...entry) error {
	var packed bytes.Buffer
	if err := format(&packed, entries); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	path := filepath.Join(r.dist, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	fmt.Println(path)
	return os.WriteFile(path, packed.Bytes(), 0o644)
}

func asPlainFile(w io.Writer, entries []entry) error {
	content, err := entries[0].content()
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}

func asNpmTarball(w io.Writer, entries []entry) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, e := range entries {
		content, err := e.content()
		if err != nil {
			return err
		}
		if err := archive.WriteHeader(&tar.Header{Name: "package/" + e.name, Mode: int64(e.mode), Size: int64(len(content)), ModTime: fixedTime}); err != nil {
			return err
		}
		if _, err := archive.Write(content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func asZip(w io.Writer, entries []entry) error {
	archive := zip.NewWriter(w)
	for _, e := range entries {
		content, err := e.content()
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(e.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(content); err != nil {
			return err
		}
	}
	return archive.Close()
}
