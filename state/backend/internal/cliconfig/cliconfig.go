// Package cliconfig reads the CLI configuration of Terraform and OpenTofu: .terraformrc and its likes.
package cliconfig

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	hcl1 "github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/parser"

	"tf-inventory/internal/userfile"
)

// Host is what the configuration says about one host.
type Host struct {
	name string
	// Services maps a service's id to its URL. It is nil unless a `host` block stands in for service discovery.
	Services map[string]string

	token  string
	helper *helper
	// unreadable describes a file that could not be read, and so may have held the token.
	unreadable error
}

// file is the part of a configuration file that matters here.
type file struct {
	Credentials map[string]map[string]any `hcl:"credentials"`
	Helpers     map[string]*helperBlock   `hcl:"credentials_helper"`
	Hosts       map[string]*hostBlock     `hcl:"host"`
}

type helperBlock struct {
	Args []string `hcl:"args"`
}

type hostBlock struct {
	Services map[string]any `hcl:"services"`
}

// Load reads the files that Terraform or OpenTofu would. The name is in lower case, and has no port if that is 443.
func Load(name string) *Host {
	h := &Host{name: name}
	for _, path := range configFiles() {
		content, err := readFile(path)
		if err != nil {
			h.unreadable = err
			continue
		}
		h.add(content)
	}
	return h
}

func (h *Host) add(content *file) {
	for label, credentials := range content.Credentials {
		if token, _ := credentials["token"].(string); token != "" && h.is(label) {
			h.token = token
		}
	}
	for name, block := range content.Helpers {
		h.helper = &helper{name, block.Args}
	}
	for label, block := range content.Hosts {
		if !h.is(label) {
			continue
		}
		h.Services = map[string]string{}
		for id, address := range block.Services {
			h.Services[id], _ = address.(string)
		}
	}
}

func (h *Host) is(label string) bool {
	return strings.EqualFold(strings.TrimSuffix(label, ":443"), h.name)
}

// readFile parses the first version of HCL, which these files never left. Unlike the second, it allows the quoted
// names of a dev_overrides block. The parser's own words are left out of an error, since they may quote a token.
func readFile(path string) (content *file, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	malformed := fmt.Errorf("%s: invalid syntax", path)
	// The parser panics on some malformed literals.
	defer func() {
		if recover() != nil {
			content, err = nil, malformed
		}
	}()
	content = &file{}
	err = hcl1.Unmarshal(userfile.UTF8(text), content)
	if at, ok := errors.AsType[*parser.PosError](err); ok {
		return nil, fmt.Errorf("%s:%d: invalid syntax", path, at.Pos.Line)
	}
	if err != nil {
		return nil, malformed
	}
	return content, nil
}

func tofuDir() string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), userfile.ExpandHome("~/.config")), "opentofu")
}

func configDirs() []string { return []string{tofuDir(), userfile.ExpandHome("~/.terraform.d")} }

// configFiles lists the files that exist, with the one that outranks the others last.
func configFiles() []string {
	files := []string{
		filepath.Join(tofuDir(), "tofurc"), userfile.ExpandHome("~/.terraformrc"), userfile.ExpandHome("~/.tofurc"),
	}
	var logins []string
	for _, dir := range configDirs() {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if entry.Name() == "credentials.tfrc.json" {
				logins = append(logins, path)
			} else if strings.HasSuffix(strings.TrimSuffix(path, ".json"), ".tfrc") {
				files = append(files, path)
			}
		}
	}
	files = append(files, logins...)
	if chosen := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); chosen != "" {
		files = append(logins, chosen)
	}
	return slices.DeleteFunc(files, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
