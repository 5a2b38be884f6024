package store

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"tf-inventory/state/backend/internal/settings"
)

func TestYandexEndpointImpliesItsRegion(t *testing.T) {
	c := readS3Config(&settings.Settings{Values: settings.Values{
		"endpoints": cty.StringVal(`{s3 = "storage.yandexcloud.net/"}`),
	}})
	if c.endpoint != "https://storage.yandexcloud.net" || c.fallbackRegion() != "ru-central1" {
		t.Errorf("got %s in %s", c.endpoint, c.fallbackRegion())
	}
}

func TestWhichProxyServesHTTPS(t *testing.T) {
	for name, c := range map[string]struct {
		tool           settings.Tool
		variable, want string
		more           settings.Values
	}{
		"Terraform":    {tool: settings.Terraform, want: "plain"},
		"unknown tool": {want: "plain"},
		"OpenTofu":     {tool: settings.OpenTofu, want: ""},
		"HTTPS_PROXY":  {variable: "variable", want: "variable"},
		"https_proxy": {
			variable: "variable", more: settings.Values{"https_proxy": cty.StringVal("own")}, want: "own",
		},
		"none, explicitly": {variable: "variable", more: settings.Values{"https_proxy": cty.StringVal("")}, want: ""},
	} {
		t.Setenv("HTTPS_PROXY", c.variable)
		t.Setenv("https_proxy", c.variable)
		values := settings.Merge(nil, settings.Values{"http_proxy": cty.StringVal("plain")}, c.more)
		if got := readS3Proxy(&settings.Settings{Tool: c.tool, Values: values}).HTTPSProxy; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
