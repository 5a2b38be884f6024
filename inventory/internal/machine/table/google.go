package machine

var googleRows = []row{{
	types: []string{"google_compute_instance", "google_compute_instance_from_template"},
	zone:  paths{"zone"},
	// assigned_nat_ip and address are what providers before 2.0 wrote.
	publicIP:     paths{"network_interface.#.access_config.#.nat_ip", "network_interface.#.access_config.#.assigned_nat_ip"},
	privateIP:    paths{"network_interface.#.network_ip", "network_interface.#.address"},
	ipv6:         paths{"network_interface.#.ipv6_access_config.#.external_ipv6", "network_interface.#.ipv6_address"},
	labels:       paths{"effective_labels", "labels"},
	tags:         paths{"tags"},
	status:       paths{"current_status"},
	stoppedWords: []string{"terminated"},
	userData:     paths{"metadata.ssh-keys", "metadata.user-data"},
}}
