package table

// The providers of Telmate and bpg. Proxmox gives the number of a deleted machine to the next one.
var proxmoxRows = []Row{
	{
		Types:         []string{"proxmox_vm_qemu"},
		Zone:          Paths{"current_node", "target_node"},
		PrivateIP:     Paths{"default_ipv4_address", "ssh_host"},
		IPv6:          Paths{"default_ipv6_address"},
		GuestReported: true,
		StaticIPv4:    Paths{"{{ (ipconfig0 ~ ',ip=').split('ip=')[1].split(',')[0] }}"},
		StaticIPv6:    Paths{"{{ (ipconfig0 ~ ',ip6=').split('ip6=')[1].split(',')[0] }}"},
		Tags:          Paths{"tags"},
		Status:        Paths{"power_state", "vm_state"},
		// "l26" means Linux, but it is also the provider's default.
		OS:         Paths{"{{ qemu_os if qemu_os != 'l26' else none }}", "clone"},
		User:       Paths{"ciuser", "ssh_user"},
		StableID:   idWithoutNode,
		Generation: Paths{"smbios.0.uuid", "network.0.macaddr"},
	},
	{
		Types:         []string{"proxmox_lxc"},
		Name:          Paths{"hostname"},
		Zone:          Paths{"target_node"},
		PrivateIP:     Paths{"network.#.ip"},
		IPv6:          Paths{"network.#.ip6"},
		GuestReported: true,
		Tags:          Paths{"tags"},
		OS:            Paths{`"linux"`},
		StableID:      idWithoutNode,
		Generation:    Paths{"network.0.hwaddr"},
	},
	{
		Types:         []string{"proxmox_lxc_guest"},
		Zone:          Paths{"target_node"},
		PrivateIP:     Paths{"network.#.ipv4_address", "networks.0.*.0.ipv4.#.address"},
		IPv6:          Paths{"network.#.ipv6_address", "networks.0.*.0.ipv6.#.address"},
		GuestReported: true,
		Tags:          Paths{"tags"},
		Status:        Paths{"power_state"},
		OS:            Paths{`"linux"`},
		StableID:      idWithoutNode,
		Generation:    Paths{"network.0.mac", "networks.0.*.0.mac"},
	},
	{
		Types:         []string{"proxmox_virtual_environment_vm"},
		Unless:        isTemplate,
		UnlessReason:  "a template",
		Zone:          Paths{"node_name"},
		PrivateIP:     Paths{"ipv4_addresses.#(uplink by network_interface_names)"},
		IPv6:          Paths{"ipv6_addresses.#(uplink by network_interface_names)"},
		GuestReported: true,
		StaticIPv4:    Paths{"initialization.0.ip_config.#.ipv4.#.address"},
		StaticIPv6:    Paths{"initialization.0.ip_config.#.ipv6.#.address"},
		Tags:          Paths{"tags"},
		Status:        Paths{"started"},
		OS:            Paths{"operating_system.0.type"},
		User:          Paths{"initialization.0.user_account.0.username"},
		Generation:    Paths{"smbios.0.uuid", "network_device.0.mac_address"},
		Joins: []Join{
			{Gives: UserData, From: Paths{"initialization.0.user_data_file_id"}, Hops: proxmoxSnippet},
			{
				Gives: OwnUserData, Exclusive: true,
				From: Paths{"initialization.0.user_data_file_id"}, Hops: proxmoxSnippet,
			},
			{
				Gives: NetworkConfig, Exclusive: true,
				From: Paths{"initialization.0.network_data_file_id"}, Hops: proxmoxSnippet,
			},
		},
	},
	{
		Types:         []string{"proxmox_virtual_environment_container"},
		Unless:        isTemplate,
		UnlessReason:  "a template",
		Name:          Paths{"initialization.0.hostname"},
		Zone:          Paths{"node_name"},
		PrivateIP:     Paths{"ipv4.*(uplink)"},
		IPv6:          Paths{"ipv6.*(uplink)"},
		GuestReported: true,
		StaticIPv4:    Paths{"initialization.0.ip_config.#.ipv4.#.address"},
		StaticIPv6:    Paths{"initialization.0.ip_config.#.ipv6.#.address"},
		Tags:          Paths{"tags"},
		Status:        Paths{"started"},
		OS:            Paths{`"linux"`},
		Generation:    Paths{"network_interface.0.mac_address"},
	},
	{
		// These keep no address.
		Types:        []string{"proxmox_cloned_vm", "proxmox_virtual_environment_cloned_vm"},
		Unless:       isTemplate,
		UnlessReason: "a template",
		Zone:         Paths{"node_name"},
		Tags:         Paths{"tags"},
		Status:       Paths{"started"},
		Generation:   Paths{"network.*.mac_address"},
	},
	{
		// These keep neither an address nor a status.
		Types:        []string{"proxmox_vm", "proxmox_virtual_environment_vm2"},
		ReusesID:     true,
		Unless:       isTemplate,
		UnlessReason: "a template",
		Zone:         Paths{"node_name"},
		Tags:         Paths{"tags"},
	},
}

const isTemplate = "template | default(false) is true"

// Telmate's id is NODE/qemu/NUMBER, and changes when the machine migrates.
var idWithoutNode = Paths{"{{ id.split('/')[-1] }}"}

var proxmoxSnippet = []Hop{
	{Types: []string{"proxmox_virtual_environment_file"}, Key: Paths{"id"}, Value: Paths{"source_raw.0.data"}},
}
