package live

import (
	"slices"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// templateTypes give their labels to machines that the cloud creates.
var templateTypes = []string{"aws_launch_template", groupType, nodeGroupType}

// labelFilter keeps what the states mark sensitive out of the labels that come from a cloud.
// The zero labelFilter hides nothing.
type labelFilter struct {
	secrets secret.Known
	// markedKeys are the labels that a template marks sensitive. An older machine may have an earlier secret there.
	markedKeys map[string]bool
}

// newLabelFilter takes the sources as they were read, since the secrets of a machine that is gone count too.
func newLabelFilter(sources []inventory.Source, includeSensitive secret.Selection) labelFilter {
	if includeSensitive.All {
		return labelFilter{}
	}
	secrets := secret.FindWithheld(includeSensitive, inventory.StatesOf(sources)...)
	filter := labelFilter{secrets: secrets, markedKeys: map[string]bool{}}
	for _, source := range sources {
		for _, r := range source.State.Resources {
			if slices.Contains(templateTypes, r.Type) {
				filter.addMarkedKeys(r.Instances)
			}
		}
	}
	return filter
}

func (f labelFilter) addMarkedKeys(templates []state.Instance) {
	for _, template := range templates {
		visible := countLabelKeys(template.Redacted("null"))
		for key, count := range countLabelKeys(template.Attributes) {
			if count > visible[key] {
				f.markedKeys[key] = true
			}
		}
	}
}

// countLabelKeys counts how often each key is in a map of labels, at any depth.
func countLabelKeys(attributes string) map[string]int {
	counts := map[string]int{}
	rawjson.Leaves(attributes, func(path []rawjson.Step, _ string) {
		if len(path) < 2 {
			return
		}
		if parent := path[len(path)-2].Key; parent == "tags" || parent == "labels" {
			counts[path[len(path)-1].Key]++
		}
	})
	return counts
}

// visible returns the labels that may be shown.
func (f labelFilter) visible(labels map[string]string) map[string]string {
	if f.markedKeys == nil {
		return labels
	}
	kept := map[string]string{}
	for key, value := range labels {
		isMarked := f.markedKeys[key] && !f.secrets.IsShownOpenly(value)
		if !isMarked && f.secrets.MayShow("", quote(value)) {
			kept[key] = value
		}
	}
	return kept
}
