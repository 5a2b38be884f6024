package inventory

import (
	"fmt"
	"strings"

	"tf-inventory/internal/expr"
	"tf-inventory/state"
)

// filter is one condition of include or exclude.
type filter struct {
	Expression
	key     string
	program *expr.Program
}

func compileFilters(include, exclude []Expression) ([]filter, error) {
	var filters []filter
	for _, e := range include {
		filters = append(filters, filter{Expression: e, key: "include"})
	}
	for _, e := range exclude {
		filters = append(filters, filter{Expression: e, key: "exclude"})
	}
	for i, f := range filters {
		var err error
		if filters[i].program, err = compileAt(f.Origin, f.key, f.Expr, expr.CompileCondition); err != nil {
			return nil, err
		}
	}
	return filters, nil
}

func (f *filter) String() string { return f.key + "[" + f.Expr + "]" }

// filter gives a SkipReason to a candidate that include and exclude leave out. A condition that fails does not hold.
func (b *build) filter(c *candidate) error {
	included, failure := len(b.config.Include) == 0, ""
	for i := range b.filters {
		f := &b.filters[i]
		holds, err := f.program.Bool(c)
		b.filterUse[i].record(err == nil, holds)
		mark(&b.filterUse[i].broke, err != nil && !expr.IsUndefined(err))
		if keeps := f.key == "include"; err == nil && holds != keeps && f.isUndecided(c) {
			holds = keeps
		}
		switch {
		case err != nil && (b.config.Rules.Strict || expr.IsLimit(err)):
			return at(f.Origin, fmt.Errorf("%s fails for %s: %w\n%s", f, c.title(), err, f.advice()))
		case err != nil && f.key == "include":
			failure = " (" + err.Error() + ")"
		case holds && f.key == "include":
			included = true
		case holds && c.SkipReason == "":
			c.SkipReason = "excluded by `" + f.Expr + "`"
		}
	}
	if !included {
		c.SkipReason = "no include condition holds" + failure
	}
	c.filteredOut = c.SkipReason != ""
	return nil
}

func (f *filter) advice() string {
	if strings.Contains(f.Expr, "inventory_hostname") || strings.Contains(f.Expr, "group_names") {
		return "a machine has no host name or groups yet; use tf.name or tf.labels"
	}
	return "mend it, or give it a default as in `labels.env | default('')`"
}

// isUndecided reports whether a condition needs a value that a plan does not know. Such a machine is kept.
func (f *filter) isUndecided(c *candidate) bool {
	if !strings.Contains(c.Attributes.Raw(), state.Unknown) && !strings.Contains(c.tf, state.Unknown) {
		return false
	}
	_, err := f.program.Bool(withoutUnknown{c})
	return err != nil
}

type withoutUnknown struct{ *candidate }

func (w withoutUnknown) Lookup(name string) (string, bool) {
	raw, ok := w.candidate.Lookup(name)
	return strings.ReplaceAll(raw, `"`+state.Unknown+`"`, expr.Hidden), ok
}
