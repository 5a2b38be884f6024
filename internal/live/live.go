// Package live brings states up to date from the clouds. The state says which machines are ours and what they are.
// The cloud says where they are, whether they run, and who is in a group. Begin with [Clouds.Refresh].
//
// A further cloud is one more implementation of the interface cloud, and a line in [New].
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yandex"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// cloud is one provider's API.
type cloud interface {
	name() string
	// types lists the resource types that it refreshes.
	types() []string
	// refresh gives each object its present attributes, or marks it as gone. It also corrects the other resources of
	// the sources that would outrank those attributes.
	refresh(ctx context.Context, objects []*object, sources []inventory.Source) error
	// hostKeys returns those that cloud-init printed on a machine's serial console.
	hostKeys(ctx context.Context, machine inventory.Facts) ([]string, error)
}

// object is a resource instance that is a machine, or a group of machines. It belongs to a copy of the state.
type object struct {
	*state.Instance
	resource *state.Resource
	// source is the copy, and asRead its original.
	source, asRead *inventory.Source
	outcome        outcome
	// headcount is zero for a machine.
	headcount
	// isListed is set for a group once its attributes have the members that the cloud lists.
	isListed bool
	// isLeftOut is set for a group that the config takes no hosts from. Nobody misses its members.
	isLeftOut bool
}

type outcome int

const (
	// undecided is the outcome of what has no machine to be found by, such as an empty autoscaling group.
	undecided outcome = iota
	found
	gone
)

func (o *object) text(attribute string) string {
	return rawjson.Text(rawjson.Get(o.Attributes, attribute))
}

func (o *object) address() string { return o.resource.Address(o.Index) }

// Clouds asks the clouds. It keeps their tokens and the folders' listings in memory.
type Clouds struct {
	yandex  *yandexCloud
	all     []cloud
	timeout time.Duration
	config  inventory.Config
	builder *inventory.Builder
}

// New asks nothing yet. The timeout bounds each call, by default to 30 seconds.
func New(api *yandex.Cloud, builder *inventory.Builder, cfg inventory.Config, timeout time.Duration) *Clouds {
	c := &Clouds{timeout: cmp.Or(timeout, 30*time.Second), config: cfg, builder: builder}
	c.yandex = &yandexCloud{api, cfg.IncludeSensitive}
	c.all = []cloud{c.yandex, &awsCloud{includeSensitive: cfg.IncludeSensitive}}
	return c
}

// cloudOf returns the cloud that knows a resource type, or nil.
func (c *Clouds) cloudOf(resourceType string) cloud {
	for _, candidate := range c.all {
		if slices.Contains(candidate.types(), resourceType) {
			return candidate
		}
	}
	return nil
}

// givesHosts reports whether the config makes hosts of a resource. The clouds are asked only about those.
func (c *Clouds) givesHosts(r *state.Resource) bool {
	name := r.Type
	if r.Data {
		name = "data." + name
	}
	isOn := !r.Data && r.Type != nodeGroupType
	for _, t := range c.config.ResourceTypes {
		if t.Type == name {
			isOn = !t.Drop
		}
	}
	return isOn
}

// Refresh returns copies of the sources in which the machines are as they are now, with their Moves. It warns of
// each machine that is gone. Any failed request is an error.
//
// The folders add the machines that no state has. Unless isLive is set, only the machines in those folders are
// refreshed, and with no folder the sources come back as they are.
func (c *Clouds) Refresh(
	ctx context.Context, asRead []inventory.Source, isLive bool, folders []config.Folder,
) (sources []inventory.Source, warnings finding.List, err error) {
	if !isLive && len(folders) == 0 {
		return asRead, nil, nil
	}
	sources = copySources(asRead)
	if isLive {
		if warnings, err = c.refreshAll(ctx, asRead, sources); err != nil {
			return nil, nil, err
		}
	}
	if len(folders) > 0 {
		var aboutFolders finding.List
		if sources, aboutFolders, err = c.addFolders(ctx, asRead, sources, folders, isLive); err != nil {
			return nil, nil, err
		}
		warnings = append(warnings, aboutFolders...)
	}
	// Only outputs and declarations follow a machine, so other inventories need not pay for the comparison.
	if slices.ContainsFunc(asRead, hasOutputsOrDeclarations) {
		for i := range asRead {
			sources[i].Moves = c.builder.MovesBetween(asRead[i].State, sources[i].State)
			sources[i].OutputsAsRead = asRead[i].State.Outputs
		}
		renewReleasedAddresses(sources[:len(asRead)])
	}
	return sources, warnings, nil
}

