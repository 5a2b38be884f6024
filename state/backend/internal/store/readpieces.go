package store

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sync/errgroup"

	"tf-inventory/internal/rawjson"
)

const (
	// pieceSize fits a core's cache, and is enough work to be worth handing to another core.
	pieceSize = 256 << 10
	// maxPiecesAtOnce bounds the memory that the pieces take on a machine with many cores.
	maxPiecesAtOnce = 4
)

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

// readPieces reads a large file on several cores. Like [ReadStream], it drops the indentation of JSON.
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

	buffers := make(chan []byte, maxPiecesAtOnce)
	for range min(maxPiecesAtOnce, count) {
		buffers <- make([]byte, pieceSize)
	}
	var readers errgroup.Group
	for i := range count {
		// The pieces get their buffers in order, so none waits for an earlier one that has no buffer.
		buffer := <-buffers
		readers.Go(func() error {
			defer func() { buffers <- buffer }()
			offset := int64(i) * pieceSize
			length, err := file.ReadAt(buffer[:min(pieceSize, size-offset)], offset)
			piece := buffer[:length]
			if isIndentedJSON(start) {
				piece = rawjson.Dedent(piece, false)
			}
			// Even a piece that failed must pass the place on, or the next would hang.
			place := <-places[i]
			places[i+1] <- place + len(piece)
			copy(text[place:], piece)
			return err
		})
	}
	if err := readers.Wait(); err != nil {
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
