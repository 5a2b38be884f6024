package ansible

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"tf-inventory/internal/yamldoc"
)

// VarsDir is the group_vars/ and host_vars/ of one directory. It is safe for concurrent use.
type VarsDir struct {
	groups, hosts *varsFolder
}

// Vars is what the files of one group or host hold. Callers must not change its slices.
type Vars struct {
	// Variables has each name once, with the value of the last file that sets it.
	Variables []Variable
	// Unread are files that Ansible would read, but that could not be read here. They may set any variable.
	Unread []UnreadFile
}

// IsEmpty reports whether there is no file, or none that sets anything.
func (v Vars) IsEmpty() bool { return len(v.Variables)+len(v.Unread) == 0 }

// UnreadFile is a file or a directory whose variables are unknown.
type UnreadFile struct {
	Path string
	// Err is ErrVault or another reason. It quotes nothing from the file.
	Err error
}

// ErrVault is the reason for a file that is encrypted as a whole.
var ErrVault = errors.New("it is encrypted with ansible-vault")

// OpenVarsDir reads nothing yet. Each of the two folders is listed once, when it is first needed, and a file is
// parsed once, when its group or host is first asked for. A directory without the folders has no variables.
func OpenVarsDir(dir string) *VarsDir {
	return &VarsDir{
		groups: newVarsFolder(filepath.Join(dir, "group_vars")),
		hosts:  newVarsFolder(filepath.Join(dir, "host_vars")),
	}
}

// Group returns the variables of a group. Of NAME, NAME.yml, NAME.yaml and NAME.json, only the first that exists
// counts. If it is a directory, its files count at any depth, in the order of their names.
func (d *VarsDir) Group(name string) Vars { return d.groups.get(name) }

// Host returns the variables of a host, from the same forms as Group.
func (d *VarsDir) Host(name string) Vars { return d.hosts.get(name) }

// AnyGroupSets reports whether the file of any group has one of a setting's variables.
func (d *VarsDir) AnyGroupSets(setting Setting) bool {
	entries, _ := os.ReadDir(d.groups.path)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))
		_, isSet := setting.VariableIn(d.Group(name).Variables)
		return isSet
	})
}

// varsExtensions are in the order in which Ansible tries them.
var varsExtensions = []string{"", ".yml", ".yaml", ".json"}

type varsFolder struct {
	path    string
	listing func() (map[string]bool, error)
	// loaders has a func() Vars for each name that has been asked for and is in the listing.
	loaders sync.Map
}

func newVarsFolder(path string) *varsFolder {
	return &varsFolder{path: path, listing: sync.OnceValues(func() (map[string]bool, error) { return list(path) })}
}

// list returns a folder's names in lower case, and leaves it to the file system whether case matters.
func list(path string) (map[string]bool, error) {
	entries, err := os.ReadDir(path)
	if isAbsent(err) {
		return nil, nil
	}
	names := make(map[string]bool, len(entries))
	for _, entry := range entries {
		names[strings.ToLower(entry.Name())] = true
	}
	return names, err
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (f *varsFolder) get(name string) Vars {
	listed, err := f.listing()
	if err != nil {
		return unread(f.path, err)
	}
	// A name with a slash leads into a subfolder. It may come from a state, so it must not lead out of the folder.
	top, _, _ := strings.Cut(strings.ToLower(name), "/")
	isListed := slices.ContainsFunc(varsExtensions, func(extension string) bool { return listed[top+extension] })
	if !isListed || !fs.ValidPath(name) {
		return Vars{}
	}
	loader, _ := f.loaders.LoadOrStore(name, sync.OnceValue(func() Vars { return f.load(name) }))
	return loader.(func() Vars)()
}

func (f *varsFolder) load(name string) Vars {
	for _, extension := range varsExtensions {
		path := filepath.Join(f.path, name+extension)
		info, err := os.Stat(path)
		switch {
		case isAbsent(err):
			continue
		case err != nil:
			return unread(path, err)
		case info.IsDir():
			return readVarsTree(path, []fs.FileInfo{info})
		case !info.Mode().IsRegular():
			return unread(path, errors.New("it is not a regular file"))
		}
		return readVarsFile(path)
	}
	return Vars{}
}

// readVarsTree reads a directory. Its ancestors, which include itself, show when a link leads in a circle.
func readVarsTree(dir string, ancestors []fs.FileInfo) Vars {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return unread(dir, err)
	}
	var tree Vars
	for _, entry := range entries {
		isHiddenOrBackup := strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(entry.Name(), "~")
		if isHiddenOrBackup {
			continue
		}
		vars := readVarsEntry(filepath.Join(dir, entry.Name()), ancestors)
		tree.Variables = append(tree.Variables, vars.Variables...)
		tree.Unread = append(tree.Unread, vars.Unread...)
	}
	tree.Variables = Merge(tree.Variables)
	return tree
}

// readVarsEntry passes over a directory with any extension, and a file with an extension that is not in the list.
func readVarsEntry(path string, ancestors []fs.FileInfo) Vars {
	extension := filepath.Ext(path)
	info, err := os.Stat(path)
	switch {
	case isAbsent(err) || !slices.Contains(varsExtensions, extension):
		return Vars{}
	case err != nil:
		return unread(path, err)
	case info.Mode().IsRegular():
		return readVarsFile(path)
	case !info.IsDir() || extension != "":
		return Vars{}
	case slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }):
		return unread(path, errors.New("it is a link to a directory that contains it"))
	}
	return readVarsTree(path, append(slices.Clip(ancestors), info))
}

func readVarsFile(path string) Vars {
	text, err := readText(path)
	if err != nil {
		return unread(path, err)
	}
	variables, err := parseVars(path, text)
	if err != nil {
		return unread(path, err)
	}
	return Vars{Variables: variables}
}

func parseVars(path string, text []byte) ([]Variable, error) {
	if bytes.HasPrefix(text, []byte("$ANSIBLE_VAULT")) {
		return nil, ErrVault
	}
	root, err := yamldoc.ParseJSONOrYAML(text)
	if err != nil {
		return nil, err
	}
	return VariablesIn(path, root)
}

func unread(path string, err error) Vars {
	// The system's errors repeat the path.
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	return Vars{Unread: []UnreadFile{{Path: path, Err: err}}}
}
