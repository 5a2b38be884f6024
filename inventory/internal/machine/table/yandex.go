package table

var yandexRows = []Row{
	yandexRow("yandex_compute_instance", nil),
	yandexRow("yandex_compute_instance_group", yandexMembers),
	yandexNodeGroup(),
}

var yandexMembers = &Members{
	List: "instances", Template: "instance_template", HasVariables: true,
	Aliases: map[string]string{"id": "instance_id", "zone": "zone_id"},
}

// yandexNodeGroup has members only with `live`, which lists them as those of an instance group.
func yandexNodeGroup() Row {
	row := yandexRow("yandex_kubernetes_node_group", yandexMembers)
	row.Optional = true
	row.Joins = nil
	// Unlike Compute, the Kubernetes service creates the users that ssh-keys names.
	row.UserData, row.DefaultUsersKeys = append(row.UserData, row.DefaultUsersKeys...), nil
	return row
}

// yandexPublicIP tests the flag, because the state keeps the released address after NAT is switched off.
const yandexPublicIP = "network_interface.#(nat!=false).nat_ip_address"

func yandexRow(resourceType string, members *Members) Row {
	return Row{
		Types:     []string{resourceType},
		Members:   members,
		Zone:      Paths{"zone"},
		PublicIP:  Paths{yandexPublicIP},
		PrivateIP: Paths{"network_interface.#.ip_address"},
		IPv6:      Paths{"network_interface.#.ipv6_address"},
		FQDN:      Paths{"fqdn"},
		DNSNames: Paths{
			"network_interface.#.dns_record.#.fqdn", "network_interface.#(nat!=false).nat_dns_record.#.fqdn",
			"network_interface.#.ipv6_dns_record.#.fqdn",
		},
		Labels: Paths{"labels"},
		Status: Paths{"status"},
		RunningWords: []string{
			"running_actual", "running_outdated", "awaiting_startup_duration", "checking_health", "opening_traffic",
			"awaiting_warmup_duration", "closing_traffic",
		},
		UserData:         Paths{"metadata.user-data"},
		DefaultUsersKeys: Paths{"metadata.ssh-keys"},
		NotWithOSLogin:   Paths{"metadata.user-data", "metadata.ssh-keys"},
		Joins: []Join{{Gives: OS, From: Paths{"boot_disk.0.initialize_params.0.image_id"}, Hops: []Hop{{
			Types: []string{"data.yandex_compute_image", "yandex_compute_image"},
			Key:   Paths{"id"}, Value: Paths{"os_type", "family", "name"},
		}}}},
	}
}
