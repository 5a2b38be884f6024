package lang

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/suggest"
)

// Library is all that an expression can call. The language itself knows no filter, test, function or method.
// Each table is built on first use, to keep it out of start-up: a plain path needs only the methods.
type Library struct {
	Filters, Tests, Globals func() *Table
	Methods                 func() *MethodTable
	// WhyUnsupported explains the absence of a function that Ansible has, or returns "".
	WhyUnsupported func(noun, name string) string
}

// Table holds the functions of one sort.
type Table struct {
	// noun is what messages call them: filter, test or function.
	noun   string
	byName map[string]*Function
}

// LazyTable returns a table that is built when it is first asked for.
func LazyTable(noun string, list func() []Function) func() *Table {
	return sync.OnceValue(func() *Table { return newTable(noun, list()) })
}

func newTable(noun string, functions []Function) *Table {
	t := &Table{noun: noun, byName: make(map[string]*Function, len(functions))}
	for i := range functions {
		f := &functions[i]
		names := strings.Fields(f.Name)
		f.Name = names[0]
		f.readSignature()
		for _, name := range names {
			t.byName[name] = f
		}
	}
	return t
}

// Names lists the names of the functions, aliases included, in order.
func (t *Table) Names() []string { return slices.Sorted(maps.Keys(t.byName)) }

// Has reports whether there is a function of that name, with or without its collection.
func (t *Table) Has(name string) bool { return t.byName[shortName(name)] != nil }

// MethodSet is the methods that some kinds of value share.
type MethodSet struct {
	Owners  []py.Kind
	Methods []Function
}

// MethodTable holds the methods of every kind of value.
type MethodTable struct {
	byKey map[methodKey]*Function
	names map[string]bool
}

type methodKey struct {
	owner py.Kind
	name  string
}

// LazyMethodTable returns a table of methods that is built when it is first asked for.
func LazyMethodTable(list func() []MethodSet) func() *MethodTable {
	return sync.OnceValue(func() *MethodTable {
		t := &MethodTable{byKey: make(map[methodKey]*Function, 128), names: make(map[string]bool, 128)}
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

// Find returns a function whose name is only known while the expression runs.
func (t *Table) Find(name py.Value) *Function {
	f := t.byName[shortName(name.AsString())]
	if f == nil {
		panic(py.Errorf("there is no %s of the given name", t.noun))
	}
	return f
}

// resolve returns a function that the source names at offset.
func (l *Library) resolve(t *Table, name string, offset int) *Function {
	short := shortName(name)
	if f := t.byName[short]; f != nil {
		return f
	}
	if why := l.WhyUnsupported(t.noun, short); why != "" {
		panic(SyntaxErrorf(offset, "the %s %q is not supported", t.noun, name).withHint(why))
	}
	problem := SyntaxErrorf(offset, "unknown %s %q", t.noun, name)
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
