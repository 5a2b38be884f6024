package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yandex"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// Folder is a source with no state: every machine of a folder of Yandex Cloud.
type Folder struct {
	ID string
	// Name is that of its source. A folder with no name adds its machines to the first source.
	Name string
}

// AddFolders returns copies of the sources with the folders' machines. A machine that a state has stays that state's,
// but gets its present addresses.
func (c *Clouds) AddFolders(
	ctx context.Context,
	stated []inventory.Source,
	folders []Folder,
) ([]inventory.Source, error) {
	type listing struct {
		Folder
		instances []yandex.Instance
	}
	listings := make([]*listing, len(folders))
	for i, folder := range folders {
		listings[i] = &listing{Folder: folder}
	}
	err := c.within(ctx, func(ctx context.Context) error {
		return each(ctx, listings, func(ctx context.Context, l *listing) (err error) {
			if l.instances, err = c.yandex.api.ForZone("").Instances(ctx, l.ID); err != nil {
				return fmt.Errorf("listing the machines of folder %s: %w", l.ID, err)
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}

	sources := copySources(stated)
	known := byMachineID(c.objectsOf(sources)[c.yandex])
	additions := make([]attributes, len(listings))
	for i, l := range listings {
		additions[i] = takeUnknown(l.instances, known)
	}
	for i, l := range listings {
		if sources, err = withFolder(sources, l.Folder, additions[i]); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// byMachineID has the objects that are each machine. A member of a group is there with none.
func byMachineID(objects []*object) map[string][]*object {
	known := map[string][]*object{}
	for _, o := range objects {
		if o.resource.Type == instanceType {
			known[o.text("id")] = append(known[o.text("id")], o)
		}
		for member := range rawjson.Elements(rawjson.Get(o.Attributes, "instances")) {
			id := rawjson.Text(rawjson.Get(member, "instance_id"))
			if _, isKnown := known[id]; !isKnown {
				known[id] = nil
			}
		}
	}
	return known
}

// takeUnknown returns the machines that are not known yet, by name, and adds them to the known ones.
func takeUnknown(instances []yandex.Instance, known map[string][]*object) attributes {
	machines := attributes{}
	for _, instance := range instances {
		objects, isKnown := known[instance.ID]
		for _, o := range objects {
			o.takeFrom(instance)
		}
		if isKnown || instance.Status == "DELETING" {
			continue
		}
		known[instance.ID] = nil
		key := cmp.Or(instance.Name, instance.ID)
		if machines[key] != "" {
			key += "-" + instance.ID
		}
		machines[key] = wholeInstance(instance)
	}
	return machines
}

// withFolder adds the machines as the resource yandex_compute_instance.folder, with their names as its keys.
func withFolder(sources []inventory.Source, folder Folder, machines attributes) ([]inventory.Source, error) {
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
