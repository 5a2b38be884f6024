package pyregex

import (
	"strconv"
	"strings"
)

// Piece is a part of a replacement: the text of a group, or Text if Group is negative.
type Piece struct {
	Text  string
	Group int
}

// Replacement parses the second argument of Python's re.sub.
func (r *Regexp) Replacement(template string) ([]Piece, error) {
	var pieces []Piece
	s := scanner{rest: template}
	for s.rest != "" {
		text, rest, escaped := strings.Cut(s.rest, `\`)
		s.rest = rest
		if text != "" {
			pieces = append(pieces, Piece{text, -1})
		}
		if escaped {
			pieces = append(pieces, r.escapedPiece(&s))
		}
	}
	return pieces, s.err
}

// escapedPiece reads what follows a backslash.
func (r *Regexp) escapedPiece(s *scanner) Piece {
	if s.accept("g<") {
		name := s.until(">")
		if number, err := strconv.Atoi(name); err == nil {
			return r.groupPiece(s, number)
		}
		if r.names[name] == 0 {
			s.fail("a reference to a group name that is not there")
		}
		return r.groupPiece(s, r.names[name])
	}
	number := s.groupNumber()
	if number != 0 {
		return r.groupPiece(s, number)
	}
	character, ok := s.simpleEscape()
	if ok {
		return Piece{string(character), -1}
	}
	return Piece{`\` + string(s.escapedPunctuation()), -1}
}

func (r *Regexp) groupPiece(s *scanner, number int) Piece {
	if number < 0 || number > r.Groups {
		s.fail("a reference to a group that is not there")
	}
	return Piece{Group: number}
}
