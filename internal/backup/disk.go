package backup

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"bosun/internal/fault"
)

// explain words a failure of the disk, without its path.
func explain(err error) error {
	if _, worded := errors.AsType[*fault.Error](err); worded || err == nil {
		return err
	}
	if errors.Is(err, context.Canceled) {
		return fault.New(fault.Conflict, "It was stopped before it had changed anything.").Fix("Start it again.")
	}
	return fault.New(fault.Storage, "The disk refused (%s). Every archive that was there is untouched.", cause(err)).
		Fix("Check that BOSUN_HOME and the backup folder have free space, and that bosun can write them.")
}

func cause(err error) string {
	if number, ok := errors.AsType[syscall.Errno](err); ok {
		return number.Error()
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return "an unexpected fault"
}

// writeFile makes a private file that is on the disk when it returns, and leaves none if it fails.
func writeFile(path string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = fill(file); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

func content(text []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	}
}

// rename survives a power cut where the file system can promise that.
func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	syncFolder(filepath.Dir(to))
	return nil
}

func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		if runtime.GOOS != "windows" {
			_ = folder.Sync() // Some network file systems refuse.
		}
		_ = folder.Close()
	}
}
