package live

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// A project copies a machine's public address into outputs and variables, as in "ssh -J admin@203.0.113.1".
// Once the cloud has released that address, the copies lead to a stranger. This file renews them, as a refresh would.

// releasedAddresses maps a public address that a machine has lost to its present one, or to "" if it has none.
type releasedAddresses map[string]string

// addressPattern finds an IPv4 address, also as EC2 writes it in a machine's public DNS name.
var addressPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`ec2(-\d+){4}|\d+(\.\d+)+`) })

// renewReleasedAddresses changes the copies of the sources, which must have their Moves.
func renewReleasedAddresses(sources []inventory.Source) {
	released := findReleased(sources)
	if len(released) == 0 {
		return
	}
	for i := range sources {
		s := sources[i].State
		s.Outputs = slices.Clone(s.Outputs)
		for j := range s.Outputs {
			s.Outputs[j].Value = released.renew(s.Outputs[j].Value)
		}
		for _, r := range s.Resources {
			for j := range r.Instances {
				if isDeclaration(r) {
					r.Instances[j].Attributes = released.renewVariables(r.Instances[j].Attributes)
				}
			}
		}
	}
}

// findReleased leaves out the reserved addresses, which stay the project's whichever machine has them.
func findReleased(sources []inventory.Source) releasedAddresses {
	inEC2Name := func(address string) string { return "ec2-" + strings.ReplaceAll(address, ".", "-") }
	released, isKept := releasedAddresses{}, reservedAddresses(sources)
	var moves []inventory.Move
	for _, source := range sources {
		for _, move := range source.Moves {
			if move.Before.PublicIP == move.After.PublicIP {
				isKept[move.Before.PublicIP] = true
			} else if move.Before.PublicIP != "" {
				moves = append(moves, move)
			}
		}
	}
	for _, move := range moves {
		if before, now := move.Before.PublicIP, move.After.PublicIP; !isKept[before] {
			released[before], released[inEC2Name(before)] = now, inEC2Name(now)
		}
	}
	return released
}

func reservedAddresses(sources []inventory.Source) map[string]bool {
	isReserved := map[string]bool{}
	note := func(raw string, _ bool) { isReserved[rawjson.Text(raw)] = true }
	for _, source := range sources {
		for _, r := range source.State.Resources {
			if r.Type != "yandex_vpc_address" && r.Type != "aws_eip" && r.Type != "aws_eip_association" {
				continue
			}
			for _, instance := range r.Instances {
				rawjson.Follow(instance.Attributes, []string{"external_ipv4_address", "#", "address"}, note)
				note(rawjson.Get(instance.Attributes, "public_ip"), false)
			}
		}
	}
	return isReserved
}

// renew takes JSON, in which an address is written as it is in any other text.
func (r releasedAddresses) renew(raw string) string {
	return addressPattern().ReplaceAllStringFunc(raw, func(address string) string {
		now, isReleased := r[address]
		if !isReleased {
			return address
		}
		// resource_types can make any text a machine's address, so it needs JSON's escapes.
		quoted := quote(now)
		return quoted[1 : len(quoted)-1]
	})
}

// renewVariables takes a resource of an Ansible provider. It leaves ansible_host as it is: the inventory tells by
// that address which machine a declared host follows.
func (r releasedAddresses) renewVariables(declaration string) string {
	renewed := attributes{}
	for name, value := range rawjson.Members(declaration) {
		switch {
		case name == "value" && rawjson.Text(rawjson.Get(declaration, "key")) != inventory.HostVar:
			renewed[name] = r.renew(value)
		case (name == "variables" || name == "vars") && rawjson.IsObject(value):
			variables := attributes{}
			for key, variable := range rawjson.Members(value) {
				if key != inventory.HostVar {
					variables[key] = r.renew(variable)
				}
			}
			renewed[name] = variables.over(value)
		}
	}
	return renewed.over(declaration)
}
