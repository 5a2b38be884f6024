package builtin

import (
	"slices"
	"strings"
)

// WhyUnsupported explains the absence of a function that Ansible has, or returns "".
func WhyUnsupported(noun, name string) string {
	const (
		elsewhere = "use it in the playbook or in `vars`"
		outside   = "rules read no files, environment or clock and run no commands; " + elsewhere
	)
	for _, row := range []struct{ noun, names, why string }{
		{"function", "lookup query q now", outside},
		{"filter", "expanduser expandvars fileglob realpath", outside},
		{"test", `directory is_dir exists file is_file link is_link link_exists mount is_mount
			same_file is_same_file vaulted_file`, outside},
		{"filter", "password_hash vault unvault urlize", elsewhere},
		{"function", "lipsum cycler joiner namespace", elsewhere},
		{"filter", "json_query community.general.json_query",
			"selectattr and map(attribute=...) can pick the same values"},
		{"test", `changed change failed failure finished started reachable unreachable skipped skip
			succeeded success successful timedout`, "it is about the result of a task, and an inventory has none"},
	} {
		if row.noun == noun && slices.Contains(strings.Fields(row.names), name) {
			return row.why
		}
	}
	return ""
}
