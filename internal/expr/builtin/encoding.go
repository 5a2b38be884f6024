package builtin

import (
	"crypto"
	_ "crypto/md5"
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha3"
	_ "crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func encodingFilters() []lang.Function {
	return []lang.Function{
		{Name: "b64encode", Signature: `string encoding="utf-8" urlsafe=false`, Run: base64Encode},
		{Name: "b64decode", Signature: `string encoding="utf-8" urlsafe=false`, Run: base64Decode},
		lang.OnPair("hash", `data hashtype="sha1"`, hashFilter),
		lang.OnText("md5", func(s string) string { return hexDigest(crypto.MD5, s) }),
		lang.OnText("sha1 checksum", func(s string) string { return hexDigest(crypto.SHA1, s) }),
		lang.OnPair("to_uuid", `string namespace="361E6D51-FAEC-444A-9079-341386DA8E2E"`, toUUID),
	}
}

func textEncoding(name py.Value) encoding.Encoding {
	encodings := py.Meanings[encoding.Encoding]{
		{"utf8", encoding.Nop},
		{"utf16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{"utf16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{"utf16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	}
	simple := strings.NewReplacer("-", "", "_", "").Replace(py.Lower(name.AsString()))
	return encodings.Choose(py.Str(simple), "encoding")
}

func base64Encode(c lang.Call) py.Value {
	encoded, err := textEncoding(c.Arg("encoding")).NewEncoder().String(c.Subject().Text())
	if err != nil {
		panic(py.Errorf("the text does not fit the encoding"))
	}
	if c.Arg("urlsafe").IsTruthy() {
		return py.Str(base64.URLEncoding.EncodeToString([]byte(encoded)))
	}
	return py.Str(base64.StdEncoding.EncodeToString([]byte(encoded)))
}

// base64Decode skips foreign characters, as Python does, but insists on the padding.
func base64Decode(c lang.Call) py.Value {
	text := c.Subject().Text()
	if c.Arg("urlsafe").IsTruthy() {
		text = strings.NewReplacer("-", "+", "_", "/").Replace(text)
	}
	text = strings.Map(func(r rune) rune {
		if r == '_' || !py.IsASCIIWordOr(r, "+/=") {
			return -1
		}
		return r
	}, text)
	digits := strings.TrimRight(text, "=")
	bytes, err := base64.RawStdEncoding.DecodeString(digits)
	if err != nil || len(text) < (len(digits)+3)/4*4 {
		panic(py.Errorf("the text is not valid base64"))
	}
	bytes, err = textEncoding(c.Arg("encoding")).NewDecoder().Bytes(bytes)
	if err != nil || !utf8.Valid(bytes) {
		panic(py.Errorf("the decoded bytes are not text"))
	}
	return py.Str(string(bytes))
}

func digest(algorithm crypto.Hash, s string) []byte {
	h := algorithm.New()
	h.Write([]byte(s))
	return h.Sum(nil)
}

func hexDigest(algorithm crypto.Hash, s string) string {
	return hex.EncodeToString(digest(algorithm, s))
}

func hashFilter(data, name py.Value) py.Value {
	algorithms := py.Meanings[crypto.Hash]{
		{"md5", crypto.MD5}, {"sha1", crypto.SHA1},
		{"sha224", crypto.SHA224}, {"sha256", crypto.SHA256}, {"sha384", crypto.SHA384}, {"sha512", crypto.SHA512},
		{"sha512_224", crypto.SHA512_224}, {"sha512_256", crypto.SHA512_256},
		{"sha3_224", crypto.SHA3_224}, {"sha3_256", crypto.SHA3_256},
		{"sha3_384", crypto.SHA3_384}, {"sha3_512", crypto.SHA3_512},
	}
	simple := strings.NewReplacer("sha-", "sha", "-", "_").Replace(py.Lower(name.AsString()))
	algorithm := algorithms.Choose(py.Str(simple), "the hash type")
	return py.Str(hexDigest(algorithm, data.Text()))
}

// toUUID makes a version 5 UUID.
func toUUID(name, namespace py.Value) py.Value {
	digits := strings.NewReplacer("urn:uuid:", "", "-", "", "{", "", "}", "").Replace(namespace.AsString())
	space, err := hex.DecodeString(digits)
	if err != nil || len(space) != 16 {
		panic(py.Errorf("the namespace is not a UUID"))
	}
	id := digest(crypto.SHA1, string(space)+name.Text())
	id[6] = id[6]&0x0f | 0x50 // the version
	id[8] = id[8]&0x3f | 0x80 // the variant
	return py.Str(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16]))
}
