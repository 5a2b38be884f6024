package state

import "bytes"

// The setup-terraform and setup-opentofu wrappers log these lines to the same stream as the command's output.
var wrapperPrefixes = []string{"[command]", "::debug::", "::set-output", "::warning::"}

// trimWrapperLines removes the log lines that a GitHub Actions wrapper put before and after a JSON document.
func trimWrapperLines(data []byte) []byte {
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
		if bytes.HasPrefix(line, []byte(prefix)) {
			return true
		}
	}
	return false
}
