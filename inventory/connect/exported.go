package connect

import (
	"regexp"
	"strings"
	"sync"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/sshargs"
)

// This file reads back what routevars.go and hop.go write, so that an export can become a config again.

// IsExported reports whether a variable carries a route or guards it. A config makes those anew.
func IsExported(v ansible.Variable) bool {
	return CarriesRoute(v) || v.Name == controlPathVar && strings.Contains(v.Text(), argsMark)
}

// exportedLogin matches the hop's user, port and key, each of which is plain text or other choices, and its address.
var exportedLogin = sync.OnceValue(func() *regexp.Regexp {
	const value = `\[(?:'([^']*)'|.*?)\], `
	return regexp.MustCompile(`_choices in \[` + value + value + value + `.*?\{% set _hop %\} (\S+)`)
})

// ExportedHop returns the bastion of an exported route with the settings that are plain text, or nil.
func ExportedHop(v ansible.Variable) *sshargs.Hop {
	match := exportedLogin().FindStringSubmatch(v.Text())
	if !CarriesRoute(v) || match == nil {
		return nil
	}
	return &sshargs.Hop{User: match[1], Port: match[2], KeyFile: match[3], Host: match[4]}
}

// ExportedHostKeys returns the value of `host_keys` that gives an exported route, or "".
func ExportedHostKeys(v ansible.Variable) string {
	switch {
	case !CarriesRoute(v) || !strings.Contains(v.Text(), "HostKeyAlias="):
		return ""
	case strings.Contains(v.Text(), "StrictHostKeyChecking=accept-new"):
		return "pin"
	}
	return "strict"
}
