package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"tf-inventory/internal/plugin"
)

// listedFile is a file as ansible-galaxy lists it. It installs only listed files, and checks each.
type listedFile struct {
	Name         string `json:"name"`
	Type         string `json:"ftype"`
	ChecksumType string `json:"chksum_type"`
	Checksum     string `json:"chksum_sha256"`
	Format       int    `json:"format"`
}

type collectionInfo struct {
	Namespace    string            `json:"namespace"`
	Name         string            `json:"name"`
	Version      string            `json:"version"`
	Description  string            `json:"description"`
	Readme       string            `json:"readme"`
	Authors      []string          `json:"authors"`
	License      []string          `json:"license"`
	Dependencies map[string]string `json:"dependencies"`
}

func listed(name string, data []byte) listedFile {
	return listedFile{name, "file", "sha256", fmt.Sprintf("%x", sha256.Sum256(data)), 1}
}

// writeCollection writes all files of the Ansible collection but the binary, which goreleaser adds.
func writeCollection(dir, version, binaryPath string) error {
	files := map[string][]byte{
		plugin.FileInCollection: []byte(plugin.SourceInCollection()),
		"meta/runtime.yml":      []byte("requires_ansible: \">=2.14.0\"\n"),
	}
	binary, err := os.ReadFile(binaryPath)
	for _, name := range []string{"README.md", "LICENSE", "THIRD_PARTY_LICENSES"} {
		data, readErr := os.ReadFile(stageDir + "/doc/" + name)
		files[name], err = data, errors.Join(err, readErr)
	}
	if err != nil {
		return err
	}
	list := []listedFile{listed(plugin.ProgramInCollection, binary)}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		list = append(list, listed(name, files[name]))
	}
	files["FILES.json"], _ = json.Marshal(struct {
		Files  []listedFile `json:"files"`
		Format int          `json:"format"`
	}{list, 1})

	info := collectionInfo{
		Namespace: plugin.Namespace, Name: plugin.Collection, Version: version, Readme: "README.md",
		Description: "An inventory from Terraform or OpenTofu state", Authors: []string{"The tf-inventory authors"},
		License: []string{"MIT"}, Dependencies: map[string]string{},
	}
	files["MANIFEST.json"], _ = json.Marshal(struct {
		Info   collectionInfo `json:"collection_info"`
		List   listedFile     `json:"file_manifest_file"`
		Format int            `json:"format"`
	}{info, listed("FILES.json", files["FILES.json"]), 1})
	return writeFiles(dir, files)
}
