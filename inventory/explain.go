package inventory

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/rawjson"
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

// Verdicts accounts for every object of every state, in order, and then for the hosts from outputs.
func (inv *Inventory) Verdicts() []Verdict {
	b := inv.build
	found := map[*state.Instance][]*candidate{}
	for _, c := range b.candidates {
		found[c.Instance] = append(found[c.Instance], c)
	}
	var verdicts []Verdict
	for _, source := range b.sources {
		for i := range source.State.Resources {
			r := &source.State.Resources[i]
			for j := range r.Instances {
				instance := &r.Instances[j]
				for _, c := range found[instance] {
					verdicts = append(verdicts, b.verdictOn(c))
				}
				if found[instance] == nil {
					verdicts = append(verdicts, Verdict{Source: source.Name, Address: r.Address(instance.Index), Reason: b.whyNot(r, instance)})
				}
			}
		}
	}
	for _, c := range b.candidates {
		if c.Resource.Type == machine.OutputType {
			verdicts = append(verdicts, b.verdictOn(c))
		}
	}
	return verdicts
}

func (b *build) verdictOn(c *candidate) Verdict {
	v := Verdict{Source: b.sources[c.source].Name, Address: c.title(), Name: c.Name, Reason: c.SkipReason}
	if c.SkipReason == "" {
		var remarks []string
		for _, remark := range []struct {
			holds bool
			text  string
		}{
			{c.Instance.Tainted, "tainted"}, {c.Status == "stopped", "stopped"},
			{c.wanted != c.host.Name, "renamed from " + c.wanted}, {c.host.Address() == "", "no address"},
		} {
			if remark.holds {
				remarks = append(remarks, remark.text)
			}
		}
		v.Host, v.Reason = &c.host, strings.Join(remarks, ", ")
	}
	if remark := c.hiddenLabelsRemark(); remark != "" {
		v.Reason = strings.TrimPrefix(v.Reason+"; "+remark, "; ")
	}
	return v
}

func (c *candidate) hiddenLabelsRemark() string {
	if c.HiddenLabels == 0 {
		return ""
	}
	return "sensitive labels left out: " + strconv.Itoa(c.HiddenLabels)
}

func (b *build) whyNot(r *state.Resource, instance *state.Instance) string {
	if d := b.declared.hostOf[instance]; d != nil {
		return "adds its groups and variables to " + cmp.Or(d.target.host.Name, d.target.title())
	}
	if g := b.declared.groupOf[instance]; g != nil {
		return "describes the group " + b.groupName(g.name)
	}
	return b.catalog.WhyNot(r, instance)
}

// Explanation says where everything about one host came from.
type Explanation struct {
	// Facts are the resource, the name, the address, the labels and the like.
	Facts []Cause
	// Rules has each rule's value or failure, and Groups each group's cause.
	Rules, Groups []Cause
}

// Cause is one line of an Explanation.
type Cause struct {
	Subject, Value, Because string
	// Failed marks a rule that gave nothing for this host.
	Failed bool
}

// Explain traces a host of this inventory.
func (inv *Inventory) Explain(h *Host) Explanation {
	b := inv.build
	i := slices.Index(inv.Hosts, h)
	if i < 0 {
		return Explanation{}
	}
	c := b.hosts[i]
	outcomes, e := b.rerun(c)
	e.Facts = b.explainFacts(c, outcomes)
	for i, outcome := range outcomes {
		rule := b.ruleList[i]
		e.Rules = append(e.Rules, explainRule(rule, outcome))
		for _, g := range outcome.Groups {
			e.Groups = append(e.Groups, Cause{Subject: g.Name, Because: rule.String()})
		}
	}
	for _, g := range h.AllGroups() {
		for _, parent := range g.Parents {
			e.Groups = append(e.Groups, Cause{Subject: parent.Name, Because: "parent of " + g.Name})
		}
	}
	slices.SortStableFunc(e.Groups, func(x, y Cause) int { return cmp.Compare(x.Subject, y.Subject) })
	return e
}

