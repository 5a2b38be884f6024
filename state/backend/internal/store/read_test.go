package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"tf-inventory/state"
)

const indentedLine = "        \"a\": \"  b  \",\n"

// indented is several pieces long.
var indented = "{\n" + strings.Repeat(indentedLine, 100_000) + "}"

func TestReadStreamDropsOnlyIndentation(t *testing.T) {
	for text, want := range map[string]string{
		indented:            strings.ReplaceAll(indented, "\n        ", "\n"),
		"\x1f\x8b\n   data": "\x1f\x8b\n   data",
		"":                  "",
	} {
		for _, wrap := range []func(io.Reader) io.Reader{iotest.HalfReader, iotest.DataErrReader} {
			got, err := ReadStream(wrap(strings.NewReader(text)), -1, int64(len(text)))
			if err != nil || string(got) != want {
				t.Errorf("%.10q: got %d bytes and %v, want %d", text, len(got), err, len(want))
			}
		}
	}
	_, err := ReadStream(strings.NewReader(indented), -1, int64(len(indented))-1)
	if !errors.Is(err, state.ErrTooLarge) {
		t.Errorf("the limit must count the indentation: %v", err)
	}
}

func withoutIndentation(text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(strings.TrimLeft(line, " "))
	}
	return lines.String()
}

// Each shift lets the pieces end at another place in a line, such as before the spaces inside a string.
func TestReadPiecesDropsOnlyIndentation(t *testing.T) {
	for shift := range len(indentedLine) {
		text := "{\n" + strings.Repeat("\n", shift) + indented[2:]
		got, err := readPieces(strings.NewReader(text), int64(len(text)))
		if err != nil || withoutIndentation(string(got)) != withoutIndentation(text) {
			t.Fatalf("shift %d: the lines differ, with the error %v", shift, err)
		}
		if len(got) > len(text)*2/3 {
			t.Fatalf("shift %d: %d of %d bytes are left", shift, len(got), len(text))
		}
	}
}

func TestReadPiecesLeavesOtherFilesAsTheyAre(t *testing.T) {
	for _, size := range []int{2*pieceSize - 1, 2 * pieceSize, 2*pieceSize + 1} {
		text := ("\x1f\x8b" + indented)[:size]
		got, err := readPieces(strings.NewReader(text), int64(size))
		if err != nil || string(got) != text {
			t.Errorf("%d bytes: got %d and %v", size, len(got), err)
		}
	}
}

func TestAFileThatShrinksIsCutOff(t *testing.T) {
	for _, left := range []int{0, 100, pieceSize, len(indented) - 1} {
		_, err := readPieces(strings.NewReader(indented[:left]), int64(len(indented)))
		if !errors.Is(fileError(err), state.ErrTruncated) {
			t.Errorf("%d bytes left: %v", left, err)
		}
	}
}

func TestALargeFileIsReadFromWhereItStands(t *testing.T) {
	const heading = "a line that the shell has read\n"
	path := filepath.Join(t.TempDir(), "state")
	if err := os.WriteFile(path, []byte(heading+indented), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := readOpenFile(file, int64(len(indented))); !errors.Is(err, state.ErrTooLarge) {
		t.Errorf("above the limit: %v", err)
	}
	if _, err := file.Seek(int64(len(heading)), io.SeekStart); err != nil {
		t.Fatal(err)
	}
	got, err := readOpenFile(file, state.DefaultMaxSize)
	if err != nil || string(got) != withoutIndentation(indented) {
		t.Errorf("got %.20q and %v", got, err)
	}

	if _, err := file.Seek(0, io.SeekStart); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{heading + indented, ""} {
		if got, err := readOpenFile(file, state.DefaultMaxSize); err != nil || string(got) != want {
			t.Errorf("got %d bytes and %v, want %d", len(got), err, len(want))
		}
	}
}
