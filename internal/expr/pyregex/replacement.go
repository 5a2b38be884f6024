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
		if s.rest = rest; text != "" {
			pieces = append(pieces, Piece{text, -1})
		}
		if escaped {
			pieces = append(pieces, r.escapedPiece(&s))
		}
	}
	return pieces, s.err
}

func (r *Regexp) escapedPiece(s *scanner) Piece {
	var number int
	if s.accept("g<") {
		name := s.until(">")
		var err error
		if number, err = strconv.Atoi(name); err != nil {
			if number = r.names[name]; number == 0 {
				s.fail("a reference to a group name that is not there")
			}
		}
	} else if number = s.groupNumber(); number == 0 {
		if character, ok := s.simpleEscape(); ok {
			return Piece{string(character), -1}
		}
		return Piece{`\` + string(s.escapedPunctuation()), -1}
	}
	if number < 0 || number > r.Groups {
		s.fail("a reference to a group that is not there")
	}
	return Piece{Group: number}
}
