//go:build servers

package servers

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// moto stands in for AWS. The addresses that it gives machines are real public ones, so nothing may connect to them.
type moto struct {
	t   *testing.T
	url string
	env []string
}

func startMoto(t *testing.T) moto {
	port := fmt.Sprint(testenv.FreePort(t))
	m := moto{t: t, url: "http://127.0.0.1:" + port}
	m.env = []string{
		"AWS_ENDPOINT_URL=" + m.url, "AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=id", "AWS_SECRET_ACCESS_KEY=secret",
	}
	ready := func() error {
		_, err := ask(http.DefaultClient, http.MethodGet, m.url+"/moto-api/", "", nil)
		return err
	}
	start(t, ready, nil, "moto_server", "-H", "127.0.0.1", "-p", port)
	return m
}

// signedFor returns a header from which moto takes the service and the region. It checks no signature.
func signedFor(service string) http.Header { return signedIn("us-east-1", service) }

func signedIn(region, service string) http.Header {
	scope := fmt.Sprintf("id/20260101/%s/%s/aws4_request", region, service)
	return http.Header{"Authorization": {"AWS4-HMAC-SHA256 Credential=" + scope + ", SignedHeaders=host, Signature=0"}}
}

func (m moto) post(body string, header http.Header) string {
	m.t.Helper()
	answer, err := ask(http.DefaultClient, http.MethodPost, m.url, body, header)
	if err != nil {
		m.t.Fatal(err)
	}
	return answer
}

// xmlAnswer is that of an action of EC2 or Auto Scaling.
type xmlAnswer string

func (m moto) do(region, service, action string, values ...any) xmlAnswer {
	m.t.Helper()
	header := signedIn(region, service)
	header.Set("Content-Type", "application/x-www-form-urlencoded")
	return xmlAnswer(m.post("Action="+fmt.Sprintf(action, values...), header))
}

// first returns the text of the first element of that name, or "".
func (a xmlAnswer) first(name string) string {
	if match := regexp.MustCompile("<" + name + ">([^<]*)<").FindStringSubmatch(string(a)); match != nil {
		return match[1]
	}
	return ""
}
