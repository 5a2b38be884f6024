package inventory

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// declarations are the hosts and groups that the states name outright.
type declarations struct {
	hosts    []*declaredHost
	groups   []*declaredGroup
	warnings []Finding
	// moves compares the machines only once a host is declared.
	moves func() map[*source]moves
}

// addHost leaves out a host whose machine is gone. stated is the host as the state has it, and present as it is now.
func (all *declarations) addHost(stated, present *declaredHost) {
	if all.moves()[stated.source].isGone(stated) {
		all.warnings = append(all.warnings, goneDeclaration(stated))
	} else {
		all.hosts = append(all.hosts, present)
	}
}

// declaredHost is a host from an output, or from the resources of an Ansible provider.
type declaredHost struct {
	*declared.Host
	source *source
	// address is where the declaration says that the host is, or "".
	address string
}

type declaredGroup = declared.Group

// readDeclarations puts the hosts from outputs first, because an ansible_host resource may name one of them.
func (b *Builder) readDeclarations(in *input) (*declarations, error) {
	all := &declarations{moves: sync.OnceValue(func() map[*source]moves { return findMoves(in) })}
	if err := b.readOutputHosts(in, all); err != nil {
		return nil, err
	}
	var sensitive []string
	for _, s := range in.sources {
		own := declared.Read(s.State, b.config.IncludeSensitive, b.readsDeclarationsOf)
		for _, host := range own.Hosts {
			stated := &declaredHost{Host: host, source: s, address: host.Text(hostVar)}
			all.addHost(stated, all.moves()[s].follow(stated))
		}
		all.groups = append(all.groups, own.Groups...)
		sensitive = append(sensitive, own.Sensitive...)
	}
	if len(sensitive) > 0 {
		all.warnings = append(all.warnings, problem("sensitive_declaration", sensitive[0],
			"Terraform marks groups or variables of "+listSome(sensitive, 5)+" sensitive, so they are left out",
			revealSecretsHint))
	}
	return all, nil
}

// readsDeclarationsOf is false for a type that the config drops. The data source counts only on request,
// since it is often made for one playbook that Terraform runs itself.
func (b *Builder) readsDeclarationsOf(r *state.Resource) bool {
	isRequested := func(t ResourceType) bool { return t.Type == declared.InventoryType }
	if machine.TypeOf(r) == declared.InventoryType && !slices.ContainsFunc(b.config.ResourceTypes, isRequested) {
		return false
	}
	return !b.catalog.Drops(r)
}

// sourceOutput is an output and the source that has it.
type sourceOutput struct {
	state.Output
	source *source
}

func (b *Builder) readOutputHosts(in *input, into *declarations) error {
	if len(b.config.OutputHosts) == 0 || in.isEmpty() {
		return nil
	}
	outputs := map[string][]sourceOutput{}
	for _, s := range in.sources {
		for _, output := range s.State.Outputs {
			outputs[output.Name] = append(outputs[output.Name], sourceOutput{output, s})
		}
	}
	for i, entry := range b.config.OutputHosts {
		if len(outputs[entry.Output]) == 0 {
			hint := suggest.Hint(entry.Output, slices.Collect(maps.Keys(outputs)))
			return located(entry.Origin, fmt.Errorf("output_hosts: the state has no output %q%s\n"+
				"only the root module's outputs are stored, and only after an apply", entry.Output, hint))
		}
		for _, output := range outputs[entry.Output] {
			if keys := b.outputs[i].PassedOver(output.Output); len(keys) > 0 {
				into.warnings = append(into.warnings, ambiguousOutput(entry, keys))
			}
			b.addOutputHosts(i, output, into)
		}
	}
	return nil
}

// addOutputHosts reads an output for the entry of output_hosts at a position.
func (b *Builder) addOutputHosts(position int, output sourceOutput, into *declarations) {
	entry, reader := b.config.OutputHosts[position], b.outputs[position]
	stated := reader.Read(output.Output, b.config.IncludeSensitive)
	present := stated
	if len(into.moves()[output.source].addresses) > 0 {
		// Only addresses change, so the machines keep their positions.
		output.Value = into.moves()[output.source].applyTo(output.Value)
		present = reader.Read(output.Output, b.config.IncludeSensitive)
	}
	for i := range min(len(stated), len(present)) {
		present[i].Name = stated[i].Name
		into.addHost(hostFromOutput(stated[i], entry, output.source), hostFromOutput(present[i], entry, output.source))
	}
}

func hostFromOutput(m machine.Machine, entry OutputHosts, from *source) *declaredHost {
	host := &declared.Host{Machine: m, Groups: entry.Groups, Origin: "output_hosts"}
	if m.OutputAddress != "" {
		host.Vars = []declared.Var{{Name: hostVar, JSON: rawjson.Quote(m.OutputAddress)}}
	}
	return &declaredHost{Host: host, source: from, address: chooseAddress(&m, "auto")}
}

func ambiguousOutput(entry OutputHosts, passedOver []string) Finding {
	return problem("ambiguous_output", entry.Output,
		fmt.Sprintf("output_hosts: %s is read as one machine, so the addresses at %s are no hosts",
			entry.Output, listSome(passedOver, 5)),
		"if they are, make each value an object such as {ip = ...}; "+
			"if not, name the address with public_ip or private_ip",
	).at(entry.Origin)
}
