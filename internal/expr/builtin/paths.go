package builtin

import (
	"path"
	"slices"
	"strings"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

// The path functions work on the text alone, as Python's posixpath and ntpath do.
func pathFilters() []lang.Function {
	return []lang.Function{
		lang.OnString("basename", func(s string) string { _, base := splitPath(s, "/"); return base }),
		lang.OnString("dirname", func(s string) string { directory, _ := splitPath(s, "/"); return directory }),
		lang.OnValue("splitext", splitExtension),
		lang.OnString("normpath", normalPath),
		lang.OnValue("path_join", joinPaths),
		lang.OnValue("commonpath", commonPath),
		lang.OnPair("relpath", "path start", relativePath),
		lang.OnString("win_basename", func(s string) string {
			_, rest := splitDrive(s)
			_, base := splitPath(rest, `\/`)
			return base
		}),
		lang.OnString("win_dirname", func(s string) string {
			drive, rest := splitDrive(s)
			directory, _ := splitPath(rest, `\/`)
			return drive + directory
		}),
		lang.OnValue("win_splitdrive", func(v py.Value) py.Value {
			drive, rest := splitDrive(v.AsString())
			return py.Tuple(py.Str(drive), py.Str(rest))
		}),
	}
}

func pathTests() []lang.Function {
	return []lang.Function{lang.Predicate("abs is_abs", func(v py.Value) bool { return path.IsAbs(v.AsString()) })}
}

func splitPath(s, separators string) (directory, base string) {
	cut := strings.LastIndexAny(s, separators) + 1
	directory = strings.TrimRight(s[:cut], separators)
	if directory == "" {
		directory = s[:cut]
	}
	return directory, s[cut:]
}

func splitExtension(v py.Value) py.Value {
	_, base := splitPath(v.AsString(), "/")
	extension := path.Ext(strings.TrimLeft(base, "."))
	return py.Tuple(py.Str(strings.TrimSuffix(v.Str, extension)), py.Str(extension))
}

// normalPath keeps exactly two leading slashes, which POSIX lets mean something else.
func normalPath(s string) string {
	if py.Leading(s, "/", 3) == "//" {
		return "/" + path.Clean(s)
	}
	return path.Clean(s)
}

func pathList(v py.Value) []string {
	if !v.IsSequence() || v.Length() == 0 {
		panic(py.Errorf("needs a list of paths that is not empty"))
	}
	return py.Each(v.DefinedElements(), py.Value.AsString)
}

func joinPaths(v py.Value) py.Value {
	if v.Kind == py.KindString {
		return v
	}
	var b py.Buffer
	for _, piece := range pathList(v) {
		if path.IsAbs(piece) {
			b.Reset()
		} else if b.Len() > 0 && !strings.HasSuffix(b.String(), "/") {
			b.Add("/")
		}
		b.Add(piece)
	}
	return py.Str(b.String())
}

func pathSteps(s string) []string {
	return slices.DeleteFunc(strings.Split(s, "/"), func(step string) bool { return step == "" || step == "." })
}

func sharedSteps(a, b []string) int {
	count := 0
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}

func commonPath(v py.Value) py.Value {
	paths := pathList(v)
	root, common := py.Leading(paths[0], "/", 1), pathSteps(paths[0])
	for _, other := range paths[1:] {
		if py.Leading(other, "/", 1) != root {
			panic(py.Errorf("cannot mix absolute and relative paths"))
		}
		common = common[:sharedSteps(common, pathSteps(other))]
	}
	return py.Str(root + strings.Join(common, "/"))
}

func relativePath(target, start py.Value) py.Value {
	to, from := pathSteps(path.Clean(target.AsString())), pathSteps(path.Clean(start.AsString()))
	shared := sharedSteps(to, from)
	if target.Str == "" || path.IsAbs(target.Str) != path.IsAbs(start.Str) || slices.Contains(from[shared:], "..") {
		panic(py.Errorf("the result would depend on the working directory; give two absolute paths"))
	}
	return py.Str(path.Clean(py.Repeat("../", len(from)-shared) + strings.Join(to[shared:], "/")))
}

// splitDrive cuts off C: or \\server\share.
func splitDrive(s string) (drive, rest string) {
	slashed := strings.ReplaceAll(s, `\`, "/")
	if first, after := py.CutFirstRune(s); !strings.HasPrefix(slashed, "/") && strings.HasPrefix(after, ":") {
		return first + ":", after[1:]
	}
	if !strings.HasPrefix(slashed, "//") {
		return "", s
	}
	steps := 4
	if strings.HasPrefix(strings.ToUpper(slashed), "//?/UNC/") {
		steps = 6
	}
	if pieces := strings.SplitN(slashed, "/", steps+1); len(pieces) > steps {
		cut := len(s) - len(pieces[steps]) - 1
		return s[:cut], s[cut:]
	}
	return s, ""
}
