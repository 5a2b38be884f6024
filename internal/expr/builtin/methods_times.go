package builtin

import (
	"time"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func timeMethods() []lang.Function {
	field := func(name string, get func(time.Time) int) lang.Function {
		return lang.Property(name, func(v py.Value) py.Value { return py.Int(get(v.AsTime())) })
	}
	return []lang.Function{
		field("year", time.Time.Year),
		field("month", func(t time.Time) int { return int(t.Month()) }),
		field("day", time.Time.Day),
		field("hour", time.Time.Hour),
		field("minute", time.Time.Minute),
		field("second", time.Time.Second),
		field("microsecond", func(t time.Time) int { return t.Nanosecond() / 1000 }),
		lang.OnValue("date", py.DayOf),
		lang.OnValue("weekday", func(v py.Value) py.Value { return py.Int(py.DaysSinceMonday(v.AsTime())) }),
		lang.OnValue("isoweekday", func(v py.Value) py.Value { return py.Int(py.DaysSinceMonday(v.AsTime()) + 1) }),
		lang.OnValue("timestamp", func(v py.Value) py.Value {
			return py.Divide(py.Int(py.WithLocalZone(v).UnixMicro()), py.Int(py.MicrosPerSecond))
		}),
		lang.OnPair("strftime", "time format", func(v, format py.Value) py.Value {
			return py.Str(py.FormatTime(v, format.AsString()))
		}),
		{Name: "isoformat", Signature: `time sep="T" timespec="auto"`, Run: func(c lang.Call) py.Value {
			return py.Str(py.IsoFormat(c.Subject(), c.Arg("sep").AsString(), c.Arg("timespec").AsString()))
		}},
	}
}

func durationMethods() []lang.Function {
	part := func(name string, whole, unit int64) lang.Function {
		return lang.Property(name, func(v py.Value) py.Value {
			return py.FloorDivide(py.Modulo(py.Int(v.Num), py.Int(whole)), py.Int(unit))
		})
	}
	return []lang.Function{
		lang.Property("days", func(v py.Value) py.Value {
			return py.FloorDivide(py.Int(v.Num), py.Int(int64(py.MicrosPerDay)))
		}),
		part("seconds", py.MicrosPerDay, py.MicrosPerSecond),
		part("microseconds", py.MicrosPerSecond, 1),
		lang.OnValue("total_seconds", func(v py.Value) py.Value {
			return py.Divide(py.Int(v.Num), py.Int(py.MicrosPerSecond))
		}),
	}
}
