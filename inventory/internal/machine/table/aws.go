package machine

var awsRows = []row{
	{
		types:     []string{"aws_instance"},
		name:      paths{"tags.Name", "tags_all.Name"},
		nameLabel: "Name",
		zone:      paths{"availability_zone"},
		publicIP:  paths{"public_ip"},
		privateIP: paths{"private_ip"},
		ipv6:      paths{"ipv6_addresses"},
		labels:    paths{"tags_all", "tags"},
		status:    paths{"instance_state"},
		userData:  paths{"user_data"},
		joins:     []join{elasticIP},
	},
	{
		types:        []string{"aws_spot_instance_request"},
		unless:       "not (spot_instance_id | default('') or private_ip | default('') or public_ip | default(''))",
		unlessReason: "a spot request that is not fulfilled",
		id:           paths{"spot_instance_id"},
		name:         paths{"tags.Name", "tags_all.Name"},
		nameLabel:    "Name",
		zone:         paths{"availability_zone"},
		publicIP:     paths{"public_ip"},
		privateIP:    paths{"private_ip"},
		ipv6:         paths{"ipv6_addresses"},
		labels:       paths{"tags_all", "tags"},
		status:       paths{"instance_state"},
		userData:     paths{"user_data"},
		joins:        []join{elasticIP},
	},
	{
		types:     []string{"aws_lightsail_instance"},
		zone:      paths{"availability_zone"},
		publicIP:  paths{"public_ip_address"},
		privateIP: paths{"private_ip_address"},
		ipv6:      paths{"ipv6_addresses"},
		labels:    paths{"tags_all", "tags"},
		user:      paths{"username"},
		joins: []join{{
			gives: PublicIP, wins: true, byName: true, from: paths{"name"},
			hops: []hop{{types: []string{"aws_lightsail_static_ip_attachment"}, key: paths{"instance_name"}, value: paths{"ip_address"}}},
		}},
	},
}

var elasticIP = join{
	gives: PublicIP, wins: true, from: paths{"primary_network_interface_id", "spot_instance_id", "id"},
	hops: []hop{{
		types: []string{"aws_eip_association", "aws_eip"},
		key:   paths{"instance_id", "instance", "network_interface_id", "network_interface"},
		value: paths{"public_ip"}, movable: true,
	}},
}
