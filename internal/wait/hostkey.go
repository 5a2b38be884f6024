package wait

import (
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"tf-inventory/internal/sshargs"
)

var (
	// errAskSSH says that only ssh itself can tell whether it accepts a key.
	errAskSSH = errors.New("ssh must judge the key")
	// errSeen ends a handshake once the server has proved that it has its key.
	errSeen = errors.New("the key is seen")
)

// keyChecker spares --until port a process for each host whose key is plainly fine. It never refuses a key: a changed
// one, a certificate, or a line of known_hosts that the library cannot read goes to ssh.
type keyChecker struct {
	mutex sync.Mutex
	// databases has the known_hosts files for each set of options that may name them. It has nil for unreadable ones.
	databases map[string]ssh.HostKeyCallback
}

func newKeyChecker() *keyChecker { return &keyChecker{databases: map[string]ssh.HostKeyCallback{}} }

// keyAlgorithms are in ssh's order, so that the server shows the key that ssh has learnt.
var keyAlgorithms = []string{
	ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521,
	ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256,
}

func (k *keyChecker) check(ctx context.Context, conn net.Conn, t *Target) error {
	database := k.databaseFor(ctx, t)
	var shown ssh.PublicKey
	config := &ssh.ClientConfig{HostKeyAlgorithms: keyAlgorithms}
	config.HostKeyCallback = func(_ string, _ net.Addr, key ssh.PublicKey) error {
		shown = key
		return errSeen
	}
	_, _, _, err := ssh.NewClientConn(conn, t.Endpoint(), config)
	_, isMismatch := errors.AsType[*ssh.AlgorithmNegotiationError](err)
	switch {
	case shown == nil && !isMismatch:
		return errNoBanner
	case shown == nil || database == nil || !isPlainlyFine(shown, t, database):
		return errAskSSH
	}
	return nil
}

// isPlainlyFine reports whether a key is the known one, or the first of a host that is pinned at first contact.
func isPlainlyFine(key ssh.PublicKey, t *Target, database ssh.HostKeyCallback) bool {
	// An alias stands in the file with no port, as a name on port 22 does.
	names := []string{t.Endpoint()}
	if t.hostKey.Alias != "" {
		names = []string{t.hostKey.Alias + ":22", t.Endpoint()}
	}
	isInState := slices.Contains(t.hostKey.Known, strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))))
	for i, name := range names {
		err := database(name, &net.TCPAddr{}, key)
		listed, isKeyError := errors.AsType[*knownhosts.KeyError](err)
		switch {
		case err == nil:
			return i == 0 || isInState || !t.hostKey.IsStrict
		case !isKeyError:
			return false // It is revoked.
		case len(listed.Want) > 0:
			return isInState
		}
	}
	return isInState || !t.hostKey.IsStrict
}

// databaseFor asks ssh which files it reads, since the user's ssh config may name them.
func (k *keyChecker) databaseFor(ctx context.Context, t *Target) ssh.HostKeyCallback {
	options, _ := sshargs.Parse(t.options)
	args := sshargs.Words(slices.DeleteFunc(options, func(o sshargs.Option) bool {
		return o.Flag != 'F' && !o.Sets("UserKnownHostsFile") && !o.Sets("GlobalKnownHostsFile")
	}))
	k.mutex.Lock()
	defer k.mutex.Unlock()
	key := strings.Join(args, "\n")
	database, isKnown := k.databases[key]
	if isKnown {
		return database
	}
	if settings, err := sshSettings(ctx, t, args); err == nil && settings["revokedhostkeys"] == "" {
		files := slices.Concat(filesIn(settings["userknownhostsfile"]), filesIn(settings["globalknownhostsfile"]))
		database, _ = knownhosts.New(files...)
	}
	k.databases[key] = database
	return database
}

// filesIn returns the files that `ssh -G` names and that exist. It does not quote a path with spaces.
func filesIn(paths string) []string {
	return slices.DeleteFunc(append(strings.Fields(paths), paths), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular()
	})
}
