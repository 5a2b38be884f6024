// Package textenc reads text files and undoes what editors, shells and CI wrappers do to them.
package textenc

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"unicode/utf16"
	"unicode/utf8"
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

// UTF8 returns data as UTF-8 with no byte-order mark. It converts UTF-16, which PowerShell's `>` writes.
func UTF8(data []byte) []byte {
	if len(data) >= 2 {
		switch {
		case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
			data = fromUTF16(data, binary.LittleEndian)
		case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
			data = fromUTF16(data, binary.BigEndian)
		}
	}
	return bytes.TrimLeft(data, "\ufeff")
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	out := make([]byte, 0, len(data)/2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) && len(data) >= 4 {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); pair != utf8.RuneError {
				r, data = pair, data[2:]
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return out
}

// The setup-terraform and setup-opentofu wrappers log these lines to the same stream as the command's output.
var wrapperPrefixes = [][]byte{[]byte("[command]"), []byte("::debug::"), []byte("::set-output"), []byte("::warning::")}

// TrimWrapperLines removes the log lines that a GitHub Actions wrapper put before and after a JSON document.
func TrimWrapperLines(data []byte) []byte {
	for {
		data = bytes.TrimLeft(data, " \t\r\n")
		if !isWrapperLine(data) {
			break
		}
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	for {
		data = bytes.TrimRight(data, " \t\r\n")
		start := bytes.LastIndexByte(data, '\n') + 1
		if !isWrapperLine(data[start:]) {
			return data
		}
		data = data[:start]
	}
}

func isWrapperLine(line []byte) bool {
	for _, prefix := range wrapperPrefixes {
		if bytes.HasPrefix(line, prefix) {
			return true
		}
	}
	return false
}
