package machine

import (
	"slices"
	"strings"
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
		"one address":         {"ip", "vm", `"203.0.113.1"`, nil, []facts{{Name: "vm", PublicIP: public}}},
		"private by range":    {"ip", "", `"10.0.0.1/24"`, nil, []facts{{Name: "ip", PrivateIP: a}}},
		"public by its name":  {"public_ip", "vm", `"10.0.0.1"`, nil, []facts{{Name: "vm", PublicIP: a}}},
		"private by its name": {"internal_ip", "vm", `"203.0.113.1"`, nil, []facts{{Name: "vm", PrivateIP: public}}},
		"IPv6":                {"ip", "vm", `"2001:db8::1"`, nil, []facts{{Name: "vm", IPv6: "2001:db8::1"}}},
		"a host name":         {"dns", "vm", `"a.example.com"`, nil, []facts{{Name: "vm", PublicIP: "a.example.com"}}},
		"no address":          {"ip", "vm", `"ssh root@a"`, nil, []facts{{Name: "vm"}}},
		"an empty list":       {"ips", "vm", `[]`, nil, nil},
		"an empty map":        {"ips", "vm", `{}`, nil, nil},
		"a list with a gap": {"ips", "vm", `[null,"10.0.0.2"]`, nil,
			[]facts{{Member: "0", Name: "vm-0"}, {Member: "1", Name: "vm-1", PrivateIP: b}}},
		"a map": {"ips", "", `{"db":"10.0.0.1"}`, nil,
			[]facts{{Member: "db", Name: "db", PrivateIP: a}}},
		"a map with a stem": {"ips", "vm", `{"db":"10.0.0.1"}`, nil,
			[]facts{{Member: "db", Name: "vm-db", PrivateIP: a}}},
		"a machine named host": {"vms", "", `{"host":{"ip":"10.0.0.1"}}`, nil,
			[]facts{{Member: "host", Name: "host", PrivateIP: a}}},
		"nested lists": {"ips", "vm", `[["10.0.0.1","10.0.0.2"],[]]`, nil,
			[]facts{{Member: "0", Name: "vm-0", PrivateIP: a}, {Member: "1", Name: "vm-1", PrivateIP: b}}},
		"a map of lists": {"ips", "", `{"db":["10.0.0.1","10.0.0.2"]}`, nil,
			[]facts{{Member: "db-0", Name: "db-0", PrivateIP: a}, {Member: "db-1", Name: "db-1", PrivateIP: b}}},
		"one object": {"vm", "",
			`{"name":"a","external_ip":"203.0.113.1","ip":"10.0.0.1","tags":{"role":"web"},"ansible_user":"root"}`, nil,
			[]facts{{Name: "a", PublicIP: public, PrivateIP: a, Labels: map[string]string{"role": "web"},
				User: "root"}}},
		"the config's name wins": {"vm", "b", `{"name":"a","ip":"10.0.0.1"}`, nil,
			[]facts{{Name: "b", PrivateIP: a}}},
		"an object without an address": {"vm", "", `{"name":"a","public_ip":null}`, nil, []facts{{Name: "a"}}},
		"an internal name is not public": {"vms", "",
			`[{"name":"a","fqdn":"a.auto.internal","internal_ip":"10.0.0.1"}]`, nil,
			[]facts{{Member: "0", Name: "a", PrivateIP: a, FQDN: "a.auto.internal"}}},
		"NAT that is off": {"vm", "", `{"network_interface":[{"nat":false,"nat_ip_address":"203.0.113.1"}]}`, nil,
			[]facts{{Name: "vm"}}},
		"rules for one object": {"vm", "", `{"lan":"10.0.0.1","wan":""}`, rules("private_ip", "lan"),
			[]facts{{Name: "vm", PrivateIP: a}}},
		"rules for a map of objects": {"vms", "", `{"db":{"lan":"10.0.0.1"}}`, rules("private_ip", "lan | default('')"),
			[]facts{{Member: "db", Name: "db", PrivateIP: a}}},
	} {
		t.Run(title, func(t *testing.T) {
			checkFacts(t, readOutput(t, state.Output{Name: c.output, Value: c.value}, c.name, false, c.rules...),
				c.want...)
		})
	}
}

