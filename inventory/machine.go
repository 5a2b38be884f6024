package inventory

import (
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/inventory/internal/change"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
)

// Machine is the record of one machine: its facts, and what each stage of [Builder.Build] decided and why.
// A declared host that is none of the states' machines has such a record too.
type Machine struct {
	// The facts, such as ID, PublicIP and Labels. Name is the cloud's name for the machine.
	*machine.Machine

	// From find.go.
	Source *Source
	// TF is the JSON of the facts, as rules see it under `tf`.
	TF string
	// ChosenAddress is the address that the config's key `connect` chose, or "".
	ChosenAddress string
	// Change says what a plan does to the machine, and why. It is zero without a plan.
	Change change.Verdict
	// shared are the variables that the rules of every machine see.
	shared sharedVars
	// withSecrets is the machine with its sensitive values, or nil if no rule can meet one.
	// Rules run on it only to find out whether such a value would matter to them.
	withSecrets *Machine

	// From select.go. Conditions has a result for each of Inventory.Conditions.
	Conditions []Result
	// WhyNoHost is "" for a machine that becomes a host. IsExcluded is set when include or exclude gave the reason.
	WhyNoHost  string
	IsExcluded bool
	// keptAsTypes are the types of declaration with which include and exclude would have kept an excluded machine.
	keptAsTypes []string

	// From hostnames.go. Hostnames has a result for each entry of `hostnames`, up to the first that gave a name.
	Hostnames []Result
	// WantedName is the machine's first choice. An excluded machine has one too, by which a declaration may mean it.
	WantedName string
	// HasProvisionalName is set when an entry would have given a name that a plan does not know yet.
	HasProvisionalName bool
	// nameEntries are the entries of `hostnames` that apply, and wantedRank is the place of WantedName among the
	// machine's choices: those entries first, then the fallbacks.
	nameEntries []hostname
	wantedRank  int

	// From matching.go. Declarations are the declared hosts that mean this machine.
	Declarations []*Declaration
	// IsNamedByDeclaration is set when an ansible_host resource gave WantedName to a real machine.
	IsNamedByDeclaration bool

	// From names.go. For a machine that is no host, HostName is WantedName.
	HostName string
	// NameEntry is the entry of `hostnames` that gave HostName. If it is "", NameFallback says what did.
	NameEntry    string
	NameFallback Fallback

	// From rules.go. Host is nil for a machine that is no host, except as Config.RulesForExcluded says.
	Host *Host
	// GivenGroups are those that the host has before the rules: its default groups and the declared ones.
	GivenGroups []*GivenGroup
	// Outcomes has an entry for each of Inventory.Rules.
	Outcomes []groups.Outcome
	// RulesNeedingSecrets has the places of the rules for which a sensitive value would have made a difference.
	RulesNeedingSecrets []int
	// HasBadAddress is set when a rule or a declaration gave an ansible_host that cannot be used.
	HasBadAddress bool

	// ConsoleKeys are the public host keys that `live` has read from the serial console, for an export.
	ConsoleKeys []string
}

// Result is what a condition or an entry of `hostnames` gave for one machine.
type Result struct {
	// Applies is set if the condition holds, or the entry gave a name.
	Applies bool
	Err     error
	// MissingVars are the variables that the expression asked for in vain.
	MissingVars []string
	// NeedsSecret is set when a sensitive value would have made a difference.
	NeedsSecret bool
}

// IsHost reports whether the machine becomes a host.
func (m *Machine) IsHost() bool { return m.WhyNoHost == "" }

// IsRenamed reports whether the machine did not get the name that it wanted.
func (m *Machine) IsRenamed() bool { return m.HostName != m.WantedName }

// IsFromOutput reports whether the record stands for a host of output_hosts.
func (m *Machine) IsFromOutput() bool { return m.Resource.Type == machine.OutputType }

// IsDeclared reports whether the record stands for a host that an output or an ansible_host resource declares.
func (m *Machine) IsDeclared() bool {
	return m.IsFromOutput() || declared.Is(machine.TypeOf(m.Resource))
}

// TerraformAddress returns the address of the resource instance or output that the machine comes from.
func (m *Machine) TerraformAddress() string {
	if m.IsFromOutput() {
		return "output." + m.Resource.Name
	}
	return m.Resource.Address(m.Instance.Index)
}

// Title names the machine in a message, even among the members of a group.
func (m *Machine) Title() string {
	if m.Member != "" {
		return m.TerraformAddress() + " (" + m.Member + ")"
	}
	return m.TerraformAddress()
}

// HCLName joins the names and keys that the machine has in the Terraform code.
func (m *Machine) HCLName() string {
	parts := make([]string, 0, 8)
	for _, call := range m.Resource.Module {
		parts = append(parts, call.Name, call.Index.Text())
	}
	parts = append(parts, m.Resource.Name, m.Instance.Index.Text(), m.Member)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "-")
}

// IsInGroup reports whether the machine's default groups, declarations or rules name a group.
func (m *Machine) IsInGroup(name string) bool {
	isGiven := func(g *GivenGroup) bool { return g.Name == name }
	isNamed := func(g groups.Group) bool { return g.Name == name || g.Parent == name }
	isInOutcome := func(outcome groups.Outcome) bool { return slices.ContainsFunc(outcome.Groups, isNamed) }
	return slices.ContainsFunc(m.GivenGroups, isGiven) || slices.ContainsFunc(m.Outcomes, isInOutcome)
}
