package store

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"sync"

	"github.com/lib/pq"

	"tf-inventory/internal/userfile"
)

// maxPGQueries is how many queries one server gets at a time. By default it takes 100 connections, from all its users.
const maxPGQueries = 4

// pgPools lets the sources on one server share their connections.
type pgPools struct {
	mutex         sync.Mutex
	byLogin       map[string]pgPool
	turnsByServer map[string]chan struct{}
}

// pgPool has the connections of one user to one database.
type pgPool struct {
	db *sql.DB
	// turns holds a value for each query that the server is answering, in this database or another.
	turns chan struct{}
}

func newPGPools() *pgPools {
	return &pgPools{byLogin: map[string]pgPool{}, turnsByServer: map[string]chan struct{}{}}
}

// get lets the paths of certificates and passwords start at the project, where Terraform runs.
func (p *pgPools) get(connection, project string) (pgPool, error) {
	config, err := pq.NewConfig(connection)
	if err != nil {
		return pgPool{}, err
	}
	login := connection
	for _, path := range []*string{&config.SSLRootCert, &config.SSLCert, &config.SSLKey, &config.Passfile} {
		// The value may also be a certificate itself, or the word "system".
		inProject := userfile.Resolve(project, *path)
		if _, err := os.Stat(inProject); err == nil {
			*path = inProject
		}
		login += "\n" + *path
	}
	connector, err := pq.NewConnectorConfig(config)
	if err != nil {
		return pgPool{}, err
	}

	p.mutex.Lock()
	defer p.mutex.Unlock()
	if pool, isOpen := p.byLogin[login]; isOpen {
		return pool, nil
	}
	server := fmt.Sprint(config.Host, " ", config.Port)
	pool := pgPool{db: sql.OpenDB(connector), turns: p.turnsByServer[server]}
	// A connection serves one database. If each project has its own, keeping all of them would fill the server.
	pool.db.SetMaxIdleConns(0)
	if pool.turns == nil {
		pool.turns = make(chan struct{}, maxPGQueries)
		pool.db.SetMaxIdleConns(maxPGQueries)
	}
	p.byLogin[login], p.turnsByServer[server] = pool, pool.turns
	return pool, nil
}

func (p *pgPools) close() {
	for _, pool := range p.byLogin {
		go pool.db.Close() // Closing waits for a query, which a silent server may never end.
	}
}

// queryRow waits for its turn, and scans the answer's one row into the columns.
func (p pgPool) queryRow(ctx context.Context, query string, args []any, columns ...any) error {
	select {
	case p.turns <- struct{}{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return p.db.QueryRowContext(ctx, query, args...).Scan(columns...)
}
