package store

import (
	"errors"
	"io"
	"os"
	"sync"

	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
)

// pieceSize fits a core's cache, and is enough work to be worth handing to another core.
const pieceSize = 256 << 10

var pieceBuffers = sync.Pool{New: func() any { return new([pieceSize]byte) }}

// readRegularFile is [ReadStream] for a file whose size is known.
func readRegularFile(file *os.File, size, limit int64) ([]byte, error) {
	// Standard input may be a file of which a part has been read already.
	position, err := file.Seek(0, io.SeekCurrent)
	if err != nil || position > 0 || size <= pieceSize || size > limit {
		return ReadStream(file, size, limit)
	}
	// Like any read, this one uses the input up.
	if _, err := file.Seek(size, io.SeekStart); err != nil {
		return nil, err
	}
	return readPieces(file, size)
}

// readPieces reads a large file on all cores. Like [ReadStream], it drops the indentation of JSON.
func readPieces(file io.ReaderAt, size int64) ([]byte, error) {
	start := make([]byte, len("{\r\n"))
	if _, err := file.ReadAt(start, 0); err != nil {
		return nil, pieceError(err)
	}
	text := make([]byte, size)
	preferHugePages(text)
	count := int((size + pieceSize - 1) / pieceSize)

	// A piece goes where the one before it ends, which is known only when that one has lost its indentation.
	places := make([]chan int, count+1)
	for i := range places {
		places[i] = make(chan int, 1)
	}
	places[0] <- 0

	err := parallel.EachLarge(count, func(i int) error {
		buffer := pieceBuffers.Get().(*[pieceSize]byte)
		defer pieceBuffers.Put(buffer)
		offset := int64(i) * pieceSize
		length, err := file.ReadAt(buffer[:min(pieceSize, size-offset)], offset)
		piece := buffer[:length]
		if isIndentedJSON(start) {
			piece = rawjson.Dedent(piece, false)
		}
		// The piece before this one has been started. Even a piece that failed must pass the place on, or the next
		// hangs.
		place := <-places[i]
		places[i+1] <- place + len(piece)
		copy(text[place:], piece)
		return err
	})
	if err != nil {
		return nil, pieceError(err)
	}
	return text[:<-places[count]], nil
}

// pieceError explains a file that ends before its size says, as when Terraform has just emptied it to write it again.
func pieceError(err error) error {
	if errors.Is(err, io.EOF) {
		return errFileChanged
	}
	return err
}
