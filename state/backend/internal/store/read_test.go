package store

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"tf-inventory/state"
)

func TestReadAllDropsOnlyIndentation(t *testing.T) {
	const lines = 30_000
	indented := "{\n" + strings.Repeat("        \"a\": \"  b  \",\n", lines) + "}"
	for text, want := range map[string]string{
		indented:            "{\n" + strings.Repeat("\"a\": \"  b  \",\n", lines) + "}",
		"\x1f\x8b\n   data": "\x1f\x8b\n   data",
		"":                  "",
	} {
		for _, size := range []int{len(text), len(text) / 2, -1} {
			for _, wrap := range []func(io.Reader) io.Reader{iotest.HalfReader, iotest.DataErrReader} {
				if got, err := readAll(
					wrap(strings.NewReader(text)),
					int64(size),
					int64(len(text)),
				); err != nil ||
					string(got) != want {
					t.Errorf(
						"%.10q with the size %d: got %d bytes and %v, want %d",
						text,
						size,
						len(got),
						err,
						len(want),
					)
				}
			}
		}
	}
	if _, err := readAll(strings.NewReader(indented), -1, int64(len(indented))-1); !errors.Is(err, state.ErrTooLarge) {
		t.Errorf("the limit must count the indentation: %v", err)
	}
}
