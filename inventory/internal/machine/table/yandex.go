package machine

var yandexRows = []row{
	{
		types:     []string{"yandex_compute_instance"},
		zone:      paths{"zone"},
		publicIP:  paths{"network_interface.#.nat_ip_address"},
		privateIP: paths{"network_interface.#.ip_address"},
		ipv6:      paths{"network_interface.#.ipv6_address"},
		labels:    paths{"labels"},
		status:    paths{"status"},
		userData:  paths{"metadata.user-data", "metadata.ssh-keys"},
	},
	{
		types: []string{"yandex_compute_instance_group"},
		members: &members{
			list: "instances", template: "instance_template.0",
			aliases: [][2]string{{"id", "instance_id"}, {"zone", "zone_id"}},
		},
		zone:      paths{"zone"},
		publicIP:  paths{"network_interface.#.nat_ip_address"},
		privateIP: paths{"network_interface.#.ip_address"},
		ipv6:      paths{"network_interface.#.ipv6_address"},
		labels:    paths{"labels"},
		status:    paths{"status"},
		userData:  paths{"metadata.user-data", "metadata.ssh-keys"},
	},
}
