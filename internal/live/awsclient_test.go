package live

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestRequestsKeepWithinEC2sRate(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "key")
	synctest.Test(t, func(t *testing.T) {
		var aws awsClient
		if err := aws.load(t.Context()); err != nil {
			t.Fatal(err)
		}
		start := time.Now()
		for sent := 1; sent <= 300; sent++ {
			client, _ := aws.clientFor(t.Context(), regionalService{ec2Service, "eu-west-1"})
			if err := client.Sign(httptest.NewRequest(http.MethodPost, "/", nil), nil); err != nil {
				t.Fatal(err)
			}
			if elapsed := time.Since(start); float64(sent) > 100+20*elapsed.Seconds() {
				t.Fatalf("%d requests in %s", sent, elapsed)
			}
		}
	})
}
