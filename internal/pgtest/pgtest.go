// Package pgtest gives tests a PostgreSQL database of their own.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// New creates an empty database on the server at FORAGE_TEST_POSTGRES, and
// returns its URL. It is dropped when the test ends.
func New(t testing.TB) string {
	t.Helper()
	server := os.Getenv("FORAGE_TEST_POSTGRES")
	address, err := url.Parse(server)
	if server == "" || err != nil {
		t.Fatal("set FORAGE_TEST_POSTGRES to the URL of a superuser")
	}
	exec := func(statement string) {
		ctx := context.Background()
		conn, err := pgx.Connect(ctx, server)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close(ctx)
		if _, err := conn.Exec(ctx, statement); err != nil {
			t.Fatal(err)
		}
	}
	name := "forage_" + strings.ToLower(rand.Text())
	exec("CREATE DATABASE " + name)
	t.Cleanup(func() { exec("DROP DATABASE " + name + " WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}
