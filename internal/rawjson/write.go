package rawjson

import (
	"strings"
	"unicode/utf8"
)

// isPlain has the bytes that stand for themselves in a string.
var isPlain = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// isPlainWord is isPlain for eight bytes. Adding one gives DEL the high bit that the bytes above it have.
func isPlainWord(word uint64) bool { return (specialBytes(word)|word|(word+eachByte))&highBits == 0 }

// IsPrintableASCII reports whether a text has only the characters from the space to the tilde.
func IsPrintableASCII(text string) bool {
	i := 0
	for ; i+8 <= len(text); i += 8 {
		word := eightBytes(text, i)
		if (word|(word+eachByte)|(word-' '*eachByte))&highBits != 0 {
			return false
		}
	}
	return !strings.ContainsFunc(text[i:], func(r rune) bool { return r < ' ' || r > '~' })
}

// AppendString appends text as a JSON string. Control characters are escaped, so that the result is safe on a
// terminal, and invalid UTF-8 is replaced.
func AppendString(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	plain := 0
	for plain+8 <= len(text) && isPlainWord(eightBytes(text, plain)) {
		plain += 8
	}
	for plain < len(text) && isPlain[text[plain]] {
		plain++
	}
	out = append(out, text[:plain]...)
	for _, r := range text[plain:] {
		switch {
		case r < utf8.RuneSelf && isPlain[r]:
			out = append(out, byte(r))
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, '\\', 'n')
		case needsEscape(r):
			out = append(out, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}

// needsEscape is true for control characters, for those that break lines or turn text around, and for the byte order
// mark and its neighbours that are no characters.
func needsEscape(r rune) bool {
	return r < ' ' || r >= 0x7f && r < 0xa0 || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069 ||
		r == 0xfeff || r == 0xfffe || r == 0xffff
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	var buffer [64]byte
	return string(AppendString(buffer[:0], text))
}

// AppendComma appends the comma that the next item needs, unless it is the first of its array or object.
func AppendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' {
		return out
	}
	return append(out, ',')
}

// AppendKey starts the next member of the object that out ends in.
func AppendKey(out []byte, key string) []byte {
	return append(AppendString(AppendComma(out), key), ':')
}

// AppendPlainKey is AppendKey for a key that is known to need no escapes.
func AppendPlainKey(out []byte, key string) []byte {
	out = append(AppendComma(out), '"')
	out = append(out, key...)
	return append(out, '"', ':')
}

// AppendMember adds a member to the object that out ends in.
func AppendMember(out []byte, key, raw string) []byte {
	return append(AppendKey(out, key), raw...)
}

// AppendStrings appends a list of strings.
func AppendStrings(out []byte, list []string) []byte {
	out = append(out, '[')
	for _, text := range list {
		out = AppendString(AppendComma(out), text)
	}
	return append(out, ']')
}

// AppendCompact appends a value without white space, with its strings spelled as AppendString spells them.
func AppendCompact(out []byte, raw string) []byte {
	for i := skipSpace(raw, 0); i < len(raw); i = skipSpace(raw, i) {
		if raw[i] != '"' {
			out = append(out, raw[i])
			i++
			continue
		}
		end, _ := skipString(raw, i)
		out, i = AppendString(out, Unquote(raw[i:end])), end
	}
	return out
}

// Compact is AppendCompact for a value on its own.
func Compact(raw string) string { return string(AppendCompact(nil, raw)) }
