package machine

// Hypervisors do not say whether an address is public, so theirs count as private.
var onPremisesRows = []row{
	{
		// Its tags are ids, which would make groups with meaningless names.
		types:         []string{"vsphere_virtual_machine"},
		privateIP:     paths{"default_ip_address", "guest_ip_addresses", "network_interface.#.ipv4_address"},
		ipv6:          paths{"guest_ip_addresses"},
		guestReported: true,
		status:        paths{"power_state"},
	},
	{
		// From version 0.9 `id` is a number that changes with each start, and addresses are in a data source.
		types:         []string{"libvirt_domain"},
		id:            paths{"uuid", "id"},
		privateIP:     paths{"network_interface.#.addresses"},
		ipv6:          paths{"network_interface.#.addresses"},
		guestReported: true,
		status:        paths{"running"},
		joins: []join{{gives: PrivateIP, byName: true, from: paths{"uuid", "id", "name"}, hops: []hop{{
			types: []string{"data.libvirt_domain_interface_addresses"},
			key:   paths{"id", "domain"}, value: paths{"interfaces.#.addrs.#.addr by interfaces.#.name"},
		}}}},
	},
	{
		types:         []string{"nutanix_virtual_machine"},
		publicIP:      paths{"nic_list_status.#.floating_ip"},
		privateIP:     paths{"nic_list_status.#.ip_endpoint_list.#.ip", "nic_list.#.ip_endpoint_list.#.ip"},
		guestReported: true,
		labels:        paths{"categories"},
		status:        paths{"power_state"},
	},
	{
		types: []string{"nutanix_virtual_machine_v2"},
		privateIP: paths{
			"nics.#.nic_network_info.#.virtual_ethernet_nic_network_info.#.ipv4_config.#.ip_address.#.value",
			"nics.#.network_info.#.ipv4_config.#.ip_address.#.value",
			"nics.#.nic_network_info.#.virtual_ethernet_nic_network_info.#.ipv4_info.#.learned_ip_addresses.#.value",
			"nics.#.network_info.#.ipv4_info.#.learned_ip_addresses.#.value",
		},
		guestReported: true,
		status:        paths{"power_state"},
	},
	{
		// Its `user` runs the container's process and is no login.
		types:     []string{"docker_container"},
		optIn:     true,
		privateIP: paths{"network_data.#.ip_address", "ip_address"},
		ipv6:      paths{"network_data.#.global_ipv6_address"},
		labels:    paths{"labels"},
	},
}
