// Package textenc reads the text files that people and their editors write.
package textenc

import (
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadAtMost returns the first limit bytes of a file, as they are.
func ReadAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// UTF8 returns a copy of data as UTF-8 with no byte-order mark. It converts UTF-16, which PowerShell's `>` writes.
func UTF8(data []byte) []byte {
	// The decoders cannot fail: they put a replacement character in the place of a bad one.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}
