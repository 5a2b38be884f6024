// Package builtin has the filters, tests and global functions of Jinja and ansible.builtin.
// Begin with [Filters] and [Tests]: each topic has a file that starts with its table. general.go is the simplest.
package builtin

import (
	"slices"

	"tf-inventory/internal/expr/ipaddr"
	"tf-inventory/internal/expr/lang"
)

// Filters lists every filter.
func Filters() []lang.Function {
	return slices.Concat(
		generalFilters(), textFilters(), layoutFilters(), htmlFilters(), numberFilters(), sizeFilters(),
		listFilters(), selectionFilters(), setFilters(), combinationFilters(), mapFilters(), regexFilters(),
		jsonFilters(), yamlFilters(), encodingFilters(), urlFilters(), pathFilters(), timeFilters(),
		randomFilters(), ipaddr.Filters(),
	)
}

// Tests lists every test.
func Tests() []lang.Function {
	return slices.Concat(valueTests(), comparisonTests(), regexTests(), versionTests(), urlTests(), pathTests())
}
