// Package methods has Python's methods and properties, such as name.split('-') and date.year.
// Begin with [All], which says which kind of value has which table.
package methods

import (
	"slices"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

// All lists the methods of every kind of value.
func All() []lang.MethodSet {
	ofStrings := slices.Concat(stringMethods(), searchMethods(), stringPredicates())
	return []lang.MethodSet{
		{Owners: []py.Kind{py.KindString}, Methods: ofStrings},
		{Owners: []py.Kind{py.KindList, py.KindTuple, py.KindRange}, Methods: sequenceMethods()},
		{Owners: []py.Kind{py.KindList}, Methods: listMethods()},
		{Owners: []py.Kind{py.KindTuple}, Methods: groupProperties()},
		{Owners: []py.Kind{py.KindMap}, Methods: mapMethods()},
		{Owners: []py.Kind{py.KindInt, py.KindBool, py.KindFloat}, Methods: numberMethods()},
		{Owners: []py.Kind{py.KindTime}, Methods: timeMethods()},
		{Owners: []py.Kind{py.KindDuration}, Methods: durationMethods()},
	}
}
