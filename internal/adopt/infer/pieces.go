package infer

import (
	"slices"
	"strings"
)

// piece is a part of a text: a word that was looked for, or what stands between such words.
type piece struct {
	text    string
	isKnown bool
}

// cutAtKnown cuts a text at the longest words that are known. A word starts and ends where letters and digits do, so
// 10.0.0.1 is not found in 10.0.0.12.
func cutAtKnown(text string, isKnown func(word string) bool) []piece {
	var borders []int
	for i := 0; i <= len(text); i++ {
		if i == 0 || i == len(text) || !isAlphanumeric(text[i-1]) || !isAlphanumeric(text[i]) {
			borders = append(borders, i)
		}
	}
	var pieces []piece
	done := 0
	for i, start := range borders {
		if start < done {
			continue
		}
		reach, _ := slices.BinarySearch(borders, start+maxLength)
		for _, end := range slices.Backward(borders[i+1 : reach]) {
			if isKnown(text[start:end]) {
				pieces = append(pieces, piece{text: text[done:start]}, piece{text: text[start:end], isKnown: true})
				done = end
				break
			}
		}
	}
	pieces = append(pieces, piece{text: text[done:]})
	return slices.DeleteFunc(pieces, func(p piece) bool { return p.text == "" })
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c >= 0x80
}

// ReplaceWords replaces whole words of a text, such as addresses.
func ReplaceWords(text string, replacements map[string]string) string {
	var replaced strings.Builder
	for _, p := range cutAtKnown(text, func(word string) bool { return replacements[word] != "" }) {
		if p.isKnown {
			p.text = replacements[p.text]
		}
		replaced.WriteString(p.text)
	}
	return replaced.String()
}
