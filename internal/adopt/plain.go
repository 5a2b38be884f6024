package adopt

import (
	"slices"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
	"tf-inventory/inventory/report"
)

// Plain writes a first config from the state alone.
func Plain(p Project) (*Result, error) {
	inv, err := p.build(inventory.Config{})
	if err != nil {
		return nil, err
	}
	// The playbooks are taken to be in the working directory.
	connections, err := connect.Plan(inv, connect.Config{Dir: p.Dir, PlaybookDir: "."})
	if err != nil {
		return nil, err
	}
	scaling, warnings := scalingGroupSettings(inv, report.Findings(inv, connections))
	text := joinSections(
		header(p, "", p.Connect),
		scaling,
		outputsWithAddresses(p, inv),
		groupsExample(inv),
		login(inv, connections, p.SetsUser),
		comment(aboutHostKeys)+"host_keys: pin\n",
		likelyBastion(inv),
	)
	return &Result{Text: text, Findings: warnings}, nil
}

// groupsExample writes no rule, since labels and resources make groups by default.
func groupsExample(inv *inventory.Inventory) string {
	resource := "web"
	if len(inv.Hosts) > 0 && yamldoc.IsBareWord(inv.Hosts[0].Facts().Resource) {
		resource = inv.Hosts[0].Facts().Resource
	}
	return comment("Labels and resources make groups such as role_web and resource_"+resource+".") +
		"# For names of your own:\n" +
		"# groups:\n#   webservers: tf.resource == '" + resource + "'\n"
}

func login(inv *inventory.Inventory, connections *connect.Connections, isSetForAGroup bool) string {
	known, isSet := 0, isSetForAGroup
	for _, h := range inv.Hosts {
		c := connections.Of(h)
		isSet = isSet || c.User.Origin != ""
		if h.Facts().User != "" {
			known++
		}
	}
	const rule = "compose:\n  ansible_user: tf.user | default(omit, true)\n"
	switch {
	case isSet:
		return "" // A rule would outrank what the project has set.
	case known == 0:
		return "# The state does not say who logs in.\n# vars:\n#   ansible_user: ubuntu\n"
	case known == len(inv.Hosts):
		return "# Log in as the user that the state suggests.\n" + rule
	}
	return "# Log in as the user that the state suggests.\n" +
		"# For the machines where it has none, set ansible_user under `vars`.\n" + rule
}

func likelyBastion(inv *inventory.Inventory) string {
	best, hasPrivate := "", false
	for _, h := range inv.Hosts {
		facts := h.Facts()
		if facts.PublicIP == "" {
			hasPrivate = hasPrivate || facts.PrivateIP != "" && facts.Status != "stopped"
		} else if best == "" || soundsLikeBastion(h.Name) && !soundsLikeBastion(best) {
			best = h.Name
		}
	}
	if best == "" || !hasPrivate {
		return ""
	}
	return "# Only some machines have a public address.\n" +
		"# From outside their network, reach the others through one:\n" +
		"# bastion: " + yamldoc.WriteString(best) + "\n"
}

func soundsLikeBastion(name string) bool {
	isInName := func(word string) bool { return strings.Contains(name, word) }
	return slices.ContainsFunc([]string{"bastion", "jump", "gateway", "nat"}, isInName)
}

func outputsWithAddresses(p Project, inv *inventory.Inventory) string {
	var items []node
	for _, output := range p.Sources[0].State.Outputs {
		if len(inv.Hosts) > 0 || !hostaddr.IsName(output.Name) || !hostaddr.HoldsIP(output.Value) {
			continue
		}
		item := node{head: "-", value: "{output: " + output.Name + "}"}
		if len(items) > 0 {
			item.head = "# -" // Further outputs probably have other addresses of the same machines.
		}
		items = append(items, item)
	}
	return section("The state has no machines of a known type, but an output has addresses.", "output_hosts", items)
}
