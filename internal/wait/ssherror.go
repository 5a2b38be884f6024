package wait

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"
)

// ErrLoginRefused is in the Problem of a target whose sshd, or whose bastion, does not let the user in.
var ErrLoginRefused = errors.New("the login is refused")

var (
	errChangedKey = errors.New("its host key has changed, so another machine may be at this address")
	errRevokedKey = errors.New("its host key is revoked")
	errUnknownKey = errors.New("its host key is not known, and checking is strict; see --export known-hosts")
	// errUnconfirmedKey is a key about which ssh would ask on a terminal.
	errUnconfirmedKey = errors.New("its host key is not known; set `host_keys: pin`, or log in once by hand")
	errBadOption      = errors.New("ssh does not take its options")
	errUnreached      = errors.New("ssh cannot connect")
)

// sshError is a failure of the program ssh, in one line.
type sshError struct {
	text string
	// kind is one of the errors above, or nil.
	kind error
	// isFromProxy is set if ssh never heard from the host, so that what was said is about a jump host.
	isFromProxy bool
	// takesPassword is set for a refusal by a server that would take a password.
	takesPassword bool
}

func (e *sshError) Error() string { return e.text }
func (e *sshError) Unwrap() error { return e.kind }

// orHopeless leaves a refused login and an unknown failure to be tried again.
func (e *sshError) orHopeless() error {
	if e.kind == nil || errors.Is(e.kind, ErrLoginRefused) || errors.Is(e.kind, errUnreached) {
		return e
	}
	return hopelessError{e}
}

var refusalLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`.*Permission denied \(.*|Too many authentication failures`)
})

// keyFaultLine finds what ssh says of a key file that it goes on without.
var keyFaultLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(Load key "|no such identity: |Identity file .* not accessible)[^\r\n]*`)
})

// describeSSHError reads what ssh said. Its exit code is 255 for every failure.
func describeSSHError(prefix, stderr string) *sshError {
	e := &sshError{isFromProxy: containsAny(stderr, "kex_exchange_identification", "Connection closed by UNKNOWN")}
	// With StrictHostKeyChecking=no, ssh prints its warning about a key and goes on.
	refusesKey := strings.Contains(stderr, "Host key verification failed")
	refusal := refusalLine().FindString(stderr)
	switch {
	case refusesKey && strings.Contains(stderr, "REVOKED HOST KEY"):
		e.kind = errRevokedKey
	case refusesKey && containsAny(stderr, "IDENTIFICATION HAS CHANGED", "differs from the key for the IP"):
		e.kind = errChangedKey
	case refusesKey && strings.Contains(stderr, "requested strict checking"):
		e.kind = errUnknownKey
	case refusesKey:
		e.kind = errUnconfirmedKey
	case refusal != "":
		keyFault := keyFaultLine().FindString(stderr)
		e.kind, e.text = ErrLoginRefused, prefix+strings.TrimSpace(shortened(refusal)+" "+shortened(keyFault))
		e.takesPassword = containsAny(refusal, "password", "keyboard-interactive")
	case containsAny(stderr, "Bad configuration option", "command-line line 0", "usage: ssh"):
		first, _, _ := strings.Cut(stderr, "\n")
		e.kind, e.text = errBadOption, prefix+shortened(first)
	case containsAny(stderr, "connect to host", "Could not resolve hostname"):
		e.kind, e.text = errUnreached, prefix+lastWords(stderr)
	default:
		e.text = prefix + lastWords(stderr)
	}
	if e.text == "" {
		e.text = prefix + e.kind.Error()
	}
	return e
}

// lastWords prefers the line before a bare "Connection closed", since that has the cause.
func lastWords(stderr string) string {
	last := ""
	for line := range strings.Lines(stderr) {
		line = strings.TrimSpace(line)
		isEcho := last != "" && containsAny(line, "Connection closed by", "stdio forwarding failed")
		if line != "" && !isEcho && !strings.HasPrefix(line, "Warning: Permanently added") {
			last = strings.TrimPrefix(line, "ssh: ")
		}
	}
	return shortened(cmp.Or(last, "it ended without a word"))
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// shortened keeps a host's own words to the length of a message.
func shortened(text string) string { return lo.Ellipsis(strings.TrimSpace(text), 200) }
