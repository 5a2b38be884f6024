// Package shellwords splits and quotes words as a POSIX shell does. Ansible splits ssh arguments the same way.
package shellwords

import (
	"errors"
	"strings"
)

const (
	// safe has the characters that need no quotes.
	safe   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./@:=+,%"
	spaces = " \t\n\r"
)

// Quote returns text as one word.
func Quote(text string) string {
	if text != "" && strings.Trim(text, safe) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Join returns words as one line.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Split returns the words of a line, with no expansion. With comments, a `#` outside quotes ends the line.
func Split(line string, comments bool) ([]string, error) {
	var words []string
	for {
		line = strings.TrimLeft(line, spaces)
		if line == "" || comments && line[0] == '#' {
			return words, nil
		}
		word, rest, err := cutWord(line, comments)
		if err != nil {
			return nil, err
		}
		words = append(words, word)
		line = rest
	}
}

// cutWord returns the word that line starts with, without its quotes and escapes, and the rest of the line.
func cutWord(line string, comments bool) (word, rest string, err error) {
	var text []byte
	// quote is the quote that is open, or 0.
	var quote byte
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case c == '\\' && quote != '\'' && i+1 < len(line):
			i++
			// Within double quotes, a backslash escapes only a double quote and itself.
			if quote == '"' && line[i] != '"' && line[i] != '\\' {
				text = append(text, c)
			}
			text = append(text, line[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			text = append(text, c)
		case c == '\'' || c == '"':
			quote = c
		case strings.IndexByte(spaces, c) >= 0 || comments && c == '#':
			return string(text), line[i:], nil
		default:
			text = append(text, c)
		}
	}
	if quote != 0 {
		return "", "", errors.New("a quote is not closed")
	}
	return string(text), "", nil
}
