package expr

import (
	"slices"
	"strings"
)

// choice returns the position of an argument among the words that it may be.
func choice(argument value, parameter string, words ...string) int {
	at := slices.Index(words, argument.str)
	if at < 0 || argument.kind != kindString {
		panic(errorf("%s must be one of %s", parameter, strings.Join(words, ", ")))
	}
	return at
}

// Meanings pairs each word that an argument may be with what it means.
type Meanings[T any] []struct {
	Word    string
	Meaning T
}

// Choose returns the meaning of an argument, and fails if it is none of the words.
func (m Meanings[T]) Choose(argument value, parameter string) T {
	words := make([]string, len(m))
	for i := range m {
		words[i] = m[i].Word
	}
	return m[choice(argument, parameter, words...)].Meaning
}

// property makes an attribute that is read without a call.
func property(name string, get func(value) value) function {
	return function{name: name, isProperty: true, run: func(c call) value { return get(c.subject()) }}
}

// onValue makes a function of its subject alone.
func onValue(name string, convert func(value) value) function {
	return function{name: name, signature: "value", run: func(c call) value { return convert(c.subject()) }}
}

// onText makes a function that converts its subject, taken as text.
func onText(name string, convert func(string) string) function {
	return onValue(name, func(v value) value { return str(convert(v.text())) })
}

// onString is onText for a subject that must be a string already.
func onString(name string, convert func(string) string) function {
	return onValue(name, func(v value) value { return str(convert(v.string())) })
}

// onPair makes a function of its subject and one argument.
func onPair(name, signature string, combine func(a, b value) value) function {
	return function{name: name, signature: signature, run: func(c call) value { return combine(c.args[0], c.args[1]) }}
}

// predicate is onValue for a yes or no.
func predicate(name string, holds func(value) bool) function {
	return onValue(name, func(v value) value { return boolean(holds(v)) })
}

// relation is onPair for a yes or no.
func relation(name, signature string, holds func(a, b value) bool) function {
	return onPair(name, signature, func(a, b value) value { return boolean(holds(a, b)) })
}

// options returns the arguments that can only be named, or their fallbacks, and refuses other names.
func (c call) options(names []string, fallbacks ...value) []value {
	if c.named == nil {
		return fallbacks
	}
	for i, key := range c.named.keys {
		fallbacks[choice(key, "the name of an argument", names...)] = c.named.items[i]
	}
	return fallbacks
}

// onlyOption is options for a function that has one.
func (c call) onlyOption(name string, fallback value) value {
	return c.options([]string{name}, fallback)[0]
}

// movingItems marks a function that only picks or passes on the items of its subject, so that known ones stay known.
func movingItems(f function) function {
	f.movesItems = true
	return f
}
