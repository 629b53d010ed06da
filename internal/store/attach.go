package store

import (
	"context"
	"database/sql"
)

// TransactWith is Transact with a second database in view as "other". Its
// commit is on the disk when it returns, so files may be changed to match.
func (s *Store) TransactWith(ctx context.Context, path string, work func(tx *sql.Tx) error) error {
	db, err := s.open()
	if err != nil {
		return err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return Explain(err)
	}
	// From here on, a cancelled statement would leave the connection attached.
	ctx = context.WithoutCancel(ctx)
	defer func() {
		_, _ = conn.ExecContext(ctx, "PRAGMA main.synchronous = normal; DETACH other")
		_ = conn.Close()
	}()
	if _, err := conn.ExecContext(ctx, "PRAGMA main.synchronous = full; ATTACH ? AS other", Address(path)+"?mode=ro"); err != nil {
		return Explain(err)
	}
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return Explain(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return Explain(err)
	}
	return Explain(tx.Commit())
}
