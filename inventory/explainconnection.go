package inventory

import (
	"cmp"
	"slices"
)

// explainConnection says how Ansible connects to a host, and where each setting comes from.
func (inv *Inventory) explainConnection(h *Host) []Cause {
	c := inv.Connection(h)
	var causes []Cause
	add := func(subject string, s Setting, otherwise string) {
		cause := Cause{Subject: subject, Value: cmp.Or(s.Text, otherwise), Because: cmp.Or(s.Origin, "not set")}
		if s.IsUnknown {
			cause.Value, cause.Failed = "only Ansible can tell", true
		}
		if s.isSet() || otherwise != "" {
			causes = append(causes, cause)
		}
	}
	add("type", c.Plugin, "")
	if c.Address.from.isFile || c.Address.written.Name != hostVar {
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
	causes = append(causes, c.explainRoute())
	if c.HostKey != nil {
		causes = append(causes, c.HostKey.explain())
	} else {
		add("key checking", c.KeyChecking, "")
	}
	for _, doubt := range slices.Compact(c.AllDoubts()) {
		causes = append(causes, Cause{Subject: "unknown", Value: doubt, Failed: true})
	}
	return causes
}

func (c Connection) explainRoute() Cause {
	if c.Jump != nil {
		through := c.Jump.Destination()
		if c.Jump.Port != "" {
			through += " port " + c.Jump.Port
		}
		if c.Jump.KeyFile != "" {
			through += " key " + c.Jump.KeyFile
		}
		return Cause{Subject: "route", Value: "through " + through, Because: "bastion " + c.Jump.Host}
	}
	for _, own := range []Setting{c.SSHArgs, c.CommonArgs, c.ExtraArgs} {
		if own.sets("ProxyCommand", "ProxyJump") {
			return Cause{Subject: "route", Value: "through a proxy", Because: own.Origin}
		}
	}
	return Cause{Subject: "route", Value: "direct"}
}

func (k *HostKey) explain() Cause {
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
