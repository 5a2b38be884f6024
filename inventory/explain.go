package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine"
)

// Explanation says where everything about one host came from.
type Explanation struct {
	// Facts are the resource, the name, the address, the labels and the like.
	Facts []Cause
	// Rules has each rule's value or failure, and Groups each group's cause.
	Rules, Groups []Cause
	// Vars has the variables from state_vars, groups and `hosts`, each with the value that wins.
	Vars []Cause
	// Connection has the settings with which Ansible connects, each with its origin.
	Connection []Cause
}

// Cause is one line of an Explanation.
type Cause struct {
	Subject, Value, Because string
	// Failed marks a rule that gave nothing for this host.
	Failed bool
}

// Explain traces a host of this inventory. For any other host it returns the zero Explanation.
func (inv *Inventory) Explain(h *Host) Explanation {
	r := inv.record
	if r == nil || !slices.Contains(inv.Hosts, h) {
		return Explanation{}
	}
	e := Explanation{Groups: r.explainGroups(h), Connection: inv.explainConnection(h)}
	if h.machine != nil {
		e.Facts = r.explainFacts(h)
		for i, outcome := range h.machine.outcomes {
			e.Rules = append(e.Rules, explainRule(&r.ruleList[i], outcome))
		}
	} else if definition := r.hostDefinitions[h.Name]; definition != nil {
		e.Facts = []Cause{{Subject: "name", Value: h.Name, Because: "from " + definition.Origin + "; it is no machine"}}
	}
	e.Vars = r.explainVars(inv, h)
	return e
}

// explainVars lists what the config's `hosts`, group variables and state_vars give a host.
func (r *record) explainVars(inv *Inventory, h *Host) []Cause {
	given := slices.Clone(r.input.stateVars)
	for _, g := range h.AllGroups() {
		given = append(given, g.Vars...)
	}
	given = append(given, r.varsForHost(h.Name)...)
	var causes []Cause
	for _, candidate := range lastOfEach(given) {
		v, isSet := inv.Lookup(h, candidate.Name)
		if !isSet {
			v = Var{Name: candidate.Name, JSON: "null", Origin: candidate.Origin}
		}
		if !secret.MayShow(v.Name, v.JSON) {
			v.JSON = "(not shown)"
		}
		causes = append(causes, Cause{Subject: v.Name, Value: v.JSON, Because: "from " + v.Origin})
	}
	return causes
}

func (r *record) explainGroups(h *Host) []Cause {
	causes := r.groupCauses(h)
	for _, g := range h.AllGroups() {
		for _, parent := range g.Parents {
			causes = append(causes, Cause{Subject: parent.Name, Because: "parent of " + g.Name})
		}
	}
	slices.SortStableFunc(causes, func(x, y Cause) int { return cmp.Compare(x.Subject, y.Subject) })
	return causes
}

// groupCauses says why a host is in each group that lists it.
func (r *record) groupCauses(h *Host) []Cause {
	var causes []Cause
	for i := range r.groupDefinitions {
		d := &r.groupDefinitions[i]
		isIt := func(selected *Host) bool { return selected.Name == h.Name }
		if d.name != "all" && slices.ContainsFunc(r.grouping.selected[d], isIt) {
			causes = append(causes, Cause{Subject: d.name, Because: d.title() + ": " + strings.Join(d.Hosts, ", ")})
		}
	}
	if h.machine == nil {
		return causes
	}
	for _, g := range h.machine.givenGroups {
		if g.name != "" {
			causes = append(causes, Cause{Subject: g.name, Because: g.cause()})
		}
	}
	for i, outcome := range h.machine.outcomes {
		for _, g := range outcome.Groups {
			causes = append(causes, Cause{Subject: g.Name, Because: r.ruleList[i].title})
		}
	}
	return causes
}

