// Package pyrandom gives the numbers that Python's random.Random gives for the same seed.
// Begin with [FromString] or [FromInt], then call [Source.Below].
package pyrandom

import (
	"crypto/sha512"
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
)

// The size and the middle word of the Mersenne Twister MT19937.
const n, m = 624, 397

// Source is a seeded generator.
type Source struct {
	state [n]uint32
	at    int
}

// FromString returns the generator for a seed that is a string.
func FromString(seed string) *Source {
	digest := sha512.Sum512([]byte(seed))
	return FromInt(new(big.Int).SetBytes(append([]byte(seed), digest[:]...)))
}

// FromInt returns the generator for a seed that is an integer. The sign does not count.
func FromInt(seed *big.Int) *Source {
	words := max(1, (seed.BitLen()+31)/32)
	key := seed.FillBytes(make([]byte, 4*words))
	slices.Reverse(key)

	s := &Source{}
	s.state[0] = 19650218
	previous := func(i int) uint32 { return s.state[i-1] ^ s.state[i-1]>>30 }
	for i := 1; i < n; i++ {
		s.state[i] = 1812433253*previous(i) + uint32(i)
	}
	i := 1
	mix := func(factor, addend uint32) {
		s.state[i] = (s.state[i] ^ previous(i)*factor) + addend
		i++
		if i == n {
			s.state[0], i = s.state[n-1], 1
		}
	}
	for round := range max(n, words) {
		word := round % words
		mix(1664525, binary.LittleEndian.Uint32(key[4*word:])+uint32(word))
	}
	for range n - 1 {
		mix(1566083941, -uint32(i))
	}
	s.state[0] = 1 << 31
	return s
}

func (s *Source) next() uint32 {
	i := s.at
	s.at = (i + 1) % n
	y := s.state[i]&(1<<31) | s.state[s.at]&(1<<31-1)
	s.state[i] = s.state[(i+m)%n] ^ y>>1 ^ (y&1)*0x9908b0df
	y = s.state[i]
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// Below returns a number from 0 up to a positive limit, without the limit.
func (s *Source) Below(limit int64) int64 {
	width := bits.Len64(uint64(limit))
	for {
		number := int64(s.next() >> max(0, 32-width))
		if width > 32 {
			number |= int64(s.next()>>(64-width)) << 32
		}
		if number < limit {
			return number
		}
	}
}
