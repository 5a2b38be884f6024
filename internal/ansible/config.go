package ansible

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/userfile"
	"tf-inventory/internal/yamldoc"
)

// Config has the settings that Ansible would have if it were started here. The zero Config is one with no file.
type Config struct {
	// File is the ansible.cfg in use, or "".
	File string
	// Err says why Ansible would refuse File. The lines before the fault still count here.
	Err error

	sections sections
}

// Value is what a setting is set to.
type Value struct {
	// Text is "" for a setting that has no value and no default. For a list it has the items with their separator.
	Text string
	// Items are those of a setting that is a list.
	Items  []string
	Origin Origin
}

// IsSet reports whether the value is the user's, and not a default.
func (v Value) IsSet() bool { return v.Origin != Origin{} }

// Bool reads the value as Ansible reads a boolean.
func (v Value) Bool() bool { return IsTrue(v.Text) }

// IsTrue reports whether Ansible takes text for true. It takes anything that it does not know for false.
func IsTrue(text string) bool {
	return slices.Contains([]string{"1", "on", "t", "true", "y", "yes"}, strings.ToLower(strings.TrimSpace(text)))
}

// LoadConfig reads the first file that exists of $ANSIBLE_CONFIG, ./ansible.cfg, ~/.ansible.cfg and
// /etc/ansible/ansible.cfg.
func LoadConfig() Config {
	const local = "ansible.cfg"
	var config Config
	inHome := userfile.ExpandHome("~/.ansible.cfg")
	for _, path := range []string{namedConfig(), local, inHome, "/etc/ansible/ansible.cfg"} {
		if !isFile(path) || path == local && anyoneMayWrite(".") {
			continue
		}
		text, err := readText(path)
		if os.IsPermission(err) {
			continue
		}
		if err == nil {
			config.sections, err = parseSections(string(text))
		}
		if err != nil {
			config.Err = fmt.Errorf("%s: %w", path, err)
		}
		config.File = path
		break
	}
	return config
}

// PastLimit returns an error if the file is too large to be read.
func (c Config) PastLimit() error {
	if errors.Is(c.Err, yamldoc.ErrLimit) {
		return c.Err
	}
	return nil
}

// namedConfig returns the absolute path that ANSIBLE_CONFIG leads to, or "".
func namedConfig() string {
	named := os.Getenv("ANSIBLE_CONFIG")
	if named == "" {
		return ""
	}
	path := resolvePath(named, ".")
	if isDir(path) {
		return filepath.Join(path, "ansible.cfg")
	}
	return path
}

// Get returns a setting's value from the environment, the file or its default, with paths made absolute.
// A host's variables outrank all three: ask Setting.VariableIn first.
func (c Config) Get(setting Setting) Value {
	text, origin := c.find(setting)
	value := Value{Origin: origin}
	if setting.separator == "" {
		value.Text = setting.kind.interpret(text, origin)
		return value
	}
	for item := range strings.SplitSeq(text, setting.separator) {
		if setting.separator == "," {
			item = strings.TrimSpace(item)
		}
		if item != "" {
			value.Items = append(value.Items, setting.kind.interpret(item, origin))
		}
	}
	value.Text = strings.Join(value.Items, setting.separator)
	return value
}

// FlagValues returns the settings that -u and --private-key give, by name. They outrank what [Config.Get] returns.
func FlagValues(user, keyFile string) map[string]Value {
	values := map[string]Value{}
	if user != "" {
		values[User.Name] = Value{Text: user, Origin: Origin{Env: "--user"}}
	}
	if keyFile != "" {
		values[PrivateKeyFile.Name] = Value{Text: resolvePath(keyFile, "."), Origin: Origin{Env: "--private-key"}}
	}
	return values
}

func (c Config) find(setting Setting) (string, Origin) {
	for _, name := range setting.Env {
		if text, ok := os.LookupEnv(name); ok {
			return text, Origin{Env: name}
		}
	}
	for _, key := range setting.Keys {
		section, name, _ := strings.Cut(key, ".")
		if found := c.sections.find(section, name); found != nil {
			return found.text(), Origin{File: c.File, Line: found.line}
		}
	}
	const home = "{{ANSIBLE_HOME}}"
	if strings.Contains(setting.Default, home) {
		return strings.ReplaceAll(setting.Default, home, c.Get(Home).Text), Origin{}
	}
	return setting.Default, Origin{}
}

func (k kind) interpret(text string, origin Origin) string {
	switch {
	case k == pathKind && text != "":
		return resolvePath(text, filepath.Dir(origin.File))
	case k == textKind && origin.File != "":
		return unquote(text)
	}
	return text
}

// unquote looks only at the two ends, so it also takes the outer quotes off `"a" "b"`.
func unquote(text string) string {
	last := len(text) - 1
	if last > 0 && strings.ContainsAny(text[:1], `"'`) && text[last] == text[0] && text[last-1] != '\\' {
		return text[1:last]
	}
	return text
}
