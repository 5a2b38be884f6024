package expr

import "slices"

func combinationFilters() []function {
	return []function{
		{name: "zip", signature: "first / * **", run: zipShortest},
		{name: "zip_longest", signature: "first / * **", run: func(c call) value {
			columns := argumentColumns(c)
			return zip(columns, slices.Max(lengths(columns)), c.onlyOption("fillvalue", none))
		}},
		{name: "product", signature: "first / * **", run: product},
		{name: "permutations", signature: "iterable r=null", run: func(c call) value {
			items := c.subject().items()
			return arrangements(c, items, c.arg("r").intOr(len(items)), false)
		}},
		{name: "combinations", signature: "iterable r", run: func(c call) value {
			return arrangements(c, c.subject().items(), c.arg("r").int(), true)
		}},
	}
}

// argumentColumns returns the items of the subject and of each further argument. Some may be undefined.
func argumentColumns(c call) [][]value {
	return each(slices.Concat(c.args, c.rest), func(column value) []value {
		items := column.elements()
		c.spend(itemCost * len(items))
		return items
	})
}

func lengths(columns [][]value) []int {
	return each(columns, func(column []value) int { return len(column) })
}

func zipShortest(c call) value {
	columns := argumentColumns(c)
	shortest := slices.Min(lengths(columns))
	if c.onlyOption("strict", none).truth() && shortest != slices.Max(lengths(columns)) {
		panic(errorf("the lists differ in length"))
	}
	// Python reads one more item from each list before the one that runs out.
	for _, column := range columns[:slices.Index(lengths(columns), shortest)] {
		column[shortest].defined()
	}
	return zip(columns, shortest, none)
}

func zip(columns [][]value, length int, filler value) value {
	checkBytes(times(length, itemCost*len(columns)))
	rows := make([]value, length)
	for i := range rows {
		rows[i] = tuple(each(columns, func(column []value) value {
			if i < len(column) {
				return column[i].defined()
			}
			return filler
		})...)
	}
	return list(rows)
}

func product(c call) value {
	columns, repeats := argumentColumns(c), c.onlyOption("repeat", integer(1)).int()
	if repeats < 0 {
		panic(errorf("repeat cannot be negative"))
	}
	checkItems(times(len(columns), repeats))
	columns = slices.Repeat(columns, repeats)
	count := 1
	for _, column := range columns {
		count = times(count, len(column))
	}
	checkBytes(times(count, itemCost*len(columns)))
	rows := make([]value, count)
	for i := range rows {
		row, rest := make([]value, len(columns)), i
		for at, column := range slices.Backward(columns) {
			row[at] = column[rest%len(column)].defined()
			rest /= len(column)
		}
		rows[i] = tuple(row...)
	}
	return list(rows)
}

// arrangements returns every way to pick size items, in any order or only in their own.
func arrangements(c call, items []value, size int, inOrder bool) value {
	if size < 0 {
		panic(errorf("the size cannot be negative"))
	}
	var rows, row []value
	taken := make([]bool, len(items))
	var extend func(from int)
	extend = func(from int) {
		if len(row) == size {
			checkBytes(times(len(rows), itemCost*size))
			rows = push(rows, tuple(slices.Clone(row)...))
			return
		}
		for i := from; i < len(items) && size-len(row) <= len(items)-from; i++ {
			c.spend(itemCost)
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
	return list(rows)
}
