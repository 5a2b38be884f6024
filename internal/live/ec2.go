package live

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go/logging"

	"tf-inventory/internal/web"
)

// ec2Instance is a machine as the API of EC2 gives it.
type ec2Instance struct {
	ID         string `xml:"instanceId"`
	State      string `xml:"instanceState>name"`
	PublicIP   string `xml:"ipAddress"`
	PrivateIP  string `xml:"privateIpAddress"`
	PublicDNS  string `xml:"dnsName"`
	PrivateDNS string `xml:"privateDnsName"`
	Zone       string `xml:"placement>availabilityZone"`
	Type       string `xml:"instanceType"`
	Image      string `xml:"imageId"`
	Subnet     string `xml:"subnetId"`
	KeyName    string `xml:"keyName"`
	Platform   string `xml:"platform"`
	Tags       []struct {
		Key   string `xml:"key"`
		Value string `xml:"value"`
	} `xml:"tagSet>item"`
	Interfaces []struct {
		ID        string   `xml:"networkInterfaceId"`
		Index     int      `xml:"attachment>deviceIndex"`
		IPv6      []string `xml:"ipv6AddressesSet>item>ipv6Address"`
		PublicIPs []string `xml:"privateIpAddressesSet>item>association>publicIp"`
	} `xml:"networkInterfaceSet>item"`

	// Account is the one that owns the machine.
	Account string `xml:"-"`
}

// ec2Client takes its credentials from the SDK's chain when it is first used. It is safe for concurrent use.
type ec2Client struct {
	once   sync.Once
	config aws.Config
	err    error
}

func (c *ec2Client) load(ctx context.Context) error {
	c.once.Do(func() {
		c.config, c.err = config.LoadDefaultConfig(ctx, config.WithLogger(logging.Nop{}))
		if c.err != nil {
			c.err = fmt.Errorf("reading the AWS configuration: %s", web.RedactText(c.err.Error(), nil))
		} else if _, err := c.config.Credentials.Retrieve(ctx); err != nil {
			c.err = cmp.Or(ctx.Err(), errors.New("no credentials for AWS\n"+
				"set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, as for the provider"))
		}
	})
	return c.err
}

// regionIn returns the region that a region's or a zone's name starts with, or "".
// Only such a name may come from a state into the API's host name.
func regionIn(name string) string { return regionPattern().FindString(name) }

var regionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+?-\d+`) })

// awsService is an API of AWS that takes a form and answers in XML.
type awsService struct{ id, version string }

var (
	ec2Service = awsService{"EC2", "2016-11-15"}
	stsService = awsService{"STS", "2011-06-15"}
)

// endpoint follows the SDK's order: the service's own address, the one for all services, and AWS.
func (c *ec2Client) endpoint(ctx context.Context, api awsService, region string) string {
	type source interface {
		GetServiceBaseEndpoint(ctx context.Context, service string) (string, bool, error)
	}
	for _, candidate := range c.config.ConfigSources {
		if s, isSource := candidate.(source); isSource {
			if address, isSet, _ := s.GetServiceBaseEndpoint(ctx, api.id); isSet {
				return address
			}
		}
	}
	return cmp.Or(aws.ToString(c.config.BaseEndpoint), web.AWSEndpoint(strings.ToLower(api.id), region))
}

// callAWS sends one action. The region is that of the user's configuration if it is "".
func callAWS[T any](
	ctx context.Context, c *ec2Client, api awsService, region, action string, form url.Values,
) (T, error) {
	var answer T
	if err := c.load(ctx); err != nil {
		return answer, err
	}
	region = cmp.Or(region, c.config.Region)
	address, isValid := web.ParseURL(c.endpoint(ctx, api, region))
	if region == "" || !isValid {
		return answer, fmt.Errorf("the region or the endpoint of %s is not known\n"+
			"check AWS_REGION and AWS_ENDPOINT_URL", api.id)
	}
	address.Path = cmp.Or(address.Path, "/")
	form.Set("Action", action)
	form.Set("Version", api.version)
	client := &web.Client{
		Origin:  address,
		Sign:    web.SignForAWS(c.config.Credentials, strings.ToLower(api.id), region),
		Retries: web.DefaultRetries,
	}
	response, err := client.Do(ctx, web.Request{
		Method: http.MethodPost, URL: address, Body: []byte(form.Encode()),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded; charset=utf-8"}},
	})
	if err != nil {
		return answer, describeAWSError(err, api, action)
	}
	if xml.Unmarshal(response.Body, &answer) != nil {
		return answer, fmt.Errorf("the answer is not one of %s\n"+
			"check AWS_ENDPOINT_URL; if that is for the state's S3 server, set AWS_ENDPOINT_URL_S3 instead", api.id)
	}
	return answer, nil
}

// describeAWSError shows the service's code, but never its message, which may repeat the request's headers.
func describeAWSError(err error, api awsService, action string) error {
	refusal, isRefusal := errors.AsType[*web.StatusError](err)
	if !isRefusal {
		return err
	}
	var body struct {
		Code string `xml:"Errors>Error>Code"`
	}
	_ = xml.Unmarshal(refusal.Body, &body)
	what, _, _ := strings.Cut(err.Error(), "\n")
	if body.Code != "" && len(body.Code) < 64 {
		what += ", code " + web.Printable(body.Code)
	}
	return fmt.Errorf("%s\ncheck the credentials, which need the permission %s:%s",
		what, strings.ToLower(api.id), action)
}

// maxFilterValues is how many values a filter may have.
const maxFilterValues = 200

// Instances lists the machines of a region that have one of the values under a filter, or all if there are too many
// values. Unlike a list of ids, a filter does not fail on an id that is gone.
func (c *ec2Client) Instances(ctx context.Context, region, filter string, values []string) ([]ec2Instance, error) {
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
	errEndless := errors.New("EC2 gives the same page again and again\ncheck the endpoint, and try again")
	// A list that changes while it is read can have a machine on two pages.
	isListed := map[string]bool{}
	return web.AllPages(errEndless, func(token string) (instances []ec2Instance, next string, err error) {
		if token != "" {
			form.Set("NextToken", token)
		}
		answer, err := callAWS[page](ctx, c, ec2Service, region, "DescribeInstances", form)
		for _, reservation := range answer.Reservations {
			for _, instance := range reservation.Instances {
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
func (c *ec2Client) Account(ctx context.Context, region string) (string, error) {
	type caller struct {
		XMLName xml.Name `xml:"GetCallerIdentityResponse"`
		Account string   `xml:"GetCallerIdentityResult>Account"`
	}
	answer, err := callAWS[caller](ctx, c, stsService, region, "GetCallerIdentity", url.Values{})
	return answer.Account, err
}

// Console returns what a machine wrote to its serial port while it booted.
func (c *ec2Client) Console(ctx context.Context, region, id string) (string, error) {
	type output struct {
		XMLName xml.Name `xml:"GetConsoleOutputResponse"`
		Output  string   `xml:"output"`
	}
	answer, err := callAWS[output](ctx, c, ec2Service, region, "GetConsoleOutput", url.Values{"InstanceId": {id}})
	text, _ := base64.StdEncoding.DecodeString(strings.TrimSpace(answer.Output))
	return string(text), err
}
