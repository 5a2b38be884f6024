package plugin

import (
	"strings"
	"testing"
)

func TestIsAnsible(t *testing.T) {
	for line, want := range map[string]bool{
		"/usr/bin/python3 /usr/bin/ansible-playbook site.yml":          true,
		"/usr/libexec/platform-python -s /usr/bin/ansible all":         true,
		"/Python.app/Contents/MacOS/Python /opt/bin/ansible-inventory": true,
		"python3.12 -X utf8 /nix/store/x/.ansible-playbook-wrapped":    true,
		"python3 /usr/local/bin/ansible-playbook-3.11":                 true,
		"python3 -m ansible playbook site.yml":                         true,
		"python3 -m ansible.cli.playbook site.yml":                     true,
		"ansible-console": true,

		"":        false,
		"python3": false,
		"python3 /root/.ansible/tmp/x/AnsiballZ_command.py": false,
		"python3 deploy.py ansible-playbook":                false,
		"python3 /usr/bin/ansible-deploy":                   false,
		"/bin/sh ./ansible":                                 false,
		"make ansible":                                      false,
	} {
		if got := isAnsible(strings.Fields(line)); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}
