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
