package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/state/backend/internal/settings"
)

// guessTool tells whether the project is used with Terraform or with OpenTofu, by the strongest sign that there is.
// The binary is the program that the user named, or "".
func (p *Project) guessTool(binary string) settings.Tool {
	binary = filepath.Base(binary)
	hasTofuFiles := p.hasFileOfKind(".tofu")
	switch {
	case p.record != nil && p.record.tool != "":
		return p.record.tool
	case strings.Contains(binary, "tofu") || hasTofuFiles && !p.hasFileOfKind(".tf"):
		return settings.OpenTofu
	case strings.Contains(binary, "terraform"):
		return settings.Terraform
	}
	lock, _ := os.ReadFile(filepath.Join(p.Dir, ".terraform.lock.hcl"))
	switch {
	case strings.Contains(string(lock), `"registry.opentofu.org/`) || p.has(".opentofu-version"):
		return settings.OpenTofu
	case strings.Contains(string(lock), `"registry.terraform.io/`) || p.has(".terraform-version"):
		return settings.Terraform
	case hasTofuFiles || p.record != nil:
		return settings.OpenTofu
	}
	return ""
}

func (p *Project) hasFileOfKind(kind string) bool {
	return slices.ContainsFunc(p.entries, func(entry fs.DirEntry) bool { return fileKind(entry) == kind })
}

// fileKind returns ".tf" or ".tofu" for a configuration file in either syntax, and "" for anything else.
func fileKind(entry fs.DirEntry) string {
	kind := filepath.Ext(strings.TrimSuffix(entry.Name(), ".json"))
	if entry.IsDir() || entry.Name()[0] == '.' || kind != ".tf" && kind != ".tofu" {
		return ""
	}
	return kind
}

// configFiles lists the files that the project's tool reads, with the override files last.
func (p *Project) configFiles() []string {
	var primary, overrides []string
	for _, entry := range p.entries {
		switch {
		case !p.toolReads(entry):
		case isOverride(entry.Name()):
			overrides = append(overrides, filepath.Join(p.Dir, entry.Name()))
		default:
			primary = append(primary, filepath.Join(p.Dir, entry.Name()))
		}
	}
	return append(primary, overrides...)
}

// toolReads follows both tools: Terraform reads only .tf files, and for OpenTofu main.tofu shadows main.tf.
func (p *Project) toolReads(entry fs.DirEntry) bool {
	switch fileKind(entry) {
	case ".tofu":
		return p.Tool != settings.Terraform
	case ".tf":
		at := strings.LastIndex(entry.Name(), ".tf")
		twin := entry.Name()[:at] + ".tofu" + entry.Name()[at+len(".tf"):]
		return p.Tool == settings.Terraform || !p.has(twin)
	}
	return false
}
