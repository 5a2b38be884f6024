package inventory

import (
	"cmp"
	"strconv"
	"strings"

	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// Verdict says what became of one object in a state.
type Verdict struct {
	Source, Address string
	// Name is the cloud's name, if the object is a machine.
	Name string
	// Host is the host that it is, or nil. Reason says why not, or has a remark.
	Host   *Host
	Reason string
}

// Verdicts accounts for every object of every state, in order, and then for the hosts from outputs and the config.
func (inv *Inventory) Verdicts() []Verdict {
	r := inv.record
	if r == nil {
		return nil
	}
	hostOf := map[*namedMachine]*Host{}
	for _, h := range r.hosts {
		hostOf[h.machine.namedMachine] = h
	}
	onMachines := map[*state.Instance][]Verdict{}
	var onOutputs []Verdict
	for _, m := range r.roster.all {
		verdict := verdictOn(m, hostOf[m])
		if m.Resource.Type == machine.OutputType {
			onOutputs = append(onOutputs, verdict)
		} else {
			onMachines[m.Instance] = append(onMachines[m.Instance], verdict)
		}
	}
	roles := r.rolesOfDeclarations()
	var verdicts []Verdict
	for _, s := range r.input.sources {
		for i := range s.State.Resources {
			resource := &s.State.Resources[i]
			for j := range resource.Instances {
				instance := &resource.Instances[j]
				verdicts = append(verdicts, onMachines[instance]...)
				if len(onMachines[instance]) == 0 {
					verdicts = append(verdicts, Verdict{
						Source:  s.Name,
						Address: resource.Address(instance.Index),
						Reason:  cmp.Or(roles[instance], r.catalog.WhyNot(resource, instance)),
					})
				}
			}
		}
	}
	verdicts = append(verdicts, onOutputs...)
	for _, h := range inv.Hosts {
		if h.machine == nil {
			verdicts = append(verdicts, Verdict{Address: "hosts." + h.Name, Host: h, Reason: "from the config"})
		}
	}
	return verdicts
}

// verdictOn takes the machine's host, which is nil if it has none.
func verdictOn(m *namedMachine, h *Host) Verdict {
	reason := m.whyNot
	if h != nil {
		reason = strings.Join(remarksOn(h), ", ")
	}
	if remark := hiddenLabelsRemark(m); remark != "" {
		reason = strings.TrimPrefix(reason+"; "+remark, "; ")
	}
	return Verdict{Source: m.source.Name, Address: m.title(), Name: m.Name, Host: h, Reason: reason}
}

func remarksOn(h *Host) []string {
	var remarks []string
	if h.machine.Instance.Tainted {
		remarks = append(remarks, "tainted")
	}
	if h.machine.Status == "stopped" {
		remarks = append(remarks, "stopped")
	}
	if h.machine.isRenamed() {
		remarks = append(remarks, "renamed from "+h.machine.wish.Name)
	}
	if h.Address() == "" {
		remarks = append(remarks, "no address")
	}
	return remarks
}

func hiddenLabelsRemark(m *namedMachine) string {
	if m.HiddenLabels == 0 {
		return ""
	}
	return "sensitive labels left out: " + strconv.Itoa(m.HiddenLabels)
}

// rolesOfDeclarations says what each object that declares a host or a group went into.
func (r *record) rolesOfDeclarations() map[*state.Instance]string {
	roles := map[*state.Instance]string{}
	for _, g := range r.roster.declaredGroups {
		roles[g.Instance] = "describes the group " + r.groupName(g.Name)
	}
	for _, d := range r.roster.declaredHosts {
		m := r.roster.machineOf[d]
		role := "adds its groups and variables to " + m.name.Name
		if m.whyNot != "" {
			role = "means " + m.title() + ", which is no host"
		}
		for _, instance := range d.Instances {
			roles[instance] = role
		}
	}
	return roles
}
