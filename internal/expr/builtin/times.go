package builtin

import (
	"math"
	"time"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func timeFilters() []lang.Function {
	return []lang.Function{
		lang.OnPair("to_datetime", `string format="%Y-%m-%d\u0020%H:%M:%S"`, func(text, format py.Value) py.Value {
			return py.ParseTime(text.AsString(), format.AsString())
		}),
		{Name: "strftime", Signature: "string_format second=null utc=false", Run: strftimeFilter},
	}
}

func strftimeFilter(c lang.Call) py.Value {
	if c.Arg("second").Kind == py.KindNone {
		panic(py.Errorf("needs the seconds since 1970, since rules do not read the clock"))
	}
	seconds := py.Truncate(math.Floor(mustFloat(c.Arg("second"))))
	if !seconds.FitsFloat() {
		panic(py.Errorf("the date is out of range"))
	}
	t := time.Unix(seconds.Num, 0)
	if c.Arg("utc").IsTruthy() {
		t = t.In(time.FixedZone("GMT", 0))
	}
	return py.Str(py.Strftime(py.TimeValue(t, py.FlavorZoned), c.Subject().AsString(), false))
}
