package py

import (
	"slices"
	"strings"
)

// IndexOfWord returns the position of an argument among the words that it may be.
func IndexOfWord(argument Value, parameter string, words ...string) int {
	at := slices.Index(words, argument.Str)
	if at < 0 || argument.Kind != KindString {
		panic(Errorf("%s must be one of %s", parameter, strings.Join(words, ", ")))
	}
	return at
}

// Meanings pairs each word that an argument may be with what it means.
type Meanings[T any] []struct {
	Word    string
	Meaning T
}

// Choose returns the meaning of an argument, and fails if it is none of the words.
func (m Meanings[T]) Choose(argument Value, parameter string) T {
	words := make([]string, len(m))
	for i := range m {
		words[i] = m[i].Word
	}
	return m[IndexOfWord(argument, parameter, words...)].Meaning
}
