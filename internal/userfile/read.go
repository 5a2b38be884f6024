// Package userfile handles files as users name and save them: with a ~ in the path, behind a link, or with a
// byte-order mark.
package userfile

import (
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is what [ReadWhole] returns for a file above the limit.
var ErrTooLarge = errors.New("the file is too large")

// ReadWhole returns a file of at most limit bytes, as it is.
func ReadWhole(path string, limit int64) ([]byte, error) {
	// Reading up to the limit would take twice that in memory, only to refuse the file.
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return nil, ErrTooLarge
	}
	// A pipe has no size, so its bytes are counted.
	data, err := ReadAtMost(path, limit+1)
	if int64(len(data)) > limit {
		return nil, ErrTooLarge
	}
	return data, err
}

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
