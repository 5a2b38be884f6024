package output

import (
	"bufio"
	"fmt"
	"slices"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// Format is one of the formats of --export.
type Format struct {
	Name string
	// write writes an inventory, and returns what it had to leave out.
	write func(*bufio.Writer, *inventory.Inventory, *connect.Connections) (leftOut []string)
	// leftOut is the warning about that, with %s in the place of the list.
	leftOut string
	// lost, unless it is nil, returns those of the user's variables that the format cannot hold.
	lost func(*inventory.Inventory) []string
	// IsForConnecting is set for a format that depends on what Ansible reads besides the inventory.
	IsForConnecting bool
	// NeedsHostKeys is set for a format that is worth asking the clouds for host keys.
	NeedsHostKeys bool
}

var formats = []Format{
	{
		Name:    "ini",
		write:   writeINI,
		lost:    lostInINI,
		leftOut: "left out, because the ini format cannot hold it safely: %s\n--export yaml holds everything",
	},
	{
		Name:  "yaml",
		write: writeYAML,
	},
	{
		Name:            "ssh-config",
		write:           writeSSHConfig,
		leftOut:         "left out, because an ssh config cannot hold it safely: %s\n--ssh connects with all of it",
		IsForConnecting: true,
	},
	{
		Name:  "known-hosts",
		write: writeKnownHosts,
		leftOut: "no host key is known for: %s\n" +
			"give cloud-init the key in the user data, or with `live` let it print the key at the first boot",
		NeedsHostKeys:   true,
		IsForConnecting: true,
	},
	{
		Name:            "etc-hosts",
		write:           writeEtcHosts,
		leftOut:         "left out, for lack of an IP address or a name: %s\n--connect chooses the address",
		IsForConnecting: true,
	},
}

// Check returns an error if a playbook would run with other variables on the export than on the inventory.
func (f Format) Check(inv *inventory.Inventory) finding.List {
	if f.lost == nil {
		return nil
	}
	lost := f.lost(inv)
	if len(lost) == 0 {
		return nil
	}
	return finding.List{finding.New(finding.VariableLost, lost[0],
		"the "+f.Name+" format cannot hold these variables safely: "+finding.FirstFew(lost, 20),
		"use --export yaml, which holds everything")}
}

// Write writes an inventory, and warns of what the format cannot hold.
func (f Format) Write(w *bufio.Writer, inv *inventory.Inventory, connections *connect.Connections) finding.List {
	leftOut := slices.Compact(f.write(w, inv, connections))
	if len(leftOut) == 0 {
		return nil
	}
	return finding.List{finding.New(finding.LeftOut, leftOut[0], fmt.Sprintf(f.leftOut, finding.FirstFew(leftOut, 20)))}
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
