package shellwords

import (
	"slices"
	"strings"
	"testing"
)

func FuzzQuotedWordsSplitBack(f *testing.F) {
	f.Add(`a b`, `c'"\`)
	f.Add("", "#\n")
	f.Fuzz(func(t *testing.T, first, second string) {
		_, _ = Split(first, true)
		line := Quote(first) + `  "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(second) + `"`
		if got, err := Split(line, true); err != nil || !slices.Equal(got, []string{first, second}) {
			t.Errorf("Split(%q) = %q, %v", line, got, err)
		}
	})
}