func explainRule(rule *rule, outcome groups.Outcome) Cause {
	gave := func(value, because string) Cause {
		return Cause{Subject: rule.title, Value: value, Because: because}
	}
	gaveNothing := func(value, because string) Cause {
		return Cause{Subject: rule.title, Value: value, Because: because, Failed: true}
	}
	var names []string
	for _, g := range outcome.Groups {
		names = append(names, g.Name)
	}
	switch {
	case errors.Is(outcome.Err, errNoAddress) || errors.Is(outcome.Err, errBadAddress):
		return gaveNothing("not used", outcome.Err.Error())
	case outcome.Err != nil:
		return gaveNothing("failed", outcome.Err.Error())
	case rule.Kind == groups.Compose:
		return gave(cmp.Or(outcome.Value, "omitted"), rule.Expr)
	case rule.Kind == groups.Conditional && len(names) == 0:
		return gaveNothing("false", rule.Expr)
	case rule.Kind == groups.Conditional:
		return gave("true", rule.Expr)
	case len(names) == 0:
		return gaveNothing("no group", "the key is empty")
	}
	return gave(strings.Join(names, " "), "")
}

func (r *record) explainFacts(h *Host) []Cause {
	m := h.machine
	facts := []Cause{
		{Subject: "resource", Value: m.title(), Because: "in " + m.source.Location},
		{Subject: "name", Value: h.Name, Because: "from " + nameCause(m.namedMachine)},
		{Subject: hostVar, Value: cmp.Or(h.Address(), "none"), Because: r.addressCause(h)},
	}
	addFact := func(fact machine.Fact, value string) {
		if origin := m.Origin(fact); origin != "" {
			name := "tf." + machine.FactNames[fact]
			facts = append(facts, Cause{Subject: name, Value: value, Because: "from " + origin})
		}
	}
	addFact(machine.Name, m.Name)
	addFact(machine.PublicIP, m.PublicIP)
	addFact(machine.PrivateIP, m.PrivateIP)
	addFact(machine.IPv6, m.IPv6)
	labels := string(appendLabels(nil, m.foundMachine))
	facts = append(facts, Cause{Subject: "tf.labels", Value: labels, Because: hiddenLabelsRemark(m.namedMachine)})
	for _, d := range m.declarations {
		for _, v := range d.Vars {
			if checkAddressVar(v.Name, v.JSON) == nil {
				facts = append(facts, Cause{Subject: v.Name, Value: v.JSON, Because: "from " + d.Origin})
			}
		}
	}
	return facts
}

// nameCause says which preference named the host.
func nameCause(m *namedMachine) string {
	fallback := m.name.Rank - len(m.wish.hostnames)
	cause := "tf.hcl_name"
	if fallback < 0 {
		cause = m.wish.hostnames[m.name.Rank].Name
	} else if m.isDeclared() || m.wish.isDeclared && !m.isRenamed() {
		cause = m.declarations[0].Origin
	}
	cause += map[int]string{
		withSource:        " with the source",
		withType:          " with the type",
		withSourceAndType: " with the source and the type",
		withDigest:        " with a digest of the address",
	}[fallback]
	switch {
	case m.isRenamed() && m.wish.Name == localhost:
		return cause + ", because localhost is the control node"
	case m.isRenamed():
		return cause + fmt.Sprintf(", because another machine wanted the name %s too", m.wish.Name)
	}
	return cause
}

func (r *record) addressCause(h *Host) string {
	address, hasAddress := findVar(h.Vars, hostVar)
	connect := "connect: " + cmp.Or(r.config.Connect, "auto")
	switch {
	case !hasAddress:
		return "the machine has no usable address for " + connect
	case address.Origin != connectOrigin:
		return "from " + address.Origin
	case address.Text() == h.machine.PublicIP:
		return "from tf.public_ip, by " + connect
	case address.Text() == h.machine.PrivateIP:
		return "from tf.private_ip, by " + connect
	}
	return "from tf.ipv6, by " + connect
}
