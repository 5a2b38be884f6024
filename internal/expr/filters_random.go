package expr

import (
	"slices"

	"tf-inventory/internal/expr/pyrandom"
)

func randomFilters() []function {
	return []function{
		{name: "random", signature: "end start=null step=null seed=null", run: random},
		{name: "shuffle", signature: "mylist seed=null", run: shuffle},
	}
}

// seedCost is the work of filling a generator's state.
const seedCost = 4096

func seededSource(c call, seed value) *pyrandom.Source {
	c.spend(seedCost)
	switch {
	case seed.kind == kindString:
		return pyrandom.FromString(seed.str)
	case seed.isInteger():
		return pyrandom.FromInt(seed.big())
	}
	panic(errorf("needs a string or an integer as its seed, such as seed=inventory_hostname, so that every run agrees"))
}

func random(c call) value {
	source, start, step := seededSource(c, c.arg("seed")), c.arg("start"), c.arg("step")
	if !c.subject().isInteger() {
		items := c.subject().items()
		if start.truth() || step.truth() || len(items) == 0 || c.subject().kind == kindMap {
			panic(errorf("needs an integer, or a list that is not empty and no start or step"))
		}
		return items[source.Below(int64(len(items)))]
	}
	if !start.truth() {
		start = integer(0)
	}
	if !step.truth() {
		step = integer(1)
	}
	count := rangeLength(start, c.subject(), step)
	if !count.isSmallInt() || count.num == 0 {
		panic(errorf("the range is empty or wider than 63 bits"))
	}
	return add(start, multiply(step, integer(source.Below(count.num))))
}

func shuffle(c call) value {
	if !c.subject().isIterable() {
		return c.subject()
	}
	seed := c.arg("seed")
	if !seed.truth() {
		seed = none // Ansible takes 0 and "" for no seed here
	}
	source, items := seededSource(c, seed), slices.Clone(c.subject().items())
	for i := len(items) - 1; i > 0; i-- {
		j := source.Below(int64(i + 1))
		items[i], items[j] = items[j], items[i]
	}
	return list(items)
}
