// Package adopt writes a project's first config. [Plain] starts from the state alone, and [From] replaces an inventory
// that the project has. The package infer finds the expressions.
package adopt

import (
	"path/filepath"

	"github.com/samber/lo"

	"tf-inventory/groups"
	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory"
)

// Project is what a config is written for.
type Project struct {
	// Dir is where the config goes. PlaybookDir leads from there to other group_vars/, or is "".
	Dir, PlaybookDir string
	// SourceKey is project_path or state_file, and Location is its value.
	SourceKey, Location, Workspace, Connect string
	Sources                                 []inventory.Source
	// BySource is set if Location is a pattern.
	BySource bool
	// SetsUser is set if any file in group_vars/ names the user, even for a group that the config does not make yet.
	SetsUser bool
}

// Result is a config, with what its reader should know.
type Result struct {
	Text string
	// Inferred has a subject and a sentence for each thing that was worked out.
	Inferred [][2]string
	// Limits say what will need an edit when the fleet changes.
	Limits []string
	// Findings are the choices that may be wrong, and what the config does not carry over.
	Findings finding.List
	// Secrets are those of the states, for a comparison that must not show them.
	Secrets secret.Known
}

// adoption is the work on one old inventory. Each step reads the fleet and adds to the draft and the result.
type adoption struct {
	Project
	old    *Old
	fleet  *fleet
	solver *infer.Solver
	draft  *draft
	result *Result
	// varsDirs has the group_vars/ and host_vars/ that Ansible reads beside the inventory and the playbooks.
	varsDirs []*ansible.VarsDir
	settings ansible.Config
	// isReported has the origins of the routes and addresses that the result already speaks of.
	isReported map[string]bool
	// missed has what a machine that is added after another will not get, by that other one's address.
	missed map[string][]string
	// worksAsBastion remembers an answer that takes a whole build.
	worksAsBastion map[*infer.Machine]bool
}

// From writes the config that gives what an old inventory gives, and stays right when the machines change.
func From(p Project, old *Old) (*Result, error) {
	a := &adoption{Project: p, old: old, draft: newDraft(p, old.Name), result: &Result{}}
	a.worksAsBastion, a.missed = map[*infer.Machine]bool{}, map[string][]string{}
	a.settings, a.isReported = ansible.LoadConfig(), map[string]bool{}
	a.varsDirs = []*ansible.VarsDir{ansible.OpenVarsDir(p.Dir)}
	if p.PlaybookDir != "" {
		a.varsDirs = append(a.varsDirs, ansible.OpenVarsDir(filepath.Join(p.Dir, p.PlaybookDir)))
	}
	a.result.Secrets = secret.Find(secret.Selection{}, inventory.StatesOf(p.Sources)...).InFile(old.Texts...)
	for _, g := range old.Groups() {
		a.draft.keepsDashes = a.draft.keepsDashes || groups.CleanName(g.Name, false) != g.Name
	}

	a.splitLogins()
	a.takeAddressesFromHostVars()

	// fleet.go: which machine each host is.
	if err := a.findFleet(); err != nil {
		return nil, err
	}
	a.solver = infer.NewSolver(a.fleet.kept, a.fleet.values)

	// machines.go and scalinggroups.go: which machines are hosts, and their names.
	a.chooseMachines()
	a.nameMachines()
	a.dropScalingGroups()

	// groups.go and order.go: a rule for each group, and the order of the hosts.
	a.describeGroups()

	// variables.go: the variables without the secrets. jumps.go and bastion.go: the route in the ssh arguments.
	vars := a.readVariables()
	behind := a.findBastion(vars)

	// address.go and variables.go: the address of each host, and a place in the config for each variable.
	a.chooseAddresses(vars, behind)
	a.placeVariables(vars)

	a.reportMissed()
	a.reportFixedInFiles()
	a.result.Limits = lo.Uniq(a.result.Limits)
	a.result.Text = a.draft.String()
	return a.result, nil
}

// build makes an inventory of the project's states.
func (p Project) build(config inventory.Config) (*inventory.Inventory, error) {
	config.BySource = p.BySource
	builder, err := inventory.Compile(config)
	if err != nil {
		return nil, err
	}
	return builder.Build(p.Sources...)
}

func (a *adoption) inferred(subject, sentence string) {
	a.result.Inferred = append(a.result.Inferred, [2]string{subject, sentence})
}

func (a *adoption) warnOfGuess(lines ...string) {
	a.result.Findings.Add(finding.New(finding.RuleGuessed, a.old.Name, lines...))
}

func (a *adoption) warnOfLoss(lines ...string) {
	a.result.Findings.Add(finding.New(finding.NotCarriedOver, a.old.Name, lines...))
}
