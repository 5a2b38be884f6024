package store

import (
	"bytes"
	"errors"
	"io"
	"runtime/debug"

	"tf-inventory/internal/rawjson"
)

const (
	// readSize fits the processor's cache, so that what was just read is cheap to go over again.
	readSize = 128 << 10
	// blockSize is the most that is allocated ahead of the bytes of a stream.
	blockSize = 4 << 20
	// releaseSize is the least memory that is worth a garbage collection to give back.
	releaseSize = 16 << 20
)

// ReadStream reads a download or a pipe to its end. The length is what the sender announced, or -1. Memory is taken as
// the bytes arrive, since they may never come.
//
// Indented JSON loses its indentation on the way. That is two fifths of a state that Terraform wrote.
func ReadStream(r io.Reader, length, limit int64) ([]byte, error) {
	if length > limit {
		return nil, tooLarge(limit)
	}
	var fullBlocks [][]byte
	// The spare byte lets the last read of a small file report the end.
	block := make([]byte, 0, max(min(length+1, readSize), bytes.MinRead))
	var total int64
	var isIndented, atLineStart bool
	for {
		if len(block) == cap(block) {
			fullBlocks = append(fullBlocks, block)
			block = make([]byte, 0, min(total, blockSize))
		}
		n, err := r.Read(block[len(block):min(len(block)+readSize, cap(block))])
		chunk := block[len(block) : len(block)+n]
		if total == 0 {
			isIndented = isIndentedJSON(chunk)
		}
		total += int64(n)
		if total > limit {
			return nil, tooLarge(limit)
		}
		if isIndented {
			chunk = rawjson.Dedent(chunk, atLineStart)
		}
		if len(chunk) > 0 {
			atLineStart = chunk[len(chunk)-1] == '\n'
		}
		block = block[:len(block)+len(chunk)]
		if errors.Is(err, io.EOF) {
			return joinBlocks(append(fullBlocks, block)), nil
		}
		if err != nil {
			if total > releaseSize {
				debug.FreeOSMemory() // or a retry would fill its blocks while these still count
			}
			return nil, err
		}
	}
}

// isIndentedJSON tells by its first bytes whether a text is a state that has a line for each value.
func isIndentedJSON(start []byte) bool {
	return bytes.HasPrefix(start, []byte("{\n")) || bytes.HasPrefix(start, []byte("{\r\n"))
}

// joinBlocks empties the blocks into one buffer. It gives their memory back to the system a quarter at a time, so that
// a large state is never held twice.
func joinBlocks(blocks [][]byte) []byte {
	if len(blocks) == 1 {
		return blocks[0]
	}
	size := 0
	for _, block := range blocks {
		size += len(block)
	}
	joined := make([]byte, 0, size)
	released := 0
	for i := range blocks {
		joined = append(joined, blocks[i]...)
		blocks[i] = nil
		if len(joined)-released > max(size/4, releaseSize) {
			debug.FreeOSMemory()
			released = len(joined)
		}
	}
	return joined
}
