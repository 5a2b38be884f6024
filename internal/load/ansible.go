package load

import (
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// withAnsible completes the settings with what Ansible reads besides the inventory.
func withAnsible(settings inventory.Config, _ *config.Config, _ Request) inventory.Config {
	if settings.Bastion == nil {
		return settings
	}
	// The bastion's variable replaces the arguments in Ansible's own settings, so it must carry them.
	// They go first, because `vars` outranks them.
	if args := ansible.LoadConfig().Get(ansible.SSHCommonArgs).Text; args != "" {
		own := inventory.Var{Name: "ansible_ssh_common_args", JSON: rawjson.Quote(args), Trusted: true}
		settings.Vars = slices.Concat([]inventory.Var{own}, settings.Vars)
	}
	return settings
}
