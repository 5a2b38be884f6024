package adopt

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// route is a hop through one of the machines. Equal routes have equal fields.
type route struct {
	through                   *infer.Machine
	user, port, keyFile, args string
}

// findBastion makes `bastion` of the route that most hosts take, and takes that route out of the variables.
// It returns the machines behind it.
func (a *adoption) findBastion(vars *variables) map[*infer.Machine]bool {
	hostsOn := map[route][]string{}
	var best route
	jumps := a.findJumps()
	for _, j := range jumps {
		if r := j.route; r.through != nil && j.givesWay {
			hostsOn[r] = append(hostsOn[r], j.host)
			if len(hostsOn[r]) > len(hostsOn[best]) {
				best = r
			}
		}
	}
	behind := slices.DeleteFunc(hostsOn[best], func(name string) bool { return a.machineNamed(name) == best.through })
	a.reportJumps(jumps, best, len(behind) > 0)
	if best.through == nil {
		return nil
	}
	for h, list := range vars.ofHost {
		vars.ofHost[h] = a.withoutRoute(list, best)
	}
	for g, list := range vars.ofGroup {
		vars.ofGroup[g] = a.withoutRoute(list, best)
	}
	isBehind := map[*infer.Machine]bool{}
	for _, m := range a.machinesAmong(behind) {
		isBehind[m] = true
	}
	if len(behind) > 0 {
		a.describeBastion(best, behind)
	}
	return isBehind
}

// routeOf returns the zero route for a hop that `bastion` cannot stand for.
func (a *adoption) routeOf(hop *sshargs.Hop) route {
	machines := a.fleet.byAddress[hostaddr.Fold(hop.Host)]
	if len(machines) != 1 || !a.canBeBastion(machines[0], hop.Host) {
		return route{}
	}
	return route{machines[0], hop.User, hop.Port, hop.KeyFile, shellwords.Join(sshargs.Words(hop.Options))}
}

// canBeBastion reports whether `bastion` would reach a machine where a hop does. It takes the public address,
// unless the machine is on a hypervisor that has none.
func (a *adoption) canBeBastion(m *infer.Machine, address string) bool {
	if m.PublicIP != "" {
		return address != m.PrivateIP
	}
	works, isKnown := a.worksAsBastion[m]
	if !isKnown {
		works = a.bastionWorks(a.fleet.built[m].Name)
		a.worksAsBastion[m] = works
	}
	return works
}

func (a *adoption) bastionWorks(name string) bool {
	inv, err := a.build(inventory.Config{})
	if err != nil {
		return false
	}
	connections, err := connect.Plan(inv, connect.Config{Bastion: &connect.Bastion{Host: name}, Dir: a.Dir})
	return err == nil && len(connections.Findings.OfLevel(finding.Error)) == 0
}

// argumentVars are the variables of an inventory whose route becomes `bastion`.
var argumentVars = slices.Concat(ansible.SSHCommonArgs.Variables, ansible.SSHExtraArgs.Variables)

func (a *adoption) withoutRoute(vars []ansible.Variable, unwanted route) []ansible.Variable {
	var kept []ansible.Variable
	for _, v := range vars {
		hop, rest := sshargs.CutHop(v.Text())
		if !slices.Contains(argumentVars, v.Name) || hop == nil || v.IsTemplate() || a.routeOf(hop) != unwanted {
			kept = append(kept, v)
		} else if len(rest) > 0 {
			v.JSON = rawjson.Quote(shellwords.Join(sshargs.Words(rest)))
			kept = append(kept, v)
		}
	}
	return kept
}

func (a *adoption) describeBastion(r route, behind []string) {
	b := &a.draft.bastion
	b.Host = a.nameOfBastion(r.through)
	b.User, b.SSHArgs = r.user, r.args
	b.Port, _ = strconv.Atoi(r.port)
	b.KeyFile = a.fromConfig(r.keyFile)
	a.inferred("bastion", b.Host)

	// Without `for`, every other machine that uses ssh goes through the bastion.
	var byDefault []string
	for _, m := range a.fleet.kept {
		if m != r.through && a.usesSSH(a.fleet.hostOf[m]) {
			byDefault = append(byDefault, a.nameOf(m))
		}
	}
	if !lo.ElementsMatch(behind, byDefault) {
		a.draft.behindBastion = a.patternsFor(behind)
	}
}

func (a *adoption) usesSSH(h *static.Host) bool {
	v, _ := a.old.Layers(h, a.varsDirs...).Lookup(ansible.Connection.Variables...)
	return ansible.IsSSH(v.Text())
}

// nameOfBastion returns a name that lasts: the host's, or that of a group with only this host. A group of bastions
// that can grow goes first, since a second bastion must not go behind the first.
func (a *adoption) nameOfBastion(m *infer.Machine) string {
	if a.fleet.hostOf[m] == nil {
		return cmp.Or(m.Name, m.HCLName)
	}
	alone := []*infer.Machine{m}
	group, isFound := a.oldGroupOf(alone)
	if isFound && soundsLikeBastion(group+" "+m.Resource) && len(a.solver.Growing(alone)) > 0 {
		return group
	}
	if a.hasLastingName(m) {
		return a.nameOf(m)
	}
	return a.groupOf(alone, "bastion_host")
}

// patternsFor selects hosts in any order, by the old inventory's groups where they fit.
func (a *adoption) patternsFor(hosts []string) []string {
	isLeft := lo.Keyify(hosts)
	var terms []string
	for _, g := range a.old.Groups()[1:] {
		members, _ := a.old.GroupHosts(g.Name)
		if len(members) > 0 && lo.EveryBy(members, func(name string) bool { return lo.HasKey(isLeft, name) }) {
			terms = append(terms, g.Name)
			for _, name := range members {
				delete(isLeft, name)
			}
		}
	}
	rest := lo.Filter(hosts, func(name string, _ int) bool { return lo.HasKey(isLeft, name) })
	machines := slices.SortedFunc(slices.Values(a.machinesAmong(rest)), byPosition)
	if lo.EveryBy(machines, a.hasLastingName) && len(a.solver.Growing(machines)) == 0 {
		return append(terms, rest...)
	}
	others := lo.Filter(rest, func(name string, _ int) bool { return a.machineNamed(name) == nil })
	return slices.Concat(terms, []string{a.groupOf(machines, "behind_bastion")}, others)
}

// fromConfig respells a path that starts where Ansible runs, which is taken to be here, as one from the config.
func (a *adoption) fromConfig(path string) string {
	if path == "" || filepath.IsAbs(path) || strings.HasPrefix(path, "~") || ansible.IsTemplate(path) {
		return path
	}
	from, _ := filepath.Abs(a.Dir)
	to, _ := filepath.Abs(path)
	relative, _ := filepath.Rel(from, to)
	return relative
}
