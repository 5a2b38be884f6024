package expr

import (
	"fmt"
	"strings"
)

// The limits, as docs/rules.md states them.
const (
	maxSourceBytes = 64 << 10
	maxNesting     = 200 // of an expression, and of a value
	maxItems       = 1_000_000
	maxValueBytes  = 16 << 20 // of a string, or of a list or map with all that is in it
	maxIntDigits   = 4300
	maxIntBits     = maxIntDigits*3322/1000 + 1
	maxWorkBytes   = 128 << 20 // that the operators and calls of one evaluation read and make

	itemCost = 16 // what an item adds to the size of a list, besides its text
	callCost = 64 // what a call adds to the work, besides its arguments and result
)

func limitError(format string, args ...any) *evalError {
	return &evalError{class: classLimit, message: fmt.Sprintf(format, args...)}
}

// checkBytes fails if a value of that size would be too large.
func checkBytes(size int) {
	if size > maxValueBytes {
		panic(limitError("a value is larger than the limit of %d MiB", maxValueBytes>>20))
	}
}

// checkItems fails if a list of that length would be too long.
func checkItems(count int) {
	if count > maxItems {
		panic(limitError("a list is longer than the limit of %d items", maxItems))
	}
}

// checkDepth fails if a value is nested too deeply.
func checkDepth(depth int) {
	if depth > maxNesting {
		panic(limitError("a value is nested deeper than the limit of %d levels", maxNesting))
	}
}

func checkBits(bits int) {
	if bits > maxIntBits {
		panic(limitError("an integer is longer than the limit of %d digits", maxIntDigits))
	}
}

// times multiplies two sizes. It stops at a product that is past every limit, so it cannot overflow.
func times(a, b int) int {
	const beyond = maxWorkBytes + 1
	switch {
	case a <= 0 || b <= 0:
		return 0
	case a > beyond/b:
		return beyond
	}
	return a * b
}

// work counts the bytes handled, so that many steps that are each within the limits cannot add up to a hang.
type work int

func (w *work) spend(bytes int) {
	*w += work(bytes)
	if *w > maxWorkBytes {
		panic(limitError("the expression handles more than the limit of %d MiB of data", maxWorkBytes>>20))
	}
}

// repeat is strings.Repeat within the size limit. A negative count gives "".
func repeat(s string, count int) string {
	checkBytes(times(len(s), count))
	return strings.Repeat(s, max(count, 0))
}

// buffer builds a string within the size limit.
type buffer struct {
	strings.Builder
}

func (b *buffer) add(pieces ...string) {
	for _, piece := range pieces {
		checkBytes(b.Len() + len(piece))
		b.WriteString(piece)
	}
}

// join is strings.Join within the size limit.
func join(pieces []string, separator string) string {
	size := times(len(separator), len(pieces)-1)
	for _, piece := range pieces {
		size += len(piece)
	}
	checkBytes(size)
	return strings.Join(pieces, separator)
}
