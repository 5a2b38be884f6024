package table

// OpenStack and the clouds that grew out of it.
var openStackRows = []Row{
	{
		Types:             []string{"openstack_compute_instance_v2", "vkcs_compute_instance"},
		Created:           Paths{"created"},
		Zone:              Paths{"availability_zone"},
		PublicIP:          Paths{"floating_ip", "network.#.floating_ip"},
		PrivateIP:         fixedIPv4,
		IPv6:              fixedIPv6,
		Labels:            Paths{"all_metadata", "metadata"},
		LabelsAreMetadata: true,
		Tags:              Paths{"all_tags", "tags"},
		Status:            Paths{"power_state"},
		OS:                Paths{"image_name"},
		OtherUserData:     Paths{"user_data"},
		Joins:             floatingIPJoins,
	},
	{
		Types:         []string{"opentelekomcloud_compute_instance_v2"},
		Zone:          Paths{"availability_zone"},
		PrivateIP:     fixedIPv4,
		IPv6:          fixedIPv6,
		Labels:        Paths{"tags"},
		Status:        Paths{"power_state"},
		OS:            Paths{"image_name"},
		OtherUserData: Paths{"user_data"},
		Joins:         floatingIPJoins,
	},
	{
		Types:         []string{"opentelekomcloud_ecs_instance_v1"},
		Zone:          Paths{"availability_zone"},
		PrivateIP:     Paths{"nics.#.ip_address"},
		Labels:        Paths{"tags"},
		OtherUserData: Paths{"user_data"},
		Joins:         floatingIPJoins,
	},
	{
		// sbercloud is the provider of Cloud.ru Advanced.
		Types:         []string{"huaweicloud_compute_instance", "sbercloud_compute_instance"},
		Zone:          Paths{"availability_zone"},
		PublicIP:      Paths{"public_ip"},
		PrivateIP:     fixedIPv4,
		IPv6:          fixedIPv6,
		Labels:        Paths{"tags"},
		Status:        Paths{"status"},
		OS:            Paths{"image_name"},
		OtherUserData: Paths{"user_data"},
		Joins: []Join{{Gives: PublicIP, Wins: true, From: Paths{"network.#.port", "id"}, Hops: []Hop{{
			Types: []string{
				"huaweicloud_compute_eip_associate", "huaweicloud_vpc_eip_associate", "huaweicloud_vpc_eip",
				"sbercloud_compute_eip_associate", "sbercloud_networking_eip_associate", "sbercloud_vpc_eip",
			},
			Key: Paths{"instance_id", "port_id"}, Value: Paths{"public_ip", "address"}, Movable: true,
		}}}},
	},
}

var (
	// access_ip_v4 comes last because it can be the floating address.
	fixedIPv4 = Paths{"network.#(access_network=true).fixed_ip_v4", "network.#.fixed_ip_v4", "access_ip_v4"}
	fixedIPv6 = Paths{"access_ip_v6", "network.#.fixed_ip_v6"}
)

// The ids are UUIDs, and a project may mix these providers, so they share the joins.
var floatingIPJoins = []Join{
	{Gives: PublicIP, Wins: true, From: Paths{"network.#.port", "nics.#.port_id", "id"}, Hops: []Hop{floatingIP}},
	// A machine names only the ports that it was given; a project looks up or attaches the others.
	{Gives: PublicIP, From: Paths{"id"}, Hops: []Hop{
		{
			Types: []string{
				"data.openstack_networking_port_v2", "data.vkcs_networking_port",
				"openstack_compute_interface_attach_v2",
			},
			Key: Paths{"device_id", "instance_id"}, Value: Paths{"port_id", "id"},
		},
		floatingIP,
	}},
}

var floatingIP = Hop{
	Types: []string{
		"openstack_compute_floatingip_associate_v2", "openstack_networking_floatingip_associate_v2",
		"vkcs_compute_floatingip_associate", "vkcs_networking_floatingip_associate",
		"opentelekomcloud_compute_floatingip_associate_v2", "opentelekomcloud_networking_floatingip_associate_v2",
		"openstack_networking_floatingip_v2", "vkcs_networking_floatingip",
		"opentelekomcloud_networking_floatingip_v2", "opentelekomcloud_vpc_eip_v1",
	},
	Key:     Paths{"instance_id", "port_id", "publicip.#.port_id"},
	Value:   Paths{"floating_ip", "address", "publicip.#.ip_address"},
	Movable: true,
}
