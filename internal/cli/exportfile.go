package cli

import (
	"bufio"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/internal/userfile"
)

// ownerOnly masks the permissions of a file with secrets.
const ownerOnly fs.FileMode = 0o700

// exportToFile leaves either the file's old content or all of the new. A link keeps its target.
func exportToFile(path string, format output.Format, loaded *load.Result) (leftOut finding.List, err error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if old, err := os.Stat(path); err == nil {
		if err := checkReplaceable(path, old, loaded); err != nil {
			return nil, err
		}
	}
	allowed := fs.ModePerm
	if holdsSecrets(loaded) {
		allowed = ownerOnly
	}
	var content bytes.Buffer
	w := bufio.NewWriter(&content)
	leftOut = format.Write(w, loaded.Inventory, loaded.Connections)
	_ = w.Flush() // A buffer in memory takes every write.
	return leftOut, userfile.Replace(path, content.Bytes(), allowed)
}

// checkReplaceable keeps a slip of the shell's completion from destroying a state, a config or Terraform's code.
func checkReplaceable(path string, info fs.FileInfo, loaded *load.Result) error {
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	inputs := []string{loaded.Config.Path}
	for _, source := range loaded.Sources {
		inputs = append(inputs, source.Location)
	}
	for _, input := range inputs {
		if inputInfo, err := os.Stat(input); err == nil && os.SameFile(inputInfo, info) {
			return errors.New("this is the config or the state that the inventory is made from")
		}
	}
	content, err := userfile.ReadAtMost(path, config.MaxSize)
	if err != nil {
		return err
	}
	projectFiles := []string{".tfstate", ".tf", ".tofu", ".tfvars", ".tfbackend", ".hcl"}
	isProjectFile := slices.Contains(projectFiles, filepath.Ext(path)) || filepath.Base(path) == "ansible.cfg"
	if isProjectFile || startsLikeState(content) || config.LooksLikeOne(content) {
		return errors.New("this looks like a state or a config, which --output never replaces")
	}
	return nil
}
