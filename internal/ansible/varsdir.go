package ansible

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"tf-inventory/internal/userfile"
	"tf-inventory/internal/yamldoc"
)

// VarsDir is the group_vars/ and host_vars/ of one directory. It is safe for concurrent use.
type VarsDir struct {
	groups, hosts *varsFolder
	// precedence has the items of the setting Precedence.
	precedence []string
}

// Vars is what the files of one group or host hold. Callers must not change its slices.
type Vars struct {
	// Variables has each name once, with the value of the last file that sets it.
	Variables []Variable
	// Unread are files that Ansible would read, but that could not be read here. They may set any variable.
	Unread []UnreadFile

	// positions finds a name among the Variables. It is nil unless they are Indexed.
	positions map[string]int
}

// Indexed returns the variables with an index, for those that many hosts search. Each name must be there once.
func (v Vars) Indexed() Vars {
	v.positions = make(map[string]int, len(v.Variables))
	for i, variable := range v.Variables {
		v.positions[variable.Name] = i
	}
	return v
}

func (v Vars) find(name string) (Variable, bool) {
	if v.positions == nil {
		return Find(v.Variables, name)
	}
	if position, found := v.positions[name]; found {
		return v.Variables[position], true
	}
	return Variable{}, false
}

// IsEmpty reports whether there is no file, or none that sets anything.
func (v Vars) IsEmpty() bool { return len(v.Variables)+len(v.Unread) == 0 }

// UnreadFile is a file or a directory whose variables are unknown.
type UnreadFile struct {
	Path string
	// Err is ErrVault or another reason. It quotes nothing from the file.
	Err error
}

// PastLimit returns an error if a file is too large to be read. Ansible reads it all the same, so going on without it
// could lead to another machine.
func (l Layers) PastLimit() error {
	for _, layer := range l {
		for _, file := range layer.Unread {
			if errors.Is(file.Err, yamldoc.ErrLimit) {
				return fmt.Errorf("%s: %w\nsplit it into several files in a directory", file.Path, file.Err)
			}
		}
	}
	return nil
}

// ErrVault is the reason for a file that is encrypted as a whole.
var ErrVault = errors.New("it is encrypted with ansible-vault")

// OpenVarsDir reads only ansible.cfg. Each of the two folders is listed once, when it is first needed, and a file is
// parsed once, when its group or host is first asked for. A directory without the folders has no variables.
func OpenVarsDir(dir string) *VarsDir {
	config := LoadConfig()
	extensions := append([]string{""}, config.Get(YAMLExtensions).Items...)
	return &VarsDir{
		groups:     newVarsFolder(filepath.Join(dir, "group_vars"), extensions),
		hosts:      newVarsFolder(filepath.Join(dir, "host_vars"), extensions),
		precedence: config.Get(Precedence).Items,
	}
}

// WithVault makes a VarsDir that is not yet in use read the encrypted files too, and returns it.
func (d *VarsDir) WithVault(vault *Vault) *VarsDir {
	d.groups.vault, d.hosts.vault = vault, vault
	return d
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

type varsFolder struct {
	path string
	// extensions are in the order in which Ansible tries them. The first is "".
	extensions []string
	listing    func() (map[string]bool, error)
	vault      *Vault
	// loaders has a func() Vars for each name that has been asked for and is in the listing.
	loaders sync.Map
}

func newVarsFolder(path string, extensions []string) *varsFolder {
	listing := sync.OnceValues(func() (map[string]bool, error) { return list(path) })
	return &varsFolder{path: path, extensions: extensions, listing: listing}
}

// withExtension adds the dot that the setting may leave out.
func withExtension(name, extension string) string {
	if extension != "" && !strings.Contains(extension, ".") {
		return name + "." + extension
	}
	return name + extension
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
	if len(listed) == 0 {
		return Vars{}
	}
	// A name with a slash leads into a subfolder. It may come from a state, so it must not lead out of the folder.
	top, _, _ := strings.Cut(name, "/")
	isListed := slices.ContainsFunc(f.extensions, func(extension string) bool {
		return listed[strings.ToLower(withExtension(top, extension))]
	})
	if !isListed || !fs.ValidPath(name) {
		return Vars{}
	}
	loader, _ := f.loaders.LoadOrStore(name, sync.OnceValue(func() Vars { return f.load(name).Indexed() }))
	return loader.(func() Vars)()
}

func (f *varsFolder) load(name string) Vars {
	for _, extension := range f.extensions {
		path := filepath.Join(f.path, withExtension(name, extension))
		info, err := os.Stat(path)
		switch {
		case isAbsent(err):
			continue
		case err != nil:
			return unread(path, err)
		case info.IsDir():
			return f.readTree(path, []fs.FileInfo{info})
		case !info.Mode().IsRegular():
			return unread(path, errors.New("it is not a regular file"))
		}
		return f.readFile(path)
	}
	return Vars{}
}

// readTree reads a directory. Its ancestors, which include itself, show when a link leads in a circle.
func (f *varsFolder) readTree(dir string, ancestors []fs.FileInfo) Vars {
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
		vars := f.readEntry(filepath.Join(dir, entry.Name()), ancestors)
		tree.Variables = append(tree.Variables, vars.Variables...)
		tree.Unread = append(tree.Unread, vars.Unread...)
	}
	tree.Variables = Merge(tree.Variables)
	return tree
}

// readEntry passes over a directory with any extension, and a file with an extension that is not in the list.
func (f *varsFolder) readEntry(path string, ancestors []fs.FileInfo) Vars {
	extension := filepath.Ext(path)
	info, err := os.Stat(path)
	switch {
	case isAbsent(err) || !slices.Contains(f.extensions, extension):
		return Vars{}
	case err != nil:
		return unread(path, err)
	case info.Mode().IsRegular():
		return f.readFile(path)
	case !info.IsDir() || extension != "":
		return Vars{}
	case slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }):
		return unread(path, errors.New("it is a link to a directory that contains it"))
	}
	return f.readTree(path, append(slices.Clip(ancestors), info))
}

func (f *varsFolder) readFile(path string) Vars {
	text, err := readText(path)
	if err != nil {
		return unread(path, err)
	}
	variables, err := parseVars(path, text)
	if errors.Is(err, ErrVault) {
		if plain, fits := f.vault.open(string(text)); fits {
			variables, err = parseVars(path, userfile.UTF8([]byte(plain)))
			// A parser's error may quote the text.
			if err != nil && !errors.Is(err, yamldoc.ErrLimit) {
				err = ErrVault
			}
		}
	}
	if err != nil {
		return unread(path, err)
	}
	return Vars{Variables: variables}
}

func parseVars(path string, text []byte) ([]Variable, error) {
	if bytes.HasPrefix(text, []byte("$ANSIBLE_VAULT")) {
		return nil, ErrVault
	}
	if yamldoc.CountEntries(text) > maxEntries {
		return nil, fmt.Errorf("the file has more than %w of %d entries", yamldoc.ErrLimit, maxEntries)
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
