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
		handler http.HandlerFunc
		// want is in the apply's description, or in the lock's error.
		want string
	}{
		"held":     {answer(200, held), "ci@runner"},
		"free":     {answer(200, "{}"), ""},
		"denied":   {answer(400, `{"__type":"AccessDeniedException"}`), ""},
		"no table": {answer(400, `{"__type":"aws#ResourceNotFoundException"}`), "no such table"},
		"broken":   {answer(500, ""), "HTTP 500"},
		"garbled":  {answer(200, "<html>"), "not a lock's info"},
	} {
		table := serve(t, c.handler)
		s := source{BackendType: "s3", BackendConfig: config(`{"bucket":"b","key":"k","region":"eu-west-1",
			"use_path_style":true,"max_retries":0,
			"dynamodb_table":"locks","endpoints":{"s3":%q,"dynamodb":%q}}`, bucket.URL, table.URL)}
		wantLock(t, s, c.want)
		if got := table.only(t).Header.Get("Authorization"); !strings.Contains(got, "/eu-west-1/dynamodb/") {
			t.Errorf("%s: the signature is %q", name, got)
		}
		mustRead(t, options{OnLock: backend.IgnoreLock}, s)
		if len(table.take()) > 0 {
			t.Errorf("%s: the table was asked, though locks are ignored", name)
		}
	}
}
