// Package resources gives rules a state by Terraform's addresses: the variable tf_resources.
// Begin with [Tree]. [Explain] says why an address is undefined.
package resources

import (
	"strconv"

	"github.com/samber/lo"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// The labels tell Explain what a list or map of the tree stands for.
const (
	labelCount     = "count"
	labelForEach   = "for_each"
	labelModule    = "module"
	labelType      = "type"
	labelSources   = "sources"
	labelDestroyed = "destroyed"
)

// maxPosition keeps an absurd index in a damaged state from taking all memory.
const maxPosition = 1_000_000

// Tree returns the resources of a state as TYPE.NAME, data.TYPE.NAME and module.NAME, with a list for count and a map
// for for_each. It costs nothing until it is read. Document.Member gives a top-level member.
func Tree(s *state.State, includeSensitive secret.Selection) *expr.Document {
	builder := builder{includeSensitive}
	return expr.LazyMap(rootLabel(s, labelModule), func() []expr.Member {
		all := make([]*state.Resource, len(s.Resources))
		for i := range s.Resources {
			all[i] = &s.Resources[i]
		}
		return builder.moduleMembers(all, 0)
	})
}

// BySource returns a map from the name of each source to its tree.
func BySource(names []string, trees []*expr.Document) *expr.Document {
	members := make([]expr.Member, len(names))
	for i, name := range names {
		members[i] = expr.Member{Name: name, Value: trees[i]}
	}
	return fixedMap(labelSources, members)
}

func fixedMap(label string, members []expr.Member) *expr.Document {
	return expr.LazyMap(label, func() []expr.Member { return members })
}

type builder struct{ includeSensitive secret.Selection }

// moduleMembers lists what one module instance holds. The resources are those in it and below it, and depth is the
// length of its path.
func (b builder) moduleMembers(resources []*state.Resource, depth int) []expr.Member {
	var managed, data, below []*state.Resource
	for _, resource := range resources {
		switch {
		case !hasCurrentObject(resource):
		case len(resource.Module) > depth:
			below = append(below, resource)
		case resource.Data:
			data = append(data, resource)
		default:
			managed = append(managed, resource)
		}
	}
	members := b.types(managed)
	if len(data) > 0 {
		types := expr.LazyMap("", func() []expr.Member { return b.types(data) })
		members = append(members, expr.Member{Name: "data", Value: types})
	}
	if len(below) > 0 {
		calls := expr.LazyMap("", func() []expr.Member { return b.moduleCalls(below, depth) })
		members = append(members, expr.Member{Name: "module", Value: calls})
	}
	return members
}

func hasCurrentObject(resource *state.Resource) bool {
	for i := range resource.Instances {
		if !resource.Instances[i].Deposed {
			return true
		}
	}
	return false
}

func (b builder) types(resources []*state.Resource) []expr.Member {
	var members []expr.Member
	for _, sameType := range lo.PartitionBy(resources, func(r *state.Resource) string { return r.Type }) {
		names := expr.LazyMap(labelType, func() []expr.Member { return b.names(sameType) })
		members = append(members, expr.Member{Name: sameType[0].Type, Value: names})
	}
	return members
}

func (b builder) names(resources []*state.Resource) []expr.Member {
	members := make([]expr.Member, len(resources))
	for i, resource := range resources {
		members[i] = expr.Member{Name: resource.Name, Value: byIndex(b.instances(resource))}
	}
	return members
}

func (b builder) instances(resource *state.Resource) []indexed {
	var instances []indexed
	for i := range resource.Instances {
		instance := &resource.Instances[i]
		if instance.Deposed {
			continue
		}
		isLetThrough := b.includeSensitive.HasInstance(resource, instance.Index)
		attributes := expr.LazyObject(func() string { return machine.Visible(instance, isLetThrough) })
		instances = append(instances, indexed{instance.Index, attributes})
	}
	return instances
}

func (b builder) moduleCalls(resources []*state.Resource, depth int) []expr.Member {
	nameOf := func(r *state.Resource) string { return r.Module[depth].Name }
	indexOf := func(r *state.Resource) state.Index { return r.Module[depth].Index }
	var members []expr.Member
	for _, call := range lo.PartitionBy(resources, nameOf) {
		var instances []indexed
		for _, inside := range lo.PartitionBy(call, indexOf) {
			module := expr.LazyMap(labelModule, func() []expr.Member { return b.moduleMembers(inside, depth+1) })
			instances = append(instances, indexed{indexOf(inside[0]), module})
		}
		members = append(members, expr.Member{Name: nameOf(call[0]), Value: byIndex(instances)})
	}
	return members
}

// indexed is one instance of a resource or module.
type indexed struct {
	index state.Index
	value *expr.Document
}

// byIndex returns a map for for_each, a list for count, or the only instance. An interrupted change from one form to
// another leaves both in a state. Then for_each wins over count, and count over an instance without an index.
func byIndex(instances []indexed) *expr.Document {
	var byKey []expr.Member
	var byPosition []*expr.Document
	var plain *expr.Document
	for _, instance := range instances {
		position, err := strconv.Atoi(instance.index.JSON())
		switch {
		case instance.index == state.Index{}:
			plain = instance.value
		case rawjson.IsString(instance.index.JSON()):
			byKey = append(byKey, expr.Member{Name: instance.index.Text(), Value: instance.value})
		case err == nil && position >= 0 && position < maxPosition:
			for len(byPosition) <= position {
				byPosition = append(byPosition, nil)
			}
			byPosition[position] = instance.value
		}
	}
	switch {
	case byKey != nil:
		return fixedMap(labelForEach, byKey)
	case byPosition != nil:
		return expr.LazyList(labelCount, func() []*expr.Document { return byPosition })
	}
	return plain
}
