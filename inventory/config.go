package inventory

import (
	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/secret"
)

// Config says how machines become hosts. The zero Config gives every machine a name, an address and default groups.
type Config struct {
	// Rules are compose, groups and keyed_groups. Their Accept is not used.
	Rules groups.Config
	// Groups describe groups further. The condition of one, if it has any, is among Rules.Groups.
	Groups []GroupDefinition
	// Hosts give variables to single machines, and add hosts that are no machine.
	Hosts []HostDefinition
	// StateVars are variables for `all`. Each is evaluated once, over the states' resources and outputs.
	StateVars []groups.Rule
	// Facts are the members of `tf` that Ansible gets. nil means all, and an empty list no `tf`. Rules see all.
	Facts []string
	// DeclaredHostsNameMachines makes one host, under the declared name, of an ansible_host resource and the machine
	// that it points at by name or by address.
	DeclaredHostsNameMachines bool
	// Hostnames are tried in order. None means the cloud's name. The name in the Terraform code always comes last.
	Hostnames []Hostname
	// A machine is a host if Include is empty or one of its conditions holds, and none of Exclude does.
	Include, Exclude []Expression
	// Connect chooses ansible_host: "public", "private" or "ipv6". "auto" or "" takes the first of those three.
	Connect string
	// RulesForExcluded gives each excluded machine a Host too, outside the inventory, so that it can be a bastion.
	RulesForExcluded bool
	// DefaultGroups picks among "labels", "tags", "resource", "module", "zone", "status" and "source".
	// nil means all of them.
	DefaultGroups []string
	// CleansDefaultGroups takes dashes and dots out of the names of default groups, whatever Rules.KeepDashes says.
	CleansDefaultGroups bool
	// Vars are variables for `all`.
	Vars []ansible.Variable
	// Attributes are copied to tf.attributes. AllAttributes adds every other one that is not known to carry secrets.
	Attributes    []string
	AllAttributes bool
	// IncludeSensitive lets secrets through.
	IncludeSensitive secret.Selection
	// RootModuleOnly leaves out the machines in child modules.
	RootModuleOnly bool
	// BySource keeps outputs apart by source and adds a group for each. More than one source implies it.
	BySource      bool
	ResourceTypes []ResourceType
	OutputHosts   []OutputHosts
	Expect        []Expectation
}

// Expression is an expression of the rule language. Origin, such as "file.yml:3", starts messages about it.
type Expression struct {
	Expr, Origin string
}

// GroupDefinition describes a group, which then exists even if it has no hosts.
type GroupDefinition struct {
	Name, Origin string
	// Hosts are Ansible's host patterns. The hosts that they select come first in the group, in their order.
	// For `all` they only set the order.
	Hosts []string
	// SortBy is an expression that orders the group's hosts, those of its children included.
	SortBy    string
	Children  []string
	Vars      []ansible.Variable
	StateVars []groups.Rule
}

// HostDefinition gives variables to the host of a name. Where no machine has that name, it makes a host
// if it has ansible_host or ansible_connection.
type HostDefinition struct {
	Name, Origin string
	Vars         []ansible.Variable
	StateVars    []groups.Rule
}

// Hostname is one way to name a host. Name and Prefix are expressions, or `tag:KEY` for a label.
// A Prefix that is a single word and no attribute stands for itself.
type Hostname struct {
	Name, Prefix, Separator, Origin string
}

// ResourceType adds, amends or drops a machine type.
type ResourceType struct {
	// Type is a resource type, or "data." and the type of a data source.
	Type string
	Drop bool
	// Facts give members of `tf` (name, public_ip, labels and so on) as expressions.
	Facts []groups.Rule
}

// OutputHosts makes hosts of a root output.
type OutputHosts struct {
	// Name is that of a single host, and the stem of the names of several. It defaults to the output's.
	Output, Name, Origin string
	Groups               []string
	// Facts are as in ResourceType, for an output that holds objects.
	Facts []groups.Rule
}

// Expectation says how many hosts a group must have.
type Expectation struct {
	Group, Origin string
	AtLeast       int
	// AtMost is nil if there is no limit.
	AtMost *int
}
