package builtin

import (
	"slices"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func randomFilters() []lang.Function {
	return []lang.Function{
		{Name: "random", Signature: "end start=null step=null seed=null", Run: random},
		{Name: "shuffle", Signature: "mylist seed=null", Run: shuffle},
	}
}

// seedCost is the work of filling a generator's state.
const seedCost = 4096

func seededSource(c lang.Call, seed py.Value) *randomSource {
	c.Spend(seedCost)
	switch {
	case seed.Kind == py.KindString:
		return sourceFromString(seed.Str)
	case seed.IsInteger():
		return sourceFromInt(seed.AsBigInt())
	}
	panic(py.Errorf("needs a string or an integer as its seed, " +
		"such as seed=inventory_hostname, so that every run agrees"))
}

func random(c lang.Call) py.Value {
	source, start, step := seededSource(c, c.Arg("seed")), c.Arg("start"), c.Arg("step")
	if !c.Subject().IsInteger() {
		items := c.Subject().DefinedElements()
		if start.IsTruthy() || step.IsTruthy() || len(items) == 0 || c.Subject().Kind == py.KindMap {
			panic(py.Errorf("needs an integer, or a list that is not empty and no start or step"))
		}
		return items[source.below(int64(len(items)))]
	}
	if !start.IsTruthy() {
		start = py.Int(0)
	}
	if !step.IsTruthy() {
		step = py.Int(1)
	}
	count := rangeLength(start, c.Subject(), step)
	if !count.IsSmallInt() || count.Num == 0 {
		panic(py.Errorf("the range is empty or wider than 63 bits"))
	}
	return py.Add(start, py.Multiply(step, py.Int(source.below(count.Num))))
}

func shuffle(c lang.Call) py.Value {
	if !c.Subject().IsIterable() {
		return c.Subject()
	}
	seed := c.Arg("seed")
	if !seed.IsTruthy() {
		seed = py.None // Ansible takes 0 and "" for no seed here
	}
	source, items := seededSource(c, seed), slices.Clone(c.Subject().DefinedElements())
	for i := len(items) - 1; i > 0; i-- {
		j := source.below(int64(i + 1))
		items[i], items[j] = items[j], items[i]
	}
	return py.List(items)
}
