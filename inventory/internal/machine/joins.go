package machine

import (
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine/table"
	"tf-inventory/state"
)

// sourcedValue is a value with the path or resource type that gave it.
type sourcedValue struct {
	text, origin string
	// sensitive is set when another resource on the way to the value marks it.
	sensitive bool
}

// joinIndex holds the joins of one state. Each is indexed when it is first followed, in one pass over the joined
// resources, so that the cost stays linear and a join that nobody asks for costs nothing.
type joinIndex map[*table.Join]func() *indexedJoin

type indexedJoin struct {
	from []probe
	// values has one map from keys to values for each hop.
	values []map[string][]sourcedValue
}

// maxJoined bounds the values kept for one key, so that machines sharing a key cannot make the work quadratic.
const maxJoined = 64

func (x joinIndex) add(s *state.State, k *kind, includeSensitive secret.Selection) {
	for i := range k.joins {
		if join := &k.joins[i]; x[join] == nil {
			x[join] = sync.OnceValue(func() *indexedJoin { return indexJoin(s, join, k.row.Types, includeSensitive) })
		}
	}
}

func indexJoin(
	s *state.State, join *table.Join, machineTypes []string, includeSensitive secret.Selection,
) *indexedJoin {
	indexed := &indexedJoin{from: compilePaths(join.From)}
	for i := range join.Hops {
		indexed.values = append(indexed.values, indexHop(s, &join.Hops[i], includeSensitive))
	}
	if join.Exclusive && len(indexed.values[0]) > 0 {
		indexed.dropSharedKeys(s, machineTypes)
	}
	return indexed
}

// dropSharedKeys forgets the keys that several machines have: better no address than another machine's.
func (j *indexedJoin) dropSharedKeys(s *state.State, machineTypes []string) {
	holders := map[string]*state.Instance{}
	for _, name := range machineTypes {
		for _, instance := range instancesOf(s, name) {
			attributes := instance.AttributeIndex()
			for _, key := range allTexts(j.from, &attributes) {
				if holder := holders[key]; holder != nil && holder != instance.Instance {
					delete(j.values[0], key)
				}
				holders[key] = instance.Instance
			}
		}
	}
}

// resourceInstance is an instance with its resource.
type resourceInstance struct {
	*state.Instance
	resource *state.Resource
}

// instancesOf returns the current objects of a type, which may be "data.TYPE".
func instancesOf(s *state.State, resourceType string) []resourceInstance {
	var instances []resourceInstance
	name, isData := strings.CutPrefix(resourceType, "data.")
	for i := range s.Resources {
		r := &s.Resources[i]
		if r.Type != name || r.Data != isData {
			continue
		}
		for j := range r.Instances {
			if !r.Instances[j].Deposed {
				instances = append(instances, resourceInstance{&r.Instances[j], r})
			}
		}
	}
	return instances
}

func indexHop(s *state.State, hop *table.Hop, includeSensitive secret.Selection) map[string][]sourcedValue {
	var links []link
	for _, resourceType := range hop.Types {
		links = append(links, readLinks(s, hop, resourceType, includeSensitive)...)
	}
	// The other cores wait for this index, so its maps do not grow step by step.
	index := make(map[string][]sourcedValue, len(links))
	// attachedBy has, for each movable value, the type of the resource that attaches it.
	attachedBy := make(map[string]string, len(links))
	for _, link := range links {
		for _, value := range link.values {
			if first := attachedBy[value.text]; first != "" && first != value.origin {
				continue
			}
			if hop.Movable && len(link.keys) > 0 && value.text != rawjson.Unknown {
				attachedBy[value.text] = value.origin
			}
			for _, key := range link.keys {
				key = foldKey(hop, key)
				if key != rawjson.Unknown && len(index[key]) < maxJoined {
					index[key] = append(index[key], value)
				}
			}
		}
	}
	return index
}

// link is what one joined resource has for a hop.
type link struct {
	keys   []string
	values []sourcedValue
}

func readLinks(s *state.State, hop *table.Hop, resourceType string, includeSensitive secret.Selection) []link {
	keyProbes, valueProbes := compilePaths(hop.Key), compilePaths(hop.Value)
	instances := instancesOf(s, resourceType)
	links := make([]link, len(instances))
	_ = parallel.Each(len(instances), func(i int) error {
		all := instances[i].AttributeIndex()
		texts := allTexts(valueProbes, &all)
		visibleTexts := texts
		isLetThrough := includeSensitive.HasInstance(instances[i].resource, instances[i].Index)
		if visible := Visible(instances[i].Instance, isLetThrough); visible != all.Raw() {
			redacted := rawjson.NewIndex(visible)
			visibleTexts = allTexts(valueProbes, &redacted)
		}
		links[i].keys = allTexts(keyProbes, &all)
		for _, text := range texts[:min(len(texts), maxJoined)] {
			value := sourcedValue{text: text, origin: resourceType, sensitive: !slices.Contains(visibleTexts, text)}
			links[i].values = append(links[i].values, value)
		}
		return nil
	})
	return links
}

func foldKey(hop *table.Hop, key string) string {
	if hop.AnyCase {
		return strings.ToLower(key)
	}
	return key
}

// follow returns what a join gives for the machine with these attributes.
func (x joinIndex) follow(join *table.Join, attributes *rawjson.Index) []sourcedValue {
	return x.followHops(join, len(join.Hops), attributes)
}

func (x joinIndex) followHops(join *table.Join, count int, attributes *rawjson.Index) []sourcedValue {
	indexed := x[join]()
	if len(indexed.values[0]) == 0 {
		return nil
	}
	var found []sourcedValue
	for _, key := range allTexts(indexed.from, attributes) {
		found = append(found, sourcedValue{text: key})
	}
	for i := range count {
		var next []sourcedValue
		for _, key := range found {
			if len(next) >= maxJoined {
				break
			}
			for _, value := range indexed.values[i][foldKey(&join.Hops[i], key.text)] {
				value.sensitive = value.sensitive || key.sensitive
				next = append(next, value)
			}
		}
		found = next
	}
	return found
}

// joined returns the values of the first of the machine's joins that has any for the fact.
func (m *Machine) joined(fact Fact, attributes *rawjson.Index) []sourcedValue {
	for i := range m.kind.joins {
		if join := &m.kind.joins[i]; join.Gives == fact {
			if values := m.joins.follow(join, attributes); len(values) > 0 {
				return values
			}
		}
	}
	return nil
}

// joinedDocument is joined for a cloud-init document, of which a machine has just one. Files on two hypervisors can
// have the same name. If they differ, the state does not say which is the machine's, and there is none.
func (m *Machine) joinedDocument(fact Fact, attributes *rawjson.Index) []sourcedValue {
	documents := m.joined(fact, attributes)
	for _, document := range documents {
		if document.text != documents[0].text {
			return nil
		}
	}
	return documents
}

// adviseOnEmptyJoin returns the advice of a join that reaches an attached public IP, but not its address.
func (m *Machine) adviseOnEmptyJoin(attributes *rawjson.Index) string {
	for i := range m.kind.joins {
		join := &m.kind.joins[i]
		if join.Advice == "" {
			continue
		}
		attachments := m.joins.followHops(join, len(join.Hops)-1, attributes)
		isKnown := func(id sourcedValue) bool { return id.text != rawjson.Unknown }
		if slices.ContainsFunc(attachments, isKnown) && len(m.joins.follow(join, attributes)) == 0 {
			return join.Advice
		}
	}
	return ""
}
