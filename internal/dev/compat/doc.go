// Package compat checks that configs give what they gave in the latest release, c66f7d7, that stored exports still
// open, and that pinned host keys keep their names. It has only tests, which compare the checkout with testdata.
//
// State a deliberate change in changes_test.go. To record a new case, or a new release:
//
//	go test ./internal/dev/compat -run TestOutput -record-output RELEASE_BINARY
package compat
