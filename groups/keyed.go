package groups

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"tf-inventory/internal/expr"
)

// keyedNaming turns the value of a key into group names.
type keyedNaming struct {
	start, separator string // start is the prefix with its separator
	defaultValue     *string
	bareEmptyEntries bool // `trailing_separator: false`
	keepDashes       bool
	parent           *expr.Program
}

var (
	errEmptyKey  = errors.New("the key is empty, null or false")
	errEmptyName = errors.New("the group name is empty")
)

// IsEmptyKey reports whether an entry of keyed_groups gave a host no group only because its key has no value.
func IsEmptyKey(err error) bool { return errors.Is(err, errEmptyKey) || errors.Is(err, errEmptyName) }

func newKeyedNaming(rule KeyedRule, config Config) (*keyedNaming, error) {
	if rule.DefaultValue != nil && rule.TrailingSeparator != nil {
		return nil, errors.New("default_value and trailing_separator exclude each other; keep one")
	}
	k := &keyedNaming{
		separator:        "_",
		defaultValue:     rule.DefaultValue,
		bareEmptyEntries: rule.TrailingSeparator != nil && !*rule.TrailingSeparator,
		keepDashes:       config.KeepDashes,
	}
	if rule.Separator != nil {
		k.separator = *rule.Separator
	}
	if rule.Prefix != "" || !config.NoLeadingSeparator {
		k.start = rule.Prefix + k.separator
	}
	if rule.ParentGroup != "" {
		parent, err := expr.CompileTemplate(rule.ParentGroup)
		if err != nil {
			return nil, fmt.Errorf("parent_group: %w", err)
		}
		k.parent = parent
	}
	return k, nil
}

// appendGroups adds a group for each known part of the key. It can return both new groups and an error.
func (k *keyedNaming) appendGroups(groups []Group, key *expr.Program, vars expr.Vars) ([]Group, error) {
	var room [8]expr.Part // Most keys fit, which saves an allocation for each host.
	shape, parts, err := key.Parts(vars, room[:0])
	switch {
	case err != nil:
		return groups, err
	case shape == expr.False, shape == expr.Scalar && parts[0].Empty && k.defaultValue == nil:
		return groups, errEmptyKey
	case len(parts) == 0:
		return groups, nil
	}
	parent, err := k.parentName(vars)
	if err != nil {
		err = fmt.Errorf("parent_group: %w", err)
		// A parent that is only unknown takes nothing from the groups themselves.
		if !expr.IsUnknown(err) {
			return groups, err
		}
	}
	first := len(groups)
	groups = slices.Grow(groups, len(parts))
	for _, part := range parts {
		if part.Unknown {
			err = expr.ErrUnknown
			continue
		}
		name := CleanName(k.name(shape, part), k.keepDashes)
		switch name {
		case "":
			err = cmp.Or(err, errEmptyName)
		case parent:
			groups = append(groups, Group{Name: name})
		default:
			groups = append(groups, Group{Name: name, Parent: parent})
		}
	}
	added := withoutRepeats(groups[first:])
	return groups[:first+len(added)], err
}

func (k *keyedNaming) name(shape expr.Shape, part expr.Part) string {
	if part.Empty && k.defaultValue != nil {
		part.Text = *k.defaultValue
	}
	switch {
	case shape != expr.Map:
		return k.start + part.Text
	case part.Empty && k.bareEmptyEntries:
		return k.start + part.Key
	}
	return k.start + part.Key + k.separator + part.Text
}

func (k *keyedNaming) parentName(vars expr.Vars) (string, error) {
	if k.parent == nil {
		return "", nil
	}
	var room [1]expr.Part
	shape, parts, err := k.parent.Parts(vars, room[:0])
	switch {
	case err != nil && !expr.IsOmitted(err):
		return "", err
	case len(parts) == 0 || shape == expr.Scalar && parts[0].Empty:
		return "", nil
	case shape != expr.Scalar:
		return "", errors.New("the result is a list or map, not a name")
	default:
		return CleanName(parts[0].Text, k.keepDashes), nil
	}
}

// withoutRepeats keeps the first of each group, in place.
func withoutRepeats(groups []Group) []Group {
	if len(groups) < 2 {
		return groups
	}
	seen := make(map[string]bool, len(groups))
	return slices.DeleteFunc(groups, func(group Group) bool {
		repeated := seen[group.Name]
		seen[group.Name] = true
		return repeated
	})
}
