package project

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tf-inventory/internal/userfile"
	"tf-inventory/state/backend/internal/settings"
)

// functions returns what a backend or encryption block of the project in dir may call.
//
// A function is here only if it gives what OpenTofu's gives, or fails. That rules out try and can, which would take
// a function that is missing here for an error in the user's code, and go on with the fallback.
func functions(dir string) map[string]function.Function {
	return map[string]function.Function{
		"chomp":      stdlib.ChompFunc,
		"compact":    stdlib.CompactFunc,
		"concat":     stdlib.ConcatFunc,
		"contains":   stdlib.ContainsFunc,
		"distinct":   stdlib.DistinctFunc,
		"element":    stdlib.ElementFunc,
		"flatten":    stdlib.FlattenFunc,
		"format":     stdlib.FormatFunc,
		"formatlist": stdlib.FormatListFunc,
		"join":       stdlib.JoinFunc,
		"jsondecode": stdlib.JSONDecodeFunc,
		"jsonencode": stdlib.JSONEncodeFunc,
		"keys":       stdlib.KeysFunc,
		"length":     stdlib.LengthFunc,
		"lookup":     stdlib.LookupFunc,
		"lower":      stdlib.LowerFunc,
		"merge":      stdlib.MergeFunc,
		"regex":      stdlib.RegexFunc,
		"regexall":   stdlib.RegexAllFunc,
		"reverse":    stdlib.ReverseListFunc,
		"slice":      stdlib.SliceFunc,
		"sort":       stdlib.SortFunc,
		"split":      stdlib.SplitFunc,
		"substr":     stdlib.SubstrFunc,
		"title":      stdlib.TitleFunc,
		"tostring":   stdlib.MakeToFunc(cty.String),
		"trim":       stdlib.TrimFunc,
		"trimprefix": stdlib.TrimPrefixFunc,
		"trimspace":  stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc,
		"upper":      stdlib.UpperFunc,
		"values":     stdlib.ValuesFunc,
		"zipmap":     stdlib.ZipmapFunc,

		"coalesce":   stringsFunction(coalesce),
		"replace":    stringsFunction(replace),
		"basename":   pathFunction(func(path string) (string, error) { return filepath.Base(path), nil }),
		"dirname":    pathFunction(func(path string) (string, error) { return filepath.Dir(path), nil }),
		"pathexpand": pathFunction(func(path string) (string, error) { return userfile.ExpandHome(path), nil }),
		"abspath": pathFunction(func(path string) (string, error) {
			return filepath.Abs(userfile.Resolve(dir, path))
		}),
		"file": pathFunction(func(path string) (string, error) {
			content, err := os.ReadFile(userfile.Resolve(dir, path))
			return string(content), err
		}),
	}
}

// coalesce differs from cty's in that it passes over "" too.
func coalesce(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		if !settings.IsBlank(arg) {
			return arg, nil
		}
	}
	return cty.NilVal, errors.New("every argument is null or empty")
}

// replace differs from cty's in that a search text between slashes is a regular expression.
func replace(args []cty.Value) (cty.Value, error) {
	if len(args) != 3 || args[1].IsNull() {
		return cty.NilVal, errors.New("it takes three strings")
	}
	search := args[1].AsString()
	if len(search) > 1 && strings.HasPrefix(search, "/") && strings.HasSuffix(search, "/") {
		return stdlib.RegexReplace(args[0], cty.StringVal(search[1:len(search)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func stringsFunction(call func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.String, AllowNull: true},
		Type:     function.StaticReturnType(cty.String),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	})
}

func pathFunction(call func(path string) (string, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}},
		Type:   function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			result, err := call(args[0].AsString())
			return cty.StringVal(result), err
		},
	})
}
