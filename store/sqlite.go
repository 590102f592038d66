package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/forage/forage/internal/httpx"
	"github.com/forage/forage/internal/problem"
)

// busyTimeout is how long a write waits for those of other processes.
const busyTimeout = 30 * time.Second

func sqliteFile(path string, readOnly bool) (*backend, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	b := &backend{
		name:   path,
		writer: sql.OpenDB(sqliteConnector{path, readOnly}),
		reader: sql.OpenDB(sqliteConnector{path, readOnly}),
		viewer: sql.OpenDB(sqliteConnector{path, true}),
		readTx: &sql.TxOptions{ReadOnly: true},
		types: []string{"{bytes}", "BLOB", "{ref}", "INTEGER", "{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT", "{terms}", `
			CREATE VIRTUAL TABLE terms USING fts5 (words, tokenize = ascii);
			INSERT INTO terms (terms, rank) VALUES ('secure-delete', 1);`},
		match: `SELECT id FROM terms CROSS JOIN items ON id = terms.rowid
			WHERE terms MATCH replace($1, ' ', ' OR ') AND owner = $2 AND secrecy <= $3
			ORDER BY bm25(terms), id DESC LIMIT $4`,
		// secure-delete seeks each word in each segment of the index. For a run's pages it is
		// quicker to mark them as deleted and write the index anew, which leaves as little.
		beforePurge: `INSERT INTO terms (terms, rank) VALUES ('secure-delete', 0)`,
		afterPurge:  `INSERT INTO terms (terms) VALUES ('optimize'); INSERT INTO terms (terms, rank) VALUES ('secure-delete', 1)`,
		exists: func() bool {
			_, err := os.Stat(path)
			return !errors.Is(err, fs.ErrNotExist)
		},
		version: func(ctx context.Context, t *sql.Tx) (version int, err error) {
			err = t.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version)
			return version, err
		},
		setVersion: `PRAGMA user_version = %d`,
		lock:       `SELECT 1`, // a writer has the file to itself
		explain:    explainSQLite,
	}
	b.create = func(ctx context.Context) error { return createSQLite(ctx, b.writer, path) }
	b.scrub = func(ctx context.Context) error { return scrubSQLite(ctx, b.writer) }
	b.writer.SetMaxOpenConns(1)
	b.reader.SetMaxOpenConns(4)
	b.reader.SetMaxIdleConns(4)
	b.viewer.SetMaxOpenConns(4)
	b.viewer.SetMaxIdleConns(0) // a connection to an "immutable" file would never see a change
	if readOnly {
		b.reader.SetMaxIdleConns(0)
	}
	return b, nil
}

type sqliteConnector struct {
	path     string
	readOnly bool
}

func (sqliteConnector) Driver() driver.Driver { return &sqlite.Driver{} }

func (c sqliteConnector) Connect(context.Context) (driver.Conn, error) {
	settings := url.Values{
		"mode":    {"rw"},
		"_txlock": {"immediate"},
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()), "foreign_keys(1)", "synchronous(normal)", "secure_delete(1)"},
	}
	if c.readOnly {
		// Even a read-only connection creates the log and its index, unless it
		// takes the file for immutable. That is right while the log is missing or empty.
		settings.Set("mode", "ro")
		if log, err := os.Stat(c.path + "-wal"); err != nil || log.Size() == 0 {
			settings.Set("immutable", "1")
		} else {
			settings.Set("readonly_shm", "1")
		}
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(c.path), "/"), RawQuery: settings.Encode()}
	return c.Driver().Open(address.String())
}

func createSQLite(ctx context.Context, db *sql.DB, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// SQLite gives its side files the mode of this one. An existing file is not
	// opened, since closing it would release this process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	// This pragma does not wait for other processes as the rest do.
	for start := time.Now(); ; {
		_, err := db.ExecContext(ctx, `PRAGMA journal_mode = wal`)
		if sqliteCode(err) != codes.SQLITE_BUSY || time.Since(start) > busyTimeout {
			return err
		}
		if err := httpx.Sleep(ctx, 5*time.Millisecond); err != nil {
			return err
		}
	}
}

// scrubSQLite leaves no deleted text in the file or its log. secure_delete is
// not enough: it misses the copies that rows leave as they move between pages.
func scrubSQLite(ctx context.Context, db *sql.DB) error {
	if _, err := db.ExecContext(ctx, `VACUUM`); err != nil {
		return err
	}
	var busy, frames, moved int
	if err := db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(truncate)`).Scan(&busy, &frames, &moved); err != nil {
		return err
	}
	if busy != 0 {
		return errors.New("another program is reading the file, and its log is emptied only when that one ends")
	}
	return nil
}

func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return codes.SQLITE_OK
}

func explainSQLite(err error) error {
	switch code := sqliteCode(err); {
	case code == codes.SQLITE_FULL, errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return problem.With(problem.Storage, fmt.Errorf("%w; free some space, or set FORAGE_HOME to a folder on another disk", ErrDiskFull))
	case code == codes.SQLITE_CORRUPT, code == codes.SQLITE_NOTADB:
		return fmt.Errorf("%w; move it away to start afresh, or mend it with `sqlite3 FILE .recover`", ErrDamaged)
	case code == codes.SQLITE_IOERR:
		return problem.With(problem.Storage, fmt.Errorf("%w, as its disk is full or failing; free some space, or set FORAGE_HOME to a folder on another disk", ErrUnwritable))
	case code == codes.SQLITE_BUSY:
		return fmt.Errorf("another program has kept it locked for %s; end that one, or try again", busyTimeout)
	case code == codes.SQLITE_CANTOPEN, code == codes.SQLITE_READONLY, errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return problem.With(problem.Storage, fmt.Errorf("%w; give yourself the right to read and write it and its folder, or set FORAGE_HOME to another folder", ErrUnwritable))
	}
	return err
}
