package table

var awsRows = []Row{
	{
		Types:         []string{"aws_instance"},
		Name:          Paths{"tags.Name", "tags_all.Name"},
		NameLabel:     "Name",
		Zone:          Paths{"availability_zone"},
		PublicIP:      Paths{"public_ip"},
		PrivateIP:     Paths{"private_ip"},
		IPv6:          Paths{"ipv6_addresses"},
		Labels:        Paths{"tags_all", "tags"},
		Status:        Paths{"instance_state"},
		UserData:      Paths{"user_data"},
		FQDN:          Paths{"private_dns"},
		PublicDNS:     Paths{"public_dns"},
		OS:            awsWindows,
		OtherUserData: Paths{"user_data_base64"},
		Power:         awsPower,
		Joins:         awsJoins,
	},
	{
		Types:         []string{"aws_spot_instance_request"},
		Unless:        isOpenSpotRequest,
		UnlessReason:  "a spot request that is not fulfilled",
		ID:            Paths{"spot_instance_id"},
		Name:          Paths{"tags.Name", "tags_all.Name"},
		NameLabel:     "Name",
		Zone:          Paths{"availability_zone"},
		PublicIP:      Paths{"public_ip"},
		PrivateIP:     Paths{"private_ip"},
		IPv6:          Paths{"ipv6_addresses"},
		Labels:        Paths{"tags_all", "tags"},
		Status:        Paths{"instance_state"},
		UserData:      Paths{"user_data"},
		FQDN:          Paths{"private_dns"},
		PublicDNS:     Paths{"public_dns"},
		OS:            awsWindows,
		OtherUserData: Paths{"user_data_base64"},
		Power:         awsPower,
		Joins:         awsJoins,
	},
	{
		// Only `live` gives the group a list of members.
		Types:     []string{"aws_autoscaling_group"},
		Members:   &Members{List: "instances"},
		Name:      Paths{"tags.Name"},
		NameLabel: "Name",
		Zone:      Paths{"availability_zone"},
		PublicIP:  Paths{"public_ip"},
		PrivateIP: Paths{"private_ip"},
		IPv6:      Paths{"ipv6_addresses"},
		Labels:    Paths{"tags"},
		Status:    Paths{"instance_state"},
		FQDN:      Paths{"private_dns"},
		PublicDNS: Paths{"public_dns"},
		OS:        Paths{"platform"},
	},
	{
		Types:      []string{"aws_lightsail_instance"},
		Zone:       Paths{"availability_zone"},
		PublicIP:   Paths{"public_ip_address"},
		PrivateIP:  Paths{"private_ip_address"},
		IPv6:       Paths{"ipv6_addresses"},
		Labels:     Paths{"tags_all", "tags"},
		User:       Paths{"username"},
		OS:         Paths{"blueprint_id"},
		Generation: Paths{"arn", "created_at"},
		Joins: []Join{{
			Gives: PublicIP, Wins: true, Exclusive: true, From: Paths{"name"},
			Hops: []Hop{{
				Types: []string{"aws_lightsail_static_ip_attachment"},
				Key:   Paths{"instance_name"}, Value: Paths{"ip_address"},
			}},
		}},
	},
}

const isOpenSpotRequest = "not (spot_instance_id | default('') or private_ip | default('') or public_ip | default(''))"

var (
	// Only Windows has a password to fetch.
	awsWindows     = Paths{`"windows" if get_password_data`, `"windows" if password_data`}
	awsPower       = &Power{Status: "instance_state", Released: []string{"public_ip", "public_dns"}}
	awsMachineKeys = Paths{"primary_network_interface_id", "spot_instance_id", "id"}
	elasticIPKeys  = Paths{"instance_id", "instance", "network_interface_id", "network_interface"}
	elasticIP      = Hop{
		Types: []string{"aws_eip_association", "aws_eip"}, Key: elasticIPKeys, Value: Paths{"public_ip"}, Movable: true,
	}
)

var awsJoins = []Join{
	{Gives: PublicIP, Wins: true, From: awsMachineKeys, Hops: []Hop{elasticIP}},
	{Gives: DNSNames, From: awsMachineKeys, Hops: []Hop{
		elasticIP, {Types: []string{"aws_eip"}, Key: Paths{"public_ip"}, Value: Paths{"public_dns"}},
	}},
	{Gives: Status, From: Paths{"spot_instance_id", "id"}, Hops: []Hop{
		{Types: []string{"aws_ec2_instance_state"}, Key: Paths{"instance_id"}, Value: Paths{"state"}},
	}},
	// platform_details would not do: it says "Linux/UNIX" of FreeBSD too.
	{Gives: OS, From: Paths{"ami"}, Hops: []Hop{
		{Types: []string{"data.aws_ami"}, Key: Paths{"id"}, Value: Paths{"platform", "name"}},
	}},
}
