package ansible

import (
	"os"

	"tf-inventory/internal/process"
)

// ParentCommandLine returns the words that the parent process was started with, or nil if the system does not tell.
// For Ansible they begin with Python, as in `python3 /usr/bin/ansible-playbook -u deploy site.yml`.
func ParentCommandLine() []string {
	return process.Describe(os.Getppid()).CommandLine
}
