package builtin

// maxSetMember is the largest magnitude that a member may have: up to it, an integer is its own hash.
const maxSetMember = 1<<61 - 2

const (
	minSlots     = 8
	linearProbes = 9
)

type slotState uint8

const (
	slotFree slotState = iota
	slotTaken
	slotVacated
)

type setSlot struct {
	member int64
	state  slotState
}

// intSet is a hash table that keeps integers in the order in which a CPython set does.
// That order is the same in every run, so the results of Ansible's set filters depend on it.
type intSet struct {
	slots []setSlot
	// used counts the members, and filled the slots that have ever had one.
	used, filled int
}

// newIntSet is set(members).
func newIntSet(members []int64) *intSet {
	s := &intSet{slots: make([]setSlot, minSlots)}
	for _, member := range members {
		s.add(member)
	}
	return s
}

// members returns the members in the order of iteration.
func (s *intSet) members() []int64 {
	members := make([]int64, 0, s.used)
	for _, slot := range s.slots {
		if slot.state == slotTaken {
			members = append(members, slot.member)
		}
	}
	return members
}

// find returns the slot that holds a member, or else the one that it would go into.
func (s *intSet) find(member int64) *setSlot {
	hash := uint64(member)
	if member == -1 {
		hash-- // CPython keeps -1 for errors
	}
	mask := uint64(len(s.slots) - 1)
	var reusable *setSlot
	for at, perturbation := hash&mask, hash; ; at = (at*5 + 1 + perturbation) & mask {
		last := at
		if at+linearProbes <= mask {
			last += linearProbes
		}
		for i := at; i <= last; i++ {
			switch slot := &s.slots[i]; {
			case slot.state == slotVacated:
				reusable = slot
			case slot.state == slotFree && reusable != nil:
				return reusable
			case slot.state == slotFree || slot.member == member:
				return slot
			}
		}
		perturbation >>= 5
	}
}

func (s *intSet) has(member int64) bool { return s.find(member).state == slotTaken }

func (s *intSet) isCrowded(more int) bool { return (s.filled+more)*5 >= (len(s.slots)-1)*3 }

func (s *intSet) insert(member int64) {
	target := s.find(member)
	if target.state == slotFree {
		s.filled++
	}
	if target.state != slotTaken {
		s.used++
	}
	*target = setSlot{member, slotTaken}
}

func (s *intSet) add(member int64) {
	s.insert(member)
	if s.isCrowded(0) {
		s.resize(s.used * 4)
	}
}

func (s *intSet) remove(member int64) bool {
	target := s.find(member)
	if target.state != slotTaken {
		return false
	}
	target.state = slotVacated
	s.used--
	return true
}

func (s *intSet) resize(atLeast int) {
	size, members := minSlots, s.members()
	for size <= atLeast {
		size *= 2
	}
	*s = intSet{slots: make([]setSlot, size)}
	for _, member := range members {
		s.insert(member)
	}
}

func (s *intSet) merge(other *intSet) *intSet {
	if other.used > 0 && s.isCrowded(other.used) {
		s.resize((s.used + other.used) * 2)
	}
	if s.filled == 0 && len(s.slots) == len(other.slots) {
		copy(s.slots, other.slots)
		s.used, s.filled = other.used, other.filled
		return s
	}
	for _, member := range other.members() {
		s.add(member)
	}
	return s
}

func (s *intSet) clone() *intSet { return newIntSet(nil).merge(s) }

// filtered returns the members that other has, or those that it lacks.
func (s *intSet) filtered(other *intSet, has bool) *intSet {
	result := newIntSet(nil)
	for _, member := range s.members() {
		if other.has(member) == has {
			result.add(member)
		}
	}
	return result
}

// setUnion is a | b.
func setUnion(a, b *intSet) *intSet { return a.clone().merge(b) }

// setIntersection is a & b.
func setIntersection(a, b *intSet) *intSet {
	if b.used > a.used {
		a, b = b, a
	}
	return b.filtered(a, true)
}

// setDifference is a - b.
func setDifference(a, b *intSet) *intSet {
	if a.used/4 <= b.used {
		return a.filtered(b, false)
	}
	result := a.clone()
	for _, member := range b.members() {
		result.remove(member)
	}
	return result
}

// setSymmetricDifference is a ^ b.
func setSymmetricDifference(a, b *intSet) *intSet {
	result := b.clone()
	for _, member := range a.members() {
		if !result.remove(member) {
			result.add(member)
		}
	}
	return result
}
