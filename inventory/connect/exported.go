package connect

import (
	"regexp"
	"strings"
	"sync"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
)

// This file reads back what routevars.go and hop.go write, so that an export can become a config again.

// IsExported reports whether a variable carries a route or guards it. A config makes those anew.
func IsExported(v ansible.Variable) bool {
	return CarriesRoute(v) || v.Name == controlPathVar && strings.Contains(v.Text(), argsMark)
}

// plainSetting matches the start of a Jinja variable of the hop, up to its first tag.
var plainSetting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{% set (_\w+) %\}([^{]*)`) })

// ExportedHop returns the bastion of an exported route with the settings that are plain text, or nil.
func ExportedHop(v ansible.Variable) *sshargs.Hop {
	settings := map[string]string{}
	for _, match := range plainSetting().FindAllStringSubmatch(v.Text(), -1) {
		settings[match[1]] += match[2]
	}
	command, _ := shellwords.Split(settings["_ssh"], false)
	if !CarriesRoute(v) || len(command) == 0 {
		return nil
	}
	return &sshargs.Hop{Host: command[0], User: settings["_user"], Port: settings["_port"], KeyFile: settings["_key"]}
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
