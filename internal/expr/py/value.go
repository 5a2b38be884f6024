// Package py has the values of expressions, which behave as Python's do, and the limits on their size.
// Begin with [Value] and [Kind] in value.go; collection.go has lists and maps, and json.go reads them from variables.
// The files text, format and times have Python's strings, its two ways to format, and its dates.
//
// An operation that does not fit its values panics with an [*Error], which package lang recovers.
package py

import (
	"math"
	"math/big"
	"time"
	"unicode/utf8"
)

// Kind is the type of a value.
type Kind uint8

const (
	KindNone Kind = iota
	// KindUndefined is Ansible's undefined: it passes through lookups, filters and tests, and fails any other use.
	// The failure of a call travels the same way, except that `default` and `is defined` do not catch it.
	KindUndefined
	// KindBlank is what an inline if without else gives: Jinja's lenient undefined, which is empty and false.
	KindBlank
	// KindUnknown is a value that a plan knows only after apply. Whatever depends on it is unknown too.
	KindUnknown
	KindOmit
	KindBool
	KindInt
	KindFloat
	KindString
	KindList
	KindTuple
	KindRange
	KindMap
	KindMethod
	KindTime
	KindDuration
)

// Flavor marks the subclasses that Python code can tell from their base type.
type Flavor uint8

const (
	FlavorPlain   Flavor = iota
	FlavorMarkup         // a string that is safe in HTML
	FlavorGroup          // a tuple from groupby, with the attributes grouper and list
	FlavorZoned          // a time with an offset from UTC
	FlavorDate           // a time that is only a day
	FlavorDefined        // an unknown value that is certain not to be undefined
)

// Value is an immutable Python value. The zero value is None.
type Value struct {
	Kind   Kind
	Flavor Flavor
	Num    int64  // a bool, a small int, the bits of a float, the microseconds of a duration
	Str    string // a string, the JSON of a list or map that is not decoded yet, the spelling of a range
	Ref    any    // *big.Int, *Collection, *Document, a bound method, time.Time, or the *Error of an undefined value
}

// None is Python's None, and JSON's null.
var None Value

func Bool(b bool) Value {
	if b {
		return Value{Kind: KindBool, Num: 1}
	}
	return Value{Kind: KindBool}
}

func Int[T int | int64](n T) Value { return Value{Kind: KindInt, Num: int64(n)} }

// BigInt makes an integer of any size up to the limit.
func BigInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	checkBits(n.BitLen())
	return Value{Kind: KindInt, Ref: n}
}

func Float(f float64) Value { return Value{Kind: KindFloat, Num: int64(math.Float64bits(f))} }

func Str(s string) Value { return Value{Kind: KindString, Str: s} }

// Undefined makes a value whose use fails with reason.
func Undefined(reason *Error) Value { return Value{Kind: KindUndefined, Ref: reason} }

// Reason says why an undefined value is undefined.
func (v Value) Reason() *Error { return v.Ref.(*Error) }

// IsMissing reports whether v is undefined for lack of a value, not because a call failed.
func (v Value) IsMissing() bool { return v.Kind == KindUndefined && v.Reason().Class == ClassUndefined }

// RequireDefined returns v, and fails if it is undefined.
func (v Value) RequireDefined() Value {
	if v.Kind == KindUndefined {
		panic(v.Reason())
	}
	return v
}

// IsInteger is also true of booleans, as in Python.
func (v Value) IsInteger() bool { return v.Kind == KindInt || v.Kind == KindBool }

// IsSmallInt reports whether v is an integer that Num holds.
func (v Value) IsSmallInt() bool { return v.IsInteger() && v.Ref == nil }

func (v Value) IsNumber() bool { return v.IsInteger() || v.Kind == KindFloat }

// IsSequence is true of lists, tuples and ranges; not of strings.
func (v Value) IsSequence() bool {
	return v.Kind == KindList || v.Kind == KindTuple || v.Kind == KindRange
}

// IsIterable reports whether Elements works on v.
func (v Value) IsIterable() bool {
	return v.IsSequence() || v.Kind == KindString || v.Kind == KindMap || v.Kind == KindBlank
}

// AsBigInt converts a value that is known to be an integer.
func (v Value) AsBigInt() *big.Int {
	if n, ok := v.Ref.(*big.Int); ok {
		return n
	}
	return big.NewInt(v.Num)
}

