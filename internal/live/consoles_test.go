package live

import (
	"slices"
	"strings"
	"testing"
)

const (
	hostKey  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
	otherKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
	begin    = "-----BEGIN SSH HOST KEY KEYS-----\r\n"
	prefix   = "[ 12.4] cloud-init[5]: "
	end      = "-----END SSH HOST KEY KEYS-----\r\n"
)

func TestHostKeysInAConsole(t *testing.T) {
	for console, want := range map[string][]string{
		begin + hostKey + " root@web\r\n" + end:                                   {hostKey},
		otherKey + "\n" + prefix + begin + prefix + hostKey + " x\nnoise\n" + end: {hostKey},
		begin + otherKey + "\n" + end + begin + hostKey + "\n" + end:              {hostKey},
		begin + hostKey + "\n": nil,
		hostKey:                nil,
	} {
		if got := hostKeysIn(console); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", console, got)
		}
	}
}

func FuzzHostKeysIn(f *testing.F) {
	f.Add(begin + hostKey + " root@web\n" + end)
	f.Fuzz(func(t *testing.T, console string) {
		for _, key := range hostKeysIn(console) {
			if len(strings.Fields(key)) != 2 || strings.ContainsAny(key, "\r\n,#") {
				t.Errorf("%q is more than a key", key)
			}
		}
	})
}
