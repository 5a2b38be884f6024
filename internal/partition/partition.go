// Package partition splits a list by a key.
package partition

// By puts the items with one key together, in the order in which the keys first appear.
func By[Item any, Key comparable](items []Item, keyOf func(Item) Key) [][]Item {
	var sets [][]Item
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		place, isKnown := places[key]
		if !isKnown {
			place = len(sets)
			places[key] = place
			sets = append(sets, nil)
		}
		sets[place] = append(sets[place], item)
	}
	return sets
}
