package inventory

import (
	"crypto/sha256"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"tf-inventory/state"
)

// After the user's hostnames come these, in this order.
const (
	byCode = iota
	bySourceToo
	byTypeToo
	bySourceAndType
	byDigest
)

// nextName moves a host to its next preference that gives a name.
func (b *build) nextName(c *candidate) error {
	for {
		name, err := b.preferredName(c, c.preference)
		if err != nil {
			return err
		}
		c.preference++
		if name = cleanHostName(name); name != "" {
			if c.host.Name = name; c.wanted == "" {
				c.wanted = name
			}
			return nil
		}
	}
}

func (b *build) preferredName(c *candidate, preference int) (string, error) {
	if preference < len(b.hostnames) {
		if c.fixedName {
			return "", nil
		}
		h := &b.hostnames[preference]
		name, err := h.of(c)
		b.hostnameUse[preference].record(err == nil, name != "")
		if onlyIfLimit(err) != nil {
			return "", at(h.Origin, fmt.Errorf("%s fails for %s: %w", h, c.title(), err))
		}
		if strings.Contains(name, state.Unknown) {
			c.host.Provisional = true
			return "", nil
		}
		return name, nil
	}
	base, source := c.hclName(), b.sources[c.source].Name
	if c.fixedName && cleanHostName(c.Name) != "" {
		base = c.Name
	}
	switch stage := preference - len(b.hostnames); {
	case stage == byCode:
		return base, nil
	case stage == byTypeToo:
		return base + "-" + c.Resource.Type, nil
	case stage < byDigest && len(b.sources) == 1:
		return "", nil
	case stage == bySourceToo:
		return source + "-" + base, nil
	case stage == bySourceAndType:
		return source + "-" + base + "-" + c.Resource.Type, nil
	case stage == byDigest:
		digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", source, c.title(), c.ID, c.PrivateIP+c.PublicIP))
		return fmt.Sprintf("%s-%x", base, digest[:6]), nil
	}
	return "", fmt.Errorf("%s is in the inventory twice, with nothing to tell the two apart\nname each source and each output only once", c.title())
}

// settleNames moves all hosts that share a name to their next preference, in rounds, until no two share one.
// All of them move at once, so that the result does not depend on their order.
func (b *build) settleNames() error {
	holders := make(map[string]*candidate, len(b.hosts))
	for arrivals := b.hosts; len(arrivals) > 0; {
		var movers []*candidate
		for _, c := range arrivals {
			holder, taken := holders[c.host.Name]
			if !taken {
				holders[c.host.Name] = c
				continue
			}
			if movers = append(movers, c); holder != nil {
				movers, holders[c.host.Name] = append(movers, holder), nil
			}
		}
		for _, c := range movers {
			delete(holders, c.host.Name)
			if err := b.nextName(c); err != nil {
				return err
			}
		}
		arrivals = movers
	}
	return nil
}

// nameCause says which preference named the host.
func (b *build) nameCause(c *candidate) string {
	stage := c.preference - 1 - len(b.hostnames)
	cause := "tf.hcl_name"
	switch {
	case stage < 0:
		cause = b.hostnames[c.preference-1].Name
	case c.fixedName:
		cause = c.declared[0].cause
	}
	if stage > byCode {
		cause += " with " + []string{"the source", "the type", "the source and the type", "a digest of the address"}[stage-1]
	}
	if c.wanted != c.host.Name {
		cause += fmt.Sprintf(", because another machine wanted the name %s too", c.wanted)
	}
	return cause
}

func breaksPatterns(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '-' && r != '_' && r != '.' && r != '/'
}

// cleanHostName replaces each run of characters that Ansible's patterns, its templates or a shell would act on.
func cleanHostName(name string) string {
	if strings.ContainsFunc(name, breaksPatterns) {
		if ip, err := netip.ParseAddr(name); err == nil && ip.Zone() == "" {
			return name
		}
		name = strings.Join(strings.FieldsFunc(name, breaksPatterns), "-")
	}
	// Ansible makes paths of host names, and ssh would take a leading dash for an option.
	if strings.Contains(name, "..") && slices.Contains(strings.Split(name, "/"), "..") {
		name = strings.ReplaceAll(name, "/", "-")
	}
	return withoutMarker(strings.TrimLeft(name, "-./"))
}

// withoutMarker keeps a name, which is a key in Ansible's JSON, from being one of the keys that mark a value's type.
func withoutMarker(name string) string {
	if strings.HasPrefix(name, "__ansible_") {
		return name[2:]
	}
	return name
}
