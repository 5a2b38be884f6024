package builtin

import (
	"math"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func numberMethods() []lang.Function {
	return []lang.Function{
		lang.Property("real", py.Positive),
		lang.Predicate("is_integer", func(v py.Value) bool { return v.IsInteger() || math.Mod(v.AsFloat(), 1) == 0 }),
		lang.OnValue("bit_length", func(v py.Value) py.Value {
			v.AsInt() // This fails for a float.
			return py.Int(v.AsBigInt().BitLen())
		}),
	}
}
