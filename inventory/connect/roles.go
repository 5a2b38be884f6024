package connect

import (
	"bytes"
	"path/filepath"
	"slices"
	"sync"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/userfile"
	"tf-inventory/internal/yamldoc"
)

// roles says how roles and plays use ansible_ssh_args. Which role a host gets is not known here.
type roles struct {
	// defaults are hidden by the route's variable, so its template must put them back.
	defaults []roleDefault
	// inVars is set if a role's vars/, a play or --extra-vars would replace the route's variable.
	inVars bool
	// useCommonArgs is set if the route cannot move to ansible_ssh_common_args, because one of them sets that too.
	useCommonArgs bool
	// setArgs is set if they set any of the variables for ssh arguments.
	setArgs bool
}

type roleDefault struct {
	role  string
	value ansible.Variable
}

func readRoles(config Config, settings ansible.Config, f flags) roles {
	texts := textsOfRun(f)
	found := roles{inVars: seemsSet(ansible.SSHArgs, texts), useCommonArgs: seemsSet(ansible.SSHCommonArgs, texts)}
	found.setArgs = found.inVars || found.useCommonArgs || seemsSet(ansible.SSHExtraArgs, texts)
	all := findRoles(config, settings)
	used := sync.OnceValue(func() []role { return usedRoles(all, texts) })
	for _, one := range all {
		defaults, vars := argsOfRole(filepath.Join(one.dir, "defaults")), argsOfRole(filepath.Join(one.dir, "vars"))
		// A role that is merely installed must not change the route of every project.
		if (hasArgs(defaults) || hasArgs(vars)) && (!one.isInstalled || slices.Contains(used(), one)) {
			found.add(one.name, defaults, vars)
		}
	}
	return found
}

// add notes a role that sets ssh arguments.
func (r *roles) add(name string, defaults, vars []ansible.Variable) {
	if v, isSet := ansible.SSHArgs.VariableIn(defaults); isSet && !v.IsVault() {
		r.defaults = append(r.defaults, roleDefault{name, v})
	}
	_, inVars := ansible.SSHArgs.VariableIn(vars)
	_, hasCommon := ansible.SSHCommonArgs.VariableIn(slices.Concat(defaults, vars))
	r.inVars, r.useCommonArgs, r.setArgs = r.inVars || inVars, r.useCommonArgs || hasCommon, true
}

// argsOfRole returns the variables of those files in a role's defaults/ or vars/ that mention ssh.
func argsOfRole(dir string) []ansible.Variable {
	files, _ := filepath.Glob(filepath.Join(dir, "main.*"))
	inside, _ := filepath.Glob(filepath.Join(dir, "main", "*"))
	var all []ansible.Variable
	for _, path := range append(files, inside...) {
		text, _ := userfile.ReadAtMost(path, 1<<20)
		if !bytes.Contains(text, []byte("ansible_ssh_")) {
			continue
		}
		if root, err := yamldoc.ParseJSONOrYAML(text); err == nil {
			variables, _ := ansible.VariablesIn(path, root)
			all = append(all, variables...)
		}
	}
	return ansible.Merge(all)
}

// roleDefault returns an expression for the default of the task's role, or else of the play's last role that has one.
// Without either, it gives the value of otherwise.
func (j *jinja) roleDefault(defaults []roleDefault, otherwise string) string {
	if len(defaults) == 0 {
		return otherwise
	}
	j.code("{% set _role = namespace(own=", otherwise, ") %}",
		"{% for _name in ansible_role_names | d([]) + [ansible_role_name | d] %}")
	for _, d := range defaults {
		j.code("{% if _name | basename == ", jinjaString(d.role), " %}")
		value := j.valueOf("_default", Setting{Text: d.value.Text(), Written: d.value})
		j.code("{% set _role.own = ", value, " %}{% endif %}")
	}
	j.code("{% endfor %}")
	return "_role.own"
}
