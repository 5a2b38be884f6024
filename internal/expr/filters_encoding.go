package expr

import (
	"crypto"
	_ "crypto/md5" // the hashes register themselves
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
)

func encodingFilters() []function {
	return []function{
		{name: "b64encode", signature: `string encoding="utf-8" urlsafe=false`, run: base64Encode},
		{name: "b64decode", signature: `string encoding="utf-8" urlsafe=false`, run: base64Decode},
		onPair("hash", `data hashtype="sha1"`, hashFilter),
		onText("md5", func(s string) string { return hexDigest(crypto.MD5, s) }),
		onText("sha1 checksum", func(s string) string { return hexDigest(crypto.SHA1, s) }),
		onPair("to_uuid", `string namespace="361E6D51-FAEC-444A-9079-341386DA8E2E"`, toUUID),
	}
}

func textEncoding(name value) encoding.Encoding {
	encodings := Meanings[encoding.Encoding]{
		{"utf8", encoding.Nop},
		{"utf16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{"utf16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{"utf16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	}
	simple := strings.NewReplacer("-", "", "_", "").Replace(lower(name.string()))
	return encodings.Choose(str(simple), "encoding")
}

func base64Encode(c call) value {
	encoded, err := textEncoding(c.arg("encoding")).NewEncoder().String(c.subject().text())
	if err != nil {
		panic(errorf("the text does not fit the encoding"))
	}
	if c.arg("urlsafe").truth() {
		return str(base64.URLEncoding.EncodeToString([]byte(encoded)))
	}
	return str(base64.StdEncoding.EncodeToString([]byte(encoded)))
}

// base64Decode skips foreign characters, as Python does, but insists on the padding.
func base64Decode(c call) value {
	text := c.subject().text()
	if c.arg("urlsafe").truth() {
		text = strings.NewReplacer("-", "+", "_", "/").Replace(text)
	}
	text = strings.Map(func(r rune) rune {
		if r == '_' || !isASCIIWordOr(r, "+/=") {
			return -1
		}
		return r
	}, text)
	digits := strings.TrimRight(text, "=")
	bytes, err := base64.RawStdEncoding.DecodeString(digits)
	if err != nil || len(text) < (len(digits)+3)/4*4 {
		panic(errorf("the text is not valid base64"))
	}
	bytes, err = textEncoding(c.arg("encoding")).NewDecoder().Bytes(bytes)
	if err != nil || !utf8.Valid(bytes) {
		panic(errorf("the decoded bytes are not text"))
	}
	return str(string(bytes))
}

func digest(algorithm crypto.Hash, s string) []byte {
	h := algorithm.New()
	h.Write([]byte(s))
	return h.Sum(nil)
}

func hexDigest(algorithm crypto.Hash, s string) string {
	return hex.EncodeToString(digest(algorithm, s))
}

func hashFilter(data, name value) value {
	algorithms := Meanings[crypto.Hash]{
		{"md5", crypto.MD5}, {"sha1", crypto.SHA1},
		{"sha224", crypto.SHA224}, {"sha256", crypto.SHA256}, {"sha384", crypto.SHA384}, {"sha512", crypto.SHA512},
		{"sha512_224", crypto.SHA512_224}, {"sha512_256", crypto.SHA512_256},
		{"sha3_224", crypto.SHA3_224}, {"sha3_256", crypto.SHA3_256},
		{"sha3_384", crypto.SHA3_384}, {"sha3_512", crypto.SHA3_512},
	}
	simple := strings.NewReplacer("sha-", "sha", "-", "_").Replace(lower(name.string()))
	algorithm := algorithms.Choose(str(simple), "the hash type")
	return str(hexDigest(algorithm, data.text()))
}

// toUUID makes a version 5 UUID.
func toUUID(name, namespace value) value {
	digits := strings.NewReplacer("urn:uuid:", "", "-", "", "{", "", "}", "").Replace(namespace.string())
	space, err := hex.DecodeString(digits)
	if err != nil || len(space) != 16 {
		panic(errorf("the namespace is not a UUID"))
	}
	id := digest(crypto.SHA1, string(space)+name.text())
	id[6] = id[6]&0x0f | 0x50 // the version
	id[8] = id[8]&0x3f | 0x80 // the variant
	return str(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16]))
}
