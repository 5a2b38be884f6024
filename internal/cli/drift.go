package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tf-inventory/internal/diff"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/live"
	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/inventory"
	"tf-inventory/inventory/report"
)

// drift compares the inventory of the states with the one that `live` gives.
func (c *command) drift(ctx context.Context) error {
	request := c.request()
	request.Live = new(true)
	request.StatesOnly = true
	loaded, err := load.Inventory(ctx, request)
	if err != nil {
		return err
	}
	asRead, err := loaded.WithoutClouds()
	if err != nil {
		return err
	}
	if len(asRead.Inventory.Hosts) > 0 && !loaded.Clouds.CoversAny(loaded.Sources) {
		return errors.New("--drift knows only the machines of Yandex Cloud and AWS EC2, and the state has none\n" +
			"give --diff the `show -json` of a `terraform plan -refresh-only`")
	}
	// A machine that is gone is among the changes, and needs no warning too.
	c.warnOf(loaded.Findings.Without(finding.Gone))
	for _, uncovered := range loaded.AboutLive() {
		c.warn(uncovered.Message) // It is only advice, but the comparison is silent on those machines.
	}

	// The state of an autoscaling group never has members, so having some is no drift.
	present := *loaded.Inventory
	present.Hosts = slices.DeleteFunc(slices.Clone(present.Hosts), live.IsOnlyInTheCloud)
	result := output.Comparison{
		Before:  describeSources(loaded),
		After:   "the cloud",
		Changes: diff.Drift(asRead.Inventory, &present),
	}
	// The state has no member of such a group, so no host would show as removed.
	for _, f := range loaded.Findings.WithCode(finding.Gone, finding.NoMembers) {
		change := diff.Change{Group: f.Subject, Kind: diff.Removed}
		if f.Code == finding.NoMembers {
			change.Kind, change.Fields = diff.Changed, []diff.Field{{Name: "members", Before: "some"}}
		}
		if live.IsAboutUnlistedMembers(f) {
			result.Changes = append(result.Changes, change)
		}
	}
	return c.printComparison(result)
}

// inTheState returns the facts of a host in which the state differs from the cloud.
func inTheState(loaded *load.Result, h *inventory.Host) []report.Cause {
	now := h.Facts()
	if !loaded.AsksClouds() || !loaded.Clouds.Covers(h) {
		return nil
	}
	var hosts []*inventory.Host
	if asRead, err := loaded.WithoutClouds(); err == nil {
		hosts = asRead.Inventory.Hosts
	}
	place := slices.IndexFunc(hosts, func(other *inventory.Host) bool {
		then := other.Facts()
		return then.Source == now.Source && then.Address == now.Address && then.ID == now.ID
	})
	if place < 0 {
		return []report.Cause{{Subject: "only the cloud has this machine"}}
	}
	var causes []report.Cause
	for _, field := range diff.MovedFacts(hosts[place], h) {
		causes = append(causes, report.Cause{
			Subject: field.Name,
			Value:   cmp.Or(field.After, "none"),
			Because: "the state has " + cmp.Or(field.Before, "none"),
		})
	}
	if len(causes) == 0 {
		return []report.Cause{{Subject: "as in the state"}}
	}
	return causes
}
