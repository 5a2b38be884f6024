package expr

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/suggest"
)

// Library is all that an expression can call. The language itself knows no filter, test, function or method.
// Each table is built on first use, to keep it out of start-up: a plain path needs only the methods.
type Library struct {
	Filters, Tests, Globals func() *table
	Methods                 func() *MethodTable
	// WhyUnsupported explains the absence of a function that Ansible has, or returns "".
	WhyUnsupported func(noun, name string) string
}

// table holds the functions of one sort.
type table struct {
	// noun is what messages call them: filter, test or function.
	noun   string
	byName map[string]*function
}

// LazyTable returns a table that is built when it is first asked for.
func LazyTable(noun string, list func() []function) func() *table {
	return sync.OnceValue(func() *table { return newTable(noun, list()) })
}

func newTable(noun string, functions []function) *table {
	t := &table{noun: noun, byName: make(map[string]*function, len(functions))}
	for i := range functions {
		f := &functions[i]
		names := strings.Fields(f.name)
		f.name = names[0]
		f.readSignature()
		for _, name := range names {
			t.byName[name] = f
		}
	}
	return t
}

// Names lists the names of the functions, aliases included, in order.
func (t *table) Names() []string { return slices.Sorted(maps.Keys(t.byName)) }

// Has reports whether there is a function of that name, with or without its collection.
func (t *table) Has(name string) bool { return t.byName[shortName(name)] != nil }

// MethodSet is the methods that some kinds of value share.
type MethodSet struct {
	Owners  []kind
	Methods []function
}

// MethodTable holds the methods of every kind of value.
type MethodTable struct {
	byKey map[methodKey]*function
	names map[string]bool
}

type methodKey struct {
	owner kind
	name  string
}

// LazyMethodTable returns a table of methods that is built when it is first asked for.
func LazyMethodTable(list func() []MethodSet) func() *MethodTable {
	return sync.OnceValue(func() *MethodTable {
		t := &MethodTable{byKey: make(map[methodKey]*function, 128), names: make(map[string]bool, 128)}
		for _, set := range list() {
			for name, f := range newTable("method", set.Methods).byName {
				t.names[name] = true
				for _, owner := range set.Owners {
					t.byKey[methodKey{owner, name}] = f
				}
			}
		}
		return t
	})
}

// Names lists the names of the methods in order.
func (t *MethodTable) Names() []string { return slices.Sorted(maps.Keys(t.names)) }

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
func (l *Library) resolve(t *table, name string, offset int) *function {
	short := shortName(name)
	if f := t.byName[short]; f != nil {
		return f
	}
	if why := l.WhyUnsupported(t.noun, short); why != "" {
		panic(syntaxErrorf(offset, "the %s %q is not supported", t.noun, name).withHint(why))
	}
	problem := syntaxErrorf(offset, "unknown %s %q", t.noun, name)
	short = short[strings.LastIndexByte(short, '.')+1:]
	nearest := suggest.Nearest(short, t.Names())
	switch {
	case t.noun != "test" && l.Tests().Has(short):
		problem.hint = "it is a test: write `value is " + short + "`"
	case t.noun != "filter" && l.Filters().Has(short):
		problem.hint = "it is a filter: write `value | " + short + "`"
	case nearest != "":
		problem.hint = `did you mean "` + nearest + `"?`
	}
	panic(problem)
}

// whyUnsupported explains the absence of a function that Ansible has, or returns "".
func whyUnsupported(noun, name string) string {
	const (
		elsewhere = "use it in the playbook or in `vars`"
		outside   = "rules read no files, environment or clock and run no commands; " + elsewhere
	)
	for _, row := range []struct{ noun, names, why string }{
		{"function", "lookup query q now", outside},
		{"filter", "expanduser expandvars fileglob realpath", outside},
		{"test", `directory is_dir exists file is_file link is_link link_exists mount is_mount
			same_file is_same_file vaulted_file`, outside},
		{"filter", "password_hash vault unvault urlize", elsewhere},
		{"function", "lipsum cycler joiner namespace", elsewhere},
		{"filter", "json_query community.general.json_query",
			"selectattr and map(attribute=...) can pick the same values"},
		{"test", `changed change failed failure finished started reachable unreachable skipped skip
			succeeded success successful timedout`, "it is about the result of a task, and an inventory has none"},
	} {
		if row.noun == noun && slices.Contains(strings.Fields(row.names), name) {
			return row.why
		}
	}
	return ""
}

// allFilters lists every filter.
func allFilters() []function {
	return slices.Concat(
		generalFilters(), textFilters(), layoutFilters(), htmlFilters(), numberFilters(), sizeFilters(),
		listFilters(), selectionFilters(), setFilters(), combinationFilters(), mapFilters(), regexFilters(),
		jsonFilters(), yamlFilters(), encodingFilters(), urlFilters(), pathFilters(), timeFilters(),
		randomFilters(), ipFilters(),
	)
}

// allTests lists every test.
func allTests() []function {
	return slices.Concat(valueTests(), comparisonTests(), regexTests(), versionTests(), urlTests(), pathTests())
}

// allMethods lists the methods of every kind of value.
func allMethods() []MethodSet {
	return []MethodSet{
		{Owners: []kind{kindString}, Methods: slices.Concat(stringMethods(), searchMethods(), stringPredicates())},
		{Owners: []kind{kindList, kindTuple, kindRange}, Methods: sequenceMethods()},
		{Owners: []kind{kindList}, Methods: listMethods()},
		{Owners: []kind{kindTuple}, Methods: groupProperties()},
		{Owners: []kind{kindMap}, Methods: mapMethods()},
		{Owners: []kind{kindInt, kindBool, kindFloat}, Methods: numberMethods()},
		{Owners: []kind{kindTime}, Methods: timeMethods()},
		{Owners: []kind{kindDuration}, Methods: durationMethods()},
	}
}
