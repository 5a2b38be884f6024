//go:build !race

package store

import (
	"io"
	"syscall"
	"testing"
	"testing/iotest"
)

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	return len(p), nil
}

func peakMemory(t *testing.T) int64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return int64(usage.Maxrss) << 10 //nolint:unconvert // it has 32 bits on some systems
}

func TestALargeStreamIsNotHeldTwice(t *testing.T) {
	const size = 128 << 20
	before := peakMemory(t)
	dropped := io.MultiReader(io.LimitReader(endless{}, size-1), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := ReadStream(dropped, size, size); err == nil {
		t.Fatal("a dropped stream was accepted")
	}
	data, err := ReadStream(io.LimitReader(endless{}, size), size, size)
	if err != nil || len(data) != size {
		t.Fatalf("got %d bytes and %v", len(data), err)
	}
	if used := peakMemory(t) - before; used > size*3/2 {
		t.Errorf("took %d MiB for a stream of %d", used>>20, size>>20)
	}
}
