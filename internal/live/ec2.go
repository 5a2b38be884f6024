package live

import (
	"context"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"net/url"
	"strconv"
	"strings"

	"tf-inventory/internal/web"
)

// ec2Instance is a machine as the API of EC2 gives it.
type ec2Instance struct {
	ID          string `xml:"instanceId"`
	State       string `xml:"instanceState>name"`
	PublicIP    string `xml:"ipAddress"`
	PrivateIP   string `xml:"privateIpAddress"`
	PublicDNS   string `xml:"dnsName"`
	PrivateDNS  string `xml:"privateDnsName"`
	Zone        string `xml:"placement>availabilityZone"`
	Type        string `xml:"instanceType"`
	Image       string `xml:"imageId"`
	Subnet      string `xml:"subnetId"`
	KeyName     string `xml:"keyName"`
	Platform    string `xml:"platform"`
	SpotRequest string `xml:"spotInstanceRequestId"`
	Tags        []struct {
		Key   string `xml:"key"`
		Value string `xml:"value"`
	} `xml:"tagSet>item"`
	Interfaces []struct {
		ID        string    `xml:"networkInterfaceId"`
		Index     int       `xml:"attachment>deviceIndex"`
		Attached  string    `xml:"attachment>attachTime"`
		IPv6      []ec2IPv6 `xml:"ipv6AddressesSet>item"`
		PublicIPs []string  `xml:"privateIpAddressesSet>item>association>publicIp"`
	} `xml:"networkInterfaceSet>item"`

	// Account is the one that owns the machine.
	Account string `xml:"-"`
}

type ec2IPv6 struct {
	Address   string `xml:"ipv6Address"`
	IsPrimary bool   `xml:"isPrimaryIpv6"`
}

var errEndless = errors.New("AWS gives the same page again and again\ncheck the endpoint, and try again")

// maxFilterValues is how many values a filter may have.
const maxFilterValues = 200

// Instances lists the machines of a region that have one of the values under a filter, or all if there are too many
// values. Unlike a list of ids, a filter does not fail on an id that is gone.
func (c *awsClient) Instances(ctx context.Context, region, filter string, values []string) ([]ec2Instance, error) {
	type page struct {
		XMLName      xml.Name `xml:"DescribeInstancesResponse"`
		NextToken    string   `xml:"nextToken"`
		Reservations []struct {
			Account   string        `xml:"ownerId"`
			Instances []ec2Instance `xml:"instancesSet>item"`
		} `xml:"reservationSet>item"`
	}
	form := url.Values{"MaxResults": {"1000"}}
	if len(values) <= maxFilterValues {
		form.Set("Filter.1.Name", filter)
		for i, value := range values {
			form.Set("Filter.1.Value."+strconv.Itoa(i+1), value)
		}
	}
	// A list that changes while it is read can have a machine on two pages.
	isListed := map[string]bool{}
	return web.AllPages(errEndless, func(token string) (instances []ec2Instance, next string, err error) {
		if token != "" {
			form.Set("NextToken", token)
		}
		answer, err := callAWS[page](ctx, c, ec2Service, region, "DescribeInstances", form)
		for _, reservation := range answer.Reservations {
			for _, instance := range reservation.Instances {
				if instance.ID == "" {
					return nil, "", errors.New("EC2 lists a machine with no id\ncheck the endpoint")
				}
				instance.Account = reservation.Account
				if !isListed[instance.ID] {
					instances = append(instances, instance)
				}
				isListed[instance.ID] = true
			}
		}
		return instances, answer.NextToken, err
	})
}

// Account returns the id of the account that the credentials are for. That needs no permission.
func (c *awsClient) Account(ctx context.Context, region string) (string, error) {
	type caller struct {
		XMLName xml.Name `xml:"GetCallerIdentityResponse"`
		Account string   `xml:"GetCallerIdentityResult>Account"`
	}
	answer, err := callAWS[caller](ctx, c, stsService, region, "GetCallerIdentity", url.Values{})
	return answer.Account, err
}

// MinSize returns the present minimum of an autoscaling group, and whether the group exists.
func (c *awsClient) MinSize(ctx context.Context, region, name string) (size int, exists bool, err error) {
	type groups struct {
		XMLName xml.Name `xml:"DescribeAutoScalingGroupsResponse"`
		Sizes   []int    `xml:"DescribeAutoScalingGroupsResult>AutoScalingGroups>member>MinSize"`
	}
	form := url.Values{"AutoScalingGroupNames.member.1": {name}}
	answer, err := callAWS[groups](ctx, c, scalingService, region, "DescribeAutoScalingGroups", form)
	if err != nil || len(answer.Sizes) == 0 {
		return 0, false, err
	}
	return answer.Sizes[0], true, nil
}

// WarmPool returns the ids of the machines that an autoscaling group keeps in reserve.
func (c *awsClient) WarmPool(ctx context.Context, region, name string) ([]string, error) {
	type page struct {
		XMLName   xml.Name `xml:"DescribeWarmPoolResponse"`
		NextToken string   `xml:"DescribeWarmPoolResult>NextToken"`
		IDs       []string `xml:"DescribeWarmPoolResult>Instances>member>InstanceId"`
	}
	form := url.Values{"AutoScalingGroupName": {name}}
	return web.AllPages(errEndless, func(token string) ([]string, string, error) {
		if token != "" {
			form.Set("NextToken", token)
		}
		answer, err := callAWS[page](ctx, c, scalingService, region, "DescribeWarmPool", form)
		return answer.IDs, answer.NextToken, err
	})
}

// Console returns what a machine wrote to its serial port: its latest output, or what EC2 saved soon after the start.
// Only machines on the Nitro system have the latest output. For the others it is "".
func (c *awsClient) Console(ctx context.Context, region, id string, latest bool) (string, error) {
	type output struct {
		XMLName xml.Name `xml:"GetConsoleOutputResponse"`
		Output  string   `xml:"output"`
	}
	form := url.Values{"InstanceId": {id}}
	if latest {
		form.Set("Latest", "true")
	}
	answer, err := callAWS[output](ctx, c, ec2Service, region, "GetConsoleOutput", form)
	// EC2 documents no code for that. A refusal for another reason comes again for the saved output.
	if _, isRefusal := errors.AsType[awsError](err); isRefusal && latest {
		return "", nil
	}
	text, _ := base64.StdEncoding.DecodeString(strings.TrimSpace(answer.Output))
	return string(text), err
}
