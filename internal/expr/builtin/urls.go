package builtin

import (
	"net/url"
	"strconv"
	"strings"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func urlFilters() []lang.Function {
	return []lang.Function{
		lang.OnValue("urlencode", urlEncode),
		lang.OnString("urldecode", urlDecode),
		lang.OnPair("urlsplit", `value query=""`, urlSplit),
	}
}

func urlTests() []lang.Function {
	return []lang.Function{
		lang.Relation("uri", "value schemes=null", isURI),
		lang.Relation("url", "value schemes=null", func(v, schemes py.Value) bool {
			parts := splitURL(v.Str)
			return isURI(v, schemes) && (parts.netloc != "" || parts.scheme == "file")
		}),
		lang.Predicate("urn", func(v py.Value) bool { return isURI(v, py.StringList([]string{"urn"})) }),
	}
}

func urlEncode(v py.Value) py.Value {
	if v.Kind == py.KindString || !v.IsIterable() {
		return py.Str(strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(v.Text())))
	}
	pairs := v.DefinedElements()
	if v.Kind == py.KindMap {
		pairs = v.Entries().Pairs()
	}
	return py.Str(py.Join(py.Each(pairs, func(pair py.Value) string {
		key, item := splitPair(pair)
		return url.QueryEscape(key.Text()) + "=" + url.QueryEscape(item.Text())
	}), "&"))
}

// urlDecode leaves a % that starts no escape as it is.
func urlDecode(s string) string {
	pieces := strings.Split(strings.ReplaceAll(s, "+", " "), "%")
	for i, piece := range pieces[1:] {
		pieces[i+1] = "%" + piece
		if digits := py.Leading(piece, py.HexDigits, 2); len(digits) == 2 {
			code, _ := strconv.ParseUint(digits, 16, 8)
			pieces[i+1] = string([]byte{byte(code)}) + piece[2:]
		}
	}
	return string([]rune(strings.Join(pieces, "")))
}

// urlParts are the pieces of a URL, cut as leniently as Python cuts them and not decoded.
type urlParts struct{ scheme, netloc, path, query, fragment string }

func splitURL(s string) (parts urlParts) {
	s = strings.TrimLeftFunc(s, func(r rune) bool { return r <= ' ' })
	s = strings.NewReplacer("\t", "", "\r", "", "\n", "").Replace(s)
	scheme, rest, found := strings.Cut(s, ":")
	if found && scheme != "" && py.IsASCIILetter(scheme[0]) &&
		!strings.ContainsFunc(scheme, func(r rune) bool { return r == '_' || !py.IsASCIIWordOr(r, "+-.") }) {
		parts.scheme, s = py.Lower(scheme), rest
	}
	s, parts.fragment, _ = strings.Cut(s, "#")
	parts.path, parts.query, _ = strings.Cut(s, "?")
	if rest, ok := strings.CutPrefix(parts.path, "//"); ok {
		parts.netloc, _, _ = strings.Cut(rest, "/")
		parts.path = rest[len(parts.netloc):]
	}
	return parts
}

func (u urlParts) hasBalancedBrackets() bool {
	return strings.Contains(u.netloc, "[") == strings.Contains(u.netloc, "]")
}

func isURI(v, schemes py.Value) bool {
	parts := splitURL(v.Str)
	if v.Kind != py.KindString || !parts.hasBalancedBrackets() {
		return false
	}
	return !schemes.IsTruthy() || py.Contains(schemes, py.Str(parts.scheme))
}

func urlSplit(v, wanted py.Value) py.Value {
	parts := splitURL(v.AsString())
	if !parts.hasBalancedBrackets() {
		panic(py.Errorf("the host has an unmatched bracket"))
	}
	var username, password, hostname, port py.Value
	address := parts.netloc
	if at := strings.LastIndexByte(address, '@'); at >= 0 {
		user, secret, hasSecret := strings.Cut(address[:at], ":")
		username, address = py.Str(user), address[at+1:]
		if hasSecret {
			password = py.Str(secret)
		}
	}
	host, digits, _ := strings.Cut(address, ":")
	if _, bracketed, ok := strings.Cut(address, "["); ok {
		host, digits, _ = strings.Cut(bracketed, "]")
		_, digits, _ = strings.Cut(digits, ":")
	}
	if host != "" {
		hostname = py.Str(py.Lower(host))
	}
	if digits != "" {
		number, err := strconv.ParseUint(digits, 10, 16)
		if err != nil {
			panic(py.Errorf("the port is not a number up to 65535"))
		}
		port = py.Int(int(number))
	}
	names := []string{"fragment", "hostname", "netloc", "password", "path", "port", "query", "scheme", "username"}
	items := []py.Value{
		py.Str(parts.fragment), hostname, py.Str(parts.netloc), password,
		py.Str(parts.path), port, py.Str(parts.query), py.Str(parts.scheme), username,
	}
	if wanted.IsTruthy() {
		return items[py.IndexOfWord(wanted, "the component", names...)]
	}
	return (&py.Collection{Keys: py.Each(names, py.Str), Items: items}).ToValue(py.KindMap)
}
