// Package sshagent hands ssh a private key that is in no file, such as ansible_private_key.
// Only the public half of a key is written to disk.
package sshagent

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"tf-inventory/inventory/connect"
)

// Agent is an ssh agent inside this process. The zero Agent is ready for use, and listens from its first key on.
type Agent struct {
	dir      string
	listener net.Listener
	keys     agent.Agent
	// options has the answer for each key, since most hosts share one.
	options map[string][]string
}

// Options returns the ssh options that log in with a host's private key and no other. They go before the user's.
// There are none if the host has no such key, or one that only Ansible can read.
func (a *Agent) Options(login connect.Login) ([]string, error) {
	text := login.PrivateKey.Text
	if text == "" || login.Passphrase.IsUnknown {
		return nil, nil
	}
	if a.options[text] == nil {
		options, err := a.add(text, login.Passphrase.Text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", login.PrivateKey.Origin, err)
		}
		a.options[text] = options
	}
	return a.options[text], nil
}

// errBadKey stands for the library's errors, which may quote the key.
var errBadKey = errors.New("ansible_private_key is not a private key, or its passphrase is missing or wrong\n" +
	"give it the key's text, such as private_key_openssh of a tls_private_key; a path goes in ansible_private_key_file")

func (a *Agent) add(text, passphrase string) ([]string, error) {
	pem := []byte(strings.TrimSpace(text))
	key, err := ssh.ParseRawPrivateKey(pem)
	if _, isLocked := errors.AsType[*ssh.PassphraseMissingError](err); isLocked {
		key, err = ssh.ParseRawPrivateKeyWithPassphrase(pem, []byte(passphrase))
	}
	if err != nil {
		return nil, errBadKey
	}
	signer, err := ssh.NewSignerFromKey(key)
	if err != nil {
		return nil, errBadKey
	}
	if err := a.listen(); err != nil {
		return nil, err
	}
	public := filepath.Join(a.dir, fmt.Sprint(len(a.options), ".pub"))
	options := []string{
		"-o", "IdentityAgent=" + a.listener.Addr().String(), "-o", "IdentitiesOnly=yes", "-o", "IdentityFile=" + public,
	}
	return options, errors.Join(
		a.keys.Add(agent.AddedKey{PrivateKey: key}),
		os.WriteFile(public, ssh.MarshalAuthorizedKey(signer.PublicKey()), 0o600),
	)
}

func (a *Agent) listen() (err error) {
	if a.listener != nil {
		return nil
	}
	if a.dir, err = SocketDir(); err != nil {
		return err
	}
	if a.listener, err = net.Listen("unix", filepath.Join(a.dir, "agent")); err != nil {
		return err
	}
	a.keys, a.options = agent.NewKeyring(), map[string][]string{}
	go a.serve()
	return nil
}

func (a *Agent) serve() {
	for {
		conn, err := a.listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			_ = agent.ServeAgent(a.keys, conn) // It ends with an error when ssh hangs up.
		}()
	}
}

// Close ends the agent and removes its files.
func (a *Agent) Close() {
	if a.listener != nil {
		a.listener.Close()
	}
	if a.dir != "" {
		_ = os.RemoveAll(a.dir)
	}
}

// SocketDir makes a private directory whose path is short enough for a socket, and needs no quotes in an ssh option.
func SocketDir() (string, error) {
	const longest = 60
	parent := os.TempDir()
	if len(parent) > longest || !filepath.IsAbs(parent) || strings.ContainsAny(parent, " \t%\"'$\\#") {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "tfi")
}
