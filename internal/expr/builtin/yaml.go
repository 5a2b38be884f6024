package builtin

import (
	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func yamlFilters() []lang.Function {
	const options = " width=80 sort_keys=true explicit_start=false explicit_end=false"
	return []lang.Function{
		{Name: "to_yaml", Signature: "a indent=2 default_flow_style=null" + options, Run: toYAML},
		{Name: "to_nice_yaml", Signature: "a indent=4 default_flow_style=false" + options, Run: toYAML},
		lang.OnValue("from_yaml", func(v py.Value) py.Value {
			if v.Kind != py.KindString {
				return v
			}
			documents := loadYAML(v.Str)
			if len(documents) > 1 {
				panic(py.Errorf("the text has several documents; use from_yaml_all"))
			}
			document, _ := py.Nth(documents, 0)
			return document
		}),
		lang.OnValue("from_yaml_all", func(v py.Value) py.Value {
			if v.Kind != py.KindString && v.Kind != py.KindNone {
				return v
			}
			return py.List(loadYAML(v.Str))
		}),
	}
}

func toYAML(c lang.Call) py.Value {
	return py.Str(dumpYAML(c.Subject(), yamlOptions{
		Indent:        c.Arg("indent").AsIntOr(2),
		Width:         c.Arg("width").AsIntOr(80),
		FlowStyle:     c.Arg("default_flow_style"),
		SortKeys:      c.Arg("sort_keys").IsTruthy(),
		ExplicitStart: c.Arg("explicit_start").IsTruthy(),
		ExplicitEnd:   c.Arg("explicit_end").IsTruthy(),
	}))
}
