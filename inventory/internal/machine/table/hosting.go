package machine

// Hosting companies, whose servers have a public address by default.
var hostingRows = []row{
	{
		types:     []string{"digitalocean_droplet"},
		zone:      paths{"region"},
		publicIP:  paths{"ipv4_address"},
		privateIP: paths{"ipv4_address_private"},
		ipv6:      paths{"ipv6_address"},
		tags:      paths{"tags"},
		status:    paths{"status"},
		// The droplet's own address keeps working, and does not move between droplets.
		joins: []join{{gives: PublicIP, from: paths{"id"}, hops: []hop{{
			types: []string{
				"digitalocean_reserved_ip_assignment", "digitalocean_floating_ip_assignment",
				"digitalocean_reserved_ip", "digitalocean_floating_ip",
			},
			key: paths{"droplet_id"}, value: paths{"ip_address"}, movable: true,
		}}}},
	},
	{
		types:     []string{"hcloud_server"},
		zone:      paths{"location", "datacenter"},
		publicIP:  paths{"ipv4_address"},
		privateIP: paths{"network.#.ip"},
		ipv6:      paths{"ipv6_address"},
		labels:    paths{"labels"},
		status:    paths{"status"},
		joins: []join{{gives: PrivateIP, from: paths{"id"}, hops: []hop{
			{types: []string{"hcloud_server_network"}, key: paths{"server_id"}, value: paths{"ip"}},
		}}},
	},
	{
		types:     []string{"linode_instance"},
		name:      paths{"label"},
		zone:      paths{"region"},
		privateIP: paths{"private_ip_address", "interface.#.ipv4.#.vpc"},
		eitherIP:  paths{"ip_address", "ipv4"},
		ipv6:      paths{"ipv6"},
		tags:      paths{"tags"},
		status:    paths{"status"},
	},
	{
		types:     []string{"scaleway_instance_server"},
		zone:      paths{"zone"},
		publicIP:  paths{"public_ips.#.address", "public_ip"},
		privateIP: paths{"private_ips.#.address", "private_ip"},
		ipv6:      paths{"public_ips.#.address", "ipv6_address"},
		tags:      paths{"tags"},
		status:    paths{"state"},
		userData:  paths{"user_data.cloud-init"},
		joins: []join{{gives: PrivateIP, from: paths{"id"}, hops: []hop{
			{types: []string{"scaleway_instance_private_nic"}, key: paths{"server_id"}, value: paths{"private_ips.#.address"}},
		}}},
	},
	{
		types:     []string{"scaleway_baremetal_server"},
		zone:      paths{"zone"},
		publicIP:  paths{"ips.#.address"},
		privateIP: paths{"private_ips.#.address"},
		ipv6:      paths{"ips.#.address"},
		tags:      paths{"tags"},
		user:      paths{"user"},
	},
	{
		types:     []string{"vultr_instance"},
		name:      paths{"label", "hostname"},
		zone:      paths{"region"},
		publicIP:  paths{"main_ip"},
		privateIP: paths{"internal_ip"},
		ipv6:      paths{"v6_main_ip"},
		tags:      vultrTags,
		status:    paths{"power_status"},
		userData:  paths{"user_data"},
	},
	{
		types:    []string{"vultr_bare_metal_server"},
		name:     paths{"label", "hostname"},
		zone:     paths{"region"},
		publicIP: paths{"main_ip"},
		ipv6:     paths{"v6_main_ip"},
		tags:     vultrTags,
		userData: paths{"user_data"},
	},
	{
		types:     []string{"twc_server"},
		zone:      paths{"availability_zone", "location"},
		publicIP:  paths{"main_ipv4", `networks.#(type=="public")#.ips.#.ip`},
		privateIP: paths{"local_network.#.ip", `networks.#(type=="local")#.ips.#.ip`},
		ipv6:      paths{"networks.#.ips.#.ip"},
		status:    paths{"status"},
		userData:  paths{"cloud_init"},
		joins: []join{
			{gives: PublicIP, from: paths{"floating_ip_id", "id"}, hops: []hop{
				{types: []string{"twc_floating_ip"}, key: paths{"id", `resource.#(type=="server").id`}, value: paths{"ip"}},
			}},
			{gives: PublicIP, from: paths{"id"}, hops: timewebExtraIP},
			{gives: IPv6, from: paths{"id"}, hops: timewebExtraIP},
		},
	},
	{
		types:     []string{"exoscale_compute_instance"},
		zone:      paths{"zone"},
		publicIP:  paths{"public_ip_address"},
		privateIP: paths{"network_interface.#.ip_address"},
		ipv6:      paths{"ipv6_address"},
		labels:    paths{"labels"},
		status:    paths{"state"},
		userData:  paths{"user_data"},
	},
	{
		types:    []string{"exoscale_instance_pool"},
		members:  &members{list: "instances", template: "{zone,user_data}"},
		zone:     paths{"zone"},
		publicIP: paths{"public_ip_address"},
		ipv6:     paths{"ipv6_address"},
		labels:   paths{"labels"},
		userData: paths{"user_data"},
	},
}

// The older `tag` is one tag, even if it has spaces.
var vultrTags = paths{"tags", "{{ [tag | default('')] }}"}

var timewebExtraIP = []hop{{types: []string{"twc_server_ip"}, key: paths{"source_server_id"}, value: paths{"ip"}}}
