package report

import (
	"cmp"
	"slices"

	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// explainConnection says how Ansible connects to a host, and where each setting comes from.
func explainConnection(c connect.Connection) []Cause {
	var causes []Cause
	add := func(subject string, s connect.Setting, otherwise string) {
		cause := Cause{Subject: subject, Value: cmp.Or(s.Text, otherwise), Because: cmp.Or(s.Origin, "not set")}
		if s.IsUnknown {
			cause.Value, cause.Failed = "only Ansible can tell", true
		}
		if s.IsSet() || otherwise != "" {
			causes = append(causes, cause)
		}
	}
	add("type", c.Plugin, "")
	if c.Address.IsInFile() || c.Address.Written.Name != inventory.HostVar {
		add("address", c.Address, "")
	}
	if !c.UsesSSH() {
		add("port", c.Port, c.Port.Text)
		return causes
	}
	const byDefault = "ssh's default"
	add("user", c.User, byDefault)
	add("port", c.Port, byDefault)
	add("key", c.KeyFile, byDefault)
	add("ssh_args", c.SSHArgs, "")
	add("common args", c.CommonArgs, "")
	add("extra args", c.ExtraArgs, "")
	causes = append(causes, explainRoute(c))
	if c.HostKey != nil {
		causes = append(causes, explainHostKey(c.HostKey))
	} else {
		add("key checking", c.KeyChecking, "")
	}
	for _, unknown := range slices.Compact(c.Unknowns) {
		causes = append(causes, Cause{Subject: "unknown", Value: unknown.Subject, Failed: true})
	}
	for _, path := range c.Vaults {
		causes = append(causes, Cause{Subject: "not read", Value: path, Because: "only Ansible can open a vault"})
	}
	return causes
}

func explainRoute(c connect.Connection) Cause {
	if c.Jump != nil {
		return Cause{Subject: "route", Value: "through " + c.Jump.String(), Because: "bastion " + c.Jump.Host}
	}
	for _, own := range []connect.Setting{c.SSHArgs, c.CommonArgs, c.ExtraArgs} {
		if own.Sets("ProxyCommand", "ProxyJump") {
			return Cause{Subject: "route", Value: "through a proxy", Because: own.Origin}
		}
	}
	return Cause{Subject: "route", Value: "direct"}
}

func explainHostKey(k *connect.HostKey) Cause {
	cause := Cause{Subject: "host key", Value: "under " + cmp.Or(k.Alias, "its address")}
	switch {
	case len(k.Known) > 0:
		cause.Because = "host_keys; the state has the key"
	case k.IsStrict:
		cause.Because = "host_keys: strict; it must be in known_hosts"
	default:
		cause.Because = "host_keys: pin; learnt at first contact"
	}
	return cause
}
