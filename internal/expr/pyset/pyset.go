// Package pyset keeps integers in the order in which a CPython set does.
// For strings that order changes from run to run; for integers it is fixed, so Ansible's answers depend on it.
// Begin with [Of] and [Set.Members].
package pyset

// Max is the largest magnitude that a member may have: up to it, an integer is its own hash.
const Max = 1<<61 - 2

const (
	minSlots     = 8
	linearProbes = 9
)

type state uint8

const (
	free state = iota
	taken
	vacated
)

type slot struct {
	member int64
	state  state
}

// Set is an open-addressed hash table.
type Set struct {
	slots []slot
	// used counts the members, and filled the slots that have ever had one.
	used, filled int
}

// Of is set(members).
func Of(members []int64) *Set {
	s := &Set{slots: make([]slot, minSlots)}
	for _, member := range members {
		s.add(member)
	}
	return s
}

// Members returns the members in the order of iteration.
func (s *Set) Members() []int64 {
	members := make([]int64, 0, s.used)
	for _, slot := range s.slots {
		if slot.state == taken {
			members = append(members, slot.member)
		}
	}
	return members
}

// find returns the slot that holds a member, or else the one that it would go into.
func (s *Set) find(member int64) *slot {
	hash := uint64(member)
	if member == -1 {
		hash-- // CPython keeps -1 for errors
	}
	mask := uint64(len(s.slots) - 1)
	var reusable *slot
	for at, perturbation := hash&mask, hash; ; at = (at*5 + 1 + perturbation) & mask {
		last := at
		if at+linearProbes <= mask {
			last += linearProbes
		}
		for i := at; i <= last; i++ {
			switch slot := &s.slots[i]; {
			case slot.state == vacated:
				reusable = slot
			case slot.state == free && reusable != nil:
				return reusable
			case slot.state == free || slot.member == member:
				return slot
			}
		}
		perturbation >>= 5
	}
}

func (s *Set) has(member int64) bool { return s.find(member).state == taken }

func (s *Set) isCrowded(more int) bool { return (s.filled+more)*5 >= (len(s.slots)-1)*3 }

func (s *Set) insert(member int64) {
	target := s.find(member)
	if target.state == free {
		s.filled++
	}
	if target.state != taken {
		s.used++
	}
	*target = slot{member, taken}
}

func (s *Set) add(member int64) {
	s.insert(member)
	if s.isCrowded(0) {
		s.resize(s.used * 4)
	}
}

func (s *Set) remove(member int64) bool {
	target := s.find(member)
	if target.state != taken {
		return false
	}
	target.state = vacated
	s.used--
	return true
}

func (s *Set) resize(atLeast int) {
	size, members := minSlots, s.Members()
	for size <= atLeast {
		size *= 2
	}
	*s = Set{slots: make([]slot, size)}
	for _, member := range members {
		s.insert(member)
	}
}

func (s *Set) merge(other *Set) *Set {
	if other.used > 0 && s.isCrowded(other.used) {
		s.resize((s.used + other.used) * 2)
	}
	if s.filled == 0 && len(s.slots) == len(other.slots) {
		copy(s.slots, other.slots)
		s.used, s.filled = other.used, other.filled
		return s
	}
	for _, member := range other.Members() {
		s.add(member)
	}
	return s
}

func (s *Set) clone() *Set { return Of(nil).merge(s) }

// filtered returns the members that other has, or those that it lacks.
func (s *Set) filtered(other *Set, has bool) *Set {
	result := Of(nil)
	for _, member := range s.Members() {
		if other.has(member) == has {
			result.add(member)
		}
	}
	return result
}

// Union is a | b.
func Union(a, b *Set) *Set { return a.clone().merge(b) }

// Intersection is a & b.
func Intersection(a, b *Set) *Set {
	if b.used > a.used {
		a, b = b, a
	}
	return b.filtered(a, true)
}

// Difference is a - b.
func Difference(a, b *Set) *Set {
	if a.used/4 <= b.used {
		return a.filtered(b, false)
	}
	result := a.clone()
	for _, member := range b.Members() {
		result.remove(member)
	}
	return result
}

// SymmetricDifference is a ^ b.
func SymmetricDifference(a, b *Set) *Set {
	result := b.clone()
	for _, member := range a.Members() {
		if !result.remove(member) {
			result.add(member)
		}
	}
	return result
}
