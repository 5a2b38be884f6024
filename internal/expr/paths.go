package expr

import (
	"path"
	"slices"
	"strings"
)

// The path functions work on the text alone, as Python's posixpath and ntpath do.
func pathFilters() []function {
	return []function{
		onString("basename", func(s string) string { _, base := splitPath(s, "/"); return base }),
		onString("dirname", func(s string) string { directory, _ := splitPath(s, "/"); return directory }),
		onValue("splitext", splitExtension),
		onString("normpath", normalPath),
		onValue("path_join", joinPaths),
		onValue("commonpath", commonPath),
		onPair("relpath", "path start", relativePath),
		onString("win_basename", func(s string) string {
			_, rest := splitDrive(s)
			_, base := splitPath(rest, `\/`)
			return base
		}),
		onString("win_dirname", func(s string) string {
			drive, rest := splitDrive(s)
			directory, _ := splitPath(rest, `\/`)
			return drive + directory
		}),
		onValue("win_splitdrive", func(v value) value {
			drive, rest := splitDrive(v.string())
			return tuple(str(drive), str(rest))
		}),
	}
}

func pathTests() []function {
	return []function{predicate("abs is_abs", func(v value) bool { return path.IsAbs(v.string()) })}
}

func splitPath(s, separators string) (directory, base string) {
	cut := strings.LastIndexAny(s, separators) + 1
	directory = strings.TrimRight(s[:cut], separators)
	if directory == "" {
		directory = s[:cut]
	}
	return directory, s[cut:]
}

func splitExtension(v value) value {
	_, base := splitPath(v.string(), "/")
	extension := path.Ext(strings.TrimLeft(base, "."))
	return tuple(str(strings.TrimSuffix(v.str, extension)), str(extension))
}

// normalPath keeps exactly two leading slashes, which POSIX lets mean something else.
func normalPath(s string) string {
	if leading(s, "/", 3) == "//" {
		return "/" + path.Clean(s)
	}
	return path.Clean(s)
}

func pathList(v value) []string {
	if !v.isSequence() || v.length() == 0 {
		panic(errorf("needs a list of paths that is not empty"))
	}
	return each(v.items(), value.string)
}

func joinPaths(v value) value {
	if v.kind == kindString {
		return v
	}
	var b buffer
	for _, piece := range pathList(v) {
		if path.IsAbs(piece) {
			b.Reset()
		} else if b.Len() > 0 && !strings.HasSuffix(b.String(), "/") {
			b.add("/")
		}
		b.add(piece)
	}
	return str(b.String())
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

func commonPath(v value) value {
	paths := pathList(v)
	root, common := leading(paths[0], "/", 1), pathSteps(paths[0])
	for _, other := range paths[1:] {
		if leading(other, "/", 1) != root {
			panic(errorf("cannot mix absolute and relative paths"))
		}
		common = common[:sharedSteps(common, pathSteps(other))]
	}
	return str(root + strings.Join(common, "/"))
}

func relativePath(target, start value) value {
	to, from := pathSteps(path.Clean(target.string())), pathSteps(path.Clean(start.string()))
	shared := sharedSteps(to, from)
	if target.str == "" || path.IsAbs(target.str) != path.IsAbs(start.str) || slices.Contains(from[shared:], "..") {
		panic(errorf("the result would depend on the working directory; give two absolute paths"))
	}
	return str(path.Clean(repeat("../", len(from)-shared) + strings.Join(to[shared:], "/")))
}

// splitDrive cuts off C: or \\server\share.
func splitDrive(s string) (drive, rest string) {
	slashed := strings.ReplaceAll(s, `\`, "/")
	if first, after := cutFirstRune(s); !strings.HasPrefix(slashed, "/") && strings.HasPrefix(after, ":") {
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
