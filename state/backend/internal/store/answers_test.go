package store

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	"tf-inventory/internal/web"
)

// Whatever a server answers, listing ends and fetching keeps to the limit.
func FuzzAnswers(f *testing.F) {
	f.Add(`{"kind":"storage#objects","items":[{"name":"a"}],"nextPageToken":"t"}`)
	f.Add(`<EnumerationResults><Blobs><Blob><Name>a</Name></Blob></Blobs><NextMarker/></EnumerationResults>`)
	f.Add(`{"current-hash":"d41d8cd98f00b204e9800998ecf8427e","chunks":[]}`)
	f.Add(`[{"Session":"s"}]`)
	var answer atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, answer.Load().(string))
	}))
	defer server.Close()
	origin, _ := url.Parse(server.URL)
	client := &web.Client{Origin: origin}
	azure := &azureContainer{name: "c", login: &azureLogin{}, client: client}
	azure.once.Do(func() {})
	buckets := []Bucket{&gcsBucket{name: "b", client: client}, azure, &consulStore{client, url.Values{}}}

	const limit = 200
	f.Fuzz(func(t *testing.T, text string) {
		answer.Store(text)
		for _, bucket := range buckets {
			if keys, err := bucket.List(t.Context(), ""); err == nil && len(keys) > len(text) {
				t.Errorf("%T made up keys: %q", bucket, keys)
			}
			object := bucket.Object("k")
			_, _ = object.Applying(t.Context())
			fetch := object.Fetch
			if consul, isConsul := bucket.(*consulStore); isConsul {
				// One attempt is enough here, since the pauses before the others would only slow the fuzzer.
				fetch = func(ctx context.Context, limit int64) ([]byte, error) { return consul.fetch(ctx, "k", limit) }
			}
			if data, err := fetch(t.Context(), limit); err == nil && len(data) > limit {
				t.Errorf("%T gave %d bytes", bucket, len(data))
			}
		}
	})
}
