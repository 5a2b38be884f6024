package change

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine"
)

var (
	doubtOfAge = &Doubt{
		Problem: "may be new or not, since the file has no list of such machines, and there are no times to compare",
		Remedy:  "name a plan of Terraform 1.5 or later, and give the machines a `created` under resource_types",
	}
	doubtOfRereading = &Doubt{
		Problem: "may be new or not, since the plan leaves the data source to the apply, and has no earlier answer",
		Remedy:  "for this change, name a state from before the apply, as `terraform state pull` prints it",
	}
	doubtOfShrinking = &Doubt{
		Problem: "shrinks, and the cloud chooses the members that leave, so they are not in change_leaving",
		Remedy:  "drain and remove them by the cloud's own means, or clean up after the apply with tf_gone",
	}
	doubtOfRolling = &Doubt{
		Problem: "changes so that the cloud may replace its members, but they are not in change_leaving",
		Remedy:  "drain them by the cloud's own means, or clean up after the apply with tf_gone",
	}
)

// verdictOnListed is for a member of a group, and for a machine from a data source.
func (c *comparison) verdictOnListed(o *object) Verdict {
	if e := c.findListed(o); e != nil {
		c.now[e] = o
		return c.verdictOnEarlier(e, o)
	}
	group := c.Verdicts[Key{o.Instance, ""}]
	step := c.stepAt(o.address)
	switch {
	case group.Kind == New:
		return Verdict{Kind: New, Reason: "its group is new"}
	case group.Kind == Leaving:
		return Verdict{Kind: Leaving, Reason: "the plan destroys its group", Doubt: group.Doubt}
	case o.resource.Data && c.IsPlan() && !step.Rereads:
		// The plan has read the data source anew, and the state still has the answer from before.
		return Verdict{Kind: Kept, Reason: "the plan does not manage it"}
	case o.resource.Data && !c.IsPlan(), c.listsMembersOf(o):
		return Verdict{Kind: New, Reason: "it was not listed before"}
	}
	verdict := c.ByAge(o.machine)
	if step.Rereads && verdict.Doubt == doubtOfAge {
		verdict.Doubt = doubtOfRereading
	}
	return verdict
}

func (c *comparison) findListed(o *object) *earlier {
	var found *earlier
	for _, e := range c.byIdentity[o.identity] {
		if e.machine != nil && (found == nil || e.address == o.address) {
			found = e
		}
	}
	if found == nil && o.identity == "" {
		return c.byAddress[o.address]
	}
	return found
}

// listsMembersOf is false for a group whose members only `live` finds.
func (c *comparison) listsMembersOf(member *object) bool {
	return !member.resource.Data && (c.hadMembers[member.address] || !machine.IsScalingGroup(member.resource.Type))
}

// ByAge is for a machine of which the file can know nothing. It is new if it is younger than the plan.
func (b *Baseline) ByAge(m *machine.Machine) Verdict {
	switch {
	case !b.IsPlan() || b.File.Plan.Time.IsZero() || m.CreationTime().IsZero():
		return Verdict{Kind: Kept, Reason: "the file does not list it", Doubt: doubtOfAge}
	case m.CreationTime().Before(b.File.Plan.Time):
		return Verdict{Kind: Kept, Reason: "it is older than the plan"}
	}
	return Verdict{Kind: New, Reason: "it is younger than the plan"}
}

// isYetToBeRecorded is for a machine that a plan has found and the state lacks. Only the apply writes it there.
func (c *comparison) isYetToBeRecorded(e *earlier) bool {
	if e.resource.Data {
		return true
	}
	group := c.byAddress[e.address]
	return e.wasUnrecorded && c.now[group] != nil && isSame(group.attributes(), c.now[group].attributes())
}

// findGroupDoubts looks at the groups whose update is still to come.
func (c *comparison) findGroupDoubts() {
	for e, present := range c.now {
		isGroup := e.machine == nil && (c.hadMembers[e.address] || machine.IsScalingGroup(e.resource.Type))
		if !isGroup || !e.step.Updates {
			continue
		}
		if doubt := e.doubtOfUpdate(present); doubt != nil && e.progressIn(present) != done {
			c.GroupDoubts[present.address] = doubt
		}
	}
}

// The paths of a group's attributes that say how many members it has, those that say what a member is made of, and
// those of the latter that a member takes on without being replaced.
var (
	sizePath = lazyRegexp(`(^|[._])(size|capacity|instances|count|members)(_|$)`)
	makePath = lazyRegexp(`^(\w*template|version|launch_configuration|mixed_instances_policy|allocation_policy|` +
		`source_image|instance_configuration)`)
	inPlacePath = lazyRegexp(`\.(labels|metadata|description|resources|service_account_id|name)(\.|$)`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// doubtOfUpdate says why a group's update may cost it members. A group that only grows loses none.
func (e *earlier) doubtOfUpdate(present *object) *Doubt {
	before, now := leavesOf(e.refreshed.attributes()), leavesOf(present.attributes())
	recorded := leavesOf(e.attributes())
	// An autoscaling group keeps its members under a new template, unless it is told to refresh them.
	keepsMembers := e.resource.Type == "aws_autoscaling_group" &&
		rawjson.IsEmpty(rawjson.Get(e.step.After, "instance_refresh"))
	var doubt *Doubt
	for path, planned := range leavesOf(e.step.After) {
		isDone := now[path] != before[path] && now[path] != recorded[path]
		switch {
		case planned == before[path] || isDone:
		case makePath().MatchString(path):
			if !keepsMembers && !inPlacePath().MatchString(path) && !strings.Contains(path, "status") {
				doubt = doubtOfRolling
			}
		case strings.Contains(path, "min_"): // A lower minimum takes no member away.
		case path == "max_size" && before["desired_capacity"] != "" && !mayBeLess(planned, before["desired_capacity"]):
		case sizePath().MatchString(path) && mayBeLess(planned, before[path]):
			return doubtOfShrinking
		}
	}
	return doubt
}

func mayBeLess(planned, before string) bool {
	was, err := strconv.Atoi(before)
	will, _ := strconv.Atoi(planned) // A size that the plan does not know may be 0.
	return err == nil && will < was
}
