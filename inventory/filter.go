package inventory

import (
	"fmt"

	"tf-inventory/internal/expr"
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

// filter gives an Excuse to a candidate that include and exclude leave out. A condition that fails does not hold.
func (b *build) filter(c *candidate) error {
	included, failure := len(b.config.Include) == 0, ""
	for i := range b.filters {
		f := &b.filters[i]
		holds, err := f.program.Bool(c)
		b.filterUse[i].record(err == nil, holds)
		mark(&b.filterUse[i].broke, err != nil && !expr.IsUndefined(err))
		switch {
		case err != nil && (b.config.Rules.Strict || expr.IsLimit(err)):
			return at(f.Origin, fmt.Errorf("%s fails for %s: %w\ngive it a default, as in `labels.env | default('')`", f, c.title(), err))
		case err != nil && f.key == "include":
			failure = " (" + err.Error() + ")"
		case holds && f.key == "include":
			included = true
		case holds && c.Excuse == "":
			c.Excuse = "excluded by `" + f.Expr + "`"
		}
	}
	if !included {
		c.Excuse = "no include condition holds" + failure
	}
	return nil
}
