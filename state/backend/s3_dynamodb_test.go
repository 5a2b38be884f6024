package backend_test

import (
	"context"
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

// tokenFor gives a token for one endpoint.
type tokenFor string

func (want tokenFor) StorageToken(_ context.Context, endpoint string) (string, error) {
	if strings.HasPrefix(endpoint, string(want)) {
		return "iam", nil
	}
	return "", nil
}

func TestTheYDBLockIsAskedForWithAnIAMToken(t *testing.T) {
	yandex := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer iam":
			w.WriteHeader(http.StatusForbidden)
		case r.URL.Path == "/ru-central1/cloud/database":
			fmt.Fprintf(w, `{"Item":{"Info":{"S":%q}}}`, applyInfo)
		default:
			fmt.Fprint(w, stateOf("s3"))
		}
	})
	lockedAt := func(endpoint string) source {
		return source{BackendType: "s3", BackendConfig: config(`{"bucket":"b","key":"k","use_lockfile":false,
			"dynamodb_table":"locks","endpoints":{"s3":%q,"dynamodb":%q}}`, yandex.URL, endpoint)}
	}
	opts := options{OnLock: backend.FailOnLock, Tokens: tokenFor(yandex.URL)}
	wantError(t, opts, lockedAt(yandex.URL+"/ru-central1/cloud/database"), "ci@runner")

	other := serve(t, answer(200, "{}"))
	mustRead(t, opts, lockedAt(other.URL))
	if len(other.take()) > 0 {
		t.Error("the token went to a table that is not Yandex's")
	}
}

func TestTheLockTableIsInTheBucketsPartition(t *testing.T) {
	t.Parallel()
	for region, domain := range (files{
		"eu-west-1": "amazonaws.com", "cn-north-1": "amazonaws.com.cn", "eusc-de-east-1": "amazonaws.eu",
	}) {
		// The proxy answers for the bucket, and shows where the request for the lock was going.
		proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodConnect {
				w.WriteHeader(http.StatusBadGateway)
			}
			fmt.Fprint(w, stateOf("s3"))
		})
		atAWS := "dynamodb." + region + "." + domain + ":443"
		for bucketDomain, want := range (files{domain: atAWS, "other.invalid": ""}) {
			mustRead(t, options{}, source{BackendType: "s3", BackendConfig: config(`{"bucket":"b","key":"k",
				"region":%q,"endpoint":"http://s3.%s","access_key":"id","secret_key":"key","max_retries":0,
				"use_lockfile":false,"dynamodb_table":"locks","http_proxy":%q,"https_proxy":%[3]q}`,
				region, bucketDomain, proxy.URL)})
			got := ""
			if first := proxy.take()[0]; first.Method == http.MethodConnect {
				got = first.Host
			}
			if got != want {
				t.Errorf("beside %s the lock was asked for at %q, want %q", bucketDomain, got, want)
			}
		}
	}
}
