package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// groupTag is put on each member by AWS, and cannot be set by anyone else.
const groupTag = "aws:autoscaling:groupName"

func groupName(o *object) string { return cmp.Or(o.text("name"), o.text("id")) }

// listMembers returns the machines of some groups of one region. Those that wait in a warm pool are no members yet,
// but EC2 does not tell them apart.
func (a *awsCloud) listMembers(ctx context.Context, groups []*object) ([]ec2Instance, error) {
	region := regionOf(groups[0])
	names := lo.Map(groups, func(o *object, _ int) string { return groupName(o) })
	instances, err := a.listPresent(ctx, region, "tag:"+groupTag, lo.Compact(names))
	if err != nil {
		return nil, err
	}
	machinesOf := lo.GroupBy(instances, ec2Instance.group)
	var waiting []string
	for _, group := range groups {
		ids, err := a.warmPoolOf(ctx, group, machinesOf[groupName(group)])
		if err != nil {
			return nil, fmt.Errorf("listing the warm pool of %s: %w", group.address(), err)
		}
		waiting = append(waiting, ids...)
	}
	isWaiting := lo.Keyify(waiting)
	return slices.DeleteFunc(instances, func(i ec2Instance) bool { return lo.HasKey(isWaiting, i.ID) }), nil
}

// warmPoolOf returns the ids of those of a group's machines that wait in its warm pool. If AWS does not tell, they
// are the stopped ones, since a group replaces a member that stops. In a pool that runs, nothing marks them.
func (a *awsCloud) warmPoolOf(ctx context.Context, group *object, machines []ec2Instance) ([]string, error) {
	pools := slices.Collect(rawjson.Elements(rawjson.Get(group.Attributes, "warm_pool")))
	if len(pools) == 0 || len(machines) == 0 || group.isLeftOut {
		return nil, nil
	}
	if rawjson.Text(rawjson.Get(pools[0], "pool_state")) == "Running" {
		return a.client.WarmPool(ctx, regionOf(group), groupName(group))
	}
	brief, cancel := briefly(ctx)
	defer cancel()
	if ids, err := a.client.WarmPool(brief, regionOf(group), groupName(group)); err == nil {
		return ids, nil
	}
	return lo.FilterMap(machines, func(i ec2Instance, _ int) (string, bool) {
		return i.ID, i.State == "stopped" || i.State == "stopping"
	}), ctx.Err()
}

// group returns the name of the machine's autoscaling group, or "".
func (i ec2Instance) group() string {
	for _, tag := range i.Tags {
		if tag.Key == groupTag {
			return tag.Value
		}
	}
	return ""
}

// refreshScalingGroups gives each group its members. A member that is also an aws_instance is left out.
func (a *awsCloud) refreshScalingGroups(groups []*object, instances []ec2Instance, isResource map[string]bool) {
	slices.SortFunc(instances, func(a, b ec2Instance) int { return cmp.Compare(a.ID, b.ID) })
	membersOf := lo.GroupBy(instances, ec2Instance.group)
	delete(membersOf, "")
	filters := map[*inventory.Source]labelFilter{}
	for _, group := range groups {
		if _, isKnown := filters[group.source]; !isKnown {
			filters[group.source] = newLabelFilter([]inventory.Source{*group.asRead}, a.includeSensitive)
		}
		present := membersOf[groupName(group)]
		var members []string
		for _, instance := range present {
			if !isResource[instance.ID] {
				members = append(members, scalingMember(instance, a.tagsOf(instance, group, filters[group.source])))
			}
		}
		if len(present) > 0 {
			group.outcome = found
		}
		group.present = len(present)
		group.least, _ = strconv.Atoi(group.text("min_size"))
		group.setMembers(members)
	}
}

// askAboutShortGroup finds out whether a group with too few members was shrunk or deleted since the apply. EC2 cannot
// tell that from a group that is between two members. If AWS does not tell, the state's minimum stands.
func (a *awsCloud) askAboutShortGroup(ctx context.Context, group *object) error {
	if !group.isShort() {
		return nil
	}
	brief, cancel := briefly(ctx)
	defer cancel()
	least, exists, err := a.client.MinSize(brief, regionOf(group), groupName(group))
	switch {
	case err != nil:
		return ctx.Err()
	case exists:
		group.least = least
	case group.present == 0:
		group.outcome = gone
	}
	return nil
}

// tagsOf returns a member's tags. They are the cloud's, since a launch template gives them too, but those that the
// group passes on stay as the state has them.
func (a *awsCloud) tagsOf(member ec2Instance, group *object, filter labelFilter) map[string]string {
	tags := map[string]string{}
	for _, tag := range member.Tags {
		if !strings.HasPrefix(tag.Key, "aws:") {
			tags[tag.Key] = tag.Value
		}
	}
	tags = filter.visible(tags)
	for key := range propagatedTags(group.Attributes) {
		delete(tags, key)
	}
	visible := group.Attributes
	if !a.includeSensitive.HasInstance(group.resource, group.Index) {
		visible = group.Redacted("null")
	}
	for key, value := range propagatedTags(visible) {
		if value != "" {
			tags[key] = rawjson.Text(value)
		}
	}
	return tags
}

// propagatedTags has the JSON of each tag that a group gives its members, or "" if the attributes lack the value.
func propagatedTags(groupAttributes string) map[string]string {
	tags := map[string]string{}
	for tag := range rawjson.Elements(rawjson.Get(groupAttributes, "tag")) {
		key := rawjson.Text(rawjson.Get(tag, "key"))
		if key != "" && rawjson.Get(tag, "propagate_at_launch") != "false" {
			tags[key] = rawjson.Get(tag, "value")
		}
	}
	return tags
}

// scalingMember has the attributes of an aws_instance.
func scalingMember(instance ec2Instance, tags map[string]string) string {
	return whereItIs(instance, "").over(attributes{
		"id": quote(instance.ID), "availability_zone": quote(instance.Zone), "instance_type": quote(instance.Type),
		"ami": quote(instance.Image), "subnet_id": quote(instance.Subnet), "key_name": quote(instance.KeyName),
		"platform": quote(instance.Platform), "tags": textMap(tags), "tags_all": textMap(tags),
	}.json())
}
