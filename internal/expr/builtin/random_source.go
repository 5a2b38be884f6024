package builtin

import (
	"crypto/sha512"
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
)

// The size and the middle word of the Mersenne Twister MT19937.
const twisterSize, twisterMiddle = 624, 397

// randomSource gives the numbers that Python's random.Random gives for the same seed.
type randomSource struct {
	state [twisterSize]uint32
	at    int
}

// sourceFromString returns the generator for a seed that is a string.
func sourceFromString(seed string) *randomSource {
	digest := sha512.Sum512([]byte(seed))
	return sourceFromInt(new(big.Int).SetBytes(append([]byte(seed), digest[:]...)))
}

// sourceFromInt returns the generator for a seed that is an integer. The sign does not count.
func sourceFromInt(seed *big.Int) *randomSource {
	words := max(1, (seed.BitLen()+31)/32)
	key := seed.FillBytes(make([]byte, 4*words))
	slices.Reverse(key)

	s := &randomSource{}
	s.state[0] = 19650218
	previous := func(i int) uint32 { return s.state[i-1] ^ s.state[i-1]>>30 }
	for i := 1; i < twisterSize; i++ {
		s.state[i] = 1812433253*previous(i) + uint32(i)
	}
	i := 1
	mix := func(factor, addend uint32) {
		s.state[i] = (s.state[i] ^ previous(i)*factor) + addend
		i++
		if i == twisterSize {
			s.state[0], i = s.state[twisterSize-1], 1
		}
	}
	for round := range max(twisterSize, words) {
		word := round % words
		mix(1664525, binary.LittleEndian.Uint32(key[4*word:])+uint32(word))
	}
	for range twisterSize - 1 {
		mix(1566083941, -uint32(i))
	}
	s.state[0] = 1 << 31
	return s
}

func (s *randomSource) next() uint32 {
	i := s.at
	s.at = (i + 1) % twisterSize
	y := s.state[i]&(1<<31) | s.state[s.at]&(1<<31-1)
	s.state[i] = s.state[(i+twisterMiddle)%twisterSize] ^ y>>1 ^ (y&1)*0x9908b0df
	y = s.state[i]
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// below returns a number from 0 up to a positive limit, without the limit.
func (s *randomSource) below(limit int64) int64 {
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
