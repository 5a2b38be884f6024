// Package builtin has all that an expression can call: the filters, tests and functions of Jinja and ansible.builtin,
// the address filters of ansible.utils, and Python's methods.
//
// Begin with [Filters], [Tests] and [Methods]. Each topic has a file that starts with its table; general.go is the
// simplest.
package builtin

import (
	"slices"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

// Filters lists every filter.
func Filters() []lang.Function {
	return slices.Concat(
		generalFilters(), textFilters(), layoutFilters(), htmlFilters(), numberFilters(), sizeFilters(),
		listFilters(), selectionFilters(), setFilters(), combinationFilters(), mapFilters(), regexFilters(),
		jsonFilters(), yamlFilters(), encodingFilters(), urlFilters(), pathFilters(), timeFilters(),
		randomFilters(), ipFilters(),
	)
}

// Tests lists every test.
func Tests() []lang.Function {
	return slices.Concat(valueTests(), comparisonTests(), regexTests(), versionTests(), urlTests(), pathTests())
}

// Methods lists Python's methods and properties, such as name.split('-') and date.year, by the kind of value.
func Methods() []lang.MethodSet {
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
