package machine

// Clouds that share their shape with no other.
var cloudRows = []row{
	{
		types:     []string{"oci_core_instance"},
		name:      paths{"display_name"},
		zone:      paths{"availability_domain"},
		publicIP:  paths{"public_ip"},
		privateIP: paths{"private_ip"},
		labels:    paths{"freeform_tags"},
		status:    paths{"state"},
	},
	{
		types:     []string{"alicloud_instance"},
		name:      paths{"instance_name", "host_name"},
		zone:      paths{"availability_zone"},
		publicIP:  paths{"public_ip"},
		privateIP: paths{"private_ip", "primary_ip_address"},
		ipv6:      paths{"ipv6_addresses"},
		labels:    paths{"tags"},
		status:    paths{"status"},
		joins: []join{{gives: PublicIP, wins: true, from: paths{"id", "network_interface_id"}, hops: []hop{
			{types: []string{"alicloud_eip_association"}, key: paths{"instance_id"}, value: paths{"allocation_id"}},
			{types: []string{"alicloud_eip_address", "alicloud_eip"}, key: paths{"id"}, value: paths{"ip_address"}},
		}}},
	},
	{
		types: []string{"ibm_is_instance"},
		zone:  paths{"zone"},
		privateIP: paths{
			"primary_network_interface.#.primary_ip.#.address", "primary_network_attachment.#.primary_ip.#.address",
			"primary_network_interface.#.primary_ipv4_address",
		},
		tags:   paths{"tags"},
		status: paths{"status"},
		joins: []join{{
			gives: PublicIP, wins: true,
			from: paths{"primary_network_interface.#.id", "primary_network_attachment.#.virtual_network_interface.#.id", "network_interfaces.#.id"},
			hops: []hop{{
				types: []string{"ibm_is_instance_network_interface_floating_ip", "ibm_is_virtual_network_interface_floating_ip", "ibm_is_floating_ip"},
				key:   paths{"network_interface", "virtual_network_interface", "target"}, value: paths{"address"}, movable: true,
			}},
		}},
	},
	{
		types:     []string{"ibm_compute_vm_instance", "ibm_compute_bare_metal"},
		name:      paths{"hostname"},
		zone:      paths{"datacenter"},
		publicIP:  paths{"ipv4_address", "public_ipv4_address"},
		privateIP: paths{"ipv4_address_private", "private_ipv4_address"},
		ipv6:      paths{"ipv6_address"},
		tags:      paths{"tags"},
	},
	{
		types:    []string{"ionoscloud_server", "ionoscloud_vcpu_server", "ionoscloud_cube_server"},
		zone:     paths{"availability_zone"},
		eitherIP: paths{"primary_ip", "nic.#.ips"},
		ipv6:     paths{"nic.#.ipv6_ips"},
		labels:   paths{"label"},
		status:   paths{"vm_state"},
	},
	{
		types:     []string{"cloudstack_instance"},
		name:      paths{"name", "display_name"},
		zone:      paths{"zone"},
		privateIP: paths{"ip_address", "ipaddress"},
		labels:    paths{"tags"},
		joins: []join{{gives: PublicIP, from: paths{"id"}, hops: []hop{
			{types: []string{"cloudstack_static_nat"}, key: paths{"virtual_machine_id"}, value: paths{"ip_address_id"}},
			{types: []string{"cloudstack_ipaddress"}, key: paths{"id"}, value: paths{"ip_address"}},
		}}},
	},
	{
		types:    []string{"triton_machine"},
		eitherIP: paths{"primaryip", "ips"},
		ipv6:     paths{"ips"},
		labels:   paths{"tags"},
		status:   paths{"state"},
		userData: paths{"cloud_config"},
	},
	{
		types:  []string{"cloudru_evolution_compute_vm"},
		zone:   paths{"zone.name"},
		status: paths{"status"},
		// The machine and its interface name each other, but only the one that was made last is sure to.
		joins: []join{
			{gives: PrivateIP, from: cloudRuKeys, hops: []hop{{types: cloudRuInterface, key: paths{"id", "vm.id"}, value: paths{"ip_address"}}}},
			{gives: PublicIP, from: cloudRuKeys, hops: []hop{
				{types: cloudRuInterface, key: paths{"id", "vm.id"}, value: paths{"attach_external_ip.ip_address"}},
			}},
			{gives: PublicIP, from: cloudRuKeys, hops: []hop{cloudRuExternalIP}},
			{gives: PublicIP, from: paths{"id"}, hops: []hop{{types: cloudRuInterface, key: paths{"vm.id"}, value: paths{"id"}}, cloudRuExternalIP}},
		},
	},
	{
		// The same cloud before version 2 of its provider.
		types:     []string{"cloudru_evolution_compute"},
		zone:      paths{"availability_zone.#.name"},
		privateIP: paths{"network_interfaces.#.ip_address"},
		user:      paths{"image.#.user_name"},
		joins: []join{{gives: PublicIP, from: paths{"network_interfaces.#.fip.#.id"}, hops: []hop{
			{types: []string{"cloudru_evolution_fip"}, key: paths{"id"}, value: paths{"ip_address"}},
		}}},
	},
}

var (
	cloudRuKeys       = paths{"network_interfaces.#.id", "id"}
	cloudRuInterface  = []string{"cloudru_evolution_compute_interface"}
	cloudRuExternalIP = hop{
		types: []string{"cloudru_evolution_compute_external_ip"}, key: paths{"network_interface.id", "vm.id"}, value: paths{"ip_address"},
	}
)
