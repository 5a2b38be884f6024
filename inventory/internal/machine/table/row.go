package table

// Paths lists where a fact may be, best first. Lists in a result are flattened, and the first usable value is taken.
//
// A path leads into the resource's attributes, with dots between its steps:
//
//	tags.Name                     a key; write a dot within a key as \.
//	boot_disk.0                   a position in a list
//	networks.#                    every element of a list
//	networks.#(type=public)       those whose `type` is "public"; != gives the others
//	networks.*                    every value of a map
//
// A guest also reports interfaces that lead to its own containers. These steps leave them out:
//
//	interfaces.#(uplink name)     each element has its interface's name in `name`
//	addresses.#(uplink by names)  the attribute `names` is a parallel list of the names
//	addresses.*(uplink)           the map's keys are the names
//
// An entry may also be one of these:
//
//	"linux"                       a fixed text
//	"windows" if password_data    a fixed text, where a path leads to something that is not empty or false
//	{{ hostname ~ '.lan' }}       an expression of the rule language, which is slower than a path
type Paths []string

// Row says where one kind of machine keeps its facts.
type Row struct {
	// Types are the resource types that have this shape.
	Types []string
	// Optional types are hosts only when the config names them.
	Optional bool
	// Unless is an expression that is true for what is no machine. UnlessReason says what that is.
	Unless, UnlessReason string
	// Members is set when one resource holds many machines. The paths below then apply to each member.
	Members *Members

	// ID and Name default to the attributes of those names.
	ID, Name Paths
	// NameLabel is the label that holds the name. It makes no default group.
	NameLabel string
	Zone      Paths

	// An IPv6 address among PublicIP or PrivateIP is a candidate for IPv6.
	PublicIP, PrivateIP, IPv6 Paths
	// EitherIP is tried after PublicIP and PrivateIP. Only the range of its addresses tells which they are.
	EitherIP Paths
	// GuestReported lists hold loopback addresses and words such as "dhcp", which are passed over.
	GuestReported bool
	// StaticIPv4 and StaticIPv6 are the addresses that a guest is told to take, and NetworkConfig is cloud-init's
	// way to tell it. They serve when the guest reports no address, or the same one as another machine.
	StaticIPv4, StaticIPv6, NetworkConfig Paths

	// FQDN is the machine's own DNS name, and DNSNames are its other names.
	FQDN, DNSNames Paths
	// PublicDNS names the address in PublicIP, and so goes stale with it.
	PublicDNS Paths

	// Labels is a map, or a list of objects with `value` and one of `key`, `label` and `name`.
	Labels Paths
	// LabelsAreMetadata leaves out the labels whose keys suggest a secret.
	LabelsAreMetadata bool
	// Tags is a list of strings, or one string with commas, semicolons or spaces between them.
	Tags   Paths
	Status Paths
	// StoppedWords are this provider's own words for a stopped machine, beside the common ones.
	StoppedWords []string
	// RunningWords are those for a machine that has booted.
	RunningWords []string
	// Power is set if a join gives the status.
	Power *Power
	// OS is text that may name the system, such as an image's name. It must not be a generated id or a default.
	OS Paths
	// Created is the time of creation, by default in `created_at`. It must not change when the machine restarts.
	Created Paths

	// User is a login. UserData is tried after it, and holds cloud-config or `login:key` lines.
	User, UserData Paths
	// DefaultUsersKeys is tried last. It has `login:key` lines too, but the key goes to the image's default user.
	DefaultUsersKeys Paths
	// NotWithOSLogin are those of the paths above that the cloud ignores if the metadata has enable-oslogin.
	NotWithOSLogin Paths
	// OtherUserData is searched only for host keys. It is mostly encoded, which is too slow to undo for a login.
	OtherUserData Paths
	// HostKeys are public host keys that the cloud itself reports.
	HostKeys Paths
	// StableID is the part of the ID that lasts, where the ID can change during a machine's life.
	StableID Paths
	// Generation changes when a machine is recreated. It is needed where the new machine can get the old ID.
	Generation Paths
	// ReusesID is set where the new machine can get the old ID, and the state has no Generation.
	ReusesID bool

	Joins []Join
}

// Members describes a resource that lists its machines.
type Members struct {
	// List is the attribute that has the members.
	List string
	// Template is a block of the group, and Shared are attributes of it. A member's own attributes are laid over both.
	Template string
	Shared   []string
	// Aliases give members the attributes that single machines have. They map the new name to the member's own.
	Aliases map[string]string
	// HasVariables says that the template may hold Yandex Cloud's variables, such as {instance.tag}.
	HasVariables bool
	// Owners are the types of resource that a data source lists the members of. The one that has the data source's id
	// supplies the Shared attributes that the data source lacks.
	Owners []string
}

// Power names the attributes that go stale when another resource stops a machine.
type Power struct {
	Status   string
	Released []string
}

// Join finds a value that lives in another resource of the same state.
type Join struct {
	// Gives is an address, Status, OS, DNSNames, UserData, NetworkConfig or OwnUserData.
	Gives Fact
	// Wins means that the joined address replaces the machine's own attribute, which may be stale.
	Wins bool
	// Exclusive joins follow no key that several machines have, such as a name that is unique only within a region.
	Exclusive bool
	// From holds the machine's keys for the first hop. The values of each hop are the keys of the next.
	From Paths
	Hops []Hop
	// Advice is for a machine without a public address, when only the last hop finds nothing.
	Advice string
}

// Hop goes from keys to the values of the resources that have those keys.
type Hop struct {
	// Types are resource types. A data source is "data.TYPE".
	Types      []string
	Key, Value Paths
	// AnyCase compares keys without regard to case.
	AnyCase bool
	// Movable values belong to the first of the Types that attaches them. What later types say may be stale.
	Movable bool
}

// Fact is one thing that is known about a machine.
type Fact int

// The facts that the config can set, in the order of FactNames.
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
	Created
	FactCount
)

// What else a join can give.
const (
	DNSNames = FactCount + iota
	UserData
	NetworkConfig
	// OwnUserData is user data that no other machine has, so that an address in it is this machine's.
	OwnUserData
)

// FactNames are the facts' names in the config and in the `tf` variable.
var FactNames = []string{
	"id", "name", "zone", "public_ip", "private_ip", "ipv6", "labels", "tags", "status", "user", "fqdn", "os",
	"created",
}

// FactPaths returns the row's paths for each fact, with the defaults filled in.
func (r *Row) FactPaths() [FactCount]Paths {
	all := [FactCount]Paths{
		ID: r.ID, Name: r.Name, Zone: r.Zone, PublicIP: r.PublicIP, PrivateIP: r.PrivateIP, IPv6: r.IPv6,
		Labels: r.Labels, Tags: r.Tags, Status: r.Status, User: r.User, FQDN: r.FQDN, OS: r.OS,
		Created: r.Created,
	}
	if r.Created == nil {
		all[Created] = Paths{"created_at"}
	}
	for _, fact := range []Fact{ID, Name} {
		if all[fact] == nil {
			all[fact] = Paths{FactNames[fact]}
		}
	}
	return all
}
