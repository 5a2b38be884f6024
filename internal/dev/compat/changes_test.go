package compat

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// changes are the deliberate differences from the release, each under a comment that says why. For example:
//
//	{commands: `--check --json`, old: `"old_code"`, new: `"new_code"`},
//	{commands: `^bastion.* --list`, ignore: ` -o ControlPath=\S+`},
//	{commands: `^live-off.yml --(list|export)`, exit: new(1), ignore: everything},
var changes = []change{
	// The route is in ansible_ssh_args, and leaves ansible_ssh_common_args to the user.
	{commands: routed + ` --(list|host)`, ignore: `,"(` + routeVariables + `)":("(\\.|[^"\\])*"|true)`},
	{commands: routed + ` --export yaml`, ignore: `(?m)^      (` + routeVariables + `): .*\n`},
	{commands: routed + ` --export ini`, ignore: `(?m) (` + routeVariables + `)=.*$`},
	// The ssh config keeps the sockets of two machines apart, and `pin` counts a key that is known for the address.
	{commands: routed + ` --export ssh-config`, ignore: `(?m)^  (ControlPath ~|KnownHostsCommand=/bin/sh ).*\n`},
	// What every run warns of fails --check. These were advice there.
	{commands: `^((keys-)?clouds|cloud-terraform|bastion-sources).yml --check`, exit: new(2), ignore: everything},
	// Every run warns of the hosts that have no address, in one finding.
	{commands: `^(ipv6|public).yml --(list|graph|explain$|export (yaml|ssh-config))`, warns: new(true)},
	{commands: `^(ipv6|public).yml --check --json`, ignore: everything},
	// Likely machines of an unknown type draw a warning.
	{commands: `^cloud-terraform.yml`, warns: new(true)},
	// --diff of a state compares variables, and takes --exact.
	{commands: `^rules.yml --diff later.tfstate --json`, ignore: everything},
	{commands: `^defaults.yml --diff later.tfstate --exact`, exit: new(2), warns: new(false), ignore: everything},
	// An INI export that would lose a variable is an error.
	{commands: `^(vars|rules).yml --export ini`, exit: new(1), ignore: everything},
	// A second name for a machine has a code of its own.
	{commands: `^live.* --check --json`, old: `"shared_address"`, new: `"alias"`},
	// A state that was never applied is an error, and so is the plan of a first apply.
	{commands: `^(empty.yml|plan.json) --(list|export)`, exit: new(1), ignore: everything},
	{commands: `^empty.yml --(graph|explain)`, warns: new(true)},
	{commands: `^empty.yml --check`, ignore: everything},
	// Only a group that scales by itself draws members_will_change.
	{commands: `^live-off.yml --check --json`, ignore: `(?s),\s*"advice": ?\[.*\]`},
	// With live, an output has a machine's present address, or none if the machine is gone.
	{commands: live + ` --(list|export)`, old: `(out-moved\W+)203.0.113.91`, new: `${1}203.0.113.191`},
	{commands: live + ` --(list|export ini)`, old: `(out-gone\W+)203.0.113.92`, new: `$1`},
	{commands: live + ` --export yaml`, old: `out-gone"?: "?203.0.113.92"?`, new: `out-gone: ""`},
}

const (
	routed         = `^(.*bastion.*|keys-.*|sources|site/.*).yml`
	live           = `^live(-sources|-bastion)?.yml`
	routeVariables = `ansible_(ssh_args|ssh_common_args|control_path|ssh_host_key_checking)`
)

// upgradeSteps has the line that CHANGELOG.md asks for in each config that is an error now. With it, the config must
// give what the release gave.
var upgradeSteps = map[string]string{
	"clouds.yml":      "allow: [withheld_label]",
	"keys-clouds.yml": "allow: [withheld_label]",
}

// everything, as a change's ignore, leaves the whole of standard output uncompared.
const everything = `(?s).+`

// A change says how some commands differ from the record. Its patterns are regular expressions.
type change struct {
	commands string
	// The pattern old is replaced with new in the recorded output.
	old, new string
	// The pattern ignore is removed from both outputs.
	ignore string
	// exit and warns, unless they are nil, replace the recorded values.
	exit  *int
	warns *bool
	// otherHosts says that hosts, addresses or groups changed, so --diff with a stored export may find a difference.
	otherHosts bool
}

