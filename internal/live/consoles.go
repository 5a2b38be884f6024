package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"tf-inventory/inventory"
)

// ReadHostKeys gives each running host that has no known key those that cloud-init printed on its serial console.
// The timeout is for each console, since the clouds' rate limits make a large fleet take long.
func (c *Clouds) ReadHostKeys(ctx context.Context, hosts []*inventory.Host) error {
	return each(ctx, hosts, func(ctx context.Context, h *inventory.Host) error {
		facts := h.Facts()
		owner := c.cloudOf(facts.Type)
		if owner == nil || facts.ID == "" || h.IsStopped() || len(h.Machine.HostKeys()) > 0 {
			return nil
		}
		return c.within(ctx, func(ctx context.Context) (err error) {
			if h.Machine.ConsoleKeys, err = owner.hostKeys(ctx, facts); err != nil {
				return fmt.Errorf("reading the serial console of %s: %w", h.Name, err)
			}
			return nil
		})
	})
}

// hostKeysIn returns the keys of the last whole block, each as "TYPE BASE64". They are written anew from their parsed
// form, so that nothing else of the console can come along. The users' keys, which it shows too, are outside the block.
func hostKeysIn(console string) []string {
	var keys, block []string
	isInBlock := false
	for line := range strings.Lines(console) {
		switch {
		case strings.Contains(line, "-----BEGIN SSH HOST KEY KEYS-----"):
			block, isInBlock = nil, true
		case strings.Contains(line, "-----END SSH HOST KEY KEYS-----") && isInBlock:
			keys, isInBlock = block, false
		case isInBlock:
			if key := keyIn(line); key != "" && !slices.Contains(block, key) {
				block = append(block, key)
			}
		}
	}
	return keys
}

// keyIn passes over a prefix such as a time and a program's name.
func keyIn(line string) string {
	words := strings.Fields(line)
	for i := 1; i < len(words); i++ {
		key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(words[i-1] + " " + words[i]))
		if _, isCertificate := key.(*ssh.Certificate); err == nil && !isCertificate {
			return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
		}
	}
	return ""
}
