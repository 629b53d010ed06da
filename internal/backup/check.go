package backup

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

// Validate starts a job that decrypts a whole archive, and checks every checksum and the database.
func (s *Service) Validate(caller gate.Caller, from Source) (*Job, error) {
	return s.reading(caller, validating, from, func(ctx context.Context, progress *meter, r *reader, result *Result) error {
		work, remove, err := s.workspace()
		if err != nil {
			return err
		}
		defer remove()
		if err := r.unpack(ctx, progress, true, work); err != nil {
			return err
		}
		result.Archive, result.Summary = new(r.describe(from.name)), from.name+" is sound."
		for _, f := range r.Files {
			result.Files = append(result.Files, f.Path)
		}
		return nil
	})
}

// Extract starts a job that writes the apps' own backups into a folder that does not exist yet.
func (s *Service) Extract(caller gate.Caller, from Source, folder string) (*Job, error) {
	return s.reading(caller, extracting, from, func(ctx context.Context, progress *meter, r *reader, result *Result) error {
		if len(r.instances()) == 0 {
			return fault.New(fault.InvalidInput, "That archive holds no app's backup.").Fix("Later ones will, for each app whose backup_folder is set in config.yaml.")
		}
		if err := os.Mkdir(folder, 0o700); err != nil {
			return fault.New(fault.InvalidInput, "The folder cannot be made (%s).", cause(err)).Fix("Name a new folder inside one that exists.")
		}
		progress.begin("Extracting", r.size)
		err := r.extract(ctx, progress, true, func(f file) string {
			if f.instance() == "" {
				return ""
			}
			name := filepath.FromSlash(strings.TrimPrefix(f.Path, appsPrefix))
			result.Files = append(result.Files, name)
			return filepath.Join(folder, name)
		})
		if err != nil {
			result.Files = nil
			_ = os.RemoveAll(folder)
			return err
		}
		result.Summary = "Extracted " + media.Count(len(result.Files), "file") + ". Restore each in its app, under System > Backup. They hold the apps' keys."
		return nil
	})
}

// reading starts a job that works on an open archive.
func (s *Service) reading(caller gate.Caller, operation gate.Operation, from Source, work func(context.Context, *meter, *reader, *Result) error) (*Job, error) {
	job, err := s.newJob(caller, operation)
	if err != nil {
		return nil, err
	}
	s.start(job, func(ctx context.Context, result *Result) error {
		r, err := s.open(from)
		if err != nil {
			return err
		}
		defer r.close()
		return work(ctx, &job.meter, r, result)
	})
	return job, nil
}
