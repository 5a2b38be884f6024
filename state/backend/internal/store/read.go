package store

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"tf-inventory/internal/rawjson"
)

const (
	// readSize fits the processor's cache, so that what was just read is cheap to go over again.
	readSize = 128 << 10
	// blockSize is the most that is allocated at a time when the length is not known.
	blockSize = 4 << 20
)

// ReadStream reads a download or a pipe to its end. The length is what the sender announced, or -1.
func ReadStream(r io.Reader, length, limit int64) ([]byte, error) { return readAll(r, length, limit) }

// readAll reads to the end. When size is not negative it is the expected length, and one buffer is made to fit.
//
// Indented JSON loses its indentation on the way. That is half of a state that Terraform wrote, and the part of the
// buffer that is never written takes no memory.
func readAll(r io.Reader, size, limit int64) ([]byte, error) {
	if size > limit {
		return nil, TooLarge(limit)
	}
	var full [][]byte
	block := make([]byte, 0, size+1) // the spare byte lets the last read report the end
	isIndented, last := false, byte(0)
	for total := int64(0); ; {
		if len(block) == cap(block) {
			full, block = append(full, block), make([]byte, 0, min(max(total, readSize), blockSize))
		}
		n, err := r.Read(block[len(block):min(len(block)+readSize, cap(block))])
		chunk := block[len(block) : len(block)+n]
		if total == 0 {
			isIndented = bytes.HasPrefix(chunk, []byte("{\n")) || bytes.HasPrefix(chunk, []byte("{\r\n"))
		}
		if total += int64(n); total > limit {
			return nil, TooLarge(limit)
		}
		if isIndented {
			if chunk = rawjson.Dedent(chunk, last == '\n'); len(chunk) > 0 {
				last = chunk[len(chunk)-1]
			}
		}
		block = block[:len(block)+len(chunk)]
		switch {
		case errors.Is(err, io.EOF) && len(full) == 0:
			return block, nil
		case errors.Is(err, io.EOF):
			return slices.Concat(append(full, block)...), nil
		case err != nil:
			return nil, err
		}
	}
}
