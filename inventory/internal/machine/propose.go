package machine

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/internal/suggest"
	"tf-inventory/state"
)

// The words of a type's name that tell what it is.
var (
	machineWords = strings.Fields("instance server vm machine droplet device vps")
	// A database's "instance" or "server" is a service, with nothing to log in to.
	serviceWords = strings.Fields(`db rds sql mssql mysql postgresql database redis cluster filestore
		postgres mariadb mdb mongodb memcache kafka dns vpn transfer dms`)
	// Many of these have an address, but none is a machine.
	otherWords = strings.Fields(`local null random terraform tls external http template ansible
		file key keypair secret certificate bucket disk volume image snapshot policy config
		network net networking subnet subnetwork vpc vlan interface nic port route router gateway nat peering tunnel
		ip ips ipv4 ipv6 ipaddress ipam eip fip floatingip address addresses prefix lease reservation
		record recordset rdns ptr zone domain endpoint service ingress firewall rule acl group
		lb alb nlb elb balancer loadbalancer listener target member monitor check attachment association associate`)
)

// LooksLikeMachines reports whether a type's name suggests that its resources are machines.
func LooksLikeMachines(resourceType string) bool {
	if IsBuiltIn(resourceType) {
		return true
	}
	words := typeWords(resourceType)
	return !strings.HasPrefix(resourceType, "data.") && endsAsMachine(words) && !hasAny(words, serviceWords)
}

// IsNamedOnlyForMachines is true for the names that leave no doubt, even if the resources show no address.
// "instance", "server" and "machine" alone also end the names of services.
func IsNamedOnlyForMachines(resourceType string) bool {
	name := strings.Join(typeWords(resourceType), "_")
	return LooksLikeMachines(resourceType) && !IsBuiltIn(resourceType) && slices.ContainsFunc(machineEndings,
		func(ending string) bool { return strings.HasSuffix(name, "_"+ending) })
}

var machineEndings = strings.Fields(`vm vps virtual_machine compute_instance vm_instance cloud_server
	compute_server metal_server dedicated_server`)

var versionSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(_v)?[0-9]+$`)
})

func typeWords(resourceType string) []string {
	return strings.Split(versionSuffix().ReplaceAllString(resourceType, ""), "_")
}

func endsAsMachine(words []string) bool { return slices.Contains(machineWords, words[len(words)-1]) }

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// Propose returns an entry for resource_types, as a YAML flow map, that makes hosts of a resource of an unknown type.
// ok is false for a built-in type, for what is plainly no machine, and for a resource without an address.
func Propose(r *state.Resource) (entry string, ok bool) {
	words := typeWords(r.Type)
	isOther := hasAny(words, serviceWords) || !endsAsMachine(words) && (r.Data || hasAny(words, otherWords))
	if isOther || IsBuiltIn(r.Type) || IsScalingGroup(r.Type) {
		return "", false
	}
	for i := range r.Instances {
		if r.Instances[i].Deposed {
			continue
		}
		// A proposal quotes the keys of maps, and those of a sensitive map are secret too.
		p := proposal{attributes: rawjson.NewIndex(Visible(&r.Instances[i], false)), paths: map[Fact]string{}}
		p.findAddresses(p.attributes.Raw(), "", nil)
		if len(p.paths) > 0 {
			p.findOtherFacts()
			return p.yaml(), true
		}
	}
	return "", false
}

// proposal collects an expression for each fact that one instance shows.
type proposal struct {
	attributes rawjson.Index
	paths      map[Fact]string
}

// foreignAddressWords name attributes that hold the address of something else.
var foreignAddressWords = strings.Fields(`gateway gw router dns nameserver nameservers resolver resolvers ntp netmask
	mask broadcast route routes allowed allow whitelist firewall rule rules source destination peer remote proxy bastion
	hypervisor ipmi bmc connection labels tags version`)

// findAddresses looks through value, which the expression path gives. words are those of the keys on the way.
func (p *proposal) findAddresses(value, path string, words []string) {
	const maxPathLength = 200
	if len(path) > maxPathLength {
		return
	}
	for key, member := range rawjson.Members(value) {
		keyWords := suggest.Words(key)
		if !hasAny(keyWords, foreignAddressWords) && secret.MayShowKey(key) {
			p.findAddresses(member, p.pathTo(path, key, member), slices.Concat(words, keyWords))
		}
	}
	position := 0
	for element := range rawjson.Elements(value) {
		p.findAddresses(element, path+"["+strconv.Itoa(position)+"]", words)
		position++
	}
	fact, isAddress := addressFact(rawjson.Unquote(value), words)
	if isAddress && p.paths[fact] == "" && p.gives(path, value) {
		p.paths[fact] = path
	}
}

// pathTo spells a key with a dot where that works. It does not for `eth-0`, nor for the name of a map's method.
func (p *proposal) pathTo(path, key, value string) string {
	switch dotted := path + "." + key; {
	case path == "":
		return key
	case plainPath().MatchString(key) && p.gives(dotted, value):
		return dotted
	}
	return path + "['" + key + "']"
}

// gives tries an expression, so that nothing is proposed that would not work.
func (p *proposal) gives(path, value string) bool {
	program, err := expr.Compile(path)
	if err != nil {
		return false
	}
	got, err := program.JSON(&p.attributes)
	return err == nil && rawjson.Compact(got) == rawjson.Compact(value)
}

// addressFact says which of a machine's addresses text is: by the attribute's name if that tells, else by its range.
func addressFact(text string, words []string) (fact Fact, ok bool) {
	address, isIPv6 := remoteIPOnly.usable(text)
	ip, err := netip.ParseAddr(address)
	prefix, _ := netip.ParsePrefix(text)
	isNetwork := prefix.IsValid() && !prefix.IsSingleIP() && prefix == prefix.Masked()
	switch {
	case err != nil || isNetwork:
		return 0, false
	case isIPv6:
		return IPv6, true
	case hasAny(words, []string{"public", "external", "floating", "wan"}):
		return PublicIP, true
	case hasAny(words, []string{"private", "internal", "lan"}) || isPrivate(ip):
		return PrivateIP, true
	}
	return PublicIP, true
}

func (p *proposal) findOtherFacts() {
	isText := func(raw string) bool { return rawjson.Unquote(raw) != "" }
	p.takeFirst(Name, isText, "name hostname host_name display_name instance_name vm_name server_name label title")
	p.takeFirst(Zone, isText, "zone availability_zone region location datacenter")
	p.takeFirst(Labels, rawjson.IsObject, "labels tags")
	p.takeFirst(Tags, func(raw string) bool {
		return rawjson.IsArray(raw) && !strings.Contains(raw, "{")
	}, "tags labels")
	p.takeFirst(Status, isText, "power_state power_status status state")
}

// takeFirst proposes for the fact the first of the named attributes whose value fits.
func (p *proposal) takeFirst(fact Fact, fits func(raw string) bool, names string) {
	for name := range strings.FieldsSeq(names) {
		if raw, _ := p.attributes.Lookup(name); fits(raw) {
			p.paths[fact] = cmp.Or(p.paths[fact], name)
		}
	}
}

var (
	plainPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.]*$`)
	})
	// YAML reads these words as booleans or as null unless they have quotes.
	yamlWords = strings.Fields("y n yes no on off true false null")
)

func (p *proposal) yaml() string {
	var members []string
	for fact, name := range FactNames {
		path := p.paths[Fact(fact)]
		if path == "" {
			continue
		}
		if !plainPath().MatchString(path) || slices.Contains(yamlWords, strings.ToLower(path)) {
			path = rawjson.Quote(path)
		}
		members = append(members, name+": "+path)
	}
	return "{" + strings.Join(members, ", ") + "}"
}
