// Package process tells which programs started this one, such as Ansible or a Terraform that runs a provisioner.
package process

import (
	"iter"
	"os"
	"strings"
)

// Process is a running program. A field that the system does not show is empty.
type Process struct {
	ID, ParentID int
	// Name is that of the program's file, and may be cut short.
	Name        string
	CommandLine []string
	// Dir is the working directory. macOS does not show it.
	Dir string
}

// Ancestors yields the parent first. It ends early at a process that cannot be seen.
func Ancestors() iter.Seq[Process] {
	return func(yield func(Process) bool) {
		for id := os.Getppid(); id > 0; {
			ancestor := Describe(id)
			if !yield(ancestor) {
				return
			}
			id = ancestor.ParentID
		}
	}
}

// splitAtZeros returns the words of a text in which each word ends with a zero byte.
func splitAtZeros(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\x00"), "\x00")
}
