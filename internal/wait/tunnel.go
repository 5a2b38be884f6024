package wait

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/crypto/ssh"
)

// tunnel is one login to a bastion, which carries the probes of all hosts behind it. The user's own ssh logs in, with
// their agent and config, and the probes go through its control socket.
type tunnel struct {
	args  []string
	slots slots

	mutex   sync.Mutex
	session *session
	// failure is that of the last login. It stands for every host until nextLogin.
	failure   error
	nextLogin time.Time
}

// The bastion's sshd holds a file for each probe and may have only 1,024. It cannot be told to give up on a silent
// host, so when too many probes hang, the login is made anew.
const (
	maxThroughBastion = 400
	maxHanging        = 900
)

type session struct {
	client *ssh.Client
	stop   func()
	ended  chan struct{}
	// opening counts the connections that the bastion is still trying to make.
	opening atomic.Int32
}

func newTunnel(args []string) *tunnel {
	return &tunnel{args: args, slots: make(slots, maxThroughBastion)}
}

func (s *session) isUsable() bool {
	select {
	case <-s.ended:
		return false
	default:
		return s.opening.Load() < maxHanging
	}
}

// logIn does nothing while a login lasts.
func (t *tunnel) logIn(ctx context.Context) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.session != nil && t.session.isUsable() {
		return nil
	}
	_, isHopeless := errors.AsType[hopelessError](t.failure)
	if isHopeless || t.failure != nil && time.Now().Before(t.nextLogin) {
		return t.failure
	}
	if t.session != nil {
		t.session.stop()
	}
	t.session, t.failure = startSession(ctx, t.args)
	t.nextLogin = time.Now().Add(longestPause)
	return t.failure
}

func (t *tunnel) close() {
	if t.session != nil {
		t.session.stop()
	}
}

func startSession(ctx context.Context, args []string) (*session, error) {
	dir, err := socketDir()
	if err != nil {
		return nil, hopelessError{err}
	}
	// An open connection to the socket keeps working after the socket's file is removed.
	defer os.RemoveAll(dir)
	socket := filepath.Join(dir, "s")
	master := []string{"-N", "-o", "ControlMaster=yes", "-o", "ControlPath=" + socket, "-o", "ClearAllForwardings=yes"}
	// These come last, so that the user's own values count.
	timeouts := []string{"-o", "ConnectTimeout=10", "-o", "ServerAliveInterval=10"}
	last := len(args) - 2
	ctx, cancel := context.WithCancel(ctx)
	cmd := exec.CommandContext(
		ctx,
		"ssh",
		slices.Concat(unattended, master, withoutQuiet(args[:last]), timeouts, args[last:])...)
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	s := &session{ended: make(chan struct{})}
	s.stop = func() {
		cancel()
		<-s.ended
	}
	go func() {
		_ = cmd.Run() // Its words say more than its exit code.
		close(s.ended)
	}()
	s.client, err = s.attach(socket)
	if err != nil {
		s.stop()
		return nil, describeSSHError("the bastion: ", stderr.String())
	}
	return s, nil
}

// socketDir makes a private directory whose path is short enough for a socket.
func socketDir() (string, error) {
	const longest = 60
	parent := os.TempDir()
	if len(parent) > longest || strings.ContainsAny(parent, ` %"'$`) {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "tfi")
}

// attach waits for the socket, which ssh opens once it has logged in.
func (s *session) attach(socket string) (*ssh.Client, error) {
	for {
		if conn, err := net.Dial("unix", socket); err == nil {
			shared, channels, requests, err := ssh.NewControlClientConn(conn)
			if err != nil {
				return nil, err
			}
			return ssh.NewClient(shared, channels, requests), nil
		}
		select {
		case <-s.ended:
			return nil, errors.New("ssh has ended")
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (t *tunnel) dial(ctx context.Context, endpoint string) (net.Conn, error) {
	t.mutex.Lock()
	s := t.session
	t.mutex.Unlock()
	if s == nil {
		return nil, errNotYet
	}
	type result struct {
		conn net.Conn
		err  error
	}
	done := make(chan result)
	s.opening.Add(1)
	go func() {
		conn, err := s.client.Dial("tcp", endpoint)
		s.opening.Add(-1)
		select {
		case done <- result{conn, err}:
		case <-ctx.Done():
			if err == nil {
				conn.Close()
			}
		}
	}()
	select {
	case r := <-done:
		return r.conn, describeOpenError(r.err)
	case <-ctx.Done():
		return nil, fmt.Errorf("%w, through the bastion", errTimedOut)
	}
}

func describeOpenError(err error) error {
	refusal, isRefusal := errors.AsType[*ssh.OpenChannelError](err)
	switch {
	case err == nil:
		return nil
	case !isRefusal:
		return errors.New("the bastion has closed the connection")
	case refusal.Reason == ssh.Prohibited:
		return hopelessError{errors.New("the bastion forbids forwarding to it")}
	}
	return errors.New(strings.ToLower(refusal.Message) + ", behind the bastion")
}
