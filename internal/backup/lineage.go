package backup

import (
	"context"
	"database/sql"
	"fmt"

	"bosun/internal/config"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/store"
)

// Each archive names the database that it was made from, and a database takes a new id at each restore.
// So it can tell which archives existed before a restore, whatever the clocks said. It deletes those no sooner
// than it would have without the restore, and those of another database, such as before a fresh start, never.

// ancestor is an id that the database has had, or that of one whose archive was restored into it.
type ancestor struct {
	id string
	// keep and folder are the settings that its archives were under before a restore. keep is null until there is one.
	keep   sql.Null[int]
	folder string
}

func (s *Service) ancestors(ctx context.Context) (map[string]ancestor, error) {
	columns := func(a *ancestor) []any { return []any{&a.id, &a.keep, &a.folder} }
	rows, err := store.Rows(ctx, s.Store, columns, `SELECT id, keep, folder FROM lineage`)

	byID := map[string]ancestor{}
	for _, row := range rows {
		byID[row.id] = row
	}
	return byID, err
}

// retention is the keep that applies to its archives under the present settings. 0 keeps them all.
func (a ancestor) retention(present config.Backups) int {
	switch {
	case !a.keep.Valid:
		return present.Keep
	case a.keep.V == 0 || present.Keep == 0 || a.folder != present.Folder:
		return 0
	}
	return max(a.keep.V, present.Keep)
}

// mergeLineage notes the retention that the existing archives have before a restore, and gives the database a new id.
func mergeLineage(tx *sql.Tx, before config.Backups) error {
	const retained = `CASE WHEN keep IS NULL THEN ?1 WHEN keep = 0 OR ?1 = 0 OR folder != ?2 THEN 0 ELSE max(keep, ?1) END`
	if _, err := tx.Exec(`UPDATE main.lineage SET own = FALSE, folder = ?2, keep = `+retained, before.Keep, before.Folder); err != nil {
		return err
	}

	_, err := tx.Exec(`
		INSERT INTO main.lineage (id, own, keep) SELECT id, FALSE, 0 FROM other.lineage WHERE TRUE ON CONFLICT DO NOTHING;
		INSERT INTO main.lineage (id, own) VALUES (lower(hex(randomblob(16))), TRUE)`)
	return err
}

func ownLineage(ctx context.Context, database *store.Store) (string, error) {
	ids, err := store.Rows(ctx, database, store.Column[string], `SELECT id FROM lineage WHERE own`)
	if len(ids) == 0 {
		return "", err
	}
	return ids[0], nil
}

// readable lists the archives that can be opened, with the database's ancestors by their ids.
func (s *Service) readable(ctx context.Context) ([]Archive, map[string]ancestor, error) {
	archives, err := s.List()
	archives = lists.Where(archives, func(a Archive) bool { return a.Problem == "" })
	if len(archives) == 0 {
		return nil, nil, err
	}

	ancestors, err := s.ancestors(ctx)
	if err != nil {
		return nil, nil, err
	}
	return archives, ancestors, nil
}

// lineageWarnings points the way back after damage, or after the fresh start that followed it.
func (s *Service) lineageWarnings(ctx context.Context) []string {
	archives, ancestors, err := s.readable(ctx)
	if store.IsDamage(err) {
		return []string{err.Error()}
	}

	others := lists.Where(archives, func(a Archive) bool {
		_, related := ancestors[a.lineage]
		return !related && a.Reason != BeforeRestore
	})
	if len(others) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The backup folder holds %s of another database, such as the one before a fresh start, which bosun never deletes. "+
		"The newest is %s. Restore it to get its connections, routines and activity back, or move those archives away.",
		media.Count(len(others), "archive"), others[0].Name)}
}
