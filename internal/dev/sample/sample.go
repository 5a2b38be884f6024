// Package sample builds small inventories for the tests of the packages that print or compare them.
package sample

import (
	"cmp"
	"strings"
	"testing"

	"tf-inventory/internal/config"
	"tf-inventory/internal/load"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// Shop is a state with a private machine, db, and a public one, web.
const Shop = `{"version": 4, "outputs": {"site": {"value": "shop.example.com"}}, "resources": [
{"mode": "managed", "type": "yandex_compute_instance", "name": "db", "instances": [{"attributes": {
  "id": "id-db", "name": "db", "status": "running", "labels": {"role": "database"},
  "network_interface": [{"ip_address": "10.0.0.20"}]}}]},
{"mode": "managed", "type": "yandex_compute_instance", "name": "web", "instances": [{"index_key": 0, "attributes": {
  "id": "id-web", "name": "web", "status": "running", "labels": {"role": "web", "port": "22"},
  "network_interface": [{"ip_address": "10.0.0.10", "nat_ip_address": "203.0.113.10"}]}}]}]}`

// ShopWith returns [Shop] after some edits, given as pairs of old and new text.
func ShopWith(edits ...string) string { return strings.NewReplacer(edits...).Replace(Shop) }

// Build returns the inventory that a config makes of a state, or of what a plan leaves after its apply.
func Build(t *testing.T, configText, stateText string) *load.Result {
	t.Helper()
	cfg, err := config.Parse("rules.yml", []byte(configText))
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := state.Parse([]byte(stateText), state.Options{})
	if err != nil {
		t.Fatal(err)
	}
	source := inventory.Source{Name: "default", Location: "shop.tfstate", State: cmp.Or(parsed.Planned, parsed)}
	built, err := load.Build(cfg, []inventory.Source{source}, false)
	if err != nil {
		t.Fatal(err)
	}
	return built
}
