package state

import (
	"errors"
	"fmt"
	"slices"

	"tf-inventory/internal/rawjson"
)

// Overlay returns the state with some resources replaced or added, for use while an apply has not saved them yet.
//
// resources is what Terraform's jsonencode makes of a map from addresses to resources. Each is a single resource,
// the list of one with count, or the map of one with for_each. jsonencode drops sensitivity marks, so an instance
// keeps those that the state has for it.
func (s *State) Overlay(resources string) (*State, error) {
	scanner := rawjson.NewScanner(resources)
	resources = scanner.Raw()
	if err := scanner.Finish(); err != nil {
		return nil, err
	}
	if !rawjson.IsObject(resources) {
		return nil, errors.New("it is not a map from resource addresses to resources")
	}
	next := &State{Serial: s.Serial, Lineage: s.Lineage, Outputs: slices.Clone(s.Outputs)}
	replaced := map[string]bool{}
	for address, value := range rawjson.Members(resources) {
		r, index, ok := ParseAddress(address)
		if !ok {
			return nil, fmt.Errorf("%q is not a resource address, such as yandex_compute_instance.web", address)
		}
		r.Instances, ok = overlayInstances(index, value)
		if !ok {
			return nil, fmt.Errorf("the value of %q is not a resource, nor a list or map of resources", address)
		}
		replaced[r.Address(index)] = true
		next.Resources = append(next.Resources, r)
	}
	overlaid := next.Resources
	marks := map[string]*mask{}
	for _, r := range s.Resources {
		r.Instances = slices.DeleteFunc(slices.Clone(r.Instances), func(old Instance) bool {
			address := r.Address(old.Index)
			if !old.Deposed {
				marks[address] = old.sensitive
			}
			return replaced[address] || replaced[r.Address(Index{})]
		})
		next.Resources = append(next.Resources, r)
	}
	for _, r := range overlaid {
		for i := range r.Instances {
			r.Instances[i].sensitive = marks[r.Address(r.Instances[i].Index)]
		}
	}
	if next.normalize() != nil {
		return nil, errors.New("it holds one instance twice")
	}
	return next, nil
}

// overlayInstances reads one value of the overlay: a resource, or the list or map of its instances.
func overlayInstances(index Index, value string) (instances []Instance, ok bool) {
	if index != (Index{}) {
		return []Instance{{Index: index, Attributes: value}}, rawjson.IsObject(value)
	}
	for element := range rawjson.Elements(value) {
		if !rawjson.IsObject(element) {
			return nil, false
		}
		instances = append(instances, Instance{Index: byCount(len(instances)), Attributes: element})
	}
	for key, member := range rawjson.Members(value) {
		// A single resource has an id or some other plain attribute; a for_each map has only resources.
		if !rawjson.IsObject(member) {
			return []Instance{{Attributes: value}}, true
		}
		instances = append(instances, Instance{Index: byKey(key), Attributes: member})
	}
	return instances, rawjson.IsArray(value) || rawjson.IsObject(value)
}
