package rawjson

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// elementsOf reads a list with pieces of the given size, and counts the elements that were read ahead.
func elementsOf(text string, pieceSize int) (elements []string, taken int, err error) {
	s := NewScanner(text)
	ahead := readAhead(s, "k", pieceSize, func(s *Scanner) (string, bool) {
		raw := s.Raw()
		return raw, !strings.Contains(raw, "refused")
	})
	s.Array(func() {
		raw, wasRead := ahead.Take(s)
		if wasRead {
			taken++
		} else {
			raw = s.Raw()
		}
		elements = append(elements, raw)
	})
	return elements, taken, s.Finish()
}

func FuzzReadingAheadChangesNothing(f *testing.F) {
	for _, text := range []string{
		`[{"k":1},{"a":"{","k":2},{"a":{},"k":3},{"k":{"k":[{"k":4}]}},"k",{"k":"refused"},{"b":"{\"k\":5}"},{"k":6}]`,
		`[{"k":1},{"k":2,},{"k":3},{"k":4}]`, `[{"k":1} {"k":2},{"k":3}]`, "[{\"k\":1},\n{\"k\":2},\n{\"k\":",
	} {
		for size := range len(text) {
			f.Add(text, uint8(size))
		}
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		want, _, wantErr := elementsOf(text, len(text)+1)
		got, _, err := elementsOf(text, int(size)+1)
		if !slices.Equal(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("%q in pieces of %d: got %q and %v, want %q and %v", text, size+1, got, err, want, wantErr)
		}
	})
}

func TestNearlyAllObjectsAreReadAhead(t *testing.T) {
	text := "[" + strings.Repeat(`{"a":1,"k":{"b":2}},`, 1000) + "0]"
	elements, taken, err := elementsOf(text, 1000)
	if err != nil || len(elements) != 1001 || taken < 950 {
		t.Errorf("%d of %d elements were read ahead, with the error %v", taken, len(elements), err)
	}
}

func TestReadingAheadKeepsTheLimitOnNesting(t *testing.T) {
	for depth, isAllowed := range map[int]bool{MaxDepth - 2: true, MaxDepth - 1: false} {
		deep := `{"k":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}"
		text := "[" + deep + strings.Repeat(`,{"k":1}`, 1000) + "]"
		if _, _, err := elementsOf(text, 2000); (err == nil) != isAllowed {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}
