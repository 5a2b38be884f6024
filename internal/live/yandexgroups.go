package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yandex"
	"tf-inventory/inventory"
)

func (y *yandexCloud) refreshGroup(ctx context.Context, group *object) error {
	client, id := y.clientFor(group), cmp.Or(group.text("instance_group_id"), group.text("id"))
	members, err := client.Members(ctx, id)
	if errors.Is(err, yandex.ErrNotFound) {
		group.outcome = gone
		return nil
	}
	if err != nil {
		where := group.address()
		if folder := group.text("folder_id"); folder != "" {
			where += " in folder " + folder
		}
		return fmt.Errorf("listing the members of %s: %w", where, err)
	}
	staying := lo.Reject(members, func(m yandex.Instance, _ int) bool { return strings.HasPrefix(m.Status, "DELET") })
	present := lo.Filter(staying, func(m yandex.Instance, _ int) bool { return m.InstanceID != "" })
	group.outcome, group.present, group.least = found, len(present), statedSize(group)
	if group.isShort() {
		// The group may have been shrunk since the apply. If the cloud does not tell, the state's size stands.
		brief, cancel := briefly(ctx)
		defer cancel()
		if size, isFixed, err := client.FixedSize(brief, id); err == nil && isFixed {
			group.least = size
		}
	}
	group.least = max(group.least, len(staying))

	labels, err := y.numberedLabels(ctx, group, present)
	if err != nil {
		return fmt.Errorf("reading the labels of the members of %s: %w", group.address(), err)
	}
	group.setMembers(membersOver(rawjson.Get(group.Attributes, "instances"), present, labels))
	return nil
}

// statedSize returns how many members the state says that a group has at least.
func statedSize(group *object) int {
	follow := func(path string) (values []string) {
		rawjson.Follow(group.Attributes, strings.Split(path, "."), func(raw string, isMissing bool) {
			if !isMissing {
				values = append(values, rawjson.Text(raw))
			}
		})
		return values
	}
	number := func(path string) int {
		size, _ := strconv.Atoi(cmp.Or(follow("scale_policy.#." + path)...))
		return size
	}
	zones := max(1, len(follow("allocation_policy.#.zones.#")))
	return max(number("fixed_scale.#.size"), number("auto_scale.#.min"), zones*number("auto_scale.#.min_zone_size"))
}

// membersOver returns the members as a state lists them. Those that it had keep their order and their other
// attributes, and new ones follow them by name. labels has the members' own labels by their machines' ids.
func membersOver(inState string, members []yandex.Instance, labels map[string]string) []string {
	asRead := slices.Collect(rawjson.Elements(inState))
	places := map[string]int{}
	for i, member := range asRead {
		places[rawjson.Text(rawjson.Get(member, "instance_id"))] = i - len(asRead)
	}
	slices.SortFunc(members, func(a, b yandex.Instance) int {
		return cmp.Or(places[a.InstanceID]-places[b.InstanceID], cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return lo.Map(members, func(member yandex.Instance, _ int) string {
		before := "{}"
		if place := places[member.InstanceID]; place < 0 {
			before = asRead[place+len(asRead)]
		}
		if own := labels[member.InstanceID]; own != "" {
			before = attributes{"labels": own}.over(before)
		}
		return memberOver(before, member)
	})
}

// numberedLabels returns the JSON of the labels that the group's template makes of a member's number or short id, by
// the id of the member's machine. Neither is in a list of members, so only the machines can tell those labels.
func (y *yandexCloud) numberedLabels(
	ctx context.Context, group *object, members []yandex.Instance,
) (map[string]string, error) {
	var keys []string
	for template := range rawjson.Elements(rawjson.Get(group.Attributes, "instance_template")) {
		for key, value := range rawjson.Members(rawjson.Get(template, "labels")) {
			if strings.Contains(value, "{instance.index") || strings.Contains(value, "{instance.short_id") {
				keys = append(keys, key)
			}
		}
	}
	if len(keys) == 0 || len(members) == 0 {
		return nil, nil
	}
	// A node group does not name its folder.
	client, folder := y.clientFor(group), group.text("folder_id")
	if folder == "" {
		first, err := client.Instance(ctx, members[0].InstanceID)
		if err != nil {
			return nil, err
		}
		folder = first.FolderID
	}
	machines, err := client.Instances(ctx, folder)
	filter := newLabelFilter([]inventory.Source{*group.asRead}, y.includeSensitive)
	return lo.SliceToMap(machines, func(m yandex.Instance) (string, string) {
		return m.ID, textMap(filter.visible(lo.PickByKeys(m.Labels, keys)))
	}), err
}
