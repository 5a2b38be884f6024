package machine

import "slices"

// paths lists where a fact may be, best first. Each entry is a gjson path into the attributes
// (`network_interface.#.ip_address`) or, in double braces, an expression of the rule language.
// Lists in the result are flattened, and the first usable value is taken.
// `ADDRESSES by NAMES` takes two parallel lists, and leaves out the interfaces that lead inside the machine.
type paths []string

// row says where one kind of machine keeps its facts.
type row struct {
	// types are the resource types that have this shape.
	types []string
	// optIn types are hosts only when the config names them.
	optIn bool
	// unless is an expression that is true for what is no machine; unlessReason says what that is.
	unless, unlessReason string
	// members is set when one resource holds many machines. The paths below then apply to each member.
	members *members

	// id and name default to the attributes of those names.
	id, name paths
	// nameLabel is the label that holds the name; it makes no default group.
	nameLabel string
	zone      paths
	// An IPv6 address among publicIP or privateIP is a candidate for ipv6.
	publicIP, privateIP, ipv6 paths
	// eitherIP is tried after publicIP and privateIP. Only the range of its addresses tells which they are.
	eitherIP paths
	// guestReported lists hold loopback addresses and words such as "dhcp", which are passed over.
	guestReported bool
	// labels is a map, or a list of objects with `key`, `label` or `name`, and `value`. The first non-empty one is used.
	labels paths
	// labelsAreMetadata leaves out the labels whose keys suggest a secret.
	labelsAreMetadata bool
	// tags is a list of strings, or one string with commas, semicolons or spaces between them.
	tags   paths
	status paths
	// stoppedWords are this provider's own words for a stopped machine, beside the common ones.
	stoppedWords []string
	// user is a login. userData is tried after it, and holds cloud-config or `login:key` lines.
	user, userData paths
	joins          []join
}

// members describes a resource that lists its machines.
type members struct {
	// list and template are gjson paths. A member shows the template's attributes overlaid with its own.
	list, template string
	// aliases gives members the names that single machines use: pairs of the new name and the member's own.
	aliases [][2]string
}

// join finds an address that lives in another resource of the same state.
type join struct {
	// gives is PublicIP, PrivateIP or IPv6.
	gives Fact
	// wins over the machine's own attribute, which may be stale.
	wins bool
	// byName joins have keys that are unique only within a region or a hypervisor.
	byName bool
	// from holds the machine's keys for the first hop. The values of each hop are the keys of the next.
	from paths
	hops []hop
}

// hop goes from keys to the values of the resources that have those keys.
type hop struct {
	// types are resource types; a data source is "data.TYPE".
	types      []string
	key, value paths
	// anyCase compares keys without regard to case.
	anyCase bool
	// movable values belong to the first of the types that attaches them; what later types say may be stale.
	movable bool
}

// Fact is one thing that is known about a machine.
type Fact int

// The facts, in the order of FactNames.
const (
	ID Fact = iota
	Name
	Zone
	PublicIP
	PrivateIP
	IPv6
	Labels
	Tags
	Status
	User
	FQDN
	OS
	factCount
)

// FactNames are the facts' names in the config and in the `tf` variable.
var FactNames = []string{"id", "name", "zone", "public_ip", "private_ip", "ipv6", "labels", "tags", "status", "user", "fqdn", "os"}

func (r *row) factPaths() [factCount]paths {
	all := [factCount]paths{r.id, r.name, r.zone, r.publicIP, r.privateIP, r.ipv6, r.labels, r.tags, r.status, r.user}
	for _, fact := range []Fact{ID, Name} {
		if all[fact] == nil {
			all[fact] = paths{FactNames[fact]}
		}
	}
	return all
}

func findRow(resourceType string) *row {
	for _, rows := range table {
		for i := range rows {
			if slices.Contains(rows[i].types, resourceType) {
				return &rows[i]
			}
		}
	}
	return nil
}
