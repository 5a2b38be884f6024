package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// checkHasAny fails for a source of which the cloud has nothing, since that is what a wrong account looks like.
func checkHasAny(owner cloud, objects []*object) error {
	hasAny := map[*inventory.Source]bool{}
	for _, o := range objects {
		hasAny[o.source] = hasAny[o.source] || o.outcome == found
	}
	for _, o := range objects {
		if o.outcome == gone && !hasAny[o.source] {
			return fmt.Errorf("%s: %s has none of its machines, such as %s, so the account is probably wrong\n"+
				"check the credentials; if the machines are really gone, run terraform apply -refresh-only",
				o.source.Location, owner.name(), o.address())
		}
	}
	return nil
}

// warnOfMissing names the objects that are gone, and the groups whose members are not all there yet.
func warnOfMissing(owner cloud, objects []*object) finding.List {
	var warnings finding.List
	for _, o := range objects {
		switch {
		case o.outcome == gone:
			warnings = append(warnings, finding.Finding{Code: finding.Gone, Subject: o.address(), Message: fmt.Sprintf(
				"%s is left out, because %s no longer has it\nrun terraform apply", o.title(), owner.name())})
		case o.isShort():
			warnings.Add(shortOfMembers(o, owner))
		}
	}
	return warnings
}

// title names the object in a message.
func (o *object) title() string {
	name := cmp.Or(o.text("name"), rawjson.Text(rawjson.Get(rawjson.Get(o.Attributes, "tags"), "Name")))
	if name == "" {
		return o.address()
	}
	return name + " (" + o.address() + ")"
}

// IsAboutUnlistedMembers reports whether a finding is about a group whose state never lists members.
func IsAboutUnlistedMembers(f finding.Finding) bool {
	address := "." + f.Subject
	return strings.Contains(address, "."+scalingGroupType+".") || strings.Contains(address, "."+nodeGroupType+".")
}

func removeGone(objects []*object) {
	// Removing moves the other instances, so all are marked first.
	for _, o := range objects {
		if o.outcome == gone {
			o.Attributes = ""
		}
	}
	isMarked := func(i state.Instance) bool { return i.Attributes == "" }
	isDone := map[*state.Resource]bool{}
	for _, o := range objects {
		if o.outcome == gone && !isDone[o.resource] {
			isDone[o.resource] = true
			o.resource.Instances = slices.DeleteFunc(o.resource.Instances, isMarked)
		}
	}
}
