package table

import "slices"

// Hypervisors do not say whether an address is public, so theirs count as private.
var onPremisesRows = []Row{
	{
		// Its tags are ids, which would make groups with meaningless names.
		Types:         []string{"vsphere_virtual_machine"},
		PrivateIP:     Paths{"default_ip_address", "guest_ip_addresses", "network_interface.#.ipv4_address"},
		IPv6:          Paths{"guest_ip_addresses"},
		GuestReported: true,
		Status:        Paths{"power_state"},
		StaticIPv4:    Paths{"clone.0.customize.0.network_interface.#.ipv4_address"},
		StaticIPv6:    Paths{"clone.0.customize.0.network_interface.#.ipv6_address"},
		OS:            Paths{"guest_id"},
		OtherUserData: Paths{`extra_config.guestinfo\.userdata`, "vapp.0.properties.user-data"},
	},
	{
		// From version 0.9 `id` is a number that changes with each start, and addresses are in a data source.
		Types:         []string{"libvirt_domain"},
		ID:            Paths{"uuid", "id"},
		PrivateIP:     Paths{"network_interface.#.addresses"},
		IPv6:          Paths{"network_interface.#.addresses"},
		GuestReported: true,
		Status:        Paths{"running"},
		Joins: slices.Concat([]Join{libvirtReportedIP}, libvirtDisk(NetworkConfig, "network_config"),
			libvirtDisk(UserData, "user_data"), libvirtDisk(OwnUserData, "user_data")),
	},
	{
		// lxd_container is the type that LXD's provider had before version 2. From that version there is no `id`.
		Types:         []string{"lxd_instance", "lxd_container", "incus_instance"},
		ID:            Paths{"id", "name"},
		Zone:          Paths{"{{ target if target != 'none' else none }}"},
		PrivateIP:     Paths{"ipv4_address", "ip_address"},
		IPv6:          Paths{"ipv6_address"},
		GuestReported: true,
		NetworkConfig: Paths{`config.cloud-init\.network-config`, `config.user\.network-config`},
		Status:        Paths{"status"},
		OS:            Paths{"{{ 'linux' if type == 'container' else none }}", "image"},
		UserData:      Paths{`config.cloud-init\.user-data`, `config.user\.user-data`},
		Generation:    Paths{"mac_address"},
	},
	{
		Types:         []string{"xenorchestra_vm"},
		Name:          Paths{"name_label"},
		PrivateIP:     Paths{"network.#.ipv4_addresses", "ipv4_addresses"},
		IPv6:          Paths{"network.#.ipv6_addresses", "ipv6_addresses"},
		GuestReported: true,
		NetworkConfig: Paths{"cloud_network_config"},
		Tags:          Paths{"tags"},
		Status:        Paths{"power_state"},
		StoppedWords:  []string{"halted"},
		UserData:      Paths{"cloud_config"},
	},
	{
		// Every guest has the same address on a NAT adapter, and nothing outside can reach it.
		Types:         []string{"virtualbox_vm"},
		PrivateIP:     Paths{"network_adapter.#(type!=nat).ipv4_address"},
		GuestReported: true,
		Status:        Paths{"status"},
		StoppedWords:  []string{"poweroff"},
		UserData:      Paths{"user_data"},
		Generation:    Paths{"network_adapter.0.mac_address"},
	},
	{
		Types:         []string{"nutanix_virtual_machine"},
		PublicIP:      Paths{"nic_list_status.#.floating_ip"},
		PrivateIP:     Paths{"nic_list_status.#.ip_endpoint_list.#.ip", "nic_list.#.ip_endpoint_list.#.ip"},
		GuestReported: true,
		Labels:        Paths{"categories"},
		Status:        Paths{"power_state"},
		OtherUserData: Paths{"guest_customization_cloud_init_user_data"},
	},
	{
		Types: []string{"nutanix_virtual_machine_v2"},
		PrivateIP: Paths{
			"nics.#.nic_network_info.#.virtual_ethernet_nic_network_info.#.ipv4_config.#.ip_address.#.value",
			"nics.#.network_info.#.ipv4_config.#.ip_address.#.value",
			"nics.#.nic_network_info.#.virtual_ethernet_nic_network_info.#.ipv4_info.#.learned_ip_addresses.#.value",
			"nics.#.network_info.#.ipv4_info.#.learned_ip_addresses.#.value",
		},
		GuestReported: true,
		Status:        Paths{"power_state"},
	},
	{
		// Its `user` runs the container's process and is no login.
		Types:     []string{"docker_container"},
		Optional:  true,
		PrivateIP: Paths{"network_data.#.ip_address", "ip_address"},
		IPv6:      Paths{"network_data.#.global_ipv6_address"},
		Labels:    Paths{"labels"},
	},
}

var libvirtReportedIP = Join{Gives: PrivateIP, Exclusive: true, From: Paths{"uuid", "id", "name"}, Hops: []Hop{{
	Types: []string{"data.libvirt_domain_interface_addresses"},
	Key:   Paths{"id", "domain"}, Value: Paths{"interfaces.#(uplink name).addrs.#.addr"},
}}}

// libvirtDisk finds an attribute of a domain's cloud-init disk.
// Before version 0.9 the domain names the disk. From then on it attaches the disk's file, or a volume made of it.
func libvirtDisk(gives Fact, attribute string) []Join {
	disk := Hop{Types: []string{"libvirt_cloudinit_disk"}, Key: Paths{"id", "path"}, Value: Paths{attribute}}
	volume := Hop{Types: []string{"libvirt_volume"}, Key: Paths{"name", "path"}, Value: Paths{"create.content.url"}}
	attached := Paths{
		"cloudinit", "devices.disks.#.source.file.file", "devices.disks.#.source.volume.volume",
		"devices.disks.#.source.file", "devices.disks.#.source.volume",
	}
	// Domains may share a login, but an address on a shared disk belongs to none of them.
	exclusive := gives != UserData
	return []Join{
		{Gives: gives, Exclusive: exclusive, From: attached, Hops: []Hop{disk}},
		{Gives: gives, Exclusive: exclusive, From: attached, Hops: []Hop{volume, disk}},
	}
}
