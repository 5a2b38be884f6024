package table

// The zone is the location: Azure's own `zone` is a bare digit, the same in every region.
var azureRows = []Row{
	azureRow("azurerm_linux_virtual_machine", `"linux"`),
	azureRow("azurerm_windows_virtual_machine", `"windows"`),
	{
		Types:    []string{"azurerm_virtual_machine"},
		ReusesID: true,
		Zone:     Paths{"location"},
		// Only the data source has addresses and a power state of its own.
		PublicIP:     Paths{"public_ip_address"},
		PrivateIP:    Paths{"private_ip_address"},
		IPv6:         Paths{"public_ip_addresses", "private_ip_addresses"},
		Labels:       Paths{"tags"},
		Status:       Paths{"power_state"},
		StoppedWords: []string{"deallocated"},
		User:         Paths{"os_profile.#.admin_username"},
		OS: Paths{
			"storage_os_disk.0.os_type", `"linux" if os_profile_linux_config`, `"windows" if os_profile_windows_config`,
		},
		OtherUserData: Paths{"os_profile.#.custom_data"},
		Joins:         azureJoins,
	},
	{
		// Only the data source of this name lists members. It serves every type of scale set.
		Types: []string{"azurerm_virtual_machine_scale_set"},
		Members: &Members{
			List: "instances", Shared: []string{"location", "tags", "admin_username"},
			Aliases: map[string]string{"id": "virtual_machine_id"},
			Owners: []string{
				"azurerm_linux_virtual_machine_scale_set", "azurerm_windows_virtual_machine_scale_set",
				"azurerm_orchestrated_virtual_machine_scale_set", "azurerm_virtual_machine_scale_set",
			},
		},
		Name:         Paths{"name", "computer_name"},
		Zone:         Paths{"location"},
		PublicIP:     Paths{"public_ip_address", "public_ip_addresses"},
		PrivateIP:    Paths{"private_ip_address", "private_ip_addresses"},
		IPv6:         Paths{"public_ip_addresses", "private_ip_addresses"},
		Labels:       Paths{"tags"},
		Status:       Paths{"power_state"},
		StoppedWords: []string{"deallocated"},
		User:         Paths{"admin_username"},
	},
}

func azureRow(resourceType, os string) Row {
	return Row{
		Types:         []string{resourceType},
		Name:          Paths{"name", "computer_name"},
		Zone:          Paths{"location"},
		PublicIP:      Paths{"public_ip_address", "public_ip_addresses"},
		PrivateIP:     Paths{"private_ip_address", "private_ip_addresses"},
		IPv6:          Paths{"public_ip_addresses", "private_ip_addresses"},
		Labels:        Paths{"tags"},
		OS:            Paths{os},
		User:          Paths{"admin_username"},
		OtherUserData: Paths{"custom_data", "user_data"},
		Generation:    Paths{"virtual_machine_id"},
		Joins:         azureJoins,
	}
}

var (
	azureInterfaceIDs = Paths{"primary_network_interface_id", "network_interface_ids"}
	azurePublicIPID   = azureHop("azurerm_network_interface", "ip_configuration.#.public_ip_address_id")
)

var azureJoins = []Join{
	{Gives: PrivateIP, From: azureInterfaceIDs, Hops: []Hop{
		azureHop("azurerm_network_interface", "private_ip_address", "ip_configuration.#.private_ip_address"),
	}},
	{
		Gives: PublicIP, From: azureInterfaceIDs,
		Hops: []Hop{azurePublicIPID, azureHop("azurerm_public_ip", "ip_address")},
		Advice: "has a public IP whose address is not in the state\n" +
			"Azure assigns a dynamic address when the machine starts: run `terraform apply -refresh-only`, " +
			`or set allocation_method = "Static"`,
	},
	{Gives: DNSNames, From: azureInterfaceIDs, Hops: []Hop{azurePublicIPID, azureHop("azurerm_public_ip", "fqdn")}},
}

// azureHop reads the data source too. A dynamic address is empty until a refresh, so projects look it up again.
func azureHop(resourceType string, value ...string) Hop {
	return Hop{Types: []string{resourceType, "data." + resourceType}, Key: Paths{"id"}, AnyCase: true, Value: value}
}
