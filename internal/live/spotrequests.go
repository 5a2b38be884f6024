package live

import (
	"context"

	"github.com/samber/lo"
)

// isPersistentRequest reports whether AWS gives the object a new machine each time that it ends the old one.
func isPersistentRequest(o *object) bool {
	return o.resource.Type == spotRequestType && o.text("spot_type") == "persistent"
}

// followSpotRequests finds the new machines of the persistent requests whose old ones are gone, and returns them.
func (a *awsCloud) followSpotRequests(ctx context.Context, objects []*object) ([]ec2Instance, error) {
	var successors []ec2Instance
	orphans := lo.Filter(objects, func(o *object, _ int) bool { return o.outcome == gone && isPersistentRequest(o) })
	for _, requests := range lo.PartitionBy(orphans, regionOf) {
		ids := lo.Map(requests, func(o *object, _ int) string { return o.text("id") })
		instances, err := a.listPresent(ctx, regionOf(requests[0]), "spot-instance-request-id", ids)
		if err != nil {
			return nil, err
		}
		byRequest := lo.KeyBy(instances, func(i ec2Instance) string { return i.SpotRequest })
		for _, o := range requests {
			if instance, isListed := byRequest[o.text("id")]; isListed {
				present := whereItIs(instance, o.Attributes)
				present["spot_instance_id"], present["primary_network_interface_id"] = quote(instance.ID), `""`
				o.outcome, o.Attributes = found, present.over(o.Attributes)
				successors = append(successors, instance)
			} else if machineID(o) == "" {
				o.outcome = undecided // The request still waits for its first machine.
			}
		}
	}
	return successors, nil
}
