package rawjson

import "strings"

// Index is an object with the places of its members, so that a lookup does not scan the text again.
type Index struct {
	raw     string
	members []place
}

// place holds offsets, not strings, which makes an index small and gives the collector nothing to trace.
type place struct{ keyStart, keyEnd, end uint32 }

// NewIndex indexes an object. Any other value has no members.
func NewIndex(raw string) Index {
	if !IsObject(raw) {
		return Index{raw: "{}"}
	}
	var buffer [128]place
	found := buffer[:0]
	s := Scanner{src: raw}
	for i := skipSpace(raw, 1); ; i = afterComma(raw, s.pos) {
		keyEnd, start, ok := skipKey(raw, i)
		if !ok {
			return Index{raw, append([]place(nil), found...)}
		}
		s.pos = start
		s.Raw()
		found = append(found, place{uint32(i), uint32(keyEnd), uint32(s.pos)})
	}
}

// Raw returns the object's text.
func (x *Index) Raw() string { return x.raw }

func (x *Index) valueAt(m place) string {
	colon := skipSpace(x.raw, int(m.keyEnd))
	return x.raw[skipSpace(x.raw, colon+1):m.end]
}

// Lookup returns the value of a key.
func (x *Index) Lookup(key string) (string, bool) {
	for _, m := range x.members {
		if int(m.keyEnd-m.keyStart) == len(key)+2 && x.raw[m.keyStart+1:m.keyEnd-1] == key {
			return x.valueAt(m), true
		}
	}
	// A key may be spelled with escapes, which is rare.
	for _, m := range x.members {
		quoted := x.raw[m.keyStart:m.keyEnd]
		if len(quoted) > len(key)+2 && strings.IndexByte(quoted, '\\') >= 0 && Unquote(quoted) == key {
			return x.valueAt(m), true
		}
	}
	return "", false
}
