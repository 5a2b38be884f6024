package ansible

import (
	"os"
	"strings"
)

// ParentCommandLine returns the words that the parent process was started with, or nil if the system does not tell.
// For Ansible they begin with Python, as in `python3 /usr/bin/ansible-playbook -u deploy site.yml`.
func ParentCommandLine() []string {
	return commandLineOf(os.Getppid())
}

// splitAtZeros returns the words of a text in which each word ends with a zero byte.
func splitAtZeros(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\x00"), "\x00")
}
