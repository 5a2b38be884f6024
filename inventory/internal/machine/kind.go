package machine

import (
	"fmt"
	"slices"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/machine/table"
)

// Fact is one thing that is known about a machine.
type Fact = table.Fact

// The facts, in the order of FactNames.
const (
	ID        = table.ID
	Name      = table.Name
	Zone      = table.Zone
	PublicIP  = table.PublicIP
	PrivateIP = table.PrivateIP
	IPv6      = table.IPv6
	Labels    = table.Labels
	Tags      = table.Tags
	Status    = table.Status
	User      = table.User
	FQDN      = table.FQDN
	OS        = table.OS
	Created   = table.Created
)

// FactNames are the facts' names in the config and in the `tf` variable.
var FactNames = table.FactNames

// kind is a compiled row, with the user's amendments. Its lists of probes are named after the row's fields.
type kind struct {
	row    *table.Row
	unless *expr.Program
	facts  [table.FactCount][]probe
	// static is indexed by PrivateIP and IPv6.
	static        [IPv6 + 1][]probe
	networkConfig []probe

	dnsNames, publicDNS               []probe
	userData, otherUserData, hostKeys []probe
	defaultUsersKeys                  []probe
	stableID, generation              []probe

	joins []table.Join
}

func compileRow(row *table.Row) *kind {
	k := &kind{
		row:              row,
		networkConfig:    compilePaths(row.NetworkConfig),
		dnsNames:         compilePaths(row.DNSNames),
		publicDNS:        compilePaths(row.PublicDNS),
		userData:         compilePaths(row.UserData),
		defaultUsersKeys: compilePaths(row.DefaultUsersKeys),
		otherUserData:    compilePaths(row.OtherUserData),
		hostKeys:         compilePaths(row.HostKeys),
		stableID:         compilePaths(row.StableID),
		generation:       compilePaths(row.Generation),
		joins:            row.Joins,
	}
	for fact, paths := range row.FactPaths() {
		k.facts[fact] = compilePaths(paths)
	}
	if row.GuestReported {
		for _, fact := range []Fact{PublicIP, PrivateIP, IPv6} {
			k.facts[fact] = compileAddresses(row.FactPaths()[fact], remoteIPOnly)
		}
	}
	k.facts[PublicIP] = append(k.facts[PublicIP], compileAddresses(row.EitherIP, publicRangeOnly)...)
	k.facts[PrivateIP] = append(k.facts[PrivateIP], compileAddresses(row.EitherIP, privateRangeOnly)...)
	k.static[PrivateIP] = compileAddresses(row.StaticIPv4, remoteIPOnly)
	k.static[IPv6] = compileAddresses(row.StaticIPv6, remoteIPOnly)
	// A built-in type's machines are told apart by the cloud's id, whatever the user makes of `tf.id`.
	if row.StableID == nil && row.Types != nil {
		k.stableID = k.facts[ID]
	}
	if row.Unless != "" {
		k.unless = mustCompile(row.Unless)
	}
	return k
}

func compileAddresses(paths table.Paths, filter addressFilter) []probe {
	probes := compilePaths(paths)
	for i := range probes {
		probes[i].accepts = filter
	}
	return probes
}

// amend replaces the probes of each fact that the user gives a rule for. what names the config's entry in messages.
func (k *kind) amend(what string, rules []FactRule) error {
	for _, rule := range rules {
		fact := Fact(slices.Index(FactNames, rule.Fact))
		if fact < 0 {
			return fmt.Errorf("%s: %s: unknown key %q%s",
				rule.Origin, what, rule.Fact, suggest.Hint(rule.Fact, FactNames))
		}
		title := rule.Origin + ": " + what + "." + rule.Fact
		program, err := expr.Compile(rule.Expr)
		if err != nil {
			return fmt.Errorf("%s: %w", title, err)
		}
		k.facts[fact] = []probe{{source: rule.Expr, program: program, title: title}}
	}
	return nil
}

// isAmended reports whether the user's rule gives the fact. Then the row's other ways to find it do not apply.
func (k *kind) isAmended(fact Fact) bool {
	return fact < table.FactCount && len(k.facts[fact]) > 0 && k.facts[fact][0].title != ""
}

// hasJoin reports whether another resource can give the fact.
func (k *kind) hasJoin(fact Fact) bool {
	return slices.ContainsFunc(k.joins, func(j table.Join) bool { return j.Gives == fact })
}
