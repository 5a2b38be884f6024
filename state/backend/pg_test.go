package backend_test

import (
	"fmt"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

func TestManyPostgresSourcesShareTheirConnections(t *testing.T) {
	t.Parallel()
	const count = 40
	pg := testenv.StartPostgres(t)
	setup := "create role reader login password 'word';"
	var inSchemas, withOwnLogins []source
	for i := range count {
		setup += fmt.Sprintf(`create schema s%d; create table s%[1]d.states (id bigint, name text, data text);
			insert into s%[1]d.states values (%[1]d, 'default', '%s');`, i, stateOf(fmt.Sprint(i)))
		at := func(connection string) source {
			connection = strings.Replace(connection, "tester:"+pg.Password, "reader:word", 1)
			settings := config(`{"conn_str":%q,"schema_name":"s%d"}`, connection, i)
			return source{BackendType: "pg", BackendConfig: settings}
		}
		inSchemas = append(inSchemas, at(pg.URL))
		// These cannot share a connection, as if each had a database of its own.
		withOwnLogins = append(withOwnLogins, at(fmt.Sprint(pg.URL, "&application_name=", i)))
	}
	pg.Query(t, setup+"grant pg_read_all_data to reader")
	for i, sources := range [][]source{inSchemas, withOwnLogins} {
		// The server notices a closed connection a moment later, so the second limit has more room.
		pg.Query(t, fmt.Sprint("alter role reader connection limit ", []int{4, count / 2}[i]))
		snapshots := mustRead(t, options{}, sources...)
		if len(snapshots) != count {
			t.Fatalf("got %d states", len(snapshots))
		}
		for _, snapshot := range snapshots {
			if snapshot.LockErr != nil {
				t.Fatal(snapshot.LockErr)
			}
		}
	}
}

func TestAProgramCreatesNoPostgresSchema(t *testing.T) {
	t.Parallel()
	pg := testenv.StartPostgres(t)
	settings := fmt.Sprintf("conn_str = %q\nschema_name = \"typo\"\nskip_schema_creation = false", pg.URL)
	s := source{BinaryPath: testenv.Tool(t, "tofu"), Dir: tree(t, files{"main.tf": block("pg", settings)})}
	wantError(t, options{}, s, "typo")
	if got := pg.Query(t, "select nspname from pg_namespace where nspname = 'typo'"); got != "" {
		t.Error("the read created the schema")
	}
}
