package yandex

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/web"
)

// Instance is a machine, or a member of an instance group.
type Instance struct {
	ID, FolderID, Name, Description, ZoneID, Status, FQDN string
	PlatformID, ServiceAccountID, CreatedAt               string
	Labels                                                map[string]string
	NetworkInterfaces                                     []Interface
	// The API writes a 64-bit number as a string, and json.Number takes both forms.
	Resources        struct{ Cores, CoreFraction, GPUs, Memory json.Number }
	SchedulingPolicy struct{ Preemptible bool }

	// InstanceID and InstanceTag are those of a member, whose ID is not that of its machine.
	InstanceID, InstanceTag string
}

// Interface is a network interface.
type Interface struct {
	Index                              json.Number
	MACAddress, SubnetID               string
	SecurityGroupIDs                   []string
	PrimaryV4Address, PrimaryV6Address Address
}

// Address is a private address, with the public one that leads to it.
type Address struct {
	Address     string
	OneToOneNAT *struct{ Address, IPVersion string }
}

const (
	listingRole = "compute.auditor"
	consoleRole = "compute.viewer"
)

// Instances lists the machines of a folder.
func (c *Client) Instances(ctx context.Context, folder string) ([]Instance, error) {
	return c.list(ctx, "instances", url.Values{"folderId": {folder}})
}

// Members lists those of an instance group.
func (c *Client) Members(ctx context.Context, group string) ([]Instance, error) {
	if err := checkID(group); err != nil {
		return nil, err
	}
	return c.list(ctx, "instanceGroups/"+group+"/instances", url.Values{})
}

// FixedSize returns the size of an instance group, unless the group scales by itself.
func (c *Client) FixedSize(ctx context.Context, group string) (size int, isFixed bool, err error) {
	if err := checkID(group); err != nil {
		return 0, false, err
	}
	type instanceGroup struct {
		ScalePolicy struct{ FixedScale *struct{ Size json.Number } }
	}
	answer, err := get[instanceGroup](ctx, c, "instanceGroups/"+group, nil, listingRole)
	if err != nil || answer.ScalePolicy.FixedScale == nil {
		return 0, false, err
	}
	// The API leaves out a size of zero.
	number, _ := answer.ScalePolicy.FixedScale.Size.Int64()
	return int(number), true, nil
}

// page is one answer to a listing.
type page struct {
	Instances     []Instance
	NextPageToken string
}

// UnmarshalJSON refuses an object with only other members, such as a proxy's error. An empty list is just {}.
func (p *page) UnmarshalJSON(text []byte) error {
	raw := string(text)
	isPage := rawjson.IsEmpty(raw) || rawjson.Get(raw, "instances")+rawjson.Get(raw, "nextPageToken") != ""
	if !isPage || !rawjson.IsObject(raw) {
		return errors.New("this is no page of a list")
	}
	type plainPage page
	return json.Unmarshal(text, (*plainPage)(p))
}

func (c *Client) list(ctx context.Context, path string, query url.Values) ([]Instance, error) {
	errEndless := errors.New("the API gives the same page again and again\ncheck the endpoint, and try again")
	// A list that changes while it is read can have a machine on two pages.
	isListed := map[string]bool{}
	query.Set("pageSize", "1000")
	return web.AllPages(errEndless, func(token string) (instances []Instance, next string, err error) {
		if token != "" {
			query.Set("pageToken", token)
		}
		answer, err := get[page](ctx, c, path, query, listingRole)
		for _, instance := range answer.Instances {
			// Only a member whose machine is still to be created has no id of a machine.
			if instance.InstanceID == "" && (instance.ID == "" || strings.HasPrefix(instance.Status, "RUNNING_")) {
				return nil, "", errors.New("the API lists a machine with no id\ncheck the endpoint, and any proxy")
			}
			if key := instance.ID + " " + instance.InstanceID; !isListed[key] {
				isListed[key] = true
				instances = append(instances, instance)
			}
		}
		return instances, answer.NextPageToken, err
	})
}

// Instance returns a machine, whichever folder it is in.
func (c *Client) Instance(ctx context.Context, id string) (Instance, error) {
	if err := checkID(id); err != nil {
		return Instance{}, err
	}
	instance, err := get[Instance](ctx, c, "instances/"+id, nil, listingRole)
	if err == nil && instance.ID != id {
		err = errors.New("the answer is about no such machine\ncheck the endpoint, and any proxy on the way")
	}
	return instance, err
}

// Console returns what a machine has written to its serial port. A machine that does not run has written nothing.
func (c *Client) Console(ctx context.Context, id string) (string, error) {
	if err := checkID(id); err != nil {
		return "", err
	}
	answer, err := get[struct{ Contents string }](ctx, c, "instances/"+id+":serialPortOutput", nil, consoleRole)
	if refusal, isRefusal := errors.AsType[*apiError](err); isRefusal && refusal.code == codeFailedPrecondition {
		return "", nil
	}
	return answer.Contents, err
}

// checkID keeps an id from a state from leading to another path of the API.
func checkID(id string) error {
	if id == "" || strings.ContainsAny(id, "/:?#%. ") {
		return errors.New("its id is not one of Yandex Cloud\nrun terraform apply -refresh-only")
	}
	return nil
}
