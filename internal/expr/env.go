package expr

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"tf-inventory/internal/expr/builtin"
	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

// lookupCall matches a call of lookup, query or q between {{ and }}.
var lookupCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\{\{(?:[^}]|\}[^}])*?\b(?:lookup|query|q)\s*\(.*\}\}`)
})

// The text may be a password, so these errors quote none of it.
var (
	errOtherLookup = errors.New("the only lookup that works here is lookup('env', 'NAME')\n" +
		"put the value in an environment variable, and look that up")
	errEnvSyntax = errors.New("the text has a lookup, but is not a valid template\n" +
		"write {{ lookup('env', 'NAME') }}, and check the quotes, the brackets and the names of the filters")
	errEnvUndefined = errors.New("the template needs a value that is undefined\n" +
		"set the environment variable, and put its name in quotes; Ansible's variables do not exist here")
	errEnvFailed = errors.New("a lookup or filter in the template failed\n" +
		"check that the environment variable is set, and that its value fits the filters")
)

// FillEnv fills in {{ lookup('env', 'NAME') }}, which may have filters. Text without a lookup is returned as it is,
// braces and all. An empty variable counts as unset. An error quotes neither the text nor a value.
func FillEnv(text string, getenv func(string) string) (string, error) {
	if !strings.Contains(text, "{{") || !lookupCall().MatchString(text) {
		return text, nil
	}
	return Fill(text, noVars{}, getenv)
}

// IsFunction reports whether a name is that of a function which a template of Fill may call.
func IsFunction(name string) bool { return name == "lookup" || name == "query" || name == "q" }

// Fill returns the text of a template over some variables. Of Ansible's lookups it has only env.
func Fill(text string, vars Vars, getenv func(string) string) (string, error) {
	lookups := &envLookups{getenv: getenv}
	withLookups := *library
	withLookups.Globals = lang.LazyTable("function", lookups.globals)
	tree, err := lang.ParseTemplate(text, &withLookups)
	if err != nil {
		return "", errEnvSyntax
	}
	filled := ""
	err = tree.Run(vars, func(result py.Value) {
		if result.Kind != py.KindNone {
			filled = lang.StorableResult(result).Text()
		}
	})
	switch {
	case lookups.sawOther:
		return "", errOtherLookup
	case err == nil, IsOmitted(err):
		return filled, nil
	case IsUndefined(err):
		return "", errEnvUndefined
	}
	return "", errEnvFailed
}

type noVars struct{}

func (noVars) Lookup(string) (string, bool) { return "", false }

// envLookups is the functions lookup and query for one template.
type envLookups struct {
	getenv func(string) string
	// sawOther is set once the template names a lookup other than env.
	sawOther bool
}

func (l *envLookups) globals() []lang.Function {
	const signature = "plugin / * **"
	return append(builtin.Globals(),
		lang.Function{Name: "lookup", Signature: signature, SeesUndefined: true, Run: l.lookup, Check: l.check},
		lang.Function{Name: "query q", Signature: signature, SeesUndefined: true, Run: l.query, Check: l.check},
	)
}

// check notices another lookup even in a branch that is not taken.
func (l *envLookups) check(args lang.ConstantArguments) {
	if plugin, isLiteral := args.StringAt(0); isLiteral {
		l.notePlugin(plugin)
	}
}

func (l *envLookups) notePlugin(plugin string) {
	if plugin != "env" && plugin != "ansible.builtin.env" && plugin != "ansible.legacy.env" {
		l.sawOther = true
	}
}

func (l *envLookups) query(c lang.Call) py.Value {
	l.notePlugin(c.Arg("plugin").AsString())
	fallback := c.OnlyOption("default", py.Str(""))
	return py.List(py.Each(c.Rest, func(name py.Value) py.Value {
		if value := l.getenv(name.AsString()); value != "" {
			return py.Str(value)
		}
		return fallback
	}))
}

// lookup joins several values with commas, as Ansible does.
func (l *envLookups) lookup(c lang.Call) py.Value {
	values := l.query(c)
	if values.Length() == 1 {
		return values.Elements()[0]
	}
	return py.Str(py.Join(py.Each(values.DefinedElements(), py.Value.Text), ","))
}
