package store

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

// cliHost is what the CLI configuration of Terraform and OpenTofu, such as .terraformrc, says about one host.
type cliHost struct {
	name string
	// services maps a service's id to its URL. It is nil unless a `host` block stands in for service discovery.
	services map[string]string

	token  string
	helper *credentialsHelper
	// unreadable describes a file that could not be read, and so may have held the token.
	unreadable error
}

// cliConfig is the part of a CLI configuration file that matters here.
type cliConfig struct {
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

// loadCLIHost reads the files that Terraform or OpenTofu would. The name is in lower case, without the port 443.
func loadCLIHost(name string) *cliHost {
	h := &cliHost{name: name}
	for _, path := range cliConfigFiles() {
		content, err := readCLIConfig(path)
		if err != nil {
			h.unreadable = err
			continue
		}
		h.add(content)
	}
	return h
}

func (h *cliHost) add(content *cliConfig) {
	for label, credentials := range content.Credentials {
		if token, _ := credentials["token"].(string); token != "" && h.is(label) {
			h.token = token
		}
	}
	for name, block := range content.Helpers {
		h.helper = &credentialsHelper{name, block.Args}
	}
	for label, block := range content.Hosts {
		if !h.is(label) {
			continue
		}
		h.services = map[string]string{}
		for id, address := range block.Services {
			h.services[id], _ = address.(string)
		}
	}
}

func (h *cliHost) is(label string) bool {
	return strings.EqualFold(strings.TrimSuffix(label, ":443"), h.name)
}

// readCLIConfig parses HCL 1, which these files still use. Unlike HCL 2, it allows the quoted names of a
// dev_overrides block. An error leaves out the parser's own words, since they may quote a token.
func readCLIConfig(path string) (content *cliConfig, err error) {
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
	content = &cliConfig{}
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

func cliConfigDirs() []string { return []string{tofuDir(), userfile.ExpandHome("~/.terraform.d")} }

// cliConfigFiles lists the files that exist, with the one that outranks the others last.
func cliConfigFiles() []string {
	files := []string{
		filepath.Join(tofuDir(), "tofurc"), userfile.ExpandHome("~/.terraformrc"), userfile.ExpandHome("~/.tofurc"),
	}
	var logins []string
	for _, dir := range cliConfigDirs() {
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
