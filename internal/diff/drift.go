package diff

import (
	"slices"

	"tf-inventory/inventory"
)

// Drift is Compare for a state and the cloud. It also shows a status or a DNS name that differs.
func Drift(asRead, present *inventory.Inventory) []Change {
	before, after := describeHosts(asRead), describeHosts(present)
	for _, h := range after {
		h.isFromCloud = true
	}
	return changesBetween(before, after, pair(before, after))
}

// MovedFacts returns all that the cloud may say otherwise than the state about one machine.
func MovedFacts(asRead, present *inventory.Host) []Field {
	then, now := asRead.Facts(), present.Facts()
	fields := []Field{
		{Name: "ansible_host", Before: asRead.Address(), After: present.Address()},
		{Name: "tf.public_ip", Before: then.PublicIP, After: now.PublicIP},
		{Name: "tf.private_ip", Before: then.PrivateIP, After: now.PrivateIP},
		{Name: "tf.ipv6", Before: then.IPv6, After: now.IPv6},
	}
	fields = slices.DeleteFunc(fields, func(f Field) bool { return f.Before == f.After })
	return append(fields, compareStatusAndName(then, now)...)
}

// compareStatusAndName passes over a fact that the state lacks, since it cannot have drifted.
func compareStatusAndName(then, now inventory.Facts) []Field {
	fields := []Field{
		{Name: "tf.status", Before: then.Status, After: now.Status},
		{Name: "tf.fqdn", Before: then.FQDN, After: now.FQDN},
	}
	return slices.DeleteFunc(fields, func(f Field) bool { return f.Before == f.After || f.Before == "" })
}
