// Package change compares a present state with a plan, or with an earlier state. It says which machines are new, which
// will leave and which are gone, whether the plan's apply is still to come, has ended, or has failed halfway.
//
// [NewBaseline] reads the file, and [Baseline.Compare] holds a present state against it.
package change

import (
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// Kind is the value of tf.change.
type Kind string

// Gone is for the machines of tf_gone, and the others are for hosts.
const (
	New     Kind = "new"
	Leaving Kind = "leaving"
	Updated Kind = "updated"
	Kept    Kind = "kept"
	Gone    Kind = "gone"
)

// Verdict says what happens to one machine. The zero Verdict is that of an inventory with no plan.
type Verdict struct {
	Kind Kind
	// Reason is a clause for --explain.
	Reason string
	// Doubt, unless it is nil, says why Kind is only a guess.
	Doubt *Doubt
}

// Doubt is something that the file cannot tell. There is one value for each kind, and doubts are told apart by their
// pointers. Problem follows the names of the hosts in a message.
type Doubt struct{ Problem, Remedy string }

// Key finds an object of a parsed state, or a member of one that is a group.
type Key struct {
	Instance *state.Instance
	Member   string
}

// KeyOf returns a machine's key.
func KeyOf(m *machine.Machine) Key { return Key{m.Instance, m.Member} }

// object is a resource instance, or a member of a group. Objects that are no machines show whether a plan belongs to a
// state, and a declared host may stand for one.
type object struct {
	Key
	resource *state.Resource
	address  string
	// machine is nil for an object that is none.
	machine *machine.Machine
	// identity is that by which host keys tell machines. For any other object it is the id. It may be "".
	identity string
}

// isListed reports whether the object comes and goes with no step of a plan, as a group's member and a data source do.
func (o *object) isListed() bool { return o.Member != "" || o.resource.Data }

// objectsOf returns the current objects of a state, given its machines. A group comes before its members.
func objectsOf(s *state.State, machines []*machine.Machine) []*object {
	byInstance := make(map[*state.Instance][]*machine.Machine, len(machines))
	for _, m := range machines {
		byInstance[m.Instance] = append(byInstance[m.Instance], m)
	}
	var objects []*object
	for i := range s.Resources {
		r := &s.Resources[i]
		for j := range r.Instances {
			instance := &r.Instances[j]
			address, own := r.Address(instance.Index), byInstance[instance]
			isMachine := len(own) == 1 && own[0].Member == ""
			if !isMachine && !r.Data && !instance.Deposed {
				objects = append(objects, &object{Key{instance, ""}, r, address, nil, idOf(instance)})
			}
			for _, m := range own {
				objects = append(objects, &object{KeyOf(m), r, address, m, identityOf(m)})
			}
		}
	}
	return objects
}

func identityOf(m *machine.Machine) string {
	if identity := m.KeyIdentity(); identity != "" {
		return identity
	}
	if m.Member != "" {
		return m.Member
	}
	return idOf(m.Instance)
}

func idOf(instance *state.Instance) string {
	attributes := instance.AttributeIndex()
	id, _ := attributes.Lookup("id")
	return rawjson.Text(id)
}
