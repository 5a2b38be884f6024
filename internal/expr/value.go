package expr

import (
	"math"
	"math/big"
	"time"
	"unicode/utf8"
)

// kind is the type of a value.
type kind uint8

const (
	kindNone kind = iota
	// kindUndefined is Ansible's undefined: it passes through lookups, filters and tests, and fails any other use.
	// The failure of a call travels the same way, except that `default` and `is defined` do not catch it.
	kindUndefined
	// kindBlank is what an inline if without else gives: Jinja's lenient undefined, which is empty and false.
	kindBlank
	// kindUnknown is a value that a plan knows only after apply. Whatever depends on it is unknown too.
	kindUnknown
	kindOmit
	kindBool
	kindInt
	kindFloat
	kindString
	kindList
	kindTuple
	kindRange
	kindMap
	kindMethod
	kindTime
	kindDuration
)

// flavor marks the subclasses that Python code can tell from their base type.
type flavor uint8

const (
	plain   flavor = iota
	markup         // a string that is safe in HTML
	group          // a tuple from groupby, with the attributes grouper and list
	zoned          // a time with an offset from UTC
	date           // a time that is only a day
	defined        // an unknown value that is certain not to be undefined
)

// value is an immutable Python value. The zero value is None.
type value struct {
	kind   kind
	flavor flavor
	num    int64  // a bool, a small int, the bits of a float, the microseconds of a duration
	str    string // a string, the JSON of a list or map that is not decoded yet, the spelling of a range
	ref    any    // *big.Int, *Collection, a bound method, time.Time, or the *Error of an undefined value
}

var none value

func boolean(b bool) value {
	if b {
		return value{kind: kindBool, num: 1}
	}
	return value{kind: kindBool}
}

func integer[T int | int64](n T) value { return value{kind: kindInt, num: int64(n)} }

func bigInteger(n *big.Int) value {
	if n.IsInt64() {
		return integer(n.Int64())
	}
	checkBits(n.BitLen())
	return value{kind: kindInt, ref: n}
}

func float(f float64) value { return value{kind: kindFloat, num: int64(math.Float64bits(f))} }

func str(s string) value { return value{kind: kindString, str: s} }

// undefined makes a value whose use fails with reason.
func undefined(reason *evalError) value { return value{kind: kindUndefined, ref: reason} }

// reason says why an undefined value is undefined.
func (v value) reason() *evalError { return v.ref.(*evalError) }

// isAbsent reports whether v is undefined for lack of a value, not because a call failed.
func (v value) isAbsent() bool { return v.kind == kindUndefined && v.reason().class == classUndefined }

// defined returns v, and fails if it is undefined.
func (v value) defined() value {
	if v.kind == kindUndefined {
		panic(v.reason())
	}
	return v
}

func (v value) isInteger() bool  { return v.kind == kindInt || v.kind == kindBool }
func (v value) isSmallInt() bool { return v.isInteger() && v.ref == nil }
func (v value) isNumber() bool   { return v.isInteger() || v.kind == kindFloat }

// isSequence is true of lists, tuples and ranges; not of strings.
func (v value) isSequence() bool {
	return v.kind == kindList || v.kind == kindTuple || v.kind == kindRange
}

func (v value) isIterable() bool {
	return v.isSequence() || v.kind == kindString || v.kind == kindMap || v.kind == kindBlank
}

func (v value) big() *big.Int {
	if n, ok := v.ref.(*big.Int); ok {
		return n
	}
	return big.NewInt(v.num)
}

func (v value) time() time.Time { return v.ref.(time.Time) }

// float converts a number.
func (v value) float() float64 {
	switch {
	case v.kind == kindFloat:
		return math.Float64frombits(uint64(v.num))
	case v.isSmallInt():
		return float64(v.num)
	case v.kind != kindInt:
		panic(v.wrongType("a number"))
	}
	f, _ := new(big.Float).SetInt(v.big()).Float64()
	if math.IsInf(f, 0) {
		panic(errorf("an integer is too large for a float"))
	}
	return f
}

// int returns an integer that serves as an index or a count.
// A huge one is cut to a size that is still past every limit.
func (v value) int() int {
	const huge = 1 << 30
	switch {
	case !v.isInteger():
		panic(v.wrongType("an integer"))
	case v.ref != nil:
		return v.big().Sign() * huge
	}
	return int(max(-huge, min(v.num, huge)))
}

// intOr is int, with a fallback for None.
func (v value) intOr(fallback int) int {
	if v.kind == kindNone {
		return fallback
	}
	return v.int()
}

// string returns a value that must be a string; text converts any value.
func (v value) string() string {
	if v.kind != kindString {
		panic(v.wrongType("a string"))
	}
	return v.str
}

// truth is Python's bool().
func (v value) truth() bool {
	switch v.kind {
	case kindUndefined:
		panic(v.reason())
	case kindUnknown:
		panic(errUnknown)
	case kindNone, kindBlank:
		return false
	case kindBool, kindInt, kindDuration:
		return v.num != 0 || v.ref != nil
	case kindFloat:
		return v.float() != 0
	case kindString:
		return v.str != ""
	case kindList, kindTuple, kindRange, kindMap:
		if v.isRaw() {
			return !isEmptyJSON(v.str)
		}
		return v.length() > 0
	}
	return true
}

// length is Python's len().
func (v value) length() int {
	switch {
	case v.kind == kindString:
		return utf8.RuneCountInString(v.str)
	case v.kind == kindBlank:
		return 0
	case !v.isIterable():
		panic(v.wrongType("a string, list or map"))
	}
	return len(v.open().items)
}

// size estimates the bytes of a value with all that is in it.
func (v value) size() int {
	switch ref := v.ref.(type) {
	case *collection:
		return ref.size
	case *big.Int:
		return ref.BitLen()
	}
	return len(v.str)
}

// typeName is the name of the Python type.
func (v value) typeName() string {
	if v.isUnknown() {
		panic(errUnknown)
	}
	if v.kind == kindUndefined && !v.isAbsent() {
		return "CapturedExceptionMarker"
	}
	switch v.flavor {
	case markup:
		return "Markup"
	case group:
		return "GroupTuple"
	case date:
		return "date"
	}
	return [...]string{
		kindNone: "NoneType", kindUndefined: "UndefinedMarker", kindBlank: "Undefined", kindOmit: "_OmitType",
		kindBool: "bool", kindInt: "int", kindFloat: "float", kindString: "str", kindList: "list", kindTuple: "tuple",
		kindRange: "range", kindMap: "dict", kindMethod: "builtin_function_or_method", kindTime: "datetime",
		kindDuration: "timedelta",
	}[v.kind]
}

// describe names the type for a message.
func (v value) describe() string {
	return [...]string{
		kindNone: "null", kindUndefined: "an undefined value", kindBlank: "an if without else", kindOmit: "omit",
		kindBool: "a boolean", kindInt: "an integer", kindFloat: "a float", kindString: "a string", kindList: "a list",
		kindTuple: "a tuple", kindRange: "a range", kindMap: "a map", kindMethod: "a method", kindTime: "a date",
		kindDuration: "a duration", kindUnknown: "an unknown value",
	}[v.kind]
}

// wrongType returns the error for v standing where something else is wanted.
func (v value) wrongType(wanted string) *evalError {
	if v.kind == kindUndefined || v.kind == kindBlank {
		return v.reason()
	}
	if v.isUnknown() {
		return errUnknown
	}
	return errorf("needs %s, not %s", wanted, v.describe())
}
