package groups

import (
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
		var err error
		if k.parent, err = expr.CompileTemplate(rule.ParentGroup); err != nil {
			return nil, fmt.Errorf("parent_group: %w", err)
		}
	}
	return k, nil
}

func (k *keyedNaming) appendGroups(groups []Group, key *expr.Program, vars expr.Vars) ([]Group, error) {
	var room [8]expr.Part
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
		return groups, fmt.Errorf("parent_group: %w", err)
	}
	first := len(groups)
	groups = slices.Grow(groups, len(parts))
	for _, part := range parts {
		group := Group{CleanName(k.name(shape, part), k.keepDashes), parent}
		if group.Name == parent {
			group.Parent = ""
		}
		if group.Name == "" {
			err = errEmptyName
		} else {
			groups = append(groups, group)
		}
	}
	return groups[:first+len(withoutRepeats(groups[first:]))], err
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
	switch shape, parts, err := k.parent.Parts(vars, room[:0]); {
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