func TestSensitiveOutput(t *testing.T) {
	output := state.Output{Name: "vm", Sensitive: true,
		Value: `{"name":"a","ip":"10.0.0.1","user":"root","password":"s"}`}
	hidden := readOutput(t, output, "", false)
	checkFacts(t, hidden, facts{Name: "a", PrivateIP: "10.0.0.1"})
	if got := hidden[0].Attributes.Raw(); got != "{}" {
		t.Errorf("rules see %s", got)
	}
	checkFacts(t, readOutput(t, output, "", true), facts{Name: "a", PrivateIP: "10.0.0.1", User: "root"})
}

func TestAPasswordIsNeitherAddressNorName(t *testing.T) {
	const password = "made.up42"
	for _, c := range []struct {
		name, value string
		// isNamed says that a name gives the password away, so that even include_sensitive makes no address of it.
		isNamed bool
	}{
		{"db", `{"endpoint":"db.example.test","user":"app","password":"made.up42"}`, true},
		{"db_password", `"made.up42"`, true},
		{"hosts", `{"adminPass":["made.up42"]}`, true},
		{"passwords", `{"host":"made.up42","web":"x"}`, true},
		{"db", `{"tokens":{"name":"made.up42","fqdn":"made.up42"}}`, true},
		{"db", `"made.up42"`, false},
		{"db", `["db.example.test","made.up42"]`, false},
		{"logins", `{"admin":"made.up42"}`, false},
	} {
		output := state.Output{Name: c.name, Value: c.value, Sensitive: true}
		machines := readOutput(t, output, "", false)
		if c.isNamed {
			machines = append(machines, readOutput(t, output, "", true)...)
		}
		for i, f := range factsOf(machines) {
			if strings.Contains(f.String()+machines[i].OutputAddress+machines[i].Attributes.Raw(), password) {
				t.Errorf("%s = %s gives %v", c.name, c.value, f)
			}
		}
	}
}

func TestAddressesInASensitiveOutput(t *testing.T) {
	const name = "a.example.com"
	for _, c := range []struct{ name, value, want string }{
		{"db", `"203.0.113.1"`, "203.0.113.1"},
		{"secret", `{"ip":"203.0.113.1"}`, "203.0.113.1"},
		{"db_host", `"a.example.com"`, name},
		{"dns_names", `["a.example.com"]`, name},
		{"db", `{"endpoint":"a.example.com"}`, name},
		{"db_credentials", `{"host":"a.example.com","password":"x"}`, name},
	} {
		m := readOutput(t, state.Output{Name: c.name, Value: c.value, Sensitive: true}, "", false)[0]
		if m.PublicIP != c.want || m.HiddenAddress {
			t.Errorf("%s = %s: got %q, hidden %t", c.name, c.value, m.PublicIP, m.HiddenAddress)
		}
	}

	output := state.Output{Name: "servers", Value: `{"web":"a.example.com"}`, Sensitive: true}
	m := readOutput(t, output, "", false)[0]
	if m.PublicIP != "" || !m.HiddenAddress || !strings.Contains(m.Advice, "include_sensitive") {
		t.Errorf("got %q, hidden %t, advice %q", m.PublicIP, m.HiddenAddress, m.Advice)
	}
	want := facts{Member: "web", Name: "web", PublicIP: name}
	checkFacts(t, append(readOutput(t, output, "", true), *m.Revealed()), want, want)
}

func TestPassedOver(t *testing.T) {
	reader, err := NewOutputReader("ips", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	for value, want := range map[string][]string{
		`{"host":"10.0.0.1","web":"10.0.0.2"}`:                           {"web"},
		`{"host":["10.0.0.1"],"web":["10.0.0.2","10.0.0.3"]}`:            {"web"},
		`{"host":[],"web":["10.0.0.2/24"],"db":[]}`:                      {"web"},
		`{"host":null,"web":{"ip":"10.0.0.2"},"db":[{"ip":"10.0.0.3"}]}`: {"web", "db"},
		`{"host":"h.example.com","web":"w.example.com","db":null}`:       {"web"},
		`{"web":"10.0.0.1","db":"10.0.0.2"}`:                             nil,
		`{"public_ip":"203.0.113.1","private_ip":"10.0.0.1"}`:            nil,
		`{"name":"a","ip":"10.0.0.1","gateway":"10.0.0.254"}`:            nil,
		`{"name":["a.example.com"],"ip":["10.0.0.1"]}`:                   nil,
		`{"ip":"10.0.0.1","public_dns":"a.example.com"}`:                 nil,
	} {
		if got := reader.PassedOver(state.Output{Name: "ips", Value: value}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}
