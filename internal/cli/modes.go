package cli

import (
	"context"

	"tf-inventory/internal/output"
)

// mode is a flag that says what the program does.
type mode struct {
	flag, usage string
	// A flag with a value is `--flag VALUE`. With a default too, it is `--flag[=VALUE]`.
	value, byDefault string
	run              func(*command, context.Context) error
}

// everyHost is what --explain has without a value. No host has this name.
const everyHost = "*"

// ansiblesOwnDir is what --install-plugin has without a value: the place where Ansible looks in the user's home.
const ansiblesOwnDir = "*"

// tableMode runs when no flag names a mode.
var tableMode = mode{run: (*command).table}

func modes() []mode {
	return []mode{
		{flag: "list", run: (*command).list,
			usage: "print the inventory as JSON for Ansible"},
		{flag: "host", value: "NAME", run: (*command).host,
			usage: "print one host's variables as JSON"},
		{flag: "graph", run: (*command).graph,
			usage: "print the tree of groups"},
		{flag: "explain", value: "HOST", byDefault: everyHost, run: (*command).explain,
			usage: "say why each resource is or is not a host, or trace one host"},
		{flag: "export", value: "FORMAT", run: (*command).export,
			usage: "print a static inventory or an ssh config"},
		{flag: "check", run: (*command).check,
			usage: "look for problems"},
		{flag: "diff", value: "OTHER", run: (*command).diff,
			usage: "compare with another state, a plan, a config or a static inventory"},
		{flag: "drift", run: (*command).drift,
			usage: "compare the state with the cloud"},
		{flag: "wait", value: "DURATION", byDefault: "5m", run: (*command).wait,
			usage: "wait until every host is ready for Ansible"},
		{flag: "ssh", value: "HOST", run: (*command).ssh,
			usage: "run ssh as Ansible would"},
		{flag: "install-plugin", value: "DIR", byDefault: ansiblesOwnDir, run: (*command).installPlugin,
			usage: "write the Ansible plugin"},
		{flag: "init", run: (*command).initConfig,
			usage: "write a config for this project"},
		{flag: "completion", value: "SHELL", run: (*command).completion,
			usage: "print the completion script for a shell"},
		{flag: "version", run: (*command).version,
			usage: "print the version"},
		{flag: "help", run: (*command).help,
			usage: "print the help"},
	}
}

// modeFlag is a flag that goes only with some modes. The table's mode has the name "".
type modeFlag struct {
	flag  string
	modes []string
}

// changeModes show or use one inventory. The others compare two, or read none.
var changeModes = []string{"", "list", "host", "graph", "explain", "export", "check", "wait", "ssh"}

var modeFlags = []modeFlag{
	{"output", []string{"export"}},
	{"until", []string{"wait"}},
	{"limit", []string{"", "list", "graph", "export", "wait"}},
	{"changes", changeModes},
	{"user", []string{"wait", "ssh"}},
	{"private-key", []string{"wait", "ssh"}},
	{"exact", []string{"diff"}},
	{"from", []string{"init"}},
	{"json", []string{"check", "diff", "drift"}},
}

// choices lists the values of a flag that has a fixed set of them.
func choices(flag string) []string {
	switch flag {
	case "export":
		return output.FormatNames()
	case "connect":
		return []string{"auto", "public", "private", "ipv6"}
	case "until":
		return []string{"port", "login", "ready"}
	case "completion":
		return []string{"bash", "zsh"}
	}
	return nil
}
