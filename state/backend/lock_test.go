package backend_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tf-inventory/state/backend"
)

const applyInfo = `{"ID":"1","Operation":"OperationTypeApply","Who":"ci@runner"}`

// wantLock checks the apply that a read sees, or else why it could not see the lock. "" stands for a free lock.
func wantLock(t *testing.T, s source, want string) {
	t.Helper()
	snapshot := mustRead(t, warnOnLock, s)[0]
	got := snapshot.Applying
	if snapshot.LockErr != nil {
		got = snapshot.LockErr.Error()
	}
	if !strings.Contains(got, want) || want == "" && got != "" || strings.Contains(got, secret) {
		t.Errorf("the lock is %q, want %q", got, want)
	}
}

func TestOnlyADenialHidesALock(t *testing.T) {
	t.Parallel()
	sources := map[string]func(*recorder) source{
		"s3":     func(r *recorder) source { return s3Source(r.URL, "k", `,"use_lockfile":true`) },
		"s3 URL": func(r *recorder) source { return s3URL(r.URL) },
		"consul": func(r *recorder) source { return consulSource(r, `"lock":true`) },
		"gcs": func(r *recorder) source {
			const settings = `{"bucket":"b","access_token":%q,"storage_custom_endpoint":%q}`
			return source{BackendType: "gcs", BackendConfig: config(settings, secret, r.URL)}
		},
	}
	for name, sourceAt := range sources {
		t.Run(name, func(t *testing.T) {
			for _, c := range []struct {
				lock http.HandlerFunc
				want string
			}{
				{answer(403, ""), ""},
				{answer(404, ""), ""},
				{answer(409, ""), "409"},
				{answer(200, "<html>Maintenance</html>"), "not a lock's info"},
			} {
				wantLock(t, sourceAt(serve(t, func(w http.ResponseWriter, r *http.Request) {
					if strings.HasSuffix(r.URL.Path, "lock") {
						c.lock(w, r)
					} else {
						fmt.Fprint(w, stateOf("s"))
					}
				})), c.want)
			}
		})
	}
}

func s3URL(endpoint string) source {
	const settings = `{"endpoint":%q,"access_key":"id","secret_key":%q}`
	return source{StateFile: "s3://bucket/k", BackendConfig: config(settings, endpoint, secret)}
}

func TestAnS3URLSeesTheLockFile(t *testing.T) {
	t.Parallel()
	s := s3URL(serve(t, answer(200, applyInfo)).URL)
	wantError(t, options{OnLock: backend.FailOnLock}, s, "ci@runner")
}

func TestAListThatConsulFilteredIsAnError(t *testing.T) {
	t.Parallel()
	// If Consul hides all the keys, it answers as if there were none.
	for status, body := range map[int]string{200: `["app-env:dev"]`, 404: ""} {
		s := consulSource(serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Consul-Results-Filtered-By-ACLs", "true")
			answer(status, body)(w, r)
		}), `"lock":true`)
		s.Workspace = "*"
		wantError(t, options{}, s, "Consul left them out", "key_prefix")
	}
}
