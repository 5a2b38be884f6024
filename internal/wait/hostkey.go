package wait

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"tf-inventory/internal/sshargs"
)

var (
	errChangedKey = errors.New("its host key has changed, so another machine may be at this address")
	errUnknownKey = errors.New("its host key is not known, and host_keys is strict; see --export known-hosts")
	// errSeen ends a handshake once the server has proved that it has its key.
	errSeen = errors.New("the key is seen")
)

// keyChecker compares a server's key with those that ssh would accept. It learns none, and logs in nowhere.
type keyChecker struct {
	mutex sync.Mutex
	// databases has the known_hosts files for each set of options that may name them.
	databases map[string]ssh.HostKeyCallback
}

func newKeyChecker() *keyChecker { return &keyChecker{databases: map[string]ssh.HostKeyCallback{}} }

func (k *keyChecker) check(ctx context.Context, conn net.Conn, t *Target) error {
	known, err := k.knownKeys(ctx, t)
	if err != nil {
		return err
	}
	var shown ssh.PublicKey
	config := &ssh.ClientConfig{HostKeyCallback: func(_ string, _ net.Addr, key ssh.PublicKey) error {
		shown = key
		return errSeen
	}}
	// A server has several keys, and must be asked for a kind that is known.
	for _, key := range known {
		if key.Type() == ssh.KeyAlgoRSA {
			config.HostKeyAlgorithms = append(config.HostKeyAlgorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		}
		config.HostKeyAlgorithms = append(config.HostKeyAlgorithms, key.Type())
	}
	_, _, _, err = ssh.NewClientConn(conn, t.Endpoint(), config)
	mismatch, isMismatch := errors.AsType[*ssh.AlgorithmNegotiationError](err)
	isShown := func(key ssh.PublicKey) bool { return slices.Equal(key.Marshal(), shown.Marshal()) }
	switch {
	case isMismatch && mismatch.What == "host key" && len(known) > 0:
		return hopelessError{errChangedKey}
	case isMismatch:
		return nil // ssh itself may know the server's algorithms, and will check the key.
	case shown == nil:
		return errNoBanner
	case len(known) == 0 && t.hostKey.IsStrict:
		return hopelessError{errUnknownKey}
	case len(known) > 0 && !slices.ContainsFunc(known, isShown):
		return hopelessError{errChangedKey}
	}
	return nil
}

// knownKeys returns the keys that the state and the known_hosts files have for a target.
func (k *keyChecker) knownKeys(ctx context.Context, t *Target) ([]ssh.PublicKey, error) {
	var known []ssh.PublicKey
	for _, line := range t.hostKey.Known {
		if key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line)); err == nil {
			known = append(known, key)
		}
	}
	database, err := k.databaseFor(ctx, t)
	if err != nil {
		return nil, err
	}
	// An alias stands in the file with no port, as a name on port 22 does.
	name := t.Endpoint()
	if t.hostKey.Alias != "" {
		name = t.hostKey.Alias + ":22"
	}
	// The library cannot list a host's keys, but its error about a wrong key has them.
	if listed, ok := errors.AsType[*knownhosts.KeyError](database(name, &net.TCPAddr{}, noKey{})); ok {
		for _, entry := range listed.Want {
			known = append(known, entry.Key)
		}
	}
	return known, nil
}

type noKey struct{ ssh.PublicKey }

func (noKey) Type() string    { return "none" }
func (noKey) Marshal() []byte { return nil }

// databaseFor asks ssh which files it reads, since the user's ssh config may name them.
func (k *keyChecker) databaseFor(ctx context.Context, t *Target) (ssh.HostKeyCallback, error) {
	options, _ := sshargs.Parse(t.options)
	args := sshargs.Words(slices.DeleteFunc(options, func(o sshargs.Option) bool {
		return o.Flag != 'F' && !o.Sets("UserKnownHostsFile") && !o.Sets("GlobalKnownHostsFile")
	}))
	k.mutex.Lock()
	defer k.mutex.Unlock()
	key := strings.Join(args, "\n")
	if k.databases[key] != nil {
		return k.databases[key], nil
	}
	settings, err := exec.CommandContext(ctx, t.program, append(args, "-G", "--", t.Address)...).Output()
	if err != nil {
		return nil, cmp.Or(ctx.Err(), error(hopelessError{fmt.Errorf("ssh does not take its options: %w", err)}))
	}
	database, err := knownhosts.New(filesIn(string(settings))...)
	if err != nil {
		return nil, hopelessError{err}
	}
	k.databases[key] = database
	return database, nil
}

// filesIn returns the known_hosts files that `ssh -G` names and that exist. It does not quote a path with spaces.
func filesIn(settings string) []string {
	var files []string
	for line := range strings.Lines(settings) {
		keyword, paths, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !strings.HasSuffix(keyword, "knownhostsfile") {
			continue
		}
		for _, path := range append(strings.Fields(paths), paths) {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				files = append(files, path)
			}
		}
	}
	return files
}
