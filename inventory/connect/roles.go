package connect

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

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

// role is a role's directory, with the name by which a play uses it.
type role struct {
	name, dir string
	// isInstalled is set if the role is outside the project, and so may have nothing to do with it.
	isInstalled bool
}

func readRoles(config Config, settings ansible.Config, f flags) roles {
	texts := textsOfRun(f)
	found := roles{inVars: seemsSet(ansible.SSHArgs, texts), useCommonArgs: seemsSet(ansible.SSHCommonArgs, texts)}
	found.setArgs = found.inVars || found.useCommonArgs || seemsSet(ansible.SSHExtraArgs, texts)
	for _, one := range findRoles(config, settings) {
		found.add(one, texts)
	}
	return found
}

// findRoles looks where Ansible does. Of several roles with one name, it gives the one that Ansible takes.
func findRoles(config Config, settings ansible.Config) []role {
	var found []role
	addRoles := func(dir, prefix string, isInstalled bool) {
		for _, name := range namesIn(dir) {
			found = append(found, role{prefix + name, filepath.Join(dir, name), isInstalled})
		}
	}
	addCollections := func(root string, isInstalled bool) {
		if filepath.Base(root) != "ansible_collections" {
			root = filepath.Join(root, "ansible_collections")
		}
		for _, namespace := range namesIn(root) {
			for _, name := range namesIn(filepath.Join(root, namespace)) {
				addRoles(filepath.Join(root, namespace, name, "roles"), namespace+"."+name+".", isInstalled)
			}
		}
	}
	for _, dir := range []string{config.PlaybookDir, config.Dir, "."} {
		addRoles(filepath.Join(dir, "roles"), "", false)
		addCollections(filepath.Join(dir, "collections"), true)
	}
	rolesPath := settings.Get(ansible.RolesPath)
	for _, dir := range rolesPath.Items {
		addRoles(dir, "", !rolesPath.IsSet())
	}
	for _, dir := range settings.Get(ansible.CollectionsPath).Items {
		addCollections(dir, true)
	}
	return lo.UniqBy(found, func(r role) string { return r.name })
}

func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	return lo.Map(entries, func(entry os.DirEntry, _ int) string { return entry.Name() })
}

// add notes what a role sets. texts are those of the run's playbooks.
func (r *roles) add(one role, texts []string) {
	defaults, vars := argsOfRole(filepath.Join(one.dir, "defaults")), argsOfRole(filepath.Join(one.dir, "vars"))
	if !hasArgs(defaults) && !hasArgs(vars) {
		return
	}
	r.setArgs = true
	if v, isSet := ansible.SSHArgs.VariableIn(defaults); isSet && !v.IsVault() {
		r.defaults = append(r.defaults, roleDefault{one.name, v})
	}
	// A role that is merely installed must not move the route of every project.
	namesRole := func(text string) bool { return strings.Contains(text, one.name) }
	if one.isInstalled && !slices.ContainsFunc(texts, namesRole) {
		return
	}
	_, inVars := ansible.SSHArgs.VariableIn(vars)
	_, hasCommon := ansible.SSHCommonArgs.VariableIn(slices.Concat(defaults, vars))
	r.inVars, r.useCommonArgs = r.inVars || inVars, r.useCommonArgs || hasCommon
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
