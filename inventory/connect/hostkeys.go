package connect

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"slices"
	"strings"

	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
)

// HostKey says which key a host must show.
type HostKey struct {
	// Alias is the name under which known_hosts has the key. It is "" for a host with no id, whose key goes by address.
	Alias string
	// Known are the public keys that the state has, each as "TYPE BASE64".
	Known []string
	// IsStrict is set if a key that is not known is refused, and not learnt.
	IsStrict bool

	options []string
}

// KeyAlias returns a name that stays with the host's machine for its life and never passes to another, or "".
func KeyAlias(h *inventory.Host) string {
	if h.Machine == nil {
		return ""
	}
	identity := h.Machine.KeyIdentity()
	if identity == "" {
		return ""
	}
	provider, _, _ := strings.Cut(identity, " ")
	digest := sha256.Sum256([]byte(identity))
	if strings.Trim(provider, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		provider = "machine"
	}
	return "tf-" + provider + "-" + hex.EncodeToString(digest[:10])
}

// KnownKeys returns the public host keys that are known for the host's machine, each as "TYPE BASE64".
func KnownKeys(h *inventory.Host) []string {
	if h.Machine == nil {
		return nil
	}
	return append(h.Machine.HostKeys(), h.Machine.ConsoleKeys...)
}

// newHostKey returns nil if the config leaves host keys to ssh.
func newHostKey(mode string, h *inventory.Host, c Connection) *HostKey {
	if mode == "" {
		return nil
	}
	key := &HostKey{Alias: KeyAlias(h), Known: KnownKeys(h)}
	key.IsStrict = mode == "strict" || len(key.Known) > 0
	add := func(option string) { key.options = append(key.options, "-o", option) }
	if key.Alias != "" {
		add("HostKeyAlias=" + key.Alias)
		add("CheckHostIP=no")
	}
	if key.IsStrict {
		add("StrictHostKeyChecking=yes")
	} else {
		add("StrictHostKeyChecking=accept-new")
	}
	if len(key.Known) > 0 {
		// One key is enough, since ssh asks the server for the kind that it knows. An Ed25519 key is the shortest.
		shortest := slices.MinFunc(key.Known, func(a, b string) int { return len(a) - len(b) })
		add("KnownHostsCommand=/bin/echo %H " + shortest)
	}
	if c.forgetsKeys() {
		add("UserKnownHostsFile=~/.ssh/known_hosts")
	}
	return key
}

func (c Connection) usersOptions() []sshargs.Option {
	options, _ := sshargs.Parse(slices.Concat(c.SSHArgs.words(), c.CommonArgs.words(), c.ExtraArgs.words()))
	return options
}

// forgetsKeys reports whether the user's arguments send the keys that ssh learns nowhere.
func (c Connection) forgetsKeys() bool {
	file := strings.Trim(sshargs.First(c.usersOptions(), "UserKnownHostsFile"), `"`)
	return file == os.DevNull || file == "none"
}

// AcceptsAnyKey reports whether the user's settings let a stranger's key pass.
func (c Connection) AcceptsAnyKey() bool {
	checking := strings.ToLower(sshargs.First(c.usersOptions(), "StrictHostKeyChecking"))
	return !c.checksKeys() || c.forgetsKeys() || slices.Contains([]string{"no", "off", "false"}, checking)
}
