package infer

import (
	"fmt"
	"strings"
	"testing"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

const shopState = `{"version": 4,
	"outputs": {"join_word": {"value": "hidden-value-1", "sensitive": true}},
	"resources": [
	{"mode": "managed", "type": "vm", "name": "web", "instances": [
		{"index_key": 0, "attributes": {"name": "web-1", "ip": "10.0.0.1", "role": "front", "cores": 2}},
		{"index_key": 1, "attributes": {"name": "web-2", "ip": "10.0.0.2", "role": "front", "cores": 4}}]},
	{"mode": "managed", "type": "vm", "name": "db", "instances": [
		{"index_key": 0, "attributes": {"name": "db-1", "ip": "10.0.1.1", "role": "primary", "cores": 8}},
		{"index_key": 1, "attributes": {"name": "db-2", "ip": "10.0.1.2", "role": "replica", "cores": 8}}]},
	{"mode": "managed", "type": "vm", "name": "gate", "instances": [
		{"attributes": {"name": "gate", "ip": "10.0.2.1", "role": "front", "cores": 1}}]},
	{"mode": "managed", "type": "bucket", "name": "logs", "instances": [{"attributes": {"id": "logs-4f9a01"}}]}]}`

// shop is a solver for the machines of shopState.
type shop struct {
	*Solver
	byName map[string]*Machine
}

func newShop(t *testing.T) shop {
	parsed, err := state.Parse([]byte(shopState), state.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var machines []*Machine
	byName := map[string]*Machine{}
	for _, r := range parsed.Resources {
		for _, instance := range r.Instances {
			text := func(name string) string { return rawjson.Text(rawjson.Get(instance.Attributes, name)) }
			if r.Type != "vm" {
				continue
			}
			m := &Machine{Position: len(machines)}
			m.Address, m.Type, m.Resource, m.Index = r.Address(instance.Index), r.Type, r.Name, instance.Index
			m.Name, m.PrivateIP, m.Attributes = text("name"), text("ip"), instance.Attributes
			m.Labels = map[string]string{"role": text("role")}
			machines, byName[m.Name] = append(machines, m), m
		}
	}
	return shop{NewSolver(machines, NewStateValues([]inventory.Source{{State: parsed}}, false, machines)), byName}
}

func TestAConditionKeepsOutANewResourceWhereItCan(t *testing.T) {
	s := newShop(t)
	for names, want := range map[string]string{
		"web-1 web-2":                "tf.resource == 'web'",
		"web-1 web-2 gate":           "tf.resource in ['web', 'gate']",
		"web-1 db-1":                 "tf.index == 0",
		"db-1 db-2 gate":             "tf.resource in ['db', 'gate']",
		"web-1 db-2":                 "tf.name in ['web-1', 'db-2']",
		"web-1 web-2 db-1 db-2 gate": "tf.resource in ['web', 'db', 'gate']",
	} {
		var members []*Machine
		for name := range strings.FieldsSeq(names) {
			members = append(members, s.byName[name])
		}
		if got := s.For(members, "some").Expr; got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}

func TestARuleGivesEachMachineItsValue(t *testing.T) {
	s := newShop(t)
	for want, valueOf := range map[string]func(*Machine) string{
		"tf.private_ip":                        func(m *Machine) string { return rawjson.Quote(m.PrivateIP) },
		"cores":                                func(m *Machine) string { return rawjson.Get(m.Attributes, "cores") },
		"'http://' ~ tf.private_ip ~ ':8080/'": func(m *Machine) string { return `"http://` + m.PrivateIP + `:8080/"` },
	} {
		q := Question{Variable: "some", Machines: s.machines, Values: map[*Machine]string{}}
		q.CanBeListed = func(*Machine) bool { return true }
		for _, m := range s.machines {
			q.Values[m] = valueOf(m)
		}
		if answer := s.Solve(q); answer.Rule() != want || len(answer.Listed) > 0 {
			t.Errorf("got %s and %d listed machines, want %s", answer.Rule(), len(answer.Listed), want)
		}
	}
}

func TestASharedValueIsReadFromTheState(t *testing.T) {
	s := newShop(t)
	for json, want := range map[string]string{
		`"logs-4f9a01"`:           "tf_resources.bucket.logs.id true",
		`"db://10.0.1.1:5432"`:    "'db://' ~ tf_resources.vm.db[0].ip ~ ':5432' true",
		`["10.0.1.1","10.0.1.2"]`: "tf_resources.vm.db | map(attribute='ip') | list true",
		`"10.0.1.1,10.0.1.2"`:     "tf_resources.vm.db | map(attribute='ip') | join(',') true",
		// The state has an 8 only by chance, and a sensitive output is never read.
		`8`:                "8 false",
		`"hidden-value-1"`: "'hidden-value-1' false",
		// A template cannot stand in an expression.
		`"{{ other }}"`: " false",
	} {
		expr, fromState := s.values.Shared("some", json)
		if got := fmt.Sprintf("%s %t", expr, fromState); got != want {
			t.Errorf("%s: got %s, want %s", json, got, want)
		}
	}
}

func TestReplaceWordsLeavesALongerAddressAlone(t *testing.T) {
	got := ReplaceWords("10.0.0.1:22 10.0.0.10", map[string]string{"10.0.0.1": "10.9.9.9"})
	if want := "10.9.9.9:22 10.0.0.10"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
