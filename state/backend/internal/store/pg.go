package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"github.com/lib/pq"

	"tf-inventory/internal/web"
	"tf-inventory/state"
	"tf-inventory/state/backend/internal/settings"
)

// pgBackend keeps each workspace's state in a row of one table.
type pgBackend struct {
	pool pgPool
	// table is quoted, and has its schema in front.
	table, connection string
}

// PGNeedsPull reports whether the driver refuses one of the PG variables, which Terraform's older driver passes over.
func PGNeedsPull(s *settings.Settings) bool {
	scratch := *s // A getter of a copy cannot fail the read.
	_, err := pq.NewConfig(scratch.String("conn_str"))
	_, errOfVariables := pq.NewConfig("")
	return err != nil && errOfVariables != nil
}

// OpenPG opens Terraform's pg backend, with the driver that Terraform uses. That also reads PGHOST and its like.
func OpenPG(s *settings.Settings, shared *Shared) (Backend, error) {
	connection := s.String("conn_str")
	pool, err := shared.pgPools.get(connection, s.Dir)
	if err != nil {
		// The driver's error would quote the password.
		s.Fail("conn_str", "is no valid connection string\n"+
			"check it and the PG variables, and percent-encode special characters in a password")
		return nil, s.Err()
	}
	b := &pgBackend{pool: pool, connection: connection}
	table := s.String("table_name")
	if s.Tool == settings.Terraform {
		table = s.Given("table_name") // Only OpenTofu knows the variable.
	}
	b.table = pq.QuoteIdentifier(cmp.Or(s.String("schema_name"), "terraform_remote_state")) + "." +
		pq.QuoteIdentifier(cmp.Or(table, "states"))
	return b, s.Err()
}

func (b *pgBackend) Workspaces(ctx context.Context) ([]string, error) {
	names, err := Interruptible(ctx, func() (names []string, err error) {
		query := "SELECT coalesce(array_agg(name), '{}') FROM " + b.table + " WHERE name <> $1"
		err = b.pool.queryRow(ctx, query, []any{DefaultWorkspace}, pq.Array(&names))
		return names, err
	})
	return append(names, DefaultWorkspace), b.describe(ctx, err)
}

func (b *pgBackend) Object(workspace string) (*Object, error) {
	location := "pg table " + b.table + ", workspace " + workspace
	return &Object{
		Location: web.Printable(location),
		ID:       location + " at " + b.connection,
		IsListed: workspace != DefaultWorkspace,
		Fetch: func(ctx context.Context, limit int64) ([]byte, error) {
			data, err := Interruptible(ctx, func() ([]byte, error) { return b.fetch(ctx, workspace, limit) })
			return data, b.describe(ctx, err)
		},
		Applying: func(ctx context.Context) (Apply, error) {
			isLocked, err := Interruptible(ctx, func() (bool, error) { return b.isLocked(ctx, workspace) })
			if !isLocked {
				return Apply{}, b.describe(ctx, err)
			}
			return Apply{Description: "an apply or a plan is running: PostgreSQL does not say which"}, nil
		},
	}, nil
}

// fetch has the server hold back a state that is too large.
func (b *pgBackend) fetch(ctx context.Context, workspace string, limit int64) ([]byte, error) {
	query := "SELECT coalesce(octet_length(data), 0), CASE WHEN octet_length(data) <= $2::bigint THEN data END FROM " +
		b.table + " WHERE name = $1"
	var size int64
	var data []byte
	err := b.pool.queryRow(ctx, query, []any{workspace, limit}, &size, &data)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, NoWorkspace(workspace)
	case size > limit:
		return nil, tooLarge(limit)
	}
	return data, err
}

// isLocked looks for an advisory lock on the row's id, which pg_locks shows in two halves.
func (b *pgBackend) isLocked(ctx context.Context, workspace string) (isLocked bool, err error) {
	query := `SELECT EXISTS (SELECT FROM pg_locks l JOIN ` + b.table + ` s ON s.name = $1
		WHERE l.locktype = 'advisory' AND l.granted AND l.objsubid = 1
		AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
		AND (l.classid::bigint << 32 | l.objid::bigint) = s.id)`
	err = b.pool.queryRow(ctx, query, []any{workspace}, &isLocked)
	return isLocked, err
}

// describe masks the password, since a slip in the connection string can make it part of a user's or database's name.
func (b *pgBackend) describe(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, ErrAbsent) || errors.Is(err, state.ErrTooLarge) {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	what, hint := err.Error(), "check conn_str, and that the server can be reached from here"
	isDenied := false
	if refusal, isRefusal := errors.AsType[*pq.Error](err); isRefusal {
		what, hint = "PostgreSQL says: "+refusal.Message, "check conn_str and PG_CONN_STR"
		isDenied = refusal.Code.Name() == "insufficient_privilege" || refusal.Code.Class() == "28" // a failed login
		switch refusal.Code.Name() {
		case "undefined_table", "invalid_schema_name":
			hint = "check schema_name, or run `terraform init` first"
		case "insufficient_privilege":
			hint = "the role needs USAGE on the schema and SELECT on the table"
		}
	}
	err = errors.New(web.Printable(web.RedactText(what, []string{b.connection})) + "\n" + hint)
	if isDenied {
		return denied(err)
	}
	return err
}
