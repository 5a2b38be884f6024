package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory"
)

const (
	spotRequestType  = "aws_spot_instance_request"
	scalingGroupType = "aws_autoscaling_group"
)

type awsCloud struct {
	client           awsClient
	includeSensitive secret.Selection
}

func (*awsCloud) name() string    { return "AWS" }
func (*awsCloud) types() []string { return []string{"aws_instance", spotRequestType, scalingGroupType} }

// arnPart returns a field of the object's ARN, or "".
func arnPart(o *object, position int) string {
	if parts := strings.Split(o.text("arn"), ":"); position < len(parts) {
		return parts[position]
	}
	return ""
}

// regionOf returns "" if the state does not tell, which means the user's own region.
func regionOf(o *object) string {
	const inARN = 3
	region := cmp.Or(
		regionIn(o.text("region")),
		regionIn(arnPart(o, inARN)),
		regionIn(o.text("availability_zone")),
	)
	for zone := range rawjson.Elements(rawjson.Get(o.Attributes, "availability_zones")) {
		region = cmp.Or(region, regionIn(rawjson.Text(zone)))
	}
	return region
}

// machineID returns "" for a spot request that is not fulfilled.
func machineID(o *object) string {
	if o.resource.Type == spotRequestType {
		return o.text("spot_instance_id")
	}
	return o.text("id")
}

func (a *awsCloud) refresh(ctx context.Context, objects []*object, sources []inventory.Source) error {
	type request struct {
		region  string
		isGroup bool
	}
	type listing struct {
		objects   []*object
		instances []ec2Instance
	}
	objects = slices.DeleteFunc(slices.Clone(objects), func(o *object) bool {
		return o.resource.Type == spotRequestType && machineID(o) == "" && !isPersistentRequest(o)
	})
	var listings []*listing
	for _, set := range lo.PartitionBy(objects, func(o *object) request {
		return request{regionOf(o), o.resource.Type == scalingGroupType}
	}) {
		listings = append(listings, &listing{objects: set})
	}
	err := each(ctx, listings, func(ctx context.Context, l *listing) (err error) {
		l.instances, err = a.list(ctx, l.objects)
		return err
	})
	if err != nil {
		return err
	}
	isResource := map[string]bool{}
	for _, o := range objects {
		isResource[machineID(o)] = o.resource.Type != scalingGroupType
	}
	var present []ec2Instance
	for _, l := range listings {
		present = append(present, l.instances...)
		if l.objects[0].resource.Type == scalingGroupType {
			a.refreshScalingGroups(l.objects, l.instances, isResource)
		} else {
			refreshMachines(l.objects, l.instances)
		}
	}
	successors, err := a.followSpotRequests(ctx, objects)
	if err != nil {
		return err
	}
	present = append(present, successors...)
	moveElasticIPs(objects, present, sources)
	detachPowerStates(sources)
	if err := a.checkAccount(ctx, objects, present); err != nil {
		return err
	}
	return each(ctx, objects, a.askAboutShortGroup)
}

// checkAccount refuses an object that is not in the credentials' account. A machine would seem to be gone. A scaling
// group is looked up by its name, so it would get the members of that account's group of the same name.
func (a *awsCloud) checkAccount(ctx context.Context, objects []*object, present []ec2Instance) error {
	const accountInARN = 4
	account := ""
	for _, instance := range present {
		account = cmp.Or(account, instance.Account)
	}
	for _, o := range objects {
		inState := arnPart(o, accountInARN)
		// No listed machine has told the account. In the wrong one, a group would seem to be empty.
		if account == "" && inState != "" && o.outcome == undecided {
			var err error
			if account, err = a.client.Account(ctx, regionOf(o)); err != nil {
				return fmt.Errorf("asking AWS whether %s is in the credentials' account: %w", o.address(), err)
			}
		}
		// A machine's id is unique among all accounts, so a machine that was found is the right one.
		isFoundByID := o.outcome == found && o.resource.Type != scalingGroupType
		if !isFoundByID && account != "" && inState != "" && inState != account {
			return fmt.Errorf("%s is in another account than the one that the credentials are for\n"+
				"check AWS_PROFILE: `live` asks one account, and does not read the provider block's role or profile",
				o.address())
		}
		if o.outcome == undecided && inState != "" {
			o.outcome = found
		}
	}
	return nil
}

