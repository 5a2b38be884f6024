package groups

import (
	"encoding/json"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/expr"
)

// scope lays Ansible's own variables over the composed ones, and those over the host's.
type scope struct {
	host  Host
	rules *Rules
	// composed has the outcomes of the compose rules, once all of them have run.
	composed []Outcome
	// groupNames is the JSON of group_names, once a rule has asked for it.
	groupNames string
}

// scopes are used again, so that a host needs no allocation for one.
var scopes = sync.Pool{New: func() any { return new(scope) }}

func (s *scope) Lookup(name string) (string, bool) {
	switch name {
	case "inventory_hostname":
		return encode(s.host.Name), true
	case "inventory_hostname_short":
		return encode(shortName(s.host.Name)), true
	case "group_names":
		if s.groupNames == "" {
			s.groupNames = encode(groupNames(s.host.Groups))
		}
		return s.groupNames, true
	}
	if value := s.composedValue(name); value != "" {
		return value, true
	}
	if s.host.Vars == nil {
		return "", false
	}
	return s.host.Vars.Lookup(name)
}

// LookupDocument passes on the host's shared variables, if it has any.
func (s *scope) LookupDocument(name string) *expr.Document {
	if vars, ok := s.host.Vars.(expr.DocumentVars); ok {
		return vars.LookupDocument(name)
	}
	return nil
}

// composedValue returns what the last successful compose rule of that name gave, or "".
func (s *scope) composedValue(name string) string {
	if len(s.composed) == 0 {
		return ""
	}
	for _, position := range slices.Backward(s.rules.composePositions[name]) {
		if value := s.composed[position].Value; value != "" {
			return value
		}
	}
	return ""
}

// groupNames lists groups as Ansible does: sorted, each once, and without `all`.
func groupNames(groups []string) []string {
	names := append([]string{}, groups...) // An empty list must encode as [], not as null.
	slices.Sort(names)
	names = slices.Compact(names)
	return slices.DeleteFunc(names, func(name string) bool { return name == "all" })
}

func shortName(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	short, _, _ := strings.Cut(host, ".")
	return short
}

func encode[T string | []string](value T) string {
	text, _ := json.Marshal(value) // strings always encode
	return string(text)
}
