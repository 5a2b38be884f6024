package expr

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/suggest"
)

// table holds the functions of one sort.
type table struct {
	noun   string
	byName map[string]*function
}

type methodKey struct {
	owner kind
	name  string
}

type registry struct {
	filters, tests, globals table
}

type methodRegistry struct {
	byKey map[methodKey]*function
	names map[string]bool
}

// The tables are built on first use, to keep them out of start-up. A plain path needs only the methods.
var (
	fillRegistry, fillMethods sync.Once
	theRegistry               registry
	theMethods                methodRegistry
)

func tables() *registry {
	fillRegistry.Do(func() {
		r := &theRegistry
		r.filters = newTable("filter", generalFilters(), textFilters(), layoutFilters(), htmlFilters(), numberFilters(),
			sizeFilters(), listFilters(), selectionFilters(), setFilters(), combinationFilters(), mapFilters(), regexFilters(),
			jsonFilters(), yamlFilters(), encodingFilters(), urlFilters(), pathFilters(), timeFilters(), randomFilters(), ipFilters())
		r.tests = newTable("test", valueTests(), regexTests(), versionTests(), urlTests(), pathTests())
		r.globals = newTable("function", globalFunctions())
	})
	return &theRegistry
}

func methods() *methodRegistry {
	fillMethods.Do(func() {
		r := &theMethods
		r.byKey, r.names = make(map[methodKey]*function, 128), make(map[string]bool, 128)
		r.add([]kind{kindString}, stringMethods(), stringPredicates())
		r.add([]kind{kindList, kindTuple, kindRange}, sequenceMethods())
		r.add([]kind{kindList}, listMethods())
		r.add([]kind{kindTuple}, groupProperties())
		r.add([]kind{kindMap}, mapMethods())
		r.add([]kind{kindInt, kindBool, kindFloat}, numberMethods())
		r.add([]kind{kindTime}, timeMethods())
		r.add([]kind{kindDuration}, durationMethods())
	})
	return &theMethods
}

func newTable(noun string, topics ...[]function) table {
	t := table{noun, map[string]*function{}}
	for _, topic := range topics {
		for i := range topic {
			f := &topic[i]
			names := strings.Fields(f.name)
			f.name = names[0]
			f.readSignature()
			for _, name := range names {
				t.byName[name] = f
			}
		}
	}
	return t
}

func (r *methodRegistry) add(owners []kind, topics ...[]function) {
	for name, f := range newTable("method", topics...).byName {
		r.names[name] = true
		for _, owner := range owners {
			r.byKey[methodKey{owner, name}] = f
		}
	}
}

// shortName drops the collection from a name such as ansible.builtin.upper.
func shortName(name string) string {
	for _, prefix := range [...]string{"ansible.builtin.", "ansible.legacy."} {
		name = strings.TrimPrefix(name, prefix)
	}
	for _, prefix := range [...]string{"ansible.utils.", "ansible.netcommon."} {
		if short, ok := strings.CutPrefix(name, prefix); ok && strings.HasPrefix(short, "ip") {
			return short
		}
	}
	return name
}

// find returns a function whose name is only known while the expression runs.
func (t *table) find(name value) *function {
	f := t.byName[shortName(name.string())]
	if f == nil {
		panic(errorf("there is no %s of the given name", t.noun))
	}
	return f
}

// resolve returns a function that the source names at offset.
func resolve(t *table, name string, offset int) *function {
	short := shortName(name)
	if f := t.byName[short]; f != nil {
		return f
	}
	if why := whyUnsupported(t.noun, short); why != "" {
		panic(syntaxErrorf(offset, "the %s %q is not supported", t.noun, name).withHint(why))
	}
	problem := syntaxErrorf(offset, "unknown %s %q", t.noun, name)
	short = short[strings.LastIndexByte(short, '.')+1:]
	switch nearest := suggest.Nearest(short, slices.Collect(maps.Keys(t.byName))); {
	case t.noun != "test" && tables().tests.byName[short] != nil:
		problem.hint = "it is a test: write `value is " + short + "`"
	case t.noun != "filter" && tables().filters.byName[short] != nil:
		problem.hint = "it is a filter: write `value | " + short + "`"
	case nearest != "":
		problem.hint = `did you mean "` + nearest + `"?`
	}
	panic(problem)
}

// whyUnsupported explains the absence of a function that Ansible has, or returns "".
func whyUnsupported(noun, name string) string {
	const outside = "rules read no files, environment or clock and run no commands; use it in the playbook or in `vars`"
	oneOf := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	switch {
	case noun == "function" && oneOf("lookup query q now"),
		noun == "filter" && oneOf("expanduser expandvars fileglob realpath"),
		noun == "test" && oneOf("directory is_dir exists file is_file link is_link link_exists mount is_mount same_file is_same_file vaulted_file"):
		return outside
	case noun == "filter" && oneOf("password_hash vault unvault urlize"), noun == "function" && oneOf("lipsum cycler joiner namespace"):
		return "use it in the playbook or in `vars`"
	case noun == "filter" && oneOf("json_query community.general.json_query"):
		return "selectattr and map(attribute=...) can pick the same values"
	case noun == "test" && oneOf("changed change failed failure finished started reachable unreachable skipped skip succeeded success successful timedout"):
		return "it is about the result of a task, and an inventory has none"
	}
	return ""
}
