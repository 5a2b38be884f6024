package table

// Clouds that share their shape with no other.
var cloudRows = []Row{
	{
		Types:         []string{"oci_core_instance"},
		Created:       Paths{"time_created"},
		Name:          Paths{"display_name"},
		Zone:          Paths{"availability_domain"},
		PublicIP:      Paths{"public_ip"},
		PrivateIP:     Paths{"private_ip"},
		Labels:        Paths{"freeform_tags"},
		Status:        Paths{"state"},
		OtherUserData: Paths{"metadata.user_data"},
	},
	{
		Types:         []string{"alicloud_instance"},
		Created:       Paths{"create_time"},
		Name:          Paths{"instance_name", "host_name"},
		Zone:          Paths{"availability_zone"},
		PublicIP:      Paths{"public_ip"},
		PrivateIP:     Paths{"private_ip", "primary_ip_address"},
		IPv6:          Paths{"ipv6_addresses"},
		Labels:        Paths{"tags"},
		Status:        Paths{"status"},
		OS:            Paths{"os_type"},
		OtherUserData: Paths{"user_data"},
		Joins: []Join{{
			Gives: PublicIP, Wins: true, From: Paths{"id", "network_interface_id"}, Advice: addressElsewhere,
			Hops: []Hop{
				{Types: []string{"alicloud_eip_association"}, Key: Paths{"instance_id"}, Value: Paths{"allocation_id"}},
				{Types: []string{"alicloud_eip_address", "alicloud_eip"}, Key: Paths{"id"}, Value: Paths{"ip_address"}},
			},
		}},
	},
	{
		Types:         []string{"tencentcloud_instance"},
		Created:       Paths{"create_time"},
		Name:          Paths{"instance_name", "hostname"},
		Zone:          Paths{"availability_zone"},
		PublicIP:      Paths{"public_ip"},
		PrivateIP:     Paths{"private_ip"},
		IPv6:          Paths{"public_ipv6_addresses", "ipv6_addresses"},
		Labels:        Paths{"tags"},
		Status:        Paths{"instance_status"},
		OS:            Paths{"os_name"},
		UserData:      Paths{"user_data_raw"},
		OtherUserData: Paths{"user_data"},
		Joins: []Join{{Gives: PublicIP, Wins: true, From: Paths{"id"}, Advice: addressElsewhere, Hops: []Hop{
			{Types: []string{"tencentcloud_eip_association"}, Key: Paths{"instance_id"}, Value: Paths{"eip_id"}},
			{Types: []string{"tencentcloud_eip"}, Key: Paths{"id"}, Value: Paths{"public_ip"}},
		}}},
	},
	{
		Types: []string{"ibm_is_instance"},
		Zone:  Paths{"zone"},
		PrivateIP: Paths{
			"primary_network_interface.#.primary_ip.#.address", "primary_network_attachment.#.primary_ip.#.address",
			"primary_network_interface.#.primary_ipv4_address",
		},
		Tags:          Paths{"tags"},
		Status:        Paths{"status"},
		OtherUserData: Paths{"user_data"},
		Joins: []Join{{
			Gives: PublicIP, Wins: true,
			From: Paths{
				"primary_network_interface.#.id", "primary_network_attachment.#.virtual_network_interface.#.id",
				"network_interfaces.#.id",
			},
			Hops: []Hop{{
				Types: []string{
					"ibm_is_instance_network_interface_floating_ip", "ibm_is_virtual_network_interface_floating_ip",
					"ibm_is_floating_ip",
				},
				Key:   Paths{"network_interface", "virtual_network_interface", "target"},
				Value: Paths{"address"}, Movable: true,
			}},
		}},
	},
	{
		Types:         []string{"ibm_compute_vm_instance", "ibm_compute_bare_metal"},
		Name:          Paths{"hostname"},
		Zone:          Paths{"datacenter"},
		PublicIP:      Paths{"ipv4_address", "public_ipv4_address"},
		PrivateIP:     Paths{"ipv4_address_private", "private_ipv4_address"},
		IPv6:          Paths{"ipv6_address"},
		Tags:          Paths{"tags"},
		FQDN:          Paths{"{{ hostname ~ '.' ~ domain if hostname and domain else none }}"},
		OS:            Paths{"os_reference_code"},
		OtherUserData: Paths{"user_metadata"},
	},
	{
		Types: []string{
			"ionoscloud_server", "ionoscloud_vcpu_server", "ionoscloud_cube_server", "ionoscloud_gpu_server",
		},
		Zone:          Paths{"availability_zone"},
		EitherIP:      Paths{"primary_ip", "nic.#.ips"},
		IPv6:          Paths{"nic.#.ipv6_ips"},
		Labels:        Paths{"label"},
		Status:        Paths{"vm_state"},
		OS:            Paths{"volume.0.licence_type", "image_name"},
		OtherUserData: Paths{"volume.0.user_data"},
	},
	{
		Types:         []string{"cloudstack_instance"},
		Name:          Paths{"name", "display_name"},
		Zone:          Paths{"zone"},
		PrivateIP:     Paths{"ip_address", "ipaddress"},
		Labels:        Paths{"tags"},
		OS:            Paths{"template"},
		OtherUserData: Paths{"user_data"},
		Joins: []Join{{Gives: PublicIP, From: Paths{"id"}, Advice: addressElsewhere, Hops: []Hop{
			{Types: []string{"cloudstack_static_nat"}, Key: Paths{"virtual_machine_id"}, Value: Paths{"ip_address_id"}},
			{Types: []string{"cloudstack_ipaddress"}, Key: Paths{"id"}, Value: Paths{"ip_address"}},
		}}},
	},
	{
		Types:    []string{"triton_machine"},
		Created:  Paths{"created"},
		EitherIP: Paths{"primaryip", "ips"},
		IPv6:     Paths{"ips"},
		Labels:   Paths{"tags"},
		Status:   Paths{"state"},
		UserData: Paths{"cloud_config"},
		DNSNames: Paths{"domain_names"},
	},
	{
		Types:  []string{"cloudru_evolution_compute_vm"},
		Zone:   Paths{"zone.name"},
		Status: Paths{"status"},
		// The machine and its interface name each other, but only the one that was made last is sure to.
		Joins: []Join{
			{Gives: PrivateIP, From: cloudRuKeys, Hops: []Hop{
				{Types: cloudRuInterface, Key: Paths{"id", "vm.id"}, Value: Paths{"ip_address"}},
			}},
			{Gives: PublicIP, From: cloudRuKeys, Hops: []Hop{
				{Types: cloudRuInterface, Key: Paths{"id", "vm.id"}, Value: Paths{"attach_external_ip.ip_address"}},
			}},
			{Gives: PublicIP, From: cloudRuKeys, Hops: []Hop{cloudRuExternalIP}},
			{Gives: PublicIP, From: Paths{"id"}, Hops: []Hop{
				{Types: cloudRuInterface, Key: Paths{"vm.id"}, Value: Paths{"id"}}, cloudRuExternalIP,
			}},
		},
	},
	{
		// The same cloud before version 2 of its provider.
		Types:     []string{"cloudru_evolution_compute"},
		Zone:      Paths{"availability_zone.#.name"},
		PrivateIP: Paths{"network_interfaces.#.ip_address"},
		User:      Paths{"image.#.user_name"},
		OS:        Paths{"image.#.name"},
		Joins: []Join{{Gives: PublicIP, From: Paths{"network_interfaces.#.fip.#.id"}, Hops: []Hop{
			{Types: []string{"cloudru_evolution_fip"}, Key: Paths{"id"}, Value: Paths{"ip_address"}},
		}}},
	},
}

var (
	cloudRuKeys       = Paths{"network_interfaces.#.id", "id"}
	cloudRuInterface  = []string{"cloudru_evolution_compute_interface"}
	cloudRuExternalIP = Hop{
		Types: []string{"cloudru_evolution_compute_external_ip"},
		Key:   Paths{"network_interface.id", "vm.id"}, Value: Paths{"ip_address"},
	}
)

const addressElsewhere = "has a public IP attached whose address is not in the state\n" +
	"run `terraform apply -refresh-only`, or keep the address's resource in the same project"
