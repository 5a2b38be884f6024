package wait

import (
	"bufio"
	"cmp"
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

var errNoRoute = errors.New("its bastion cannot be used")

var (
	errNotYet   = errors.New("no answer yet")
	errRefused  = errors.New("connection refused")
	errTimedOut = errors.New("timed out")
	errNoBanner = errors.New("the port is open, but no SSH server answers")
)

// These limit the concurrent attempts, to stay within the usual limits on open files and on processes.
const (
	maxDirect = 900
	// maxPrograms is for the user's own route, whose jump host drops connections past ten at once.
	maxPrograms = 8
	// Each login holds three files in the ssh that is logged in to the bastion, which may have only 256 on macOS.
	maxLogins = 64
)

// prober makes single attempts. It is safe for concurrent use.
type prober struct {
	direct, programs, logins slots
	keys                     *keyChecker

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

func (s slots) isFull() bool { return len(s) == cap(s) }

func newProber() *prober {
	return &prober{
		direct: make(slots, maxDirect), programs: make(slots, maxPrograms), logins: make(slots, maxLogins),
		keys: newKeyChecker(), tunnels: map[string]*tunnel{},
	}
}

func (p *prober) close() {
	for _, t := range p.tunnels {
		t.close()
	}
}

func (p *prober) tunnelFor(hop []string) *tunnel {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := strings.Join(hop, "\n")
	if p.tunnels[key] == nil {
		p.tunnels[key] = newTunnel(hop)
	}
	return p.tunnels[key]
}

// probe returns nil if the target's port answers. With checksKey, a host under host_keys must also show the right key.
func (p *prober) probe(ctx context.Context, t *Target, patience time.Duration, checksKey bool) error {
	if !t.needsProgram {
		if err := p.probeFromHere(ctx, t, patience, checksKey); !errors.Is(err, errAskSSH) {
			return err
		}
	}
	return p.probeWithSSH(ctx, t)
}

func (p *prober) probeFromHere(ctx context.Context, t *Target, patience time.Duration, checksKey bool) error {
	turns, dial := p.direct, dialDirect
	if t.hop != nil {
		tunnel := p.tunnelFor(t.hop)
		turns, dial = tunnel.slots, tunnel.dial
		if _, err := tunnel.logIn(ctx); err != nil {
			return err
		}
	}
	if err := turns.take(ctx); err != nil {
		return err
	}
	defer turns.release()
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := dial(limited, cmp.Or(t.configured, t.Endpoint()))
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(limited, func() { conn.Close() })()
	switch {
	case !t.isSSH:
	case t.hostKey != nil && checksKey:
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
