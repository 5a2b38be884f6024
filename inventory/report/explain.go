package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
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

// Explain traces a host.
func Explain(inv *inventory.Inventory, connections *connect.Connections, h *inventory.Host) Explanation {
	secrets := inv.Secrets()
	e := Explanation{
		Groups:     explainGroups(inv, h),
		Vars:       explainVars(inv, h, secrets),
		Connection: explainConnection(connections.Of(h)),
	}
	for i := range e.Groups {
		e.Groups[i].Subject = secrets.ShowText(e.Groups[i].Subject)
	}
	for i := range e.Connection {
		e.Connection[i].Value = secrets.ShowText(e.Connection[i].Value)
	}
	if h.Machine != nil {
		e.Facts = explainFacts(inv, h, secrets)
		for i, outcome := range h.Machine.Outcomes {
			e.Rules = append(e.Rules, explainRule(&inv.Rules[i], outcome, secrets))
		}
		return e
	}
	for _, d := range inv.Config.Hosts {
		if d.Name == h.Name {
			e.Facts = []Cause{{Subject: "name", Value: h.Name, Because: "from " + d.Origin + "; it is no machine"}}
		}
	}
	return e
}

// explainVars lists what the config's `hosts`, group variables and state_vars give a host.
func explainVars(inv *inventory.Inventory, h *inventory.Host, secrets secret.Known) []Cause {
	given := slices.Clone(inv.StateVars)
	for _, g := range h.AllGroups() {
		given = append(given, g.Vars...)
	}
	given = append(given, inv.VarsForHost(h.Name)...)
	for _, rule := range inv.StateVarsForHost(h.Name) {
		given = append(given, ansible.Variable{Name: rule.Name, Origin: rule.Origin})
	}
	layers := inv.Layers(h)
	var causes []Cause
	for _, candidate := range ansible.Merge(given) {
		v, place := layers.Lookup(candidate.Name)
		if place < 0 {
			v = ansible.Variable{Name: candidate.Name, JSON: "null", Origin: candidate.Origin}
		}
		value := secrets.Show(v.Name, v.JSON)
		causes = append(causes, Cause{Subject: v.Name, Value: value, Because: "from " + v.Origin})
	}
	return causes
}

func explainGroups(inv *inventory.Inventory, h *inventory.Host) []Cause {
	causes := groupCauses(inv, h)
	for _, g := range h.AllGroups() {
		for _, parent := range g.Parents {
			causes = append(causes, Cause{Subject: parent.Name, Because: "parent of " + g.Name})
		}
	}
	slices.SortStableFunc(causes, func(x, y Cause) int { return cmp.Compare(x.Subject, y.Subject) })
	return causes
}

// groupCauses says why a host is in each group that lists it.
func groupCauses(inv *inventory.Inventory, h *inventory.Host) []Cause {
	var causes []Cause
	for _, d := range h.SelectedBy {
		because := d.HostsKey() + ": " + strings.Join(d.Hosts, ", ")
		causes = append(causes, Cause{Subject: inv.Config.GroupName(d.Name), Because: because})
	}
	if h.Machine == nil {
		return causes
	}
	for _, g := range h.Machine.GivenGroups {
		if g.Name != "" {
			causes = append(causes, Cause{Subject: g.Name, Because: givenGroupCause(g)})
		}
	}
	for i, outcome := range h.Machine.Outcomes {
		for _, g := range outcome.Groups {
			causes = append(causes, Cause{Subject: g.Name, Because: inv.Rules[i].Title})
		}
	}
	return causes
}

func explainRule(rule *inventory.Rule, outcome groups.Outcome, secrets secret.Known) Cause {
	gave := func(value, because string) Cause {
		return Cause{Subject: rule.Title, Value: value, Because: because}
	}
	gaveNothing := func(value, because string) Cause {
		return Cause{Subject: rule.Title, Value: value, Because: because, Failed: true}
	}
	var names []string
	for _, g := range outcome.Groups {
		names = append(names, secrets.ShowText(g.Name))
	}
	switch {
	case errors.Is(outcome.Err, inventory.ErrNoAddress) || errors.Is(outcome.Err, inventory.ErrBadAddress):
		return gaveNothing("not used", outcome.Err.Error())
	case outcome.Err != nil:
		return gaveNothing("failed", outcome.Err.Error())
	case rule.Kind == groups.Compose && !secrets.MayShow(rule.Name, outcome.Value):
		return gave(secret.Placeholder, "") // The expression may spell the secret out.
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

func explainFacts(inv *inventory.Inventory, h *inventory.Host, secrets secret.Known) []Cause {
	m := h.Machine
	facts := []Cause{
		{Subject: "resource", Value: m.Title(), Because: "in " + m.Source.Location},
		{Subject: "name", Value: h.Name, Because: "from " + nameCause(m)},
		{Subject: inventory.HostVar, Value: cmp.Or(h.Address(), "none"), Because: addressCause(inv, h)},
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
	if inv.HasChanges() {
		facts = append(facts, Cause{Subject: "tf.change", Value: string(m.Change.Kind), Because: m.Change.Reason})
	}
	labels := secrets.ShowMembers(rawjson.Get(m.TF, "labels"))
	facts = append(facts, Cause{Subject: "tf.labels", Value: labels, Because: hiddenLabelsRemark(m)})
	for _, d := range m.Declarations {
		for _, v := range d.Vars {
			if inventory.CheckAddressVar(v.Name, v.JSON) == nil {
				value := secrets.Show(v.Name, v.JSON)
				facts = append(facts, Cause{Subject: v.Name, Value: value, Because: "from " + d.Origin})
			}
		}
	}
	return facts
}

// nameCause says which of the machine's choices named the host.
func nameCause(m *inventory.Machine) string {
	cause := cmp.Or(m.NameEntry, "tf.hcl_name")
	if m.IsDeclared() || m.IsNamedByDeclaration && !m.IsRenamed() {
		cause = m.Declarations[0].Origin
	}
	cause += map[inventory.Fallback]string{
		inventory.WithSource:        " with the source",
		inventory.WithType:          " with the type",
		inventory.WithSourceAndType: " with the source and the type",
		inventory.WithDigest:        " with a digest of the address",
	}[m.NameFallback]
	switch {
	case m.IsRenamed() && m.WantedName == inventory.Localhost:
		return cause + ", because localhost is the control node"
	case m.IsRenamed():
		return cause + fmt.Sprintf(", because another machine wanted the name %s too", m.WantedName)
	}
	return cause
}

// givenGroupCause says why a host has a default group or a declared one.
func givenGroupCause(g *inventory.GivenGroup) string {
	switch g.Kind {
	case "declared":
		return g.Detail
	case "change":
		return "tf.change"
	case "labels":
		return "default group (label " + g.Detail + ")"
	}
	return "default group (" + g.Kind + ")"
}

func addressCause(inv *inventory.Inventory, h *inventory.Host) string {
	address, hasAddress := ansible.Find(h.Vars, inventory.HostVar)
	connect := "connect: " + cmp.Or(inv.Config.Connect, "auto")
	switch {
	case !hasAddress:
		return "the machine has no usable address for " + connect
	case address.Origin != inventory.ConnectOrigin:
		return "from " + address.Origin
	case address.Text() == h.Machine.PublicIP:
		return "from tf.public_ip, by " + connect
	case address.Text() == h.Machine.PrivateIP:
		return "from tf.private_ip, by " + connect
	}
	return "from tf.ipv6, by " + connect
}
