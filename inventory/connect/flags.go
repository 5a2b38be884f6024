package connect

import (
	"path/filepath"
	"strings"

	"tf-inventory/internal/ansible"
)

// longFlags has those of Ansible's flags that matter here, each with the shortest start that Ansible takes for it.
var longFlags = map[string]string{
	"--user": "--us", "--private-key": "--pr", "--key-file": "--k", "--inventory-file": "--in",
	"--playbook-dir": "--pl", "--extra-vars": "--ex", "--vault-password-file": "--vault-p",
	"--ssh-common-args": "--ssh-c", "--ssh-extra-args": "--ssh-e",
}

// shortFlags has Ansible's one-letter flags that take a value, with the long name of those that matter here.
var shortFlags = map[rune]string{
	'u': "--user", 'e': "--extra-vars", 'i': "--inventory-file",
	'a': "", 'B': "", 'c': "", 'f': "", 'l': "", 'm': "", 'M': "", 'P': "", 't': "", 'T': "",
}

// operand stands for the name of a word that follows no flag, or one that is not known here.
const operand = "operand"

// flags has the values on Ansible's command line, by the long name of their flag.
type flags map[string][]string

func parseFlags(words []string) flags {
	found := flags{}
	for i := 0; i < len(words) && words[i] != "--"; i++ {
		name, value, takesNext := cutFlag(words[i])
		if takesNext && i+1 < len(words) {
			i++
			value = words[i]
		}
		if name == "--key-file" {
			name = "--private-key"
		}
		found[name] = append(found[name], value)
	}
	return found
}

// cutFlag returns the long name of the flag in a word, or "", and its value unless that is the next word.
func cutFlag(word string) (name, value string, takesNext bool) {
	if strings.HasPrefix(word, "--") {
		start, value, hasValue := strings.Cut(word, "=")
		for name, shortest := range longFlags {
			if strings.HasPrefix(name, start) && strings.HasPrefix(start, shortest) {
				return name, value, !hasValue
			}
		}
		return "", "", false
	}
	if !strings.HasPrefix(word, "-") {
		return operand, word, false
	}
	// Switches may stand before the flag, as in -bu.
	for i, letter := range word {
		if name, takesValue := shortFlags[letter]; takesValue {
			return name, strings.TrimPrefix(word[i+1:], "="), i+1 == len(word)
		}
	}
	return "", "", false
}

func (f flags) last(name string) string {
	if len(f[name]) == 0 {
		return ""
	}
	return f[name][len(f[name])-1]
}

func (f flags) playbooks() (paths []string) {
	for _, word := range f[operand] {
		if strings.HasSuffix(word, ".yml") || strings.HasSuffix(word, ".yaml") {
			paths = append(paths, word)
		}
	}
	return paths
}

// playbookDir returns the directory of the first playbook, or that of --playbook-dir, or "".
func (f flags) playbookDir() string {
	if paths := f.playbooks(); len(paths) > 0 {
		return filepath.Dir(paths[0])
	}
	return f.last("--playbook-dir")
}

// values returns the settings that the flags give, by name.
func (f flags) values() map[string]ansible.Value {
	values := ansible.FlagValues(f.last("--user"), f.last("--private-key"))
	for flag, kind := range map[string]ansible.Setting{
		"--ssh-common-args": ansible.SSHCommonArgs, "--ssh-extra-args": ansible.SSHExtraArgs,
	} {
		if len(f[flag]) > 0 {
			values[kind.Name] = ansible.Value{Text: f.last(flag), Origin: ansible.Origin{Env: flag}}
		}
	}
	return values
}
