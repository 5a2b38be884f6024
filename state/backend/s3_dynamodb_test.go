package backend_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tf-inventory/state/backend"
)

func TestDynamoDBLock(t *testing.T) {
	setenv(t, files{"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": secret})
	bucket := serve(t, answer(200, stateOf("s3")))
	held := fmt.Sprintf(`{"Item":{"Info":{"S":%q}}}`, `{"ID":"1","Operation":"OperationTypeApply","Who":"ci@runner"}`)
	for name, c := range map[string]struct {
		handler  http.HandlerFunc
		isLocked bool
	}{
		"held":    {answer(200, held), true},
		"free":    {answer(200, "{}"), false},
		"denied":  {answer(400, `{"__type":"AccessDeniedException"}`), false},
		"broken":  {answer(500, ""), false},
		"garbled": {answer(200, "<html>"), false},
	} {
		table := serve(t, c.handler)
		s := source{BackendType: "s3", BackendConfig: config(`{"bucket":"b","key":"k","region":"eu-west-1",
			"use_path_style":true,
			"dynamodb_table":"locks","endpoints":{"s3":%q,"dynamodb":%q}}`, bucket.URL, table.URL)}
		if got := mustRead(t, options{}, s)[0].Applying; strings.Contains(got, "ci@runner") != c.isLocked {
			t.Errorf("%s: got %q", name, got)
		}
		if got := table.only(t).Header.Get("Authorization"); !strings.Contains(got, "/eu-west-1/dynamodb/") {
			t.Errorf("%s: the signature is %q", name, got)
		}
		mustRead(t, options{OnLock: backend.IgnoreLock}, s)
		if len(table.take()) > 0 {
			t.Errorf("%s: the table was asked, though locks are ignored", name)
		}
	}
}
