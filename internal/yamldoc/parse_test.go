package yamldoc

import (
	"strings"
	"testing"
)

func TestSeveralDocuments(t *testing.T) {
	const text = "a: &x 1\nb: *x\n---\n---\nc\n"
	roots, err := ParseAll([]byte(text))
	if err != nil || len(roots) != 3 || roots[0].Content[3].Value != "1" || !IsNull(roots[1]) || roots[2].Value != "c" {
		t.Errorf("ParseAll gave %d documents, %v", len(roots), err)
	}
	if _, err := Parse([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), "line 4: a second YAML document") {
		t.Errorf("Parse gave %v", err)
	}
	if root, err := Parse([]byte("---\n---\nc\n---\n")); err != nil || root.Value != "c" {
		t.Errorf("Parse does not skip empty documents: %v", err)
	}
}
