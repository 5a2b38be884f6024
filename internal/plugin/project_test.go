package plugin

import (
	"testing"

	"tf-inventory/internal/dev/testenv"
)

func TestAddToProject(t *testing.T) {
	const play = "---\n# The site.\n- name: all of it\n  hosts: all\n"
	const file = "inventory_plugins/tf-inventory.py"
	type files = map[string]string
	for name, c := range map[string]struct {
		configDir string
		files     files
		want      string
	}{
		"no playbook yet":        {"ansible", nil, "ansible/" + file},
		"beside the config":      {"ansible", files{"ansible/a.yml": play, "b.yml": play}, "ansible/" + file},
		"in the working folder":  {"prod", files{"prod/h.yml": "all:\n  hosts:\n", "a.yaml": play}, file},
		"in playbooks/":          {".", files{"playbooks/a.yml": "- import_playbook: b.yml"}, "playbooks/" + file},
		"in another folder":      {"env/prod", files{"plays/a.yml": play}, "plays/" + file},
		"only among inventories": {"inventories/prod", nil, ""},
		"there already":          {".", files{file: signature + " an older one"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			testenv.WriteFiles(t, ".", c.files)
			got, err := AddToProject(c.configDir)
			if err != nil || got != c.want || got != "" && readRegular(got) != Source {
				t.Errorf("got %q, %v; want the plugin in %q", got, err, c.want)
			}
			for path, text := range c.files {
				if readRegular(path) != text {
					t.Errorf("%s was changed", path)
				}
			}
		})
	}
}
