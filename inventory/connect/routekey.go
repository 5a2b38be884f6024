package connect

import (
	"slices"
	"strings"

	"tf-inventory/internal/sshargs"
)

// routeKeywords are the options of ssh that choose the way to an address. So may the file of -F.
var routeKeywords = []string{"ProxyCommand", "ProxyJump", "HostName", "Port", "BindAddress", "BindInterface"}

// RouteKey is equal for two hosts that are reached by the same way: through one bastion, through one proxy of the
// user's, or directly. isKnown is false if only Ansible can tell.
func (c Connection) RouteKey() (key string, isKnown bool) {
	if c.Jump != nil {
		return c.Jump.Host + " " + c.Jump.Address, true
	}
	var parts []string
	for _, setting := range []Setting{c.SSHArgs, c.CommonArgs, c.ExtraArgs} {
		if setting.IsUnknown {
			return "", false
		}
		options, _ := sshargs.Parse(setting.words())
		for _, option := range options {
			if slices.ContainsFunc(routeKeywords, option.Sets) || option.Flag == 'F' {
				parts = append(parts, option.Value)
			}
		}
	}
	return strings.Join(parts, " "), true
}
