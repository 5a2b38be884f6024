//go:build unix

package testenv

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Postgres is a real PostgreSQL server on loopback that asks for a password.
type Postgres struct {
	// URL is a connection string that includes Password.
	URL, Password string

	psql string
}

// StartPostgres starts a server that lasts until the test ends.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	initdb, postgres, port := Tool(t, "initdb"), Tool(t, "postgres"), FreePort(t)
	p := &Postgres{Password: "pg-test-password", psql: Tool(t, "psql")}
	p.URL = fmt.Sprintf("postgres://tester:%s@127.0.0.1:%d/postgres?sslmode=disable", p.Password, port)

	// PostgreSQL refuses to run as root, and another user cannot enter t.TempDir.
	dir, err := os.MkdirTemp("", "postgres-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	attributes := &syscall.SysProcAttr{}
	if os.Getuid() == 0 {
		const nobody = 65534
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		err = os.Chown(dir, nobody, nobody)
	}
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "password"), []byte(p.Password), 0o644)); err != nil {
		t.Fatal(err)
	}
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.SysProcAttr = dir, attributes
		return cmd
	}
	create := command(initdb, "-D", "data", "-U", "tester", "-A", "password", "--pwfile=password", "--no-sync")
	if output, err := create.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	server := command(postgres, "-D", "data", "-F", "-h", "127.0.0.1", "-p", fmt.Sprint(port), "-k", "")
	StartServer(t, server, syscall.SIGINT, func() error { return exec.Command(p.psql, "-Xc", "select 1", p.URL).Run() })
	return p
}

// Query returns the rows of a result, one a line.
func (p *Postgres) Query(t testing.TB, sql string) string {
	t.Helper()
	return strings.TrimSpace(Run(t, "", nil, p.psql, "-XAtc", sql, p.URL).Stdout)
}