// rerun applies the rules to a copy of the host as it was before them. The Explanation has the groups that it had then.
func (b *build) rerun(c *candidate) ([]groups.Outcome, Explanation) {
	before := *c
	b.resetVars(&before)
	var e Explanation
	var given []string
	b.eachGivenGroup(&before, func(name, kind, detail string) {
		because := "default group (" + kind + ")"
		switch kind {
		case "labels":
			because = "default group (label " + detail + ")"
		case "declared":
			because = detail
		}
		given, e.Groups = append(given, name), append(e.Groups, Cause{Subject: name, Because: because})
	})
	outcomes, _ := b.rules.Apply(groups.Host{Name: c.host.Name, Groups: given, Vars: &before}) // it succeeded during the build
	return outcomes, e
}

func explainRule(rule groups.Info, outcome groups.Outcome) Cause {
	cause := Cause{Subject: rule.String(), Value: outcome.Value}
	var names []string
	for _, g := range outcome.Groups {
		names = append(names, g.Name)
	}
	switch {
	case errors.Is(outcome.Err, errNoAddress) || errors.Is(outcome.Err, errBadAddress):
		cause.Value, cause.Because, cause.Failed = "not used", outcome.Err.Error(), true
	case outcome.Err != nil:
		cause.Value, cause.Because, cause.Failed = "failed", outcome.Err.Error(), true
	case rule.Kind == groups.Compose:
		cause.Value, cause.Because = cmp.Or(outcome.Value, "omitted"), rule.Expr
	case rule.Kind == groups.Conditional && len(names) == 0:
		cause.Value, cause.Because, cause.Failed = "false", rule.Expr, true
	case rule.Kind == groups.Conditional:
		cause.Value, cause.Because = "true", rule.Expr
	case len(names) == 0:
		cause.Value, cause.Because, cause.Failed = "no group", "the key is empty", true
	default:
		cause.Value = strings.Join(names, " ")
	}
	return cause
}

func (b *build) explainFacts(c *candidate, outcomes []groups.Outcome) []Cause {
	facts := []Cause{
		{Subject: "resource", Value: c.title(), Because: "in " + b.sources[c.source].Location},
		{Subject: "name", Value: c.host.Name, Because: "from " + b.nameCause(c)},
		{Subject: hostVar, Value: cmp.Or(c.host.Address(), "none"), Because: b.addressCause(c, outcomes)},
	}
	for _, fact := range []machine.Fact{machine.Name, machine.PublicIP, machine.PrivateIP, machine.IPv6} {
		if name := machine.FactNames[fact]; c.Origin(fact) != "" {
			facts = append(facts, Cause{Subject: "tf." + name, Value: c.host.Fact(name), Because: "from " + c.Origin(fact)})
		}
	}
	if jump := c.host.Jump; jump != nil {
		facts = append(facts, Cause{Subject: "bastion", Value: jump.Destination(), Because: jump.Host})
	}
	facts = append(facts, Cause{Subject: "tf.labels", Value: rawjson.Get(c.tf, "labels"), Because: c.hiddenLabelsRemark()})
	for _, d := range c.declared {
		for _, v := range d.vars {
			if acceptComposed(v.Name, v.JSON) == nil {
				facts = append(facts, Cause{Subject: v.Name, Value: v.JSON, Because: "from " + d.cause})
			}
		}
	}
	return facts
}

func (b *build) addressCause(c *candidate, outcomes []groups.Outcome) string {
	for i, rule := range b.ruleList {
		if rule.Kind == groups.Compose && rule.Name == hostVar && outcomes[i].Err == nil && outcomes[i].Value != "" {
			return "from " + rule.String()
		}
	}
	mode := "connect: " + cmp.Or(b.config.Connect, "auto")
	switch address := c.host.Address(); {
	case c.ownAddress:
		return "from its declared variables"
	case address == "":
		return "the machine has no usable address for " + mode
	case address == c.PrivateIP && c.host.Jump != nil:
		return "from tf.private_ip, behind the bastion"
	case address == c.PublicIP:
		return "from tf.public_ip, by " + mode
	case address == c.PrivateIP:
		return "from tf.private_ip, by " + mode
	}
	return "from tf.ipv6, by " + mode
}
