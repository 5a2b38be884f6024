package backend

import (
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"tf-inventory/state/backend/internal/project"
)

// workDirs returns the directories in which Terraform runs for the target: its project, and those in the cache of a
// Terragrunt unit.
func (t *target) workDirs() []string {
	if t.projectDir == "" {
		return nil
	}
	return append(project.InitialisedBelow(filepath.Join(t.projectDir, ".terragrunt-cache")), t.projectDir)
}

// newerErroredState returns the path of the file that Terraform writes when it cannot save a state, or "". The file
// stays after `state push`, and may be another workspace's, so only a later version of the stored state counts.
func (t *target) newerErroredState(stored Snapshot) string {
	for _, dir := range t.workDirs() {
		path := filepath.Join(dir, "errored.tfstate")
		data, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		// An encrypted state has these two in clear text, and one that is cut off has them at its start.
		lineage, serial := gjson.GetBytes(data, "lineage").Str, gjson.GetBytes(data, "serial").Uint()
		isSameState := lineage == stored.State.Lineage || stored.State.Lineage == "" && stored.NeverApplied
		if isSameState && serial > stored.State.Serial {
			return path
		}
	}
	return ""
}
