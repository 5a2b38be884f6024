package store

import (
	"net/url"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"tf-inventory/state/backend/internal/settings"
)

func TestEndpointOrder(t *testing.T) {
	s := &settings.Settings{Values: settings.Values{}}
	for _, name := range []string{"AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT", "AWS_ENDPOINT_URL"} {
		t.Setenv(name, "")
	}
	for _, name := range []string{"AWS_ENDPOINT_URL", "AWS_S3_ENDPOINT", "AWS_ENDPOINT_URL_S3"} {
		t.Setenv(name, "http://s3.invalid/"+name)
		if got := readS3Config(s).endpoint; got != "http://s3.invalid/"+name {
			t.Errorf("%s does not outrank %s", name, got)
		}
	}
	s.Values["endpoint"] = cty.StringVal("storage.yandexcloud.net/")
	if c := readS3Config(s); c.endpoint != "https://storage.yandexcloud.net" || c.fallbackRegion() != "ru-central1" {
		t.Errorf("got %s in %s", c.endpoint, c.fallbackRegion())
	}
	s.Values.Overlay(settings.Values{"endpoints": cty.StringVal(`{s3 = "http://newer.invalid"}`)})
	if got := readS3Config(s).endpoint; got != "http://newer.invalid" || s.Err() != nil {
		t.Errorf("got %s, %v", got, s.Err())
	}
	s.Values.Overlay(settings.Values{"endpoints": cty.StringVal(`{s3 = "a.invalid", sts = "sts.invalid"}`)})
	s.Values.Overlay(settings.Values{"endpoint": cty.StringVal("b.invalid")})
	if c := readS3Config(s); c.endpoint != "https://b.invalid" || c.stsEndpoint != "https://sts.invalid" || s.Err() != nil {
		t.Errorf("got %s and %s, %v", c.endpoint, c.stsEndpoint, s.Err())
	}
	s.Values["endpoints"] = cty.StringVal(`{s3 = "other.invalid"}`)
	if readS3Config(s); s.Err() == nil {
		t.Error("two endpoints were accepted")
	}
}

func TestBypassesProxy(t *testing.T) {
	const exceptions = "example.test, .sub.test,10.0.0.0/8,port.test:8443"
	for host, want := range map[string]bool{
		"example.test": true, "a.example.test": true, "notexample.test": false, "a.sub.test": true, "sub.test": false,
		"10.1.2.3": true, "192.0.2.1": false, "port.test:8443": true, "port.test": false, "localhost:9000": true,
	} {
		if got := bypassesProxy(&url.URL{Scheme: "https", Host: host}, exceptions); got != want {
			t.Errorf("%s: got %v", host, got)
		}
	}
}
