package machine

import (
	"testing"

	"tf-inventory/state"
)

func readOutput(t *testing.T, output state.Output, name string, includeSensitive bool, facts ...FactRule) []Machine {
	t.Helper()
	reader, err := NewOutputReader(output.Name, name, facts)
	if err != nil {
		t.Fatal(err)
	}
	return reader.Read(output, includeSensitive)
}

func TestOutputs(t *testing.T) {
	const a, b, public = "10.0.0.1", "10.0.0.2", "203.0.113.1"
	for title, c := range map[string]struct {
		output, name, value string
		rules               []FactRule
		want                []facts
	}{
		"one address":          {"ip", "vm", `"203.0.113.1"`, nil, []facts{{Name: "vm", PublicIP: public}}},
		"private by range":     {"ip", "", `"10.0.0.1/24"`, nil, []facts{{Name: "ip", PrivateIP: a}}},
		"public by its name":   {"public_ip", "vm", `"10.0.0.1"`, nil, []facts{{Name: "vm", PublicIP: a}}},
		"private by its name":  {"internal_ip", "vm", `"203.0.113.1"`, nil, []facts{{Name: "vm", PrivateIP: public}}},
		"IPv6":                 {"ip", "vm", `"2001:db8::1"`, nil, []facts{{Name: "vm", IPv6: "2001:db8::1"}}},
		"a host name":          {"dns", "vm", `"a.example.com"`, nil, []facts{{Name: "vm", PublicIP: "a.example.com"}}},
		"no address":           {"ip", "vm", `"ssh root@a"`, nil, []facts{{Name: "vm"}}},
		"an empty list":        {"ips", "vm", `[]`, nil, nil},
		"an empty map":         {"ips", "vm", `{}`, nil, nil},
		"a list with a gap":    {"ips", "vm", `[null,"10.0.0.2"]`, nil, []facts{{Member: "0", Name: "vm-0"}, {Member: "1", Name: "vm-1", PrivateIP: b}}},
		"a map":                {"ips", "", `{"db":"10.0.0.1"}`, nil, []facts{{Member: "db", Name: "db", PrivateIP: a}}},
		"a map with a stem":    {"ips", "vm", `{"db":"10.0.0.1"}`, nil, []facts{{Member: "db", Name: "vm-db", PrivateIP: a}}},
		"a machine named host": {"vms", "", `{"host":{"ip":"10.0.0.1"}}`, nil, []facts{{Member: "host", Name: "host", PrivateIP: a}}},
		"nested lists": {"ips", "vm", `[["10.0.0.1","10.0.0.2"],[]]`, nil,
			[]facts{{Member: "0", Name: "vm-0", PrivateIP: a}, {Member: "1", Name: "vm-1", PrivateIP: b}}},
		"a map of lists": {"ips", "", `{"db":["10.0.0.1","10.0.0.2"]}`, nil,
			[]facts{{Member: "db-0", Name: "db-0", PrivateIP: a}, {Member: "db-1", Name: "db-1", PrivateIP: b}}},
		"one object": {"vm", "", `{"name":"a","external_ip":"203.0.113.1","ip":"10.0.0.1","tags":{"role":"web"},"ansible_user":"root"}`, nil,
			[]facts{{Name: "a", PublicIP: public, PrivateIP: a, Labels: map[string]string{"role": "web"}, User: "root"}}},
		"the config's name wins":       {"vm", "b", `{"name":"a","ip":"10.0.0.1"}`, nil, []facts{{Name: "b", PrivateIP: a}}},
		"an object without an address": {"vm", "", `{"name":"a","public_ip":null}`, nil, []facts{{Name: "a"}}},
		"an internal name is not public": {"vms", "", `[{"name":"a","fqdn":"a.auto.internal","internal_ip":"10.0.0.1"}]`, nil,
			[]facts{{Member: "0", Name: "a", PrivateIP: a}}},
		"rules for one object": {"vm", "", `{"lan":"10.0.0.1","wan":""}`, rules("private_ip", "lan"), []facts{{Name: "vm", PrivateIP: a}}},
		"rules for a map of objects": {"vms", "", `{"db":{"lan":"10.0.0.1"}}`, rules("private_ip", "lan | default('')"),
			[]facts{{Member: "db", Name: "db", PrivateIP: a}}},
	} {
		t.Run(title, func(t *testing.T) {
			checkFacts(t, readOutput(t, state.Output{Name: c.output, Value: c.value}, c.name, false, c.rules...), c.want...)
		})
	}
}

func TestSensitiveOutput(t *testing.T) {
	output := state.Output{Name: "vm", Sensitive: true, Value: `{"name":"a","ip":"10.0.0.1","user":"root","password":"s"}`}
	hidden := readOutput(t, output, "", false)
	checkFacts(t, hidden, facts{Name: "a", PrivateIP: "10.0.0.1"})
	if got := hidden[0].Attributes.Raw(); got != "{}" {
		t.Errorf("rules see %s", got)
	}
	checkFacts(t, readOutput(t, output, "", true), facts{Name: "a", PrivateIP: "10.0.0.1", User: "root"})
}
