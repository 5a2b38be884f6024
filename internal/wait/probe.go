package wait

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"
)

// ErrNoAddress is the Problem of a target that has no address.
var ErrNoAddress = errors.New("no address")

var (
	errNotYet   = errors.New("no answer yet")
	errRefused  = errors.New("connection refused")
	errTimedOut = errors.New("timed out")
	errNoBanner = errors.New("the port is open, but no SSH server answers")
)

// These limit the concurrent attempts, to stay within the usual limits on open files and on processes.
const (
	maxDirect   = 900
	maxPrograms = 8
)

// prober makes single attempts. It is safe for concurrent use.
type prober struct {
	direct, programs slots
	keys             *keyChecker

	mutex   sync.Mutex
	tunnels map[string]*tunnel
}

// slots limit how many attempts run at a time. Those that wait take their turns in order.
type slots chan struct{}

func (s slots) take(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s slots) release() { <-s }

func newProber() *prober {
	return &prober{
		direct: make(slots, maxDirect), programs: make(slots, maxPrograms),
		keys: newKeyChecker(), tunnels: map[string]*tunnel{},
	}
}

func (p *prober) close() {
	for _, t := range p.tunnels {
		t.close()
	}
}

func (p *prober) tunnelFor(t *Target) *tunnel {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := strings.Join(t.hop, "\n")
	if p.tunnels[key] == nil {
		p.tunnels[key] = newTunnel(t.hop)
	}
	return p.tunnels[key]
}

func (p *prober) probe(ctx context.Context, t *Target, patience time.Duration) error {
	turns, dial := p.direct, dialDirect
	switch {
	case t.needsProgram:
		turns = p.programs
	case t.hop != nil:
		tunnel := p.tunnelFor(t)
		turns, dial = tunnel.slots, tunnel.dial
		if err := tunnel.logIn(ctx); err != nil {
			return err
		}
	}
	if err := turns.take(ctx); err != nil {
		return err
	}
	defer turns.release()
	if t.needsProgram {
		return probeWithSSH(ctx, t)
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := dial(limited, t.Endpoint())
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(limited, func() { conn.Close() })()
	switch {
	case !t.isSSH:
	case t.hostKey != nil:
		err = p.keys.check(ctx, conn, t)
	case !readBanner(conn):
		err = errNoBanner
	}
	if errors.Is(err, errNoBanner) && limited.Err() != nil {
		return fmt.Errorf("%w: %w", errTimedOut, errNoBanner)
	}
	return err
}

func dialDirect(ctx context.Context, endpoint string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", endpoint)
	_, isLookup := errors.AsType[*net.DNSError](err)
	system, isSystem := errors.AsType[syscall.Errno](err)
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return nil, errRefused
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded):
		return nil, errTimedOut
	case isLookup:
		return nil, errors.New("its name does not resolve")
	case isSystem:
		return nil, system
	}
	return conn, err
}

// readBanner passes over the lines that a server may send before its version.
func readBanner(r io.Reader) bool {
	for lines := bufio.NewScanner(io.LimitReader(r, 16<<10)); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "SSH-") {
			return true
		}
	}
	return false
}
