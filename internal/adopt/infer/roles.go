package infer

import (
	"slices"

	"github.com/samber/lo"
)

// labelOfBlock is a label's key on the machines of one resource block.
type labelOfBlock struct{ block, key string }

// findRoleLabels returns the labels that sort the machines of a resource into its groups, such as role=web and
// role=db. Some value must be shared: a label that differs on every machine only names it.
func findRoleLabels(machines []*Machine) map[labelOfBlock]bool {
	isRoleLabel := map[labelOfBlock]bool{}
	for block, siblings := range lo.GroupBy(machines, (*Machine).Block) {
		roles := len(lo.UniqBy(siblings, (*Machine).role))
		for key := range siblings[0].Labels {
			values := lo.UniqBy(siblings, func(m *Machine) string { return m.Labels[key] })
			both := lo.UniqBy(siblings, func(m *Machine) [2]string { return [2]string{m.Labels[key], m.role()} })
			if 1 < roles && roles < len(siblings) && len(values) == roles && len(both) == roles {
				isRoleLabel[labelOfBlock{block, key}] = true
			}
		}
	}
	return isRoleLabel
}

func (c *Conditions) isRoleLabel(m *Machine, key string) bool {
	return c.roleLabels[labelOfBlock{m.Block(), key}]
}

// leadWords are the names that people give to the first machine of a count.
const leadWords = "first primary leader init bootstrap seed"

// isLead reports whether a group such as first_server, beside one such as servers, means the first machine of a count
// and not all of it. While the count is one, only the name can tell. It cannot if the resource is called so too.
func (c *Conditions) isLead(members []*Machine, group string) bool {
	m := members[0]
	_, hasPosition := c.positionOf(m)
	isCountOfOne := len(members) == 1 && hasPosition && len(c.seriesOf[m].machines) == 1
	return isCountOfOne && len(m.Groups) > 1 && slices.Contains(m.Groups, group) &&
		areRelated(group, leadWords) && !areRelated(m.Address, leadWords)
}
