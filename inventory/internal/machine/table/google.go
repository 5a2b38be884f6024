package table

var googleRows = []Row{{
	Types: []string{
		"google_compute_instance", "google_compute_instance_from_template",
		"google_compute_instance_from_machine_image",
	},
	Created: Paths{"creation_timestamp"},
	Zone:    Paths{"zone"},
	// assigned_nat_ip and address are what providers before 2.0 wrote.
	PublicIP: Paths{
		"network_interface.#.access_config.#.nat_ip", "network_interface.#.access_config.#.assigned_nat_ip",
	},
	PrivateIP:      Paths{"network_interface.#.network_ip", "network_interface.#.address"},
	IPv6:           Paths{"network_interface.#.ipv6_access_config.#.external_ipv6", "network_interface.#.ipv6_address"},
	Labels:         Paths{"effective_labels", "labels"},
	Tags:           Paths{"tags"},
	Status:         Paths{"current_status"},
	StoppedWords:   []string{"terminated"},
	UserData:       Paths{"metadata.ssh-keys", "metadata.user-data"},
	NotWithOSLogin: Paths{"metadata.ssh-keys"},
	FQDN:           Paths{"hostname"},
	DNSNames:       Paths{"network_interface.#.access_config.#.public_ptr_domain_name"},
	OS:             Paths{"boot_disk.0.initialize_params.0.image"},
	Generation:     Paths{"instance_id", "creation_timestamp"},
}}
