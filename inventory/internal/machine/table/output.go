package table

// Output has the attribute names that people give the objects in an output.
var Output = Row{
	Name: Paths{"name", "hostname", "inventory_hostname"},
	Zone: Paths{"zone"},
	PublicIP: Paths{
		"public_ip", "public_ip_address", "external_ip", "external_ip_address", "nat_ip_address", yandexPublicIP,
	},
	PrivateIP: Paths{
		"private_ip", "private_ip_address", "internal_ip", "internal_ip_address", "network_interface.#.ip_address",
	},
	IPv6:     Paths{"ipv6", "ipv6_address"},
	FQDN:     Paths{"fqdn", "private_dns"},
	DNSNames: Paths{"public_dns"},
	Labels:   Paths{"labels", "tags"},
	Tags:     Paths{"tags"},
	Status:   Paths{"status"},
	OS:       Paths{"os"},
	User:     Paths{"user", "ansible_user"},
}

// OutputAddress has the names of an address that does not say whether it is public.
var OutputAddress = Paths{"ansible_host", "address", "ip", "ip_address", "ipv4", "ipv4_address", "host", "fqdn"}
