package machine

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine/table"
	"tf-inventory/state"
)

// eachMutation calls visit with raw after one value in it, at any depth, is replaced. "" leaves the value out.
func eachMutation(raw, replacement string, visit func(string)) {
	var keys, values []string
	for key, value := range rawjson.Members(raw) {
		keys, values = append(keys, rawjson.Quote(key)+":"), append(values, value)
	}
	for value := range rawjson.Elements(raw) {
		keys, values = append(keys, ""), append(values, value)
	}
	for i := range values {
		put := func(changed string) {
			var parts []string
			for j, value := range values {
				if j == i {
					value = changed
				}
				if value != "" {
					parts = append(parts, keys[j]+value)
				}
			}
			visit(raw[:1] + strings.Join(parts, ",") + raw[len(raw)-1:])
		}
		put(replacement)
		eachMutation(values[i], replacement, put)
	}
}

func checkSafe(t *testing.T, m *Machine) {
	t.Helper()
	for _, address := range []string{m.PublicIP, m.PrivateIP, m.IPv6} {
		if address != "" && (!hostaddr.Valid(address) || json.Valid([]byte(address))) {
			t.Fatalf("address %q from %s", address, m.Instance.Attributes)
		}
	}
	if m.User != "" && !isLogin(m.User) {
		t.Fatalf("user %q from %s", m.User, m.Instance.Attributes)
	}
	for _, name := range m.DNSNames() {
		if !hostaddr.IsName(name) {
			t.Fatalf("DNS name %q from %s", name, m.Instance.Attributes)
		}
	}
	if out := m.AppendAttributes(nil, nil, true); !json.Valid(out) {
		t.Fatalf("attributes %s from %s", out, m.Instance.Attributes)
	}
}

func TestOddAttributesNeverHideAMachine(t *testing.T) {
	odd := []string{
		"", "null", "false", "1e3", `""`, `"-oProxyCommand=x; $(y)"`, `"{\"Name\":[1]}"`, "[]", "{}", `[null,[{}],7]`,
		`{"0":{"a":null}}`, unknownJSON,
	}
	whole := wholeCatalog(t)
	for _, c := range readCases(t) {
		for _, r := range c.state.Resources {
			instance := &r.Instances[0]
			original := instance.Attributes
			for _, replacement := range odd {
				eachMutation(original, replacement, func(changed string) {
					instance.Attributes = changed
					machines := whole.Find(c.state, secret.Selection{})
					for i := range machines {
						if machines[i].Instance == instance || !IsBuiltIn(r.Type) {
							checkSafe(t, &machines[i])
						}
					}
					// A group without its list has no members, and a request with no trace of a machine is open.
					row := table.Find(r.Type)
					if row != nil && (row.Members != nil || r.Type == "aws_spot_instance_request") {
						return
					}
					isKept := func(m Machine, f facts) bool { return m.SkipReason == "" || f.SkipReason != "" }
					if !slices.EqualFunc(machines, c.want, isKept) {
						t.Fatalf("%s: %s hides a machine: %v", c.name, changed, factsOf(machines))
					}
				})
			}
			instance.Attributes = original
		}
	}
}

func TestAMachineNeedsNoAttributes(t *testing.T) {
	whole := wholeCatalog(t)
	for _, r := range table.Rows {
		for _, name := range r.Types {
			if r.Members == nil && name != "aws_spot_instance_request" {
				machines := whole.Find(stateOf(t, resource(name+".bare", "{}")), secret.Selection{})
				checkFacts(t, machines, facts{Address: name + ".bare", OS: osOfType(name)})
			}
		}
	}
}

func FuzzAttributes(f *testing.F) {
	for _, c := range readCases(f) {
		for _, r := range c.state.Resources {
			f.Add(r.Type, r.Instances[0].Attributes)
		}
	}
	whole := wholeCatalog(f)
	f.Fuzz(func(t *testing.T, resourceType, attributes string) {
		if !IsBuiltIn(resourceType) || !rawjson.IsObject(attributes) || rawjson.Validate(attributes) != nil {
			return
		}
		instances := []state.Instance{{Attributes: attributes}}
		s := &state.State{Resources: []state.Resource{{Type: resourceType, Instances: instances}}}
		machines := whole.Find(s, secret.Selection{})
		if len(machines) != 1 && table.Find(resourceType).Members == nil {
			t.Fatalf("%d machines", len(machines))
		}
		for i := range machines {
			checkSafe(t, &machines[i])
		}
	})
}
