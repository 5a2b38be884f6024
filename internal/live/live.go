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
	"time"

	"golang.org/x/sync/errgroup"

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
	// refresh gives each object its present attributes, or marks it as gone.
	refresh(ctx context.Context, objects []*object) error
	// console returns a machine's serial output.
	console(ctx context.Context, machine inventory.Facts) (string, error)
}

// object is a resource instance that is a machine, or a group of machines. It belongs to a copy of the state.
type object struct {
	*state.Instance
	source   *inventory.Source
	resource *state.Resource
	outcome  outcome
	// isGrowing is set for a group with members whose machines the cloud has not created yet.
	isGrowing bool
}

type outcome int

const (
	// unproven is the outcome of an empty group that the cloud cannot tell from one that it does not have.
	unproven outcome = iota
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
}

// New asks nothing yet. The timeout bounds each call, by default to 30 seconds.
func New(api *yandex.Cloud, config inventory.Config, timeout time.Duration) *Clouds {
	c := &Clouds{yandex: &yandexCloud{api: api}, timeout: cmp.Or(timeout, 30*time.Second), config: config}
	c.all = []cloud{c.yandex, &awsCloud{includeSensitive: config.IncludeSensitive}}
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

// givesHosts reports whether the config makes hosts of a resource. No cloud is asked about one that gives none.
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

// Refresh returns copies of the sources in which the machines are as they are now. It warns of each that is gone.
// Any failed request is an error.
func (c *Clouds) Refresh(
	ctx context.Context,
	stated []inventory.Source,
) ([]inventory.Source, []inventory.Finding, error) {
	sources := copySources(stated)
	objects := c.objectsOf(sources)
	err := c.within(ctx, func(ctx context.Context) error {
		return each(ctx, c.all, func(ctx context.Context, one cloud) error { return one.refresh(ctx, objects[one]) })
	})
	if err != nil {
		return nil, nil, err
	}
	var warnings []inventory.Finding
	for _, one := range c.all {
		if err := checkHasAny(one, objects[one]); err != nil {
			return nil, nil, err
		}
		warnings = append(warnings, warnOfMissing(one, objects[one])...)
	}
	for _, one := range c.all {
		removeGone(objects[one])
	}
	return sources, warnings, nil
}

func (c *Clouds) within(ctx context.Context, ask func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	err := ask(limited)
	if errors.Is(err, context.DeadlineExceeded) && limited.Err() != nil {
		what, _, _ := strings.Cut(err.Error(), ": "+context.DeadlineExceeded.Error())
		return fmt.Errorf(
			"%s: timed out after %s\ncheck that the cloud's API can be reached, or raise --timeout",
			what,
			c.timeout,
		)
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
		copies[i].Stated = cmp.Or(copies[i].Stated, copies[i].State)
		s := new(*copies[i].State)
		s.Resources = slices.Clone(s.Resources)
		for j := range s.Resources {
			s.Resources[j].Instances = slices.Clone(s.Resources[j].Instances)
		}
		copies[i].State = s
	}
	return copies
}

func (c *Clouds) objectsOf(sources []inventory.Source) map[cloud][]*object {
	objects := map[cloud][]*object{}
	for i := range sources {
		for j := range sources[i].State.Resources {
			r := &sources[i].State.Resources[j]
			owner := c.cloudOf(r.Type)
			if owner == nil || !c.givesHosts(r) {
				continue
			}
			for k := range r.Instances {
				if !r.Instances[k].Deposed {
					objects[owner] = append(
						objects[owner],
						&object{Instance: &r.Instances[k], source: &sources[i], resource: r},
					)
				}
			}
		}
	}
	return objects
}
