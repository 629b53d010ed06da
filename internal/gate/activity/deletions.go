package activity

import (
	"context"

	"github.com/go-json-experiment/json"

	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/store"
)

// DeletedFiles returns the files of one title that bosun has deleted since a time, for any caller, newest first.
func (l *Log) DeletedFiles(ctx context.Context, instance string, titleID int, since media.Time) ([]media.DeletedFile, error) {
	type row struct {
		deleted media.DeletedFile
		file    string
	}

	// Only the step that deletes a file has that file as its before.
	rows, err := store.Rows(ctx, l.Store, func(r *row) []any { return []any{&r.deleted.Entry, &r.deleted.Tool, &r.file} }, `
		SELECT activity.id, tool, step.value -> '$.before'
		FROM activity, json_each(activity.steps) AS step
		WHERE at >= ? AND json_valid(steps)
			AND step.value ->> '$.instance' = ? AND step.value ->> '$.state' = ? AND step.value ->> '$.before.TitleID' = ?
		ORDER BY activity.id DESC`,
		since, instance, gate.Succeeded, titleID)
	if err != nil {
		return nil, err
	}

	var files []media.DeletedFile
	for _, r := range rows {
		if json.Unmarshal([]byte(r.file), &r.deleted) == nil {
			files = append(files, r.deleted)
		}
	}
	return files, nil
}
