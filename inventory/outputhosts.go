package inventory

import (
	"fmt"
	"maps"
	"slices"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// sourceOutput is an output and the source that has it.
type sourceOutput struct {
	state.Output
	source *Source
}

// readOutputHosts declares the hosts of each entry of output_hosts.
func readOutputHosts(inv *Inventory, readers []*machine.OutputReader, moves map[*Source]moves) error {
	outputs := map[string][]sourceOutput{}
	for _, s := range inv.Sources {
		asRead := s.State.Outputs
		if s.OutputsAsRead != nil {
			asRead = s.OutputsAsRead
		}
		for _, output := range asRead {
			outputs[output.Name] = append(outputs[output.Name], sourceOutput{output, s})
		}
	}
	for i, entry := range inv.Config.OutputHosts {
		if len(outputs[entry.Output]) == 0 && !inv.isRecalled {
			hint := suggest.Hint(entry.Output, slices.Collect(maps.Keys(outputs)))
			return finding.ErrorAt(entry.Origin, fmt.Errorf("output_hosts: the state has no output %q%s\n"+
				"only the root module's outputs are stored, and only after an apply", entry.Output, hint))
		}
		for _, output := range outputs[entry.Output] {
			if keys := readers[i].PassedOver(output.Output); len(keys) > 0 {
				inv.Findings.Add(ambiguousOutput(entry, keys))
			}
			addOutputHosts(inv, entry, readers[i], output, moves[output.source])
		}
	}
	return nil
}

func addOutputHosts(inv *Inventory, entry OutputHosts, reader *machine.OutputReader, output sourceOutput, moved moves) {
	isLetThrough := inv.Config.IncludeSensitive.HasOutput(output.Name)
	asRead := reader.Read(output.Output, isLetThrough)
	present := asRead
	if len(moved.addresses) > 0 {
		// Only addresses change, so the machines keep their positions.
		output.Value = moved.applyTo(output.Value)
		present = reader.Read(output.Output, isLetThrough)
	}
	declare := func(m machine.Machine) *Declaration {
		host := &declared.Host{Machine: m, Groups: entry.Groups, Origin: "output_hosts"}
		if m.OutputAddress != "" {
			host.Vars = []declared.Var{{Name: HostVar, JSON: rawjson.Quote(m.OutputAddress)}}
		}
		return &Declaration{Host: host, Source: output.source, address: chooseAddress(&m, "auto")}
	}
	for i := range min(len(asRead), len(present)) {
		present[i].Name = asRead[i].Name
		addDeclaration(inv, moved, declare(asRead[i]), declare(present[i]))
	}
}

func ambiguousOutput(entry OutputHosts, passedOver []string) finding.Finding {
	return finding.New(finding.AmbiguousOutput, entry.Output,
		fmt.Sprintf("output_hosts: %s is read as one machine, so the addresses at %s are no hosts",
			entry.Output, finding.FirstFew(passedOver, 5)),
		"if they are, make each value an object such as {ip = ...}; "+
			"if not, name the address with public_ip or private_ip",
	).At(entry.Origin)
}
