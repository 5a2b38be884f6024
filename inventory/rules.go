package inventory

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"tf-inventory/groups"
	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
)

// ruledMachine is a machine with what compose, groups and keyed_groups gave for it.
type ruledMachine struct {
	*namedMachine
	// givenGroups are those that the host has before the rules: its default groups and the declared ones.
	givenGroups []*givenGroup
	// outcomes has an entry for each rule.
	outcomes []groups.Outcome
	// missing has the variables that the rules asked for in vain.
	missing []string
	// needSecrets has the places of the rules for which a sensitive value would have made a difference.
	needSecrets []int
	// hasBadAddress is set when a rule or a declaration gave an ansible_host that cannot be used.
	hasBadAddress bool
}

// applyRules makes a host of each machine, with its variables. The next stage puts it into its groups.
func (b *Builder) applyRules(machines []*namedMachine) ([]*Host, error) {
	hosts := make([]*Host, len(machines))
	err := parallel.Each(len(machines), func(i int) (err error) {
		hosts[i], err = b.newHost(machines[i])
		return err
	})
	return hosts, err
}

func (b *Builder) newHost(m *namedMachine) (*Host, error) {
	ruled, vars, err := b.evaluate(m, m.foundMachine)
	if err != nil {
		return nil, err
	}
	if len(b.ruleList) > 0 {
		ruled.needSecrets = b.rulesThatNeedSecrets(ruled)
	}

	// Looking only among the variables from before the rules keeps thousands of rules linear.
	before := len(vars)
	for i, outcome := range ruled.outcomes {
		rule := &b.ruleList[i]
		if errors.Is(outcome.Err, errBadAddress) {
			ruled.hasBadAddress = true
		}
		if rule.Kind != groups.Compose || outcome.Err != nil || outcome.Value == "" {
			continue
		}
		composed := Var{Name: rule.Name, JSON: outcome.Value, Origin: rule.title}
		if _, exists := findVar(vars[:before], rule.Name); exists || rule.isRepeat {
			vars = setVar(vars, composed)
		} else {
			vars = append(vars, composed)
		}
	}
	for _, v := range b.varsForHost(m.name.Name) {
		vars = setVar(vars, v) // What the config says of one host outranks a rule for all.
	}
	if b.config.Facts == nil {
		vars = append(vars, Var{Name: tfVar, JSON: m.tf})
	} else if len(b.config.Facts) > 0 {
		vars = append(vars, Var{Name: tfVar, JSON: b.factsJSON(m.foundMachine, b.config.Facts)})
	}
	return &Host{Name: m.name.Name, Provisional: m.wish.isProvisional, Vars: vars, machine: ruled}, nil
}

// evaluationRoom is what the rules need only while they run, so that the next host can use it again.
type evaluationRoom struct {
	scope      scope
	groupNames []string
}

var evaluationRooms = sync.Pool{New: func() any { return new(evaluationRoom) }}

// evaluate runs the rules on a view of a machine. It also returns the variables that the host has before the rules.
func (b *Builder) evaluate(m *namedMachine, view *foundMachine) (*ruledMachine, []Var, error) {
	ruled := &ruledMachine{namedMachine: m, givenGroups: b.givenGroups(m)}
	room := evaluationRooms.Get().(*evaluationRoom)
	defer evaluationRooms.Put(room)
	room.scope = scope{machine: view, vars: make([]Var, 0, b.usualVarCount())}
	scope := &room.scope
	if view.address != "" {
		scope.vars = append(scope.vars, Var{Name: hostVar, JSON: rawjson.Quote(view.address), Origin: connectOrigin})
	}
	for _, d := range m.declarations {
		for _, v := range d.Vars {
			switch {
			case checkAddressVar(v.Name, v.JSON) != nil:
				ruled.hasBadAddress = ruled.hasBadAddress || !rawjson.IsEmpty(v.JSON)
			case v.Name != tfVar:
				scope.vars = setVar(scope.vars, Var{Name: v.Name, JSON: v.JSON, Origin: d.Origin})
			}
		}
	}
	for _, v := range b.varsForHost(m.name.Name) {
		scope.vars = setVar(scope.vars, v)
	}
	if len(b.ruleList) == 0 {
		return ruled, scope.vars, nil
	}
	room.groupNames = room.groupNames[:0]
	for _, g := range ruled.givenGroups {
		room.groupNames = append(room.groupNames, g.name)
	}
	var err error
	ruled.outcomes, err = b.rules.Apply(groups.Host{Name: m.name.Name, Groups: room.groupNames, Vars: scope})
	ruled.missing = scope.missing
	return ruled, scope.vars, err
}

// usualVarCount counts the variables that most hosts get: ansible_host, the composed ones and tf.
func (b *Builder) usualVarCount() int {
	if b.composed[hostVar] {
		return len(b.composed) + 1
	}
	return len(b.composed) + 2
}

// rulesThatNeedSecrets finds the rules that would give a machine other groups, or another way to connect,
// if they saw its sensitive values.
func (b *Builder) rulesThatNeedSecrets(m *ruledMachine) []int {
	secrets := b.withSecrets(m.foundMachine)
	if secrets == nil {
		return nil
	}
	revealed, _, err := b.evaluate(m.namedMachine, secrets)
	if err != nil {
		return nil
	}
	var places []int
	for i, would := range revealed.outcomes {
		if b.ruleList[i].Kind == groups.Compose && !saysWhereAHostIs(b.ruleList[i].Name) {
			continue
		}
		did := m.outcomes[i]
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

// isInGroup reports whether the machine's default groups, declarations or rules name a group.
func (m *ruledMachine) isInGroup(name string) bool {
	if slices.ContainsFunc(m.givenGroups, func(g *givenGroup) bool { return g.name == name }) {
		return true
	}
	for _, outcome := range m.outcomes {
		if slices.ContainsFunc(
			outcome.Groups,
			func(g groups.Group) bool { return g.Name == name || g.Parent == name },
		) {
			return true
		}
	}
	return false
}
