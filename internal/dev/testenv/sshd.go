package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
)

// SSHD is a real OpenSSH server that plays one machine. The user who runs the test can log in to it.
type SSHD struct {
	// Address is on loopback, and no other server of this process has it.
	Address string
	Port    int
	// Home is what HOME is set to after a login.
	Home string
	// HostKey is its public key.
	HostKey string
	// Dir has its host_key and authorized_keys, and bin/, which comes first on PATH after a login.
	Dir string

	program string
	args    []string
}

var sshdCount atomic.Int32

// NewKey writes an SSH key without a passphrase to path, and its public half to path.pub.
func NewKey(t testing.TB, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	Run(t, "", nil, Tool(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", path)
}

// NewSSHD prepares a server that accepts the given public key. The options are lines of sshd_config.
// Until Start, its port refuses connections.
func NewSSHD(t testing.TB, publicKey string, options ...string) *SSHD {
	t.Helper()
	number := sshdCount.Add(1)
	dir := t.TempDir()
	address := fmt.Sprintf("127.0.%d.%d", 1+number/250, 1+number%250)
	s := &SSHD{Address: address, Port: FreePort(t), Home: t.TempDir(), Dir: dir, program: Tool(t, "sshd")}
	listener, err := net.Listen("tcp", s.Address+":0")
	if err != nil {
		Missing(t, "a loopback interface for all of 127.0.0.0/8")
	}
	listener.Close()
	NewKey(t, filepath.Join(dir, "host_key"))
	hostKey, _ := os.ReadFile(filepath.Join(dir, "host_key.pub"))
	s.HostKey = string(hostKey)
	WriteFiles(t, dir, map[string]string{
		"authorized_keys": publicKey,
		// This hides the cloud-init of the machine that runs the tests.
		"bin/cloud-init": "#!/bin/sh\necho status: disabled\n",
	})
	s.args = []string{"-D", "-e", "-f", os.DevNull, "-h", filepath.Join(dir, "host_key")}
	options = append(options,
		"AuthorizedKeysFile="+filepath.Join(dir, "authorized_keys"),
		"SetEnv=HOME="+s.Home+" PATH="+dir+"/bin:/usr/local/bin:/usr/bin:/bin",
		"StrictModes=no", "PidFile=none", "PermitUserRC=no", "PasswordAuthentication=no",
		"KbdInteractiveAuthentication=no", "Subsystem=sftp internal-sftp")
	for _, option := range options {
		s.args = append(s.args, "-o", option)
	}
	return s
}

// At returns the same machine, with its host key and its port, at another address.
func (s *SSHD) At(address string) *SSHD {
	moved := *s
	moved.Address = address
	return &moved
}

// Start runs the server until the test ends.
func (s *SSHD) Start(t testing.TB) *SSHD {
	t.Helper()
	// Root's sshd needs this empty folder, which only the system's service would make.
	if os.Geteuid() == 0 {
		_ = os.MkdirAll("/run/sshd", 0o755)
	}
	StartServer(
		t,
		exec.Command(s.program, append(s.args, "-o", "ListenAddress="+s.endpoint())...),
		syscall.SIGTERM,
		func() error {
			conn, err := net.Dial("tcp", s.endpoint())
			if err == nil {
				conn.Close()
			}
			return err
		},
	)
	return s
}

func (s *SSHD) endpoint() string { return net.JoinHostPort(s.Address, strconv.Itoa(s.Port)) }
