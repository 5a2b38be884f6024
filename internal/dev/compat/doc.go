// Package compat holds the project's two promises to those who use a release: their Go code still compiles, and
// their configs give what they gave. It has only tests, which compare the checkout with the records in testdata.
//
// The API is that of the latest release, and the output that of commit d76a6bf. To renew the API after a release, or
// to record a new case:
//
//	go test ./internal/dev/compat -run TestAPI -record-api RELEASE_CHECKOUT
//	go test ./internal/dev/compat -run TestOutput -record-output RELEASE_BINARY
package compat