// refreshAll asks every cloud about its machines, and changes the copies of the sources in place.
func (c *Clouds) refreshAll(ctx context.Context, asRead, copies []inventory.Source) (finding.List, error) {
	objects := c.objectsOf(asRead, copies)
	err := c.within(ctx, func(ctx context.Context) error {
		return each(ctx, c.all, func(ctx context.Context, one cloud) error {
			return one.refresh(ctx, objects[one], copies)
		})
	})
	if err != nil {
		return nil, err
	}
	var warnings finding.List
	for _, one := range c.all {
		if err := checkHasAny(one, objects[one]); err != nil {
			return nil, err
		}
		warnings = append(warnings, warnOfMissing(one, objects[one])...)
		noteLiveGroups(objects[one])
		removeGone(objects[one])
	}
	return warnings, nil
}

func (c *Clouds) within(ctx context.Context, ask func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	err := ask(limited)
	if errors.Is(err, context.DeadlineExceeded) && limited.Err() != nil {
		what, _, _ := strings.Cut(err.Error(), ": "+context.DeadlineExceeded.Error())
		return fmt.Errorf("%s: timed out after %s\ncheck that the cloud's API can be reached, or raise --timeout",
			what, c.timeout)
	}
	return err
}

// each works on the items at once. The first error ends the others.
func each[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	const maxConcurrent = 32
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxConcurrent)
	for _, item := range items {
		group.Go(func() error { return do(ctx, item) })
	}
	return group.Wait()
}

// copySources copies down to the instances, which keep their sensitive marks.
func copySources(sources []inventory.Source) []inventory.Source {
	copies := slices.Clone(sources)
	for i := range copies {
		s := new(*copies[i].State)
		s.Resources = slices.Clone(s.Resources)
		for j := range s.Resources {
			s.Resources[j].Instances = slices.Clone(s.Resources[j].Instances)
		}
		copies[i].State, copies[i].LiveGroups = s, map[string]bool{}
	}
	return copies
}

// objectsOf returns what each cloud is asked about. The objects point into the copies of the sources.
func (c *Clouds) objectsOf(asRead, copies []inventory.Source) map[cloud][]*object {
	objects := map[cloud][]*object{}
	filter := sync.OnceValue(func() inventory.GroupFilter { return c.builder.NewGroupFilter(asRead) })
	for i := range copies {
		source := &copies[i]
		for j := range source.State.Resources {
			r := &source.State.Resources[j]
			owner := c.cloudOf(r.Type)
			if owner == nil || !c.givesHosts(r) {
				continue
			}
			for k := range r.Instances {
				if !r.Instances[k].Deposed {
					o := &object{Instance: &r.Instances[k], resource: r, source: source, asRead: &asRead[i]}
					o.isLeftOut = isGroup(r) && filter().LeavesOut(i, r, o.Instance)
					objects[owner] = append(objects[owner], o)
				}
			}
		}
	}
	return objects
}

func hasOutputsOrDeclarations(source inventory.Source) bool {
	return len(source.State.Outputs) > 0 || slices.ContainsFunc(source.State.Resources, isDeclaration)
}

func isDeclaration(r state.Resource) bool { return strings.HasPrefix(r.Type, "ansible_") }
