package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/inventory"
	"tf-inventory/inventory/internal/change"
	"tf-inventory/state"
)

// Verdict says what became of one object in a state.
type Verdict struct {
	Source, Address string
	// Name is the cloud's name, if the object is a machine.
	Name string
	// Host is the host that it is, or nil. Reason says why not, or has a remark.
	Host   *inventory.Host
	Reason string
}

// Verdicts accounts for every object of every state, in order, and then for the hosts from outputs and the config.
func Verdicts(inv *inventory.Inventory) []Verdict {
	onMachines := map[*state.Instance][]Verdict{}
	var onOutputs []Verdict
	for _, m := range inv.Machines {
		verdict := verdictOn(m)
		if m.IsFromOutput() {
			onOutputs = append(onOutputs, verdict)
		} else {
			onMachines[m.Instance] = append(onMachines[m.Instance], verdict)
		}
	}
	roles := rolesOfDeclarations(inv)
	var verdicts []Verdict
	for _, s := range inv.Sources {
		for i := range s.State.Resources {
			resource := &s.State.Resources[i]
			for j := range resource.Instances {
				instance := &resource.Instances[j]
				verdicts = append(verdicts, onMachines[instance]...)
				if len(onMachines[instance]) == 0 {
					verdicts = append(verdicts, Verdict{
						Source:  s.Name,
						Address: resource.Address(instance.Index),
						Reason:  cmp.Or(roles[instance], inv.Catalog.WhyNot(resource, instance)),
					})
				}
			}
		}
	}
	verdicts = slices.Concat(verdicts, onOutputs, verdictsOnGone(inv))
	for _, h := range inv.Hosts {
		if h.Machine == nil {
			verdicts = append(verdicts, Verdict{Address: "hosts." + h.Name, Host: h, Reason: "from the config"})
		}
	}
	return verdicts
}

func verdictsOnGone(inv *inventory.Inventory) []Verdict {
	var verdicts []Verdict
	for _, m := range inv.Gone {
		reason := "gone: it was " + m.HostName + ", and is in " + inventory.GoneVar
		verdicts = append(verdicts, Verdict{Source: m.Source.Name, Address: m.Title(), Name: m.Name, Reason: reason})
	}
	return verdicts
}

func verdictOn(m *inventory.Machine) Verdict {
	var h *inventory.Host
	reason := m.WhyNoHost
	if m.IsHost() {
		h = m.Host
		reason = strings.Join(remarksOn(h), ", ")
	}
	if remark := hiddenLabelsRemark(m); remark != "" {
		reason = strings.TrimPrefix(reason+"; "+remark, "; ")
	}
	return Verdict{Source: m.Source.Name, Address: m.Title(), Name: m.Name, Host: h, Reason: reason}
}

func remarksOn(h *inventory.Host) []string {
	var remarks []string
	if verdict := h.Machine.Change; verdict.Kind != "" && verdict.Kind != change.Kept {
		remarks = append(remarks, string(verdict.Kind)+" ("+verdict.Reason+")")
	}
	if h.Machine.Instance.Tainted {
		remarks = append(remarks, "tainted")
	}
	if h.IsStopped() {
		remarks = append(remarks, "stopped")
	}
	if h.Machine.IsRenamed() {
		remarks = append(remarks, "renamed from "+h.Machine.WantedName)
	}
	if h.Address() == "" {
		remarks = append(remarks, "no address")
	}
	return remarks
}

func hiddenLabelsRemark(m *inventory.Machine) string {
	if m.HiddenLabels == 0 {
		return ""
	}
	return "sensitive labels left out: " + strconv.Itoa(m.HiddenLabels)
}

// rolesOfDeclarations says what each object that declares a host or a group went into.
func rolesOfDeclarations(inv *inventory.Inventory) map[*state.Instance]string {
	roles := map[*state.Instance]string{}
	for _, g := range inv.DeclaredGroups {
		roles[g.Instance] = "describes the group " + inv.Config.GroupName(g.Name)
	}
	for _, d := range inv.Declarations {
		m := d.Means
		role := "adds its groups and variables to " + m.HostName
		if m.WhyNoHost != "" {
			role = "means " + m.Title() + ", which is no host"
		}
		for _, instance := range d.Instances {
			roles[instance] = role
		}
	}
	return roles
}
