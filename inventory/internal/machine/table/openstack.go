package machine

// OpenStack and the clouds that grew out of it.
var openStackRows = []row{
	{
		types:             []string{"openstack_compute_instance_v2", "vkcs_compute_instance"},
		zone:              paths{"availability_zone"},
		publicIP:          paths{"floating_ip", "network.#.floating_ip"},
		privateIP:         fixedIPv4,
		ipv6:              fixedIPv6,
		labels:            paths{"all_metadata", "metadata"},
		labelsAreMetadata: true,
		tags:              paths{"all_tags", "tags"},
		status:            paths{"power_state"},
		joins:             floatingIPJoins,
	},
	{
		types:     []string{"opentelekomcloud_compute_instance_v2"},
		zone:      paths{"availability_zone"},
		privateIP: fixedIPv4,
		ipv6:      fixedIPv6,
		labels:    paths{"tags"},
		status:    paths{"power_state"},
		joins:     floatingIPJoins,
	},
	{
		types:     []string{"opentelekomcloud_ecs_instance_v1"},
		zone:      paths{"availability_zone"},
		privateIP: paths{"nics.#.ip_address"},
		labels:    paths{"tags"},
		joins:     floatingIPJoins,
	},
	{
		// sbercloud is the provider of Cloud.ru Advanced.
		types:     []string{"huaweicloud_compute_instance", "sbercloud_compute_instance"},
		zone:      paths{"availability_zone"},
		publicIP:  paths{"public_ip"},
		privateIP: fixedIPv4,
		ipv6:      fixedIPv6,
		labels:    paths{"tags"},
		status:    paths{"status"},
		joins: []join{{gives: PublicIP, wins: true, from: paths{"network.#.port", "id"}, hops: []hop{{
			types: []string{
				"huaweicloud_compute_eip_associate", "huaweicloud_vpc_eip_associate", "huaweicloud_vpc_eip",
				"sbercloud_compute_eip_associate", "sbercloud_networking_eip_associate", "sbercloud_vpc_eip",
			},
			key: paths{"instance_id", "port_id"}, value: paths{"public_ip", "address"}, movable: true,
		}}}},
	},
}

var (
	// access_ip_v4 comes last because it can be the floating address.
	fixedIPv4 = paths{"network.#(access_network==true).fixed_ip_v4", "network.#.fixed_ip_v4", "access_ip_v4"}
	fixedIPv6 = paths{"access_ip_v6", "network.#.fixed_ip_v6"}
)

// The ids are UUIDs, and a project may mix these providers, so they share the joins.
var floatingIPJoins = []join{
	{gives: PublicIP, wins: true, from: paths{"network.#.port", "nics.#.port_id", "id"}, hops: []hop{floatingIP}},
	// A machine names only the ports that it was given; a project looks up or attaches the others.
	{gives: PublicIP, from: paths{"id"}, hops: []hop{
		{
			types: []string{"data.openstack_networking_port_v2", "data.vkcs_networking_port", "openstack_compute_interface_attach_v2"},
			key:   paths{"device_id", "instance_id"}, value: paths{"port_id", "id"},
		},
		floatingIP,
	}},
}

var floatingIP = hop{
	types: []string{
		"openstack_compute_floatingip_associate_v2", "openstack_networking_floatingip_associate_v2",
		"vkcs_compute_floatingip_associate", "vkcs_networking_floatingip_associate",
		"opentelekomcloud_compute_floatingip_associate_v2", "opentelekomcloud_networking_floatingip_associate_v2",
		"openstack_networking_floatingip_v2", "vkcs_networking_floatingip",
		"opentelekomcloud_networking_floatingip_v2", "opentelekomcloud_vpc_eip_v1",
	},
	key:     paths{"instance_id", "port_id", "publicip.#.port_id"},
	value:   paths{"floating_ip", "address", "publicip.#.ip_address"},
	movable: true,
}
