package py

import (
	"fmt"
	"strings"
)

// The limits, as docs/rules.md states them.
const (
	MaxSourceBytes = 64 << 10
	MaxNesting     = 200 // of an expression, and of a value
	MaxItems       = 1_000_000
	MaxValueBytes  = 16 << 20 // of a string, or of a list or map with all that is in it
	MaxIntDigits   = 4300
	MaxIntBits     = MaxIntDigits*3322/1000 + 1
	maxWorkBytes   = 128 << 20 // that the operators and calls of one evaluation read and make

	ItemCost = 16 // what an item adds to the size of a list, besides its text
	CallCost = 64 // what a call adds to the work, besides its arguments and result
)

// LimitError makes the error for an exceeded limit, which nothing in an expression can catch.
func LimitError(format string, args ...any) *Error {
	return &Error{Class: ClassLimit, Message: fmt.Sprintf(format, args...)}
}

// CheckBytes fails if a value of that size would be too large.
func CheckBytes(size int) {
	if size > MaxValueBytes {
		panic(LimitError("a value is larger than the limit of %d MiB", MaxValueBytes>>20))
	}
}

// CheckItems fails if a list of that length would be too long.
func CheckItems(count int) {
	if count > MaxItems {
		panic(LimitError("a list is longer than the limit of %d items", MaxItems))
	}
}

// CheckDepth fails if a value is nested too deeply.
func CheckDepth(depth int) {
	if depth > MaxNesting {
		panic(LimitError("a value is nested deeper than the limit of %d levels", MaxNesting))
	}
}

func checkBits(bits int) {
	if bits > MaxIntBits {
		panic(LimitError("an integer is longer than the limit of %d digits", MaxIntDigits))
	}
}

// SizeProduct multiplies two sizes. It stops at a product that is past every limit, so it cannot overflow.
func SizeProduct(a, b int) int {
	const beyond = maxWorkBytes + 1
	switch {
	case a <= 0 || b <= 0:
		return 0
	case a > beyond/b:
		return beyond
	}
	return a * b
}

// WorkBudget counts the bytes handled, so that many steps that are each within the limits cannot add up to a hang.
type WorkBudget int

// Spend counts bytes, and fails once they pass the limit.
func (w *WorkBudget) Spend(bytes int) {
	*w += WorkBudget(bytes)
	if *w > maxWorkBytes {
		panic(LimitError("the expression handles more than the limit of %d MiB of data", maxWorkBytes>>20))
	}
}

// Repeat is strings.Repeat within the size limit. A negative count gives "".
func Repeat(s string, count int) string {
	CheckBytes(SizeProduct(len(s), count))
	return strings.Repeat(s, max(count, 0))
}

// Buffer builds a string within the size limit.
type Buffer struct {
	strings.Builder
}

func (b *Buffer) Add(pieces ...string) {
	for _, piece := range pieces {
		CheckBytes(b.Len() + len(piece))
		b.WriteString(piece)
	}
}

// Join is strings.Join within the size limit.
func Join(pieces []string, separator string) string {
	size := SizeProduct(len(separator), len(pieces)-1)
	for _, piece := range pieces {
		size += len(piece)
	}
	CheckBytes(size)
	return strings.Join(pieces, separator)
}
