package live

import (
	"context"
	"fmt"
	"time"

	"tf-inventory/internal/finding"
	"tf-inventory/state"
)

// headcount compares a group's members with its size.
type headcount struct {
	// present counts the members that have a machine, and least is how many the group must have.
	present, least int
}

func isGroup(r *state.Resource) bool {
	return r.Type == scalingGroupType || r.Type == groupType || r.Type == nodeGroupType
}

func (o *object) isShort() bool { return o.present < o.least && !o.isLeftOut }

// briefly limits a question that the run can do without. A private network may have no way to that API, and the
// question must not use up the whole timeout then.
func briefly(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := 3 * time.Second
	if deadline, hasDeadline := ctx.Deadline(); hasDeadline {
		limit = min(limit, time.Until(deadline)/2)
	}
	return context.WithTimeout(ctx, limit)
}

// setMembers lists a group's members in the copy of its state.
func (o *object) setMembers(members []string) {
	o.Attributes = attributes{"instances": list(members...)}.over(o.Attributes)
	o.isListed = true
}

// noteLiveGroups tells the sources which of their groups have the members that the cloud lists.
func noteLiveGroups(objects []*object) {
	for _, o := range objects {
		if o.isListed {
			o.source.LiveGroups[o.address()] = true
		}
	}
}

// shortOfMembers is the finding for a group that has fewer members than it must have. The members that it has are
// the truth for now, but a play on a group with none would do nothing and succeed.
func shortOfMembers(group *object, owner cloud) finding.Finding {
	if group.present == 0 {
		return finding.New(finding.NoMembers, group.address(),
			fmt.Sprintf("%s must have at least %d, but %s lists no member of it",
				group.title(), group.least, owner.name()),
			"--wait waits for them; if the group was emptied or deleted, run terraform apply -refresh-only")
	}
	return finding.New(finding.MembersToCome, group.address(),
		fmt.Sprintf("%s has %d of its %d members; the others are still being created, and are no hosts yet",
			group.title(), group.present, group.least),
		"--wait waits for them")
}
