package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/forage/forage/internal/text"
)

func postgres(url string) (*backend, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil { // which may quote the password
		return nil, errors.New("the database URL is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 5*time.Second)
	// A machine that vanishes in mid-transaction must not keep its rows locked.
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '15s'`)
		return err
	}))
	db.SetMaxOpenConns(8)
	db.SetMaxIdleConns(8)
	nothing := func(context.Context) error { return nil }
	return &backend{
		name:   fmt.Sprintf("PostgreSQL at %s:%d/%s", config.Host, config.Port, config.Database),
		writer: db,
		reader: db,
		readTx: &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead},
		types: []string{"{bytes}", "BYTEA", "{ref}", "BIGINT", "{serial}", "BIGSERIAL PRIMARY KEY", "{terms}", `
			CREATE TABLE terms (
				rowid   BIGINT PRIMARY KEY,
				words   TEXT NOT NULL,
				lexemes TSVECTOR GENERATED ALWAYS AS (to_tsvector('simple', words)) STORED
			);
			CREATE INDEX terms_lexemes ON terms USING gin (lexemes);
			CREATE TABLE forage_format (version INTEGER NOT NULL);
			INSERT INTO forage_format VALUES (0);`},
		// ts_rank knows nothing of how rare a word is, so that is weighed in here.
		match: `SELECT id FROM (
				SELECT id, ts_rank(lexemes, word::tsquery, 1) AS rank, count(*) OVER (PARTITION BY word) AS holders
				FROM unnest(string_to_array($1, ' ')) AS word
				JOIN terms ON lexemes @@ word::tsquery JOIN items ON id = rowid
				WHERE owner = $2 AND secrecy <= $3
			) AS matches GROUP BY id
			ORDER BY sum(rank * ln(1 + (SELECT count(*) FROM items WHERE owner = $2)::float / holders)) DESC, id DESC LIMIT $4`,
		exists: func() bool { return true },
		create: nothing,
		version: func(ctx context.Context, t *sql.Tx) (version int, err error) {
			var exists bool
			err = t.QueryRowContext(ctx, `SELECT count(*) > 0 FROM pg_tables
				WHERE schemaname = current_schema() AND tablename = 'forage_format'`).Scan(&exists)
			if exists {
				err = t.QueryRowContext(ctx, `SELECT version FROM forage_format`).Scan(&version)
			}
			return version, err
		},
		setVersion: `UPDATE forage_format SET version = %d`,
		lock:       `SELECT pg_advisory_xact_lock(hashtext('forage'))`,
		scrub:      nothing, // the server's own files are its administrator's care
		explain:    explainPostgres,
	}, nil
}

func explainPostgres(err error) error {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.Code == "53100" {
		return fmt.Errorf("%w; free some space on the database server", ErrDiskFull)
	}
	if e, ok := errors.AsType[*pgconn.ConnectError](err); ok && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("cannot connect (%s); check FORAGE_DATABASE_URL, and that the server is running", text.Line(e.Unwrap().Error()))
	}
	return err
}