func (c change) covers(command string) bool {
	return regexp.MustCompile(c.commands).MatchString(command)
}

// compareResults returns the first difference from the release that no change states.
func compareResults(command string, want, got result, changes []change) error {
	// No change excuses these two: users' known_hosts files have the names, and a secret must stay out.
	if strings.HasSuffix(command, "--export ssh-config") && got.Exit == 0 {
		if err := compareKeyNames(want.Stdout, got.Stdout); err != nil {
			return err
		}
	}
	if strings.Count(got.Stdout, secret) > strings.Count(want.Stdout, secret) {
		return fmt.Errorf("it shows the secret %q, which the release kept back", secret)
	}
	for _, c := range changes {
		if c.covers(command) {
			c.apply(&want, &got)
		}
	}
	if got.Exit != want.Exit {
		return fmt.Errorf("exit %d, but the release gave %d", got.Exit, want.Exit)
	}
	if got.Exit == 0 && got.Warns != want.Warns {
		return fmt.Errorf("warns: %t, but in the release: %t", got.Warns, want.Warns)
	}
	return compareOutput(command, want.Stdout, got.Stdout)
}

func (c change) apply(want, got *result) {
	if c.old != "" {
		want.Stdout = regexp.MustCompile(c.old).ReplaceAllString(want.Stdout, c.new)
	}
	if c.ignore != "" {
		ignored := regexp.MustCompile(c.ignore)
		want.Stdout, got.Stdout = ignored.ReplaceAllString(want.Stdout, ""), ignored.ReplaceAllString(got.Stdout, "")
	}
	if c.exit != nil {
		want.Exit = *c.exit
	}
	if c.warns != nil {
		want.Warns = *c.warns
	}
}

// compareKeyNames checks that each host of the release's ssh config has the name that its key was pinned under.
func compareKeyNames(wantConfig, gotConfig string) error {
	want, got := keyNames(wantConfig), keyNames(gotConfig)
	for _, host := range slices.Sorted(maps.Keys(want)) {
		if got[host] != want[host] {
			return fmt.Errorf("the key of %s is named %q, but the release pinned it as %q", host, got[host], want[host])
		}
	}
	return nil
}

func keyNames(sshConfig string) map[string]string {
	names := map[string]string{}
	host := ""
	for line := range strings.Lines(sshConfig) {
		keyword, value, _ := strings.Cut(strings.Replace(strings.TrimSpace(line), "=", " ", 1), " ")
		switch keyword {
		case "Host":
			host = value
		case "HostKeyAlias":
			names[host] = value
		}
	}
	return names
}

func TestOnlyAStatedChangePasses(t *testing.T) {
	const command, config = "a.yml --export ssh-config", "Host a\n  Port 22\n  HostKeyAlias=tf-a-1\n"
	edited := func(old, new string) result { return result{Stdout: strings.Replace(config, old, new, 1)} }
	for name, c := range map[string]struct {
		got    result
		change change
		passes bool
	}{
		"replaced":         {edited("22", "23"), change{old: `22`, new: `23`}, true},
		"replaced wrongly": {edited("22", "24"), change{old: `22`, new: `23`}, false},
		"another command":  {edited("22", "23"), change{commands: `^b`, old: `22`, new: `23`}, false},
		"ignored":          {edited("22", "23"), change{ignore: `Port \d+`}, true},
		"a stated failure": {result{Exit: 1}, change{exit: new(1), ignore: everything}, true},
		"a failure":        {result{Exit: 1}, change{ignore: everything}, false},
		"a stated warning": {result{Warns: true, Stdout: config}, change{warns: new(true)}, true},
		"a warning":        {result{Warns: true, Stdout: config}, change{}, false},
		"a key's name":     {edited("tf-a-1", "tf-a-2"), change{ignore: everything}, false},
		"a secret":         {edited("22", secret), change{ignore: everything}, false},
	} {
		err := compareResults(command, result{Stdout: config}, c.got, []change{c.change})
		if (err == nil) != c.passes {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
