// Package table says where each provider keeps the facts of its machines. It holds only data: package machine
// does the finding.
//
// A new cloud is a Row in one of these files, a case in ../testdata and a line in docs/machines.md.
// If its provider copies an attribute without its sensitive marks, name the copy in state/providers.go too.
package table

import "slices"

// Rows holds every built-in machine type.
var Rows = slices.Concat(yandexRows, awsRows, googleRows, azureRows, openStackRows, hostingRows, cloudRows,
	proxmoxRows, onPremisesRows)

// Find returns the row of a resource type, or nil.
func Find(resourceType string) *Row {
	for i := range Rows {
		if slices.Contains(Rows[i].Types, resourceType) {
			return &Rows[i]
		}
	}
	return nil
}
