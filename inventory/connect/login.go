package connect

import (
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/inventory"
)

// Login has the secrets with which Ansible logs in to a host. They are for --wait and --ssh, and are never shown.
type Login struct {
	// PrivateKey is the text of a key, which Ansible uses instead of the key file.
	PrivateKey, Passphrase Setting
	// HasPassword is set if Ansible has a password, or asks for one.
	HasPassword bool
	// MayBeHidden is set if the host has a file that cannot be read here, such as a vault.
	MayBeHidden bool
}

// LoginOf returns the secrets for a host.
func (all *Connections) LoginOf(h *inventory.Host) Login {
	s := all.settingsOf(h)
	return Login{
		PrivateKey:  s.get(ansible.PrivateKey),
		Passphrase:  s.get(ansible.PrivateKeyPassphrase),
		HasPassword: s.get(ansible.Password).IsSet() || ansible.IsTrue(s.get(ansible.AskPass).Text),
		MayBeHidden: slices.ContainsFunc(s.layers, func(l ansible.Layer) bool { return len(l.Unread) > 0 }),
	}
}

// HasUnknownRoute reports whether the user's own route is a template that only Ansible can fill in. Dialled without it,
// a private address would lead to some machine of the local network.
func (c Connection) HasUnknownRoute() bool {
	isRoute := func(s Setting) bool { return s.IsUnknown && s.Sets("ProxyCommand", "ProxyJump") }
	return c.Jump == nil && slices.ContainsFunc([]Setting{c.SSHArgs, c.CommonArgs, c.ExtraArgs}, isRoute)
}

// CheckFiles fails if a file that has settings for the hosts is past a limit.
func (all *Connections) CheckFiles(hosts ...*inventory.Host) error {
	if err := all.files().config.PastLimit(); err != nil {
		return err
	}
	for _, h := range hosts {
		if err := all.settingsOf(h).layers.PastLimit(); err != nil {
			return err
		}
	}
	return nil
}
