// Package sshargs reads ssh's command line: its options, and the jump host that they lead through.
package sshargs

import "strings"

// Option is one option of ssh, such as `-p 22` or `-q`.
type Option struct {
	Flag  byte
	Value string
}

// flagsWithValue are the flags that take a value, as ssh's manual lists them.
const flagsWithValue = "BbcDEeFIiJLlmOoPpQRSWw"

// keywords has the config keyword of each flag that is short for one.
var keywords = map[byte]string{
	'b': "BindAddress", 'c': "Ciphers", 'i': "IdentityFile", 'J': "ProxyJump", 'l': "User", 'm': "MACs", 'p': "Port",
	'S': "ControlPath",
}

// switches has the config line of each flag without a value that is short for one.
var switches = map[byte][2]string{
	'4': {"AddressFamily", "inet"}, '6': {"AddressFamily", "inet6"}, 'A': {"ForwardAgent", "yes"},
	'a': {"ForwardAgent", "no"}, 'C': {"Compression", "yes"}, 'q': {"LogLevel", "QUIET"},
}

// Parse returns the options among some words, and the other words. Like ssh, it also takes options that follow the
// destination.
func Parse(words []string) (options []Option, operands []string) {
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		isOption := len(word) > 1 && word[0] == '-'
		switch {
		case word == "--":
			return options, append(operands, words...)
		case !isOption && len(operands) > 0:
			return options, append(append(operands, word), words...)
		case !isOption:
			operands = append(operands, word)
			continue
		}
		// One word may hold several flags, of which only the last has a value.
		for i := 1; i < len(word); i++ {
			option := Option{Flag: word[i]}
			if option.hasValue() {
				option.Value = word[i+1:]
				i = len(word)
				if option.Value == "" && len(words) > 0 {
					option.Value = words[0]
					words = words[1:]
				}
			}
			options = append(options, option)
		}
	}
	return options, operands
}

func (o Option) hasValue() bool { return strings.IndexByte(flagsWithValue, o.Flag) >= 0 }

// Setting returns the option as a line of an ssh config. The keyword is "" for a flag that has no such line.
func (o Option) Setting() (keyword, value string) {
	if line, isSwitch := switches[o.Flag]; isSwitch {
		return line[0], line[1]
	}
	if o.Flag != 'o' {
		return keywords[o.Flag], o.Value
	}
	line := strings.TrimSpace(o.Value)
	end := strings.IndexAny(line, "= \t")
	if end < 0 {
		return line, ""
	}
	value = strings.TrimPrefix(strings.TrimSpace(line[end:]), "=")
	return line[:end], strings.TrimSpace(value)
}

// Sets reports whether the option sets a keyword, whose case does not matter.
func (o Option) Sets(keyword string) bool {
	own, _ := o.Setting()
	return strings.EqualFold(own, keyword)
}

// First returns the value that ssh takes for a keyword, which is the first, or "".
func First(options []Option, keyword string) string {
	for _, option := range options {
		if option.Sets(keyword) {
			_, value := option.Setting()
			return value
		}
	}
	return ""
}

// Words returns options as a command line.
func Words(options []Option) []string {
	var words []string
	for _, option := range options {
		words = append(words, "-"+string(option.Flag))
		if option.hasValue() {
			words = append(words, option.Value)
		}
	}
	return words
}
