package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// tx is a transaction with its context. Its SQL must suit both databases.
type tx struct {
	ctx context.Context
	sql *sql.Tx
}

func transact(ctx context.Context, db *sql.DB, o *sql.TxOptions, fn func(tx) error) error {
	t, err := db.BeginTx(ctx, o)
	if err != nil {
		return err
	}
	defer func() { _ = t.Rollback() }()
	if err := fn(tx{ctx, t}); err != nil {
		return err
	}
	return t.Commit()
}

func (t tx) exec(query string, args ...any) error {
	_, err := t.sql.ExecContext(t.ctx, query, args...)
	return err
}

// changes runs a statement and reports whether it touched a row.
func (t tx) changes(query string, args ...any) (bool, error) {
	result, err := t.sql.ExecContext(t.ctx, query, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// row scans a query's first row, if there is one.
func (t tx) row(into []any, query string, args ...any) (found bool, err error) {
	err = t.sql.QueryRowContext(t.ctx, query, args...).Scan(into...)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// each scans every row of a query, calling fn after each.
func (t tx) each(into []any, fn func() error, query string, args ...any) error {
	rows, err := t.sql.QueryContext(t.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := fn(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// collect returns a query's rows, scanned into the fields that fields names.
func collect[T any](t tx, fields func(*T) []any, query string, args ...any) (all []T, err error) {
	var v T
	err = t.each(fields(&v), func() error { all = append(all, v); return nil }, query, args...)
	return all, err
}

// column returns the values of a query of one column.
func column[T any](t tx, query string, args ...any) ([]T, error) {
	return collect(t, func(v *T) []any { return []any{v} }, query, args...)
}

// insert adds rows to a table, which is given with its columns, in few statements.
func (t tx) insert(table string, rows [][]any) error {
	for chunk := range slices.Chunk(rows, 100) {
		marks := make([]string, len(chunk))
		var args []any
		for i, row := range chunk {
			marks[i], args = list(row, args...)
		}
		if err := t.exec(`INSERT INTO `+table+` VALUES `+strings.Join(marks, ","), args...); err != nil {
			return err
		}
	}
	return nil
}

// list appends values to a query's arguments, and returns "($1,$2,…)" for them.
func list[T any](values []T, args ...any) (string, []any) {
	marks := make([]string, len(values))
	for i, v := range values {
		args = append(args, v)
		marks[i] = "$" + strconv.Itoa(len(args))
	}
	return "(" + strings.Join(marks, ",") + ")", args
}

// instant scans a time, which is stored in microseconds since 1970.
type instant time.Time

func (i *instant) Scan(value any) error {
	var n sql.NullInt64
	err := n.Scan(value)
	*i = instant(time.UnixMicro(n.Int64).UTC())
	return err
}

func now() int64 { return time.Now().UnixMicro() }
