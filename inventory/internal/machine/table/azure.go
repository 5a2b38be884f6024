package machine

// The zone is the location: Azure's own `zone` is a bare digit, the same in every region.
var azureRows = []row{
	{
		types:     []string{"azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine"},
		name:      paths{"name", "computer_name"},
		zone:      paths{"location"},
		publicIP:  paths{"public_ip_address", "public_ip_addresses"},
		privateIP: paths{"private_ip_address", "private_ip_addresses"},
		ipv6:      paths{"public_ip_addresses", "private_ip_addresses"},
		labels:    paths{"tags"},
		user:      paths{"admin_username"},
		joins:     azureJoins,
	},
	{
		types: []string{"azurerm_virtual_machine"},
		zone:  paths{"location"},
		// Only the data source has addresses and a power state of its own.
		publicIP:     paths{"public_ip_address"},
		privateIP:    paths{"private_ip_address"},
		ipv6:         paths{"public_ip_addresses", "private_ip_addresses"},
		labels:       paths{"tags"},
		status:       paths{"power_state"},
		stoppedWords: []string{"deallocated"},
		user:         paths{"os_profile.#.admin_username"},
		joins:        azureJoins,
	},
}

var (
	azureInterfaceIDs = paths{"primary_network_interface_id", "network_interface_ids"}
	azureInterfaces   = []string{"azurerm_network_interface", "data.azurerm_network_interface"}
)

var azureJoins = []join{
	{gives: PrivateIP, from: azureInterfaceIDs, hops: []hop{
		{types: azureInterfaces, key: paths{"id"}, anyCase: true, value: paths{"private_ip_address", "ip_configuration.#.private_ip_address"}},
	}},
	{gives: PublicIP, from: azureInterfaceIDs, hops: []hop{
		{types: azureInterfaces, key: paths{"id"}, anyCase: true, value: paths{"ip_configuration.#.public_ip_address_id"}},
		// A dynamic address is empty until a refresh, so projects read it again with the data source.
		{types: []string{"azurerm_public_ip", "data.azurerm_public_ip"}, key: paths{"id"}, anyCase: true, value: paths{"ip_address"}},
	}},
}
