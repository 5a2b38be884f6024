package builtin

import (
	"slices"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func combinationFilters() []lang.Function {
	return []lang.Function{
		{Name: "zip", Signature: "first / * **", Run: zipShortest},
		{Name: "zip_longest", Signature: "first / * **", Run: func(c lang.Call) py.Value {
			columns := argumentColumns(c)
			return zip(columns, slices.Max(lengths(columns)), c.OnlyOption("fillvalue", py.None))
		}},
		{Name: "product", Signature: "first / * **", Run: product},
		{Name: "permutations", Signature: "iterable r=null", Run: func(c lang.Call) py.Value {
			items := c.Subject().DefinedElements()
			return arrangements(c, items, c.Arg("r").AsIntOr(len(items)), false)
		}},
		{Name: "combinations", Signature: "iterable r", Run: func(c lang.Call) py.Value {
			return arrangements(c, c.Subject().DefinedElements(), c.Arg("r").AsInt(), true)
		}},
	}
}

// argumentColumns returns the items of the subject and of each further argument. Some may be undefined.
func argumentColumns(c lang.Call) [][]py.Value {
	return py.Each(slices.Concat(c.Args, c.Rest), func(column py.Value) []py.Value {
		items := column.Elements()
		c.Spend(py.ItemCost * len(items))
		return items
	})
}

func lengths(columns [][]py.Value) []int {
	return py.Each(columns, func(column []py.Value) int { return len(column) })
}

func zipShortest(c lang.Call) py.Value {
	columns := argumentColumns(c)
	shortest := slices.Min(lengths(columns))
	if c.OnlyOption("strict", py.None).IsTruthy() && shortest != slices.Max(lengths(columns)) {
		panic(py.Errorf("the lists differ in length"))
	}
	// Python reads one more item from each list before the one that runs out.
	for _, column := range columns[:slices.Index(lengths(columns), shortest)] {
		column[shortest].RequireDefined()
	}
	return zip(columns, shortest, py.None)
}

func zip(columns [][]py.Value, length int, filler py.Value) py.Value {
	py.CheckBytes(py.SizeProduct(length, py.ItemCost*len(columns)))
	rows := make([]py.Value, length)
	for i := range rows {
		rows[i] = py.Tuple(py.Each(columns, func(column []py.Value) py.Value {
			if i < len(column) {
				return column[i].RequireDefined()
			}
			return filler
		})...)
	}
	return py.List(rows)
}

func product(c lang.Call) py.Value {
	columns, repeats := argumentColumns(c), c.OnlyOption("repeat", py.Int(1)).AsInt()
	if repeats < 0 {
		panic(py.Errorf("repeat cannot be negative"))
	}
	py.CheckItems(py.SizeProduct(len(columns), repeats))
	columns = slices.Repeat(columns, repeats)
	count := 1
	for _, column := range columns {
		count = py.SizeProduct(count, len(column))
	}
	py.CheckBytes(py.SizeProduct(count, py.ItemCost*len(columns)))
	rows := make([]py.Value, count)
	for i := range rows {
		row, rest := make([]py.Value, len(columns)), i
		for at, column := range slices.Backward(columns) {
			row[at] = column[rest%len(column)].RequireDefined()
			rest /= len(column)
		}
		rows[i] = py.Tuple(row...)
	}
	return py.List(rows)
}

// arrangements returns every way to pick size items, in any order or only in their own.
func arrangements(c lang.Call, items []py.Value, size int, inOrder bool) py.Value {
	if size < 0 {
		panic(py.Errorf("the size cannot be negative"))
	}
	var rows, row []py.Value
	taken := make([]bool, len(items))
	var extend func(from int)
	extend = func(from int) {
		if len(row) == size {
			py.CheckBytes(py.SizeProduct(len(rows), py.ItemCost*size))
			rows = py.Append(rows, py.Tuple(slices.Clone(row)...))
			return
		}
		for i := from; i < len(items) && size-len(row) <= len(items)-from; i++ {
			c.Spend(py.ItemCost)
			if taken[i] {
				continue
			}
			taken[i] = true
			row = append(row, items[i])
			if inOrder {
				extend(i + 1)
			} else {
				extend(0)
			}
			taken[i] = false
			row = row[:len(row)-1]
		}
	}
	if size <= len(items) {
		extend(0)
	}
	return py.List(rows)
}
