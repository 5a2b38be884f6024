package expr

import (
	"net/url"
	"strconv"
	"strings"
)

func urlFilters() []function {
	return []function{
		onValue("urlencode", urlEncode),
		onString("urldecode", urlDecode),
		onPair("urlsplit", `value query=""`, urlSplit),
	}
}

func urlTests() []function {
	return []function{
		relation("uri", "value schemes=null", isURI),
		relation("url", "value schemes=null", func(v, schemes value) bool {
			parts := splitURL(v.str)
			return isURI(v, schemes) && (parts.netloc != "" || parts.scheme == "file")
		}),
		predicate("urn", func(v value) bool { return isURI(v, stringList([]string{"urn"})) }),
	}
}

func urlEncode(v value) value {
	if v.kind == kindString || !v.isIterable() {
		return str(strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(v.text())))
	}
	pairs := v.items()
	if v.kind == kindMap {
		pairs = v.entries().pairs()
	}
	return str(join(each(pairs, func(pair value) string {
		key, item := splitPair(pair)
		return url.QueryEscape(key.text()) + "=" + url.QueryEscape(item.text())
	}), "&"))
}

// urlDecode leaves a % that starts no escape as it is.
func urlDecode(s string) string {
	pieces := strings.Split(strings.ReplaceAll(s, "+", " "), "%")
	for i, piece := range pieces[1:] {
		pieces[i+1] = "%" + piece
		if digits := leading(piece, hexDigits, 2); len(digits) == 2 {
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
	if found && scheme != "" && isASCIILetter(scheme[0]) &&
		!strings.ContainsFunc(scheme, func(r rune) bool { return r == '_' || !isASCIIWordOr(r, "+-.") }) {
		parts.scheme, s = lower(scheme), rest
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

func isURI(v, schemes value) bool {
	parts := splitURL(v.str)
	return v.kind == kindString && parts.hasBalancedBrackets() && (!schemes.truth() || contains(schemes, str(parts.scheme)))
}

func urlSplit(v, wanted value) value {
	parts := splitURL(v.string())
	if !parts.hasBalancedBrackets() {
		panic(errorf("the host has an unmatched bracket"))
	}
	var username, password, hostname, port value
	address := parts.netloc
	if at := strings.LastIndexByte(address, '@'); at >= 0 {
		user, secret, hasSecret := strings.Cut(address[:at], ":")
		username, address = str(user), address[at+1:]
		if hasSecret {
			password = str(secret)
		}
	}
	host, digits, _ := strings.Cut(address, ":")
	if _, bracketed, ok := strings.Cut(address, "["); ok {
		host, digits, _ = strings.Cut(bracketed, "]")
		_, digits, _ = strings.Cut(digits, ":")
	}
	if host != "" {
		hostname = str(lower(host))
	}
	if digits != "" {
		number, err := strconv.ParseUint(digits, 10, 16)
		if err != nil {
			panic(errorf("the port is not a number up to 65535"))
		}
		port = integer(int(number))
	}
	names := []string{"fragment", "hostname", "netloc", "password", "path", "port", "query", "scheme", "username"}
	items := []value{
		str(parts.fragment), hostname, str(parts.netloc), password,
		str(parts.path), port, str(parts.query), str(parts.scheme), username,
	}
	if wanted.truth() {
		return items[choice(wanted, "the component", names...)]
	}
	return (&collection{keys: each(names, str), items: items}).seal(kindMap)
}
