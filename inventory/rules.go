package inventory

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
)

// Rule describes an entry of compose, groups or keyed_groups.
type Rule struct {
	groups.Info
	// Title is the rule's name in messages. It is kept, because each composed variable has it as its origin.
	Title string
	// IsDecisive is set if the rule decides a host's groups or where it is, or gives a value to one that does.
	IsDecisive bool
	// isRepeat is set for a compose rule whose variable an earlier one sets too.
	isRepeat bool
}

func compileRules(config groups.Config) (*groups.Rules, []Rule, error) {
	for _, rule := range config.Compose {
		if rule.Name == FactsVar {
			problem := errors.New("compose.tf: `tf` holds the machine's facts; give the variable another name")
			return nil, nil, finding.ErrorAt(rule.Origin, problem)
		}
	}
	config.Accept = CheckAddressVar
	rules, err := groups.Compile(config)
	if err != nil {
		return nil, nil, err
	}
	var list []Rule
	isComposed := map[string]bool{}
	for _, info := range rules.List() {
		list = append(list, Rule{Info: info, Title: info.String(), isRepeat: isComposed[info.Name]})
		isComposed[info.Name] = isComposed[info.Name] || info.Kind == groups.Compose
	}
	markDecisive(list)
	return rules, list, nil
}

func markDecisive(rules []Rule) {
	isReadForGroups := map[string]bool{}
	for _, rule := range rules {
		for _, path := range rule.Paths {
			isReadForGroups[path[0].Name] = isReadForGroups[path[0].Name] || rule.Kind != groups.Compose
		}
	}
	for i, rule := range rules {
		rules[i].IsDecisive = rule.Kind != groups.Compose || saysWhereAHostIs(rule.Name) || isReadForGroups[rule.Name]
	}
}

// applyRules makes a host of each machine, with its variables. The next stage puts it into its groups.
func applyRules(inv *Inventory, rules *groups.Rules, kept []*Machine) error {
	defaults := newDefaultGroups(inv)
	apply := func(m *Machine) error {
		m.GivenGroups = defaults.of(m)
		return makeHost(inv, rules, m)
	}
	inv.Hosts = make([]*Host, len(kept))
	err := parallel.Each(len(kept), func(i int) error {
		err := apply(kept[i])
		inv.Hosts[i] = kept[i].Host
		return err
	})
	for _, m := range inv.Machines {
		if m.IsExcluded && inv.Config.RulesForExcluded {
			_ = apply(m) // No playbook runs on the machine, so its rules may fail. It then has no Host.
		}
	}
	return err
}

func makeHost(inv *Inventory, rules *groups.Rules, m *Machine) error {
	vars := varsBeforeRules(inv, m, m.ChosenAddress)
	if len(inv.Rules) > 0 {
		var err error
		if m.Outcomes, err = runRules(rules, m, m, vars); err != nil {
			return err
		}
		m.RulesNeedingSecrets = rulesNeedingSecrets(inv, rules, m)
		vars = addComposedVars(inv.Rules, m, vars)
	}
	for _, v := range inv.VarsForHost(m.HostName) {
		vars = ansible.Set(vars, v) // What the config says of one host outranks a rule for all.
	}
	if inv.Config.Facts == nil {
		vars = append(vars, ansible.Variable{Name: FactsVar, JSON: m.TF})
	} else if len(inv.Config.Facts) > 0 {
		vars = append(vars, ansible.Variable{Name: FactsVar, JSON: factsJSON(m, inv.Config, inv.Config.Facts)})
	}
	m.Host = &Host{Name: m.HostName, Vars: vars, Machine: m}
	return nil
}

// varsBeforeRules returns ansible_host, the declared variables, and those of the config's `hosts`.
func varsBeforeRules(inv *Inventory, m *Machine, address string) []ansible.Variable {
	vars := make([]ansible.Variable, 0, inv.usualVarCount)
	if address != "" {
		vars = append(vars, ansible.Variable{Name: HostVar, JSON: rawjson.Quote(address), Origin: ConnectOrigin})
	}
	for _, d := range m.Declarations {
		for _, v := range d.Vars {
			switch {
			case CheckAddressVar(v.Name, v.JSON) != nil:
				m.HasBadAddress = m.HasBadAddress || !rawjson.IsEmpty(v.JSON)
			case v.Name != FactsVar:
				vars = ansible.Set(vars, ansible.Variable{Name: v.Name, JSON: v.JSON, Origin: d.Origin})
			}
		}
	}
	for _, v := range inv.VarsForHost(m.HostName) {
		vars = ansible.Set(vars, v)
	}
	return vars
}

// ruleBuffers are what the rules need only while they run. A pool lets the next host use them again.
type ruleBuffers struct {
	scope      scope
	groupNames []string
}

var ruleBufferPool = sync.Pool{New: func() any { return new(ruleBuffers) }}

// runRules runs the rules for m. They read the facts of seen, which is m itself or m.withSecrets.
func runRules(rules *groups.Rules, m, seen *Machine, vars []ansible.Variable) ([]groups.Outcome, error) {
	buffers := ruleBufferPool.Get().(*ruleBuffers)
	defer ruleBufferPool.Put(buffers)
	buffers.scope = scope{machine: seen, vars: vars}
	buffers.groupNames = buffers.groupNames[:0]
	for _, g := range m.GivenGroups {
		buffers.groupNames = append(buffers.groupNames, g.Name)
	}
	return rules.Apply(groups.Host{Name: m.HostName, Groups: buffers.groupNames, Vars: &buffers.scope})
}

func addComposedVars(rules []Rule, m *Machine, vars []ansible.Variable) []ansible.Variable {
	// Looking only among the variables from before the rules keeps thousands of rules linear.
	before := len(vars)
	for i, outcome := range m.Outcomes {
		rule := &rules[i]
		if errors.Is(outcome.Err, ErrBadAddress) {
			m.HasBadAddress = true
		}
		if rule.Kind != groups.Compose || outcome.Err != nil || outcome.Value == "" {
			continue
		}
		composed := ansible.Variable{Name: rule.Name, JSON: outcome.Value, Origin: rule.Title}
		if _, exists := ansible.Find(vars[:before], rule.Name); exists || rule.isRepeat {
			vars = ansible.Set(vars, composed)
		} else {
			vars = append(vars, composed)
		}
	}
	return vars
}

// rulesNeedingSecrets finds the rules that would give a machine other groups, or another way to connect,
// if they saw its sensitive values.
func rulesNeedingSecrets(inv *Inventory, rules *groups.Rules, m *Machine) []int {
	if m.withSecrets == nil {
		return nil
	}
	revealed, err := runRules(rules, m, m.withSecrets, varsBeforeRules(inv, m, m.withSecrets.ChosenAddress))
	if err != nil {
		return nil
	}
	var places []int
	for i, would := range revealed {
		if !inv.Rules[i].IsDecisive {
			continue
		}
		did := m.Outcomes[i]
		differs := did.Err != nil || did.Value != would.Value || !slices.Equal(did.Groups, would.Groups)
		if would.Err == nil && differs {
			places = append(places, i)
		}
	}
	return places
}

func saysWhereAHostIs(variable string) bool {
	setting := strings.TrimPrefix(variable, "ansible_")
	if setting == variable {
		return false
	}
	setting = strings.TrimPrefix(setting, "ssh_")
	return slices.Contains([]string{"host", "port", "connection", "args", "common_args", "extra_args"}, setting)
}
