package cli

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tf-inventory/internal/config"
	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/internal/textenc"
)

// ownerOnly masks the permissions of a file with secrets.
const ownerOnly fs.FileMode = 0o700

// exportToFile leaves either the file's old content or all of the new. A link keeps its target.
func exportToFile(path string, format output.Format, loaded *load.Result) (leftOut []string, err error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	old, _ := os.Stat(path)
	if old != nil {
		if err := checkReplaceable(path, old, loaded); err != nil {
			return nil, err
		}
	}
	allowed := fs.ModePerm
	if holdsSecrets(loaded) {
		allowed = ownerOnly
	}
	temporary := filepath.Join(filepath.Dir(path), ".tf-inventory-"+rand.Text())
	// ssh refuses a config that the group may write.
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644&allowed)
	if err != nil {
		return nil, err
	}
	defer os.Remove(temporary)
	if old != nil {
		err = file.Chmod(old.Mode() & allowed)
	}
	w := bufio.NewWriter(file)
	leftOut = format.Write(w, loaded.Inventory)
	if err := errors.Join(err, w.Flush(), file.Sync(), file.Close()); err != nil {
		return nil, err
	}
	return leftOut, os.Rename(temporary, path)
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
	content, err := textenc.ReadAtMost(path, config.MaxSize)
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