// list returns the machines that some objects of one region and one kind stand for, and maybe others.
func (a *awsCloud) list(ctx context.Context, objects []*object) ([]ec2Instance, error) {
	if objects[0].resource.Type == scalingGroupType {
		return a.listMembers(ctx, objects)
	}
	ids := lo.Map(objects, func(o *object, _ int) string { return machineID(o) })
	return a.listPresent(ctx, regionOf(objects[0]), "instance-id", lo.Compact(ids))
}

func (a *awsCloud) listPresent(ctx context.Context, region, filter string, values []string) ([]ec2Instance, error) {
	if len(values) == 0 {
		return nil, nil
	}
	instances, err := a.client.Instances(ctx, region, filter, values)
	if err != nil {
		return nil, fmt.Errorf("listing the machines of the AWS region %s: %w", cmp.Or(region, "of your profile"), err)
	}
	// A machine stays in the list for an hour after it has ended.
	return slices.DeleteFunc(instances, func(i ec2Instance) bool {
		return i.State == "terminated" || i.State == "shutting-down"
	}), nil
}

func refreshMachines(machines []*object, instances []ec2Instance) {
	byID := lo.KeyBy(instances, func(i ec2Instance) string { return i.ID })
	for _, o := range machines {
		o.outcome = gone
		if instance, isListed := byID[machineID(o)]; isListed {
			o.outcome = found
			o.Attributes = whereItIs(instance, o.Attributes).over(o.Attributes)
		}
	}
}

// detachPowerStates keeps the aws_ec2_instance_state resources from outranking the status that the cloud gave.
func detachPowerStates(sources []inventory.Source) {
	for _, source := range sources {
		for _, r := range source.State.Resources {
			for i := range r.Instances {
				if r.Type == "aws_ec2_instance_state" {
					r.Instances[i].Attributes = attributes{"instance_id": `""`}.over(r.Instances[i].Attributes)
				}
			}
		}
	}
}

// whereItIs returns what the cloud says of a machine that has these attributes in the state.
func whereItIs(instance ec2Instance, inState string) attributes {
	present := attributes{
		"instance_state": quote(instance.State), "ipv6_addresses": textList(ipv6Of(instance, inState)),
		"public_ip": quote(instance.PublicIP), "private_ip": quote(instance.PrivateIP),
		"public_dns": quote(instance.PublicDNS), "private_dns": quote(instance.PrivateDNS),
	}
	for _, nic := range instance.Interfaces {
		// The launch time is that of the last start, but the first interface stays attached for life.
		if nic.Index == 0 && nic.Attached != "" {
			present["created_at"] = quote(nic.Attached)
		}
	}
	return present
}

// ipv6Of returns the addresses of the first interface. EC2 lists them in no order, and the first becomes the host's.
// So the primary one leads, then the one that led in the state.
func ipv6Of(instance ec2Instance, inState string) []string {
	var primary, others []string
	for _, nic := range instance.Interfaces {
		for _, ipv6 := range nic.IPv6 {
			if nic.Index == 0 && ipv6.IsPrimary {
				primary = append(primary, ipv6.Address)
			} else if nic.Index == 0 {
				others = append(others, ipv6.Address)
			}
		}
	}
	slices.Sort(others)
	var known []string
	for address := range rawjson.Elements(rawjson.Get(inState, "ipv6_addresses")) {
		if slices.Contains(others, rawjson.Text(address)) {
			known = append(known, rawjson.Text(address))
		}
	}
	return lo.Uniq(slices.Concat(primary, known, others))
}

// hostKeys tries the saved output too. The latest keeps only 64 KB, so the keys may have scrolled out of it.
func (a *awsCloud) hostKeys(ctx context.Context, machine inventory.Facts) ([]string, error) {
	for _, latest := range []bool{true, false} {
		console, err := a.client.Console(ctx, regionIn(machine.Zone), machine.ID, latest)
		if keys := hostKeysIn(console); err != nil || len(keys) > 0 {
			return keys, err
		}
	}
	return nil, nil
}
