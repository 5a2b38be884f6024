package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yandex"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// listing is a folder with its machines.
type listing struct {
	config.Folder
	instances []yandex.Instance
}

// addFolders adds the folders' machines to the copies of the sources. A machine that a state has stays that state's.
// The states' machines in those folders are refreshed too, unless areFresh says that they have just been.
func (c *Clouds) addFolders(
	ctx context.Context, asRead, sources []inventory.Source, folders []config.Folder, areFresh bool,
) ([]inventory.Source, finding.List, error) {
	objects := c.objectsOf(asRead, sources)[c.yandex]
	var listings []*listing
	err := c.within(ctx, func(ctx context.Context) (err error) {
		listings, err = c.yandex.listFolders(ctx, folders)
		if err != nil || areFresh {
			return err
		}
		return c.yandex.refreshInFolders(ctx, objects, listings)
	})
	if err != nil {
		return nil, nil, err
	}
	warnings := warnOfMissing(c.yandex, objects)
	isKnown := map[string]bool{}
	for _, o := range objects {
		for _, id := range o.machineIDs() {
			isKnown[id] = true
		}
	}
	noteLiveGroups(objects)
	removeGone(objects)

	filter := newLabelFilter(asRead, c.config.IncludeSensitive)
	for _, l := range listings {
		if len(l.instances) == 0 {
			warnings = append(warnings, finding.Finding{Code: finding.NoMachines, Subject: l.ID,
				Message: "folder " + l.ID + " has no machines\ncheck `yandex_folder`"})
		}
		sources, err = withFolder(sources, l.Folder, takeUnknown(l.instances, isKnown, filter))
		if err != nil {
			return nil, nil, err
		}
	}
	return sources, warnings, nil
}

func (y *yandexCloud) listFolders(ctx context.Context, folders []config.Folder) ([]*listing, error) {
	listings := lo.Map(folders, func(f config.Folder, _ int) *listing { return &listing{Folder: f} })
	return listings, each(ctx, listings, func(ctx context.Context, l *listing) (err error) {
		if l.instances, err = y.api.ForZone("").Instances(ctx, l.ID); err != nil {
			return fmt.Errorf("listing the machines of folder %s: %w", l.ID, err)
		}
		return nil
	})
}

// refreshInFolders refreshes the objects that the states put in these folders, or whose machines the folders have.
// Their addresses in the state could by now be those of the folders' other machines.
func (y *yandexCloud) refreshInFolders(ctx context.Context, objects []*object, listings []*listing) error {
	isListedFolder := map[string]bool{}
	byID := map[string]yandex.Instance{}
	for _, l := range listings {
		isListedFolder[l.ID] = true
		for _, instance := range l.instances {
			byID[instance.ID] = instance
		}
	}
	isListed := func(id string) bool { return byID[id].ID != "" }
	var machines, groups []*object
	for _, o := range objects {
		switch {
		case !isListedFolder[o.text("folder_id")] && !slices.ContainsFunc(o.machineIDs(), isListed):
		case o.resource.Type == instanceType:
			machines = append(machines, o)
		default:
			groups = append(groups, o)
		}
	}
	if err := y.refreshMachines(ctx, machines, byID); err != nil {
		return err
	}
	return each(ctx, groups, y.refreshGroup)
}

// machineIDs returns the id of a machine, or those of a group's members.
func (o *object) machineIDs() []string {
	if o.resource.Type == instanceType {
		return []string{o.text("id")}
	}
	var ids []string
	for member := range rawjson.Elements(rawjson.Get(o.Attributes, "instances")) {
		ids = append(ids, rawjson.Text(rawjson.Get(member, "instance_id")))
	}
	return ids
}

// takeUnknown returns the machines that are not known yet, by name, and adds them to the known ones.
func takeUnknown(instances []yandex.Instance, isKnown map[string]bool, filter labelFilter) attributes {
	machines := attributes{}
	for _, instance := range instances {
		if isKnown[instance.ID] || instance.Status == "DELETING" {
			continue
		}
		isKnown[instance.ID] = true
		key := cmp.Or(instance.Name, instance.ID)
		if machines[key] != "" {
			key += "-" + instance.ID
		}
		machines[key] = wholeInstance(instance, filter)
	}
	return machines
}

// withFolder adds the machines as the resource yandex_compute_instance.folder, with their names as its keys.
func withFolder(sources []inventory.Source, folder config.Folder, machines attributes) ([]inventory.Source, error) {
	place := 0
	if folder.Name != "" || len(sources) == 0 {
		place = len(sources)
		name := cmp.Or(folder.Name, "default")
		if slices.ContainsFunc(sources, func(s inventory.Source) bool { return s.Name == name }) {
			return nil, fmt.Errorf("two sources are called %s\ngive the folder another `name`", name)
		}
		sources = append(sources, inventory.Source{Name: name, Location: "folder " + folder.ID, State: &state.State{}})
	}
	s := sources[place].State
	address := instanceType + ".folder"
	for slices.ContainsFunc(s.Resources, func(r state.Resource) bool { return r.Address(state.Index{}) == address }) {
		address += "_"
	}
	var err error
	sources[place].State, err = s.Overlay(attributes{address: machines.json()}.json())
	return sources, err
}
