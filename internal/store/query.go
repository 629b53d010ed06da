package store

import (
	"context"
	"database/sql"
)

// Statements are short and are never cancelled: an interrupted connection is
// thrown away, and with it a store in memory.

// Exec runs one statement and returns how many rows it changed.
func (s *Store) Exec(ctx context.Context, statement string, args ...any) (changed int64, err error) {
	err = s.use(func(db *sql.DB) error {
		result, err := db.ExecContext(context.WithoutCancel(ctx), statement, args...)
		if err != nil {
			return err
		}
		changed, err = result.RowsAffected()
		return err
	})
	return changed, err
}

// Transact runs work in one transaction that holds the write lock from its start.
// work must use only tx: the store has one connection.
func (s *Store) Transact(_ context.Context, work func(tx *sql.Tx) error) error {
	return s.use(func(db *sql.DB) error { return transact(db, work) })
}

// TransactWith is Transact with a second database in view as "other".
func (s *Store) TransactWith(ctx context.Context, path string, work func(tx *sql.Tx) error) error {
	return s.use(func(db *sql.DB) error {
		if err := ctx.Err(); err != nil {
			return err
		}

		if _, err := db.Exec("ATTACH ? AS other", Address(path)+"?mode=ro"); err != nil {
			return err
		}
		defer func() { _, _ = db.Exec("DETACH other") }()

		return transact(db, work)
	})
}

func transact(db *sql.DB, work func(tx *sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()

	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Rows runs a query, or a statement with RETURNING. columns gives the places in a T to scan into.
func Rows[T any](ctx context.Context, s *Store, columns func(*T) []any, query string, args ...any) (all []T, err error) {
	ctx = context.WithoutCancel(ctx)

	opened := false
	err = s.use(func(db *sql.DB) (err error) {
		opened = true
		all, err = scan(ctx, db, columns, query, args)
		return err
	})
	if opened || IsDamage(err) {
		return all, err
	}

	if frozen := s.database.openFrozen(); frozen != nil {
		defer func() { _ = frozen.Close() }()
		if all, frozenErr := scan(ctx, frozen, columns, query, args); frozenErr == nil {
			return all, nil
		}
	}
	return nil, err
}

// RowsIn is Rows inside a transaction.
func RowsIn[T any](tx *sql.Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	return scan(context.Background(), tx, columns, query, args)
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func scan[T any](ctx context.Context, from querier, columns func(*T) []any, query string, args []any) ([]T, error) {
	rows, err := from.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()

	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return all, nil
}

// Column is the columns of a query that has just one.
func Column[T any](value *T) []any { return []any{value} }
