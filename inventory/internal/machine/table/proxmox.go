package machine

// The providers of Telmate and bpg. The configured static address stands in when the guest reports none.
var proxmoxRows = []row{
	{
		types:         []string{"proxmox_vm_qemu"},
		zone:          paths{"current_node", "target_node"},
		privateIP:     paths{"default_ipv4_address", "ssh_host", "{{ (ipconfig0 ~ ',ip=').split('ip=')[1].split(',')[0] }}"},
		ipv6:          paths{"default_ipv6_address", "{{ (ipconfig0 ~ ',ip6=').split('ip6=')[1].split(',')[0] }}"},
		guestReported: true,
		tags:          paths{"tags"},
		status:        paths{"power_state", "vm_state"},
		user:          paths{"ciuser", "ssh_user"},
	},
	{
		types:         []string{"proxmox_lxc"},
		name:          paths{"hostname"},
		zone:          paths{"target_node"},
		privateIP:     paths{"network.#.ip"},
		ipv6:          paths{"network.#.ip6"},
		guestReported: true,
		tags:          paths{"tags"},
	},
	{
		types:         []string{"proxmox_lxc_guest"},
		zone:          paths{"target_node"},
		privateIP:     paths{"network.#.ipv4_address", "networks.0.@values.#.0.ipv4.#.address"},
		ipv6:          paths{"network.#.ipv6_address", "networks.0.@values.#.0.ipv6.#.address"},
		guestReported: true,
		tags:          paths{"tags"},
		status:        paths{"power_state"},
	},
	{
		types:         []string{"proxmox_virtual_environment_vm"},
		unless:        isTemplate,
		unlessReason:  "a template",
		zone:          paths{"node_name"},
		privateIP:     paths{"ipv4_addresses by network_interface_names", "initialization.0.ip_config.#.ipv4.#.address"},
		ipv6:          paths{"ipv6_addresses by network_interface_names", "initialization.0.ip_config.#.ipv6.#.address"},
		guestReported: true,
		tags:          paths{"tags"},
		status:        paths{"started"},
		user:          paths{"initialization.0.user_account.0.username"},
	},
	{
		types:         []string{"proxmox_virtual_environment_container"},
		unless:        isTemplate,
		unlessReason:  "a template",
		name:          paths{"initialization.0.hostname"},
		zone:          paths{"node_name"},
		privateIP:     paths{"ipv4.@values by ipv4.@keys", "initialization.0.ip_config.#.ipv4.#.address"},
		ipv6:          paths{"ipv6.@values by ipv6.@keys", "initialization.0.ip_config.#.ipv6.#.address"},
		guestReported: true,
		tags:          paths{"tags"},
		status:        paths{"started"},
	},
	{
		// These keep no address.
		types:        []string{"proxmox_vm", "proxmox_virtual_environment_vm2", "proxmox_cloned_vm", "proxmox_virtual_environment_cloned_vm"},
		unless:       isTemplate,
		unlessReason: "a template",
		zone:         paths{"node_name"},
		tags:         paths{"tags"},
		status:       paths{"started"},
	},
}

const isTemplate = "template | default(false) is true"
