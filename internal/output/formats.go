package output

import (
	"bufio"

	"tf-inventory/inventory"
)

// Format is one of the formats of --export.
type Format struct {
	Name string
	// Write writes an inventory, and returns what it had to leave out.
	Write func(w *bufio.Writer, inv *inventory.Inventory) (leftOut []string)
	// LeftOut is the warning about that, with %s in the place of the list.
	LeftOut string
	// IsForConnecting is set for a format that depends on what Ansible reads besides the inventory.
	IsForConnecting bool
	// NeedsHostKeys is set for a format that is worth asking the clouds for host keys.
	NeedsHostKeys bool
}

var formats = []Format{
	{
		Name:    "ini",
		Write:   INI,
		LeftOut: "left out, because the ini format cannot hold it safely: %s\n--export yaml holds everything",
	},
	{
		Name:  "yaml",
		Write: YAML,
	},
	{
		Name:            "ssh-config",
		Write:           SSHConfig,
		LeftOut:         "left out, because an ssh config cannot hold it safely: %s\n--ssh connects with all of it",
		IsForConnecting: true,
	},
	{
		Name:  "known-hosts",
		Write: KnownHosts,
		LeftOut: "no host key is known for: %s\n" +
			"give cloud-init the key in the user data, or with `live` let it print the key at the first boot",
		NeedsHostKeys:   true,
		IsForConnecting: true,
	},
	{
		Name:            "etc-hosts",
		Write:           EtcHosts,
		LeftOut:         "left out, for lack of an IP address or a name: %s\n--connect chooses the address",
		IsForConnecting: true,
	},
}

// FormatNames lists the formats.
func FormatNames() []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.Name
	}
	return names
}

// FormatNamed returns the format with one of the FormatNames.
func FormatNamed(name string) Format {
	for _, format := range formats {
		if format.Name == name {
			return format
		}
	}
	return Format{}
}
