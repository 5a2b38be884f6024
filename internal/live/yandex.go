package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/internal/yandex"
	"tf-inventory/inventory"
)

const (
	instanceType  = "yandex_compute_instance"
	groupType     = "yandex_compute_instance_group"
	nodeGroupType = "yandex_kubernetes_node_group"
)

type yandexCloud struct {
	api              *yandex.Cloud
	includeSensitive secret.Selection
}

func (*yandexCloud) name() string    { return "Yandex Cloud" }
func (*yandexCloud) types() []string { return []string{instanceType, groupType, nodeGroupType} }

// clientFor finds the region by a zone, which each type keeps in another place.
func (y *yandexCloud) clientFor(o *object) *yandex.Client {
	zone := o.text("zone")
	for _, path := range []string{"allocation_policy.#.zones.#", "allocation_policy.#.location.#.zone"} {
		if zone == "" {
			rawjson.Follow(o.Attributes, strings.Split(path, "."),
				func(raw string, _ bool) { zone = cmp.Or(zone, rawjson.Text(raw)) })
		}
	}
	return y.api.ForZone(zone)
}

func (y *yandexCloud) refresh(ctx context.Context, objects []*object, _ []inventory.Source) error {
	type request struct {
		client *yandex.Client
		folder string
		// group is nil for the listing of a folder.
		group *object
	}
	sets := lo.PartitionBy(objects, func(o *object) request {
		if o.resource.Type != instanceType {
			return request{group: o}
		}
		return request{client: y.clientFor(o), folder: o.text("folder_id")}
	})
	return each(ctx, sets, func(ctx context.Context, set []*object) error {
		if set[0].resource.Type != instanceType {
			return y.refreshGroup(ctx, set[0])
		}
		return y.refreshFolder(ctx, set)
	})
}

func (y *yandexCloud) refreshFolder(ctx context.Context, machines []*object) error {
	client, folder := y.clientFor(machines[0]), machines[0].text("folder_id")
	byID := map[string]yandex.Instance{}
	if folder != "" {
		listing, err := client.Instances(ctx, folder)
		if err != nil {
			return fmt.Errorf("listing the machines of folder %s: %w", folder, err)
		}
		byID = lo.KeyBy(listing, func(i yandex.Instance) string { return i.ID })
	}
	return y.refreshMachines(ctx, machines, byID)
}

// refreshMachines takes the machines from the listing of their folders.
func (y *yandexCloud) refreshMachines(ctx context.Context, machines []*object, byID map[string]yandex.Instance) error {
	var missing []*object
	for _, o := range machines {
		if instance, isListed := byID[o.text("id")]; isListed {
			o.takeFrom(instance)
		} else {
			missing = append(missing, o)
		}
	}
	// A machine that the folder lacks may have been moved to another.
	return each(ctx, missing, func(ctx context.Context, o *object) error {
		instance, err := y.clientFor(o).Instance(ctx, o.text("id"))
		switch {
		case errors.Is(err, yandex.ErrNotFound):
			o.outcome = gone
		case err != nil:
			return fmt.Errorf("looking for %s, which is not in folder %s: %w", o.address(), o.text("folder_id"), err)
		default:
			o.takeFrom(instance)
		}
		return nil
	})
}

func (o *object) takeFrom(instance yandex.Instance) {
	if instance.Status == "DELETING" {
		o.outcome = gone
		return
	}
	o.outcome = found
	o.Attributes = attributes{
		"status":            quote(strings.ToLower(instance.Status)),
		"fqdn":              quote(instance.FQDN),
		"network_interface": interfacesOver(rawjson.Get(o.Attributes, "network_interface"), instance),
	}.over(o.Attributes)
}

func (y *yandexCloud) hostKeys(ctx context.Context, machine inventory.Facts) ([]string, error) {
	console, err := y.api.ForZone(machine.Zone).Console(ctx, machine.ID)
	return hostKeysIn(console), err
}
