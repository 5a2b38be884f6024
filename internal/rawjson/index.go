package rawjson

// Index is an object with the places of its members, so that a lookup does not scan the text again.
type Index struct {
	raw string
	// bounds has the offset of each member's key, and last that of the closing brace.
	// Offsets are small, and give the collector nothing to trace.
	bounds []uint32
}

// NewIndex indexes an object. Any other value has no members.
func NewIndex(raw string) Index {
	s := Scanner{src: raw}
	return s.Index(func(string) {})
}

// Index consumes the next value, and indexes it as [NewIndex] does. visit sees the value of each member.
func (s *Scanner) Index(visit func(raw string)) Index {
	if s.Peek() != '{' {
		s.Raw()
		return Index{raw: "{}"}
	}
	start := s.pos
	bounds := make([]uint32, 0, 128)
	for more := s.enter('}'); more; more = s.next('}') {
		bounds = append(bounds, uint32(s.pos-start))
		s.key()
		visit(s.Raw())
	}
	if s.err != nil {
		return Index{raw: "{}"}
	}
	bounds = append(bounds, uint32(s.pos-1-start))
	return Index{s.src[start:s.pos], append([]uint32(nil), bounds...)}
}

// Raw returns the object's text.
func (x *Index) Raw() string { return x.raw }

// Lookup returns the value of a key.
func (x *Index) Lookup(key string) (string, bool) {
	for i := 1; i < len(x.bounds); i++ {
		start := x.bounds[i-1]
		// The first letter rules out most keys, unless it is spelled with an escape.
		first := x.raw[start+1]
		if key != "" && first != key[0] && first != '\\' {
			continue
		}
		member := x.raw[start:x.bounds[i]]
		keyEnd, valueStart, _ := skipKey(member, 0)
		if Unquote(member[:keyEnd]) == key {
			return trimSeparator(member[valueStart:]), true
		}
	}
	return "", false
}

// trimSeparator removes the comma and the spaces that follow a value.
func trimSeparator(raw string) string {
	end := len(raw)
	for raw[end-1] <= ' ' || raw[end-1] == ',' {
		end--
	}
	return raw[:end]
}
