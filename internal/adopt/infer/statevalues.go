package infer

import (
	"cmp"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// StateValues finds where a state has a value.
type StateValues struct {
	// places has the first few places of each value, by its text.
	places map[string][]Place
	// changing has the addresses and ids, which are different once their resources are recreated.
	changing map[string]bool
	// repeated has the machines' resources that have a count or a for_each.
	repeated []Place
}

// Place is an attribute of a resource, or a part of an output.
type Place struct {
	// Resource is nil for an output.
	Resource *state.Resource
	Output   string
	Path     []rawjson.Step
	// Suffix follows the path if the value is only the host in a longer text.
	Suffix string
	JSON   string

	// all is the expression for the whole resource or output, and index picks the instance in it.
	all   string
	index state.Index
	// position is the instance's place among those of its resource.
	position  int
	isMachine bool
}

// maxPlaces keeps a value that every machine has, such as a zone, from making a search slow.
const maxPlaces = 50

// copyingTypes only repeat other resources' values, or hold what was rendered from them.
var copyingTypes = []string{"local_file", "local_sensitive_file", "null_resource", "terraform_data", "template_file"}

// NewStateValues indexes what the states show openly. With bySource, expressions start with the source's name.
func NewStateValues(sources []inventory.Source, bySource bool, machines []*Machine) *StateValues {
	values := &StateValues{places: map[string][]Place{}, changing: map[string]bool{}}
	isMachineType := map[string]bool{}
	for _, m := range machines {
		isMachineType[m.Type] = true
		for _, own := range []string{m.PublicIP, m.PrivateIP, m.IPv6} {
			values.changing[own] = isSpecificAddress(own)
			values.changing[dashed(own)] = isSpecificAddress(own)
		}
	}
	// Machines go first, so that a load balancer's many copies of their addresses do not crowd them out.
	for _, wantsMachines := range []bool{true, false} {
		for _, source := range sources {
			root := ""
			if bySource {
				root = member(source.Name)
			}
			for i := range source.State.Resources {
				resource := &source.State.Resources[i]
				if isMachineType[resource.Type] == wantsMachines && !slices.Contains(copyingTypes, resource.Type) {
					values.addResource(root, resource, wantsMachines)
				}
			}
			for _, output := range source.State.Outputs {
				if !output.Sensitive && !wantsMachines {
					values.add(Place{Output: output.Name, all: "tf_outputs" + root + member(output.Name)}, output.Value)
				}
			}
		}
	}
	return values
}

func (v *StateValues) addResource(root string, resource *state.Resource, isMachine bool) {
	all := "tf_resources" + root
	for _, call := range resource.Module {
		all += ".module" + member(call.Name) + indexSuffix(call.Index)
	}
	if resource.Data {
		all += ".data"
	}
	all += member(resource.Type) + member(resource.Name)
	if isMachine && len(resource.Instances) > 0 && resource.Instances[0].Index.Text() != "" {
		v.repeated = append(v.repeated, Place{Resource: resource, all: all})
	}
	for i := range resource.Instances {
		if instance := &resource.Instances[i]; !instance.Deposed {
			place := Place{Resource: resource, all: all, index: instance.Index, position: i, isMachine: isMachine}
			v.add(place, instance.Redacted("null"))
		}
	}
}

func indexSuffix(index state.Index) string {
	if rawjson.IsString(index.JSON()) {
		return member(index.Text())
	}
	return index.String()
}

func (v *StateValues) add(place Place, json string) {
	rawjson.Leaves(json, func(path []rawjson.Step, json string) {
		text := rawjson.Text(json)
		key := cmp.Or(rawjson.LastKey(path), place.Output)
		if len(text) > maxLength || len(v.places[text]) == maxPlaces {
			return
		}
		place.Path = slices.Clone(path)
		place.JSON = json
		v.places[text] = append(v.places[text], place)
		if rawjson.IsString(json) && !v.changing[text] && changesOnRecreation(key, text, place.isMachine) {
			v.changing[text] = true
		}
		if place.isMachine || !strings.Contains(text, ":") {
			return
		}
		if host, suffix := hostIn(text); dnsName().MatchString(host) && len(v.places[host]) < maxPlaces {
			inside := place
			inside.JSON, inside.Suffix = rawjson.Quote(host), suffix
			v.places[host] = append(v.places[host], inside)
			v.changing[host] = true
		}
	})
}

// maxLength is that of the longest DNS name, with room for a URL around it.
const maxLength = 300

var (
	idWords      = []string{"id", "ids", "arn", "uuid"}
	addressWords = []string{"fqdn", "dns", "host", "hostname", "address", "endpoint", "url", "uri"}
)

// dnsName has at least three labels, since two are as often a file's name.
var dnsName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i)([a-z0-9][a-z0-9-]*\.){2,}[a-z]{2,}\.?$`)
})

// hostIn returns the host of a URL or of HOST:PORT, with what follows an expression to give it.
func hostIn(text string) (host, suffix string) {
	if address, err := url.Parse(text); err == nil && address.Host != "" && address.User == nil {
		return address.Hostname(), " | urlsplit('hostname')"
	}
	if host, port, _ := strings.Cut(text, ":"); port != "" && strings.Trim(port, "0123456789") == "" {
		return host, ".split(':')[0]"
	}
	return "", ""
}

// changesOnRecreation tells an address or an id by its form and by the name of its attribute. Every cloud has its own
// word for the DNS name of a managed service, so there the form is enough.
func changesOnRecreation(key, text string, isOfMachine bool) bool {
	const digits = "0123456789"
	hasDigit := strings.ContainsAny(text, digits)
	if hasDigit && isSpecificAddress(text) || !isOfMachine && dnsName().MatchString(text) {
		return true
	}
	looksLikeID := len(text) >= 8 || len(text) >= 4 && hasDigit && strings.Trim(text, digits) != ""
	return slices.ContainsFunc(suggest.Words(key), func(word string) bool {
		return looksLikeID && slices.Contains(idWords, word) ||
			strings.Count(text, ".") >= 2 && slices.Contains(addressWords, word) && !isAddress(text)
	})
}

// dashed spells an address as it stands in a DNS name such as ip-10-0-0-5. withDashes does that in an expression.
func dashed(address string) string { return strings.ReplaceAll(address, ".", "-") }

const withDashes = " | replace('.', '-')"

func isAddress(text string) bool {
	address, _, _ := strings.Cut(text, "/")
	_, err := netip.ParseAddr(address)
	return err == nil
}

// isSpecificAddress is false for the likes of 0.0.0.0/0 and 127.0.0.1, which every network has.
func isSpecificAddress(text string) bool {
	address, _, _ := strings.Cut(text, "/")
	ip, err := netip.ParseAddr(address)
	return err == nil && !ip.IsUnspecified() && address != "127.0.0.1" && address != "::1"
}

// ChangesIn reports whether a text holds an address or an id from the state.
func (v *StateValues) ChangesIn(text string) bool {
	isChanging := func(word string) bool { return v.changing[word] }
	return slices.ContainsFunc(cutAtKnown(text, isChanging), func(p piece) bool { return p.isKnown })
}

// ChangesInValue is ChangesIn for every key and string of a JSON value.
func (v *StateValues) ChangesInValue(json string) bool {
	changes := false
	rawjson.Leaves(json, func(path []rawjson.Step, json string) {
		inKey := slices.ContainsFunc(path, func(step rawjson.Step) bool { return v.ChangesIn(step.Key) })
		changes = changes || inKey || v.ChangesIn(rawjson.Text(json))
	})
	return changes
}

// Expr returns the expression that reads the place.
func (p Place) Expr() string { return p.all + indexSuffix(p.index) + pathSuffix(p.Path) + p.Suffix }

// exprAt reads the same attribute of the instance that an expression picks.
func (p Place) exprAt(index string) string {
	return p.all + "[" + index + "]" + pathSuffix(p.Path) + p.Suffix
}

// Best returns the place that a variable most likely got a text from. A text that may be equal to a value of the state
// by chance has a place only if their names are related.
func (v *StateValues) Best(variable, text string) (Place, bool) {
	var best Place
	bestScore := 0
	for _, place := range v.places[text] {
		score := place.score(variable, v.changing[text])
		if score > bestScore || score > 0 && score == bestScore && len(place.Path) < len(best.Path) {
			best, bestScore = place, score
		}
	}
	return best, bestScore > 0
}

// score is 0 for a place that is not believable, and higher for one that is where the value comes from.
func (p Place) score(variable string, isChanging bool) int {
	isRelated := areRelated(variable, p.Expr())
	isLabel := len(p.Path) > 0 && slices.Contains([]string{"labels", "tags", "tags_all"}, p.Path[0].Key)
	isBelievable := isChanging || p.Output == variable
	if !isLabel && !strings.HasPrefix(variable, "ansible_") && rawjson.IsString(p.JSON) {
		isNamedAlike := areRelated(variable, cmp.Or(rawjson.LastKey(p.Path), p.Output))
		isItsName := isRelated && rawjson.LastKey(p.Path) == "name"
		isBelievable = isBelievable || isDistinctive(p.JSON) || !p.isMachine && (isNamedAlike || isItsName)
	}
	key := rawjson.LastKey(p.Path)
	// An attribute such as subnet_id only points at the resource whose id it is.
	isOrigin := key == "id" && len(p.Path) == 1 || p.isMachine && !strings.Contains(key, "_id") && isChanging
	switch {
	case !isBelievable:
		return 0
	case isOrigin:
		return 6
	case p.isMachine || p.Suffix != "":
		return 1
	case p.Resource != nil && isRelated:
		return 5
	case p.Resource != nil:
		return 4
	case isRelated:
		return 3
	}
	return 2
}