// AsTime converts a value that is known to be a date.
func (v Value) AsTime() time.Time { return v.Ref.(time.Time) }

// AsFloat converts a number.
func (v Value) AsFloat() float64 {
	switch {
	case v.Kind == KindFloat:
		return math.Float64frombits(uint64(v.Num))
	case v.IsSmallInt():
		return float64(v.Num)
	case v.Kind != KindInt:
		panic(v.WrongType("a number"))
	}
	f, _ := new(big.Float).SetInt(v.AsBigInt()).Float64()
	if math.IsInf(f, 0) {
		panic(Errorf("an integer is too large for a float"))
	}
	return f
}

// AsInt returns an integer that serves as an index or a count.
// A huge one is cut to a size that is still past every limit.
func (v Value) AsInt() int {
	const huge = 1 << 30
	switch {
	case !v.IsInteger():
		panic(v.WrongType("an integer"))
	case v.Ref != nil:
		return v.AsBigInt().Sign() * huge
	}
	return int(max(-huge, min(v.Num, huge)))
}

// AsIntOr is AsInt, with a fallback for None.
func (v Value) AsIntOr(fallback int) int {
	if v.Kind == KindNone {
		return fallback
	}
	return v.AsInt()
}

// AsString returns a value that must be a string; Text converts any value.
func (v Value) AsString() string {
	if v.Kind != KindString {
		panic(v.WrongType("a string"))
	}
	return v.Str
}

// IsTruthy is Python's bool().
func (v Value) IsTruthy() bool {
	switch v.Kind {
	case KindUndefined:
		panic(v.Reason())
	case KindUnknown:
		panic(ErrUnknown)
	case KindNone, KindBlank:
		return false
	case KindBool, KindInt, KindDuration:
		return v.Num != 0 || v.Ref != nil
	case KindFloat:
		return v.AsFloat() != 0
	case KindString:
		return v.Str != ""
	case KindList, KindTuple, KindRange, KindMap:
		if v.IsRawJSON() {
			return !isEmptyJSON(v.Str)
		}
		return v.Length() > 0
	}
	return true
}

// Length is Python's len().
func (v Value) Length() int {
	switch {
	case v.Kind == KindString:
		return utf8.RuneCountInString(v.Str)
	case v.Kind == KindBlank:
		return 0
	case !v.IsIterable():
		panic(v.WrongType("a string, list or map"))
	}
	return len(v.Content().Items)
}

// Size estimates the bytes of a value with all that is in it.
func (v Value) Size() int {
	switch ref := v.Ref.(type) {
	case *Collection:
		return ref.size
	case *big.Int:
		return ref.BitLen()
	}
	return len(v.Str)
}

// TypeName is the name of the Python type.
func (v Value) TypeName() string {
	if v.IsUnknown() {
		panic(ErrUnknown)
	}
	if v.Kind == KindUndefined && !v.IsMissing() {
		return "CapturedExceptionMarker"
	}
	switch v.Flavor {
	case FlavorMarkup:
		return "Markup"
	case FlavorGroup:
		return "GroupTuple"
	case FlavorDate:
		return "date"
	}
	return [...]string{
		KindNone: "NoneType", KindUndefined: "UndefinedMarker", KindBlank: "Undefined", KindOmit: "_OmitType",
		KindBool: "bool", KindInt: "int", KindFloat: "float", KindString: "str", KindList: "list", KindTuple: "tuple",
		KindRange: "range", KindMap: "dict", KindMethod: "builtin_function_or_method", KindTime: "datetime",
		KindDuration: "timedelta",
	}[v.Kind]
}

// Describe names the type for a message.
func (v Value) Describe() string {
	return [...]string{
		KindNone: "null", KindUndefined: "an undefined value", KindBlank: "an if without else", KindOmit: "omit",
		KindBool: "a boolean", KindInt: "an integer", KindFloat: "a float", KindString: "a string", KindList: "a list",
		KindTuple: "a tuple", KindRange: "a range", KindMap: "a map", KindMethod: "a method", KindTime: "a date",
		KindDuration: "a duration", KindUnknown: "an unknown value",
	}[v.Kind]
}

// WrongType returns the error for v standing where something else is wanted.
func (v Value) WrongType(wanted string) *Error {
	if v.Kind == KindUndefined || v.Kind == KindBlank {
		return v.Reason()
	}
	if v.IsUnknown() {
		return ErrUnknown
	}
	return Errorf("needs %s, not %s", wanted, v.Describe())
}
