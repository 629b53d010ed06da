package store

import (
	"context"
	"database/sql"
)

// Statements are short and are never cancelled: an interrupted connection is
// thrown away, and with it a store in memory.

// Exec runs one statement and returns how many rows it changed.
func (s *Store) Exec(ctx context.Context, statement string, args ...any) (int64, error) {
	db, err := s.open()
	if err != nil {
		return 0, err
	}
	result, err := db.ExecContext(context.WithoutCancel(ctx), statement, args...)
	if err != nil {
		return 0, Explain(err)
	}
	return result.RowsAffected()
}

// Transact runs work in one transaction that holds the write lock from its start.
// work must use only tx: the store has one connection.
func (s *Store) Transact(ctx context.Context, work func(tx *sql.Tx) error) error {
	db, err := s.open()
	if err != nil {
		return err
	}
	tx, err := db.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return Explain(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return Explain(err)
	}
	return Explain(tx.Commit())
}

// Rows runs a query, or a statement with RETURNING. columns gives the places in a T to scan into.
func Rows[T any](ctx context.Context, s *Store, columns func(*T) []any, query string, args ...any) ([]T, error) {
	db, err := s.open()
	if err == nil {
		return scan(ctx, db, columns, query, args)
	}
	if frozen := s.openFrozen(); frozen != nil {
		defer func() { _ = frozen.Close() }()
		if all, frozenErr := scan(ctx, frozen, columns, query, args); frozenErr == nil {
			return all, nil
		}
	}
	return nil, err
}

func scan[T any](ctx context.Context, db *sql.DB, columns func(*T) []any, query string, args []any) ([]T, error) {
	rows, err := db.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return nil, Explain(err)
	}
	defer func() { _ = rows.Close() }()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, Explain(err)
		}
		all = append(all, row)
	}
	return all, Explain(rows.Err())
}

// Column is the columns of a query that has just one.
func Column[T any](value *T) []any { return []any{value} }
