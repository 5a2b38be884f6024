package wait

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/crypto/ssh"

	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshagent"
)

// tunnel is one login to a bastion, which carries the probes of all hosts behind it. The user's own ssh logs in, with
// their agent and config, and the probes and logins go through its control socket.
type tunnel struct {
	args  []string
	slots slots

	mutex   sync.Mutex
	session *session
	// failure is that of the last login. It stands for every host until nextLogin.
	failure   error
	nextLogin time.Time
	refusals  refusals
}

// The bastion's sshd holds a file for each probe and may have only 1,024. It cannot be told to give up on a silent
// host, so when too many probes hang, the login is made anew.
const (
	maxThroughBastion = 400
	maxHanging        = 900
)

type session struct {
	client *ssh.Client
	socket string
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

// sharingArgs make an ssh use this login. If the login has ended, that ssh fails instead of making one of its own.
func (s *session) sharingArgs() []string {
	return []string{"-F", os.DevNull, "-S", s.socket, "-o", "ProxyCommand=false"}
}

// proxyCommand is the option that leads an ssh through this login.
func (s *session) proxyCommand() string {
	return "ProxyCommand=ssh " + shellwords.Join(s.sharingArgs()) + " -W '[%h]:%p' bastion"
}

// logIn returns the same login while it lasts.
func (t *tunnel) logIn(ctx context.Context) (*session, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.session != nil && t.session.isUsable() {
		return t.session, nil
	}
	if isHopeless(t.failure) || t.failure != nil && time.Now().Before(t.nextLogin) {
		return nil, t.failure
	}
	t.close()
	t.session, t.failure = startSession(ctx, t.args)
	switch {
	case t.failure == nil:
	case errors.Is(t.failure, ErrLoginRefused):
		t.nextLogin = t.refusals.add(ctx, time.Now(), lacksOnlyKey(t.failure, t.args))
	case errors.Is(t.failure, errUnreached):
		t.nextLogin = time.Now().Add(longestPause)
	default:
		t.nextLogin = time.Now().Add(pauseAfterSSH)
	}
	return t.session, t.failure
}

func (t *tunnel) close() {
	if t.session != nil {
		t.session.stop()
	}
}

func startSession(ctx context.Context, args []string) (*session, error) {
	dir, err := sshagent.SocketDir()
	if err != nil {
		return nil, hopelessError{err}
	}
	s := &session{socket: filepath.Join(dir, "s"), ended: make(chan struct{})}
	master := []string{"-N", "-o", "ControlMaster=yes"}
	// These come last, so that the user's own timeouts count, and their control socket does not.
	closing := []string{"-o", "ConnectTimeout=10", "-o", "ServerAliveInterval=10", "-S", s.socket}
	last := len(args) - 2
	ctx, cancel := context.WithCancel(ctx)
	args = slices.Concat(unattended, master, withoutQuiet(args[:last]), closing, args[last:])
	cmd, stderr := sshCommand(ctx, "ssh", args)
	// This ssh would never end by itself, so it stays in the process group that a CI job kills.
	cmd.SysProcAttr, cmd.Cancel = nil, func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	s.stop = func() {
		cancel()
		<-s.ended
		_ = os.RemoveAll(dir)
	}
	go func() {
		_ = cmd.Run() // Its words say more than its exit code.
		close(s.ended)
	}()
	s.client, err = s.attach()
	if err != nil {
		s.stop()
		return nil, describeSSHError("the bastion: ", stderr.String()).orHopeless()
	}
	return s, nil
}

// attach waits for the socket, which ssh opens once it has logged in.
func (s *session) attach() (*ssh.Client, error) {
	for {
		if conn, err := net.Dial("unix", s.socket); err == nil {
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
