package rawjson

import (
	"strings"

	"tf-inventory/internal/parallel"
)

const (
	// aheadPieceSize is how much text one core reads ahead at a time.
	aheadPieceSize = 1 << 20
	// smallObjectSize says how much room to make for a piece's objects. Room that stays unused takes no memory.
	smallObjectSize = 512
	// aheadDepth is the nesting at which an object is assumed to lie. Take hands out none that lies deeper, so the
	// limit of MaxDepth holds.
	aheadDepth = MaxDepth / 2
)

// Ahead holds the objects of a large document that were read on all cores before the Scanner came to them.
//
// Where such an object starts is only a guess, and a wrong guess does no harm. An object is handed out only when the
// Scanner stands at its very first byte, and the Scanner itself reads all that was missed or has a fault.
type Ahead[T any] struct {
	pieceSize int
	// pieces has, for each piece of the text, the objects that the Scanner has not passed yet.
	pieces [][]aheadObject[T]
}

type aheadObject[T any] struct {
	// start and end count from the start of the piece.
	start, end int
	value      T
}

// ReadAhead looks for a key in the Scanner's text, and reads the object that the last brace before it opens.
// read consumes that object and says whether to keep it. It must change nothing else, since it also runs on wrong
// guesses, and in several goroutines at once. Only the first call for a Scanner reads anything.
func ReadAhead[T any](s *Scanner, key string, read func(*Scanner) (T, bool)) *Ahead[T] {
	return readAhead(s, key, aheadPieceSize, read)
}

func readAhead[T any](s *Scanner, key string, pieceSize int, read func(*Scanner) (T, bool)) *Ahead[T] {
	ahead := &Ahead[T]{pieceSize: pieceSize}
	// A damaged document may repeat the member that leads here, and must not be read whole each time.
	if len(s.src) <= pieceSize || s.wasReadAhead {
		return ahead
	}
	s.wasReadAhead = true
	ahead.pieces = make([][]aheadObject[T], len(s.src)/pieceSize+1)
	_ = parallel.EachLarge(len(ahead.pieces), func(i int) error {
		start := i * pieceSize
		end := min(start+pieceSize, len(s.src))
		ahead.pieces[i] = readPiece(s.src[start:end], Quote(key), read)
		return nil
	})
	return ahead
}

// readPiece stops at the first fault. The object that the piece's end cuts off is one.
func readPiece[T any](piece, quotedKey string, read func(*Scanner) (T, bool)) []aheadObject[T] {
	objects := make([]aheadObject[T], 0, len(piece)/smallObjectSize)
	s := &Scanner{src: piece, depth: aheadDepth}
	for s.err == nil {
		beforeKey, _, hasKey := strings.Cut(piece[s.pos:], quotedKey)
		if !hasKey {
			break
		}
		afterKey := s.pos + len(beforeKey) + len(quotedKey)
		if brace := strings.LastIndexByte(beforeKey, '{'); brace >= 0 {
			s.pos += brace
			start := s.pos
			value, keep := read(s)
			if keep && s.err == nil {
				objects = append(objects, aheadObject[T]{start, s.pos, value})
			}
		}
		s.pos = max(s.pos, afterKey)
	}
	return objects
}

// Take consumes the Scanner's next value and returns it, if it was read ahead.
func (a *Ahead[T]) Take(s *Scanner) (value T, found bool) {
	piece, start := s.pos/a.pieceSize, s.pos%a.pieceSize
	if piece >= len(a.pieces) || s.depth > aheadDepth {
		return value, false
	}
	for len(a.pieces[piece]) > 0 && a.pieces[piece][0].start <= start {
		object := &a.pieces[piece][0]
		a.pieces[piece] = a.pieces[piece][1:]
		if object.start == start {
			s.pos += object.end - object.start
			return object.value, true
		}
	}
	return value, false
}
