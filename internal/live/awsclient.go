package live

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go/logging"
	"golang.org/x/time/rate"

	"tf-inventory/internal/web"
)

// awsClient takes its credentials from the SDK's chain when it is first used. It is safe for concurrent use.
type awsClient struct {
	once   sync.Once
	config aws.Config
	err    error

	mutex sync.Mutex
	// clients has one client for each service in each region, since AWS limits the rate for each.
	clients map[regionalService]*web.Client
}

// awsService is an API of AWS that takes a form and answers in XML.
type awsService struct {
	// id is the service's name in the SDK's settings, and name the one in its address and its permissions.
	id, name, version string
}

var (
	ec2Service     = awsService{"EC2", "ec2", "2016-11-15"}
	stsService     = awsService{"STS", "sts", "2011-06-15"}
	scalingService = awsService{"Auto Scaling", "autoscaling", "2011-01-01"}
)

type regionalService struct {
	awsService
	region string
}

// EC2 allows an account a burst of 100 reads, and then 20 a second. These leave a little to its other users.
const (
	requestBurst      = 80
	requestsPerSecond = 18
)

func (c *awsClient) load(ctx context.Context) error {
	c.once.Do(func() {
		c.clients = map[regionalService]*web.Client{}
		c.config, c.err = config.LoadDefaultConfig(ctx, config.WithLogger(logging.Nop{}))
		if c.err != nil {
			c.err = fmt.Errorf("reading the AWS configuration: %s\ncheck AWS_PROFILE and AWS_CA_BUNDLE",
				web.RedactText(c.err.Error(), nil))
		} else if _, err := c.config.Credentials.Retrieve(ctx); err != nil {
			c.err = cmp.Or(ctx.Err(), errors.New("no credentials for AWS\n"+
				"set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; the provider block is not read"))
		}
	})
	return c.err
}

// regionIn returns the region that a region's or a zone's name starts with, or "".
// Only such a name may come from a state into the API's host name.
func regionIn(name string) string { return regionPattern().FindString(name) }

var regionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+?-\d+`) })

// endpoint follows the SDK's order: the service's own address, the one for all services, and AWS.
func (c *awsClient) endpoint(ctx context.Context, api regionalService) string {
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
	return cmp.Or(aws.ToString(c.config.BaseEndpoint), web.AWSEndpoint(api.name, api.region))
}

func (c *awsClient) clientFor(ctx context.Context, api regionalService) (*web.Client, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if client := c.clients[api]; client != nil {
		return client, nil
	}
	address, isValid := web.ParseURL(c.endpoint(ctx, api))
	if api.region == "" || !isValid {
		return nil, fmt.Errorf("the region or the endpoint of %s is not known\n"+
			"check AWS_REGION and AWS_ENDPOINT_URL", api.id)
	}
	address.Path = cmp.Or(address.Path, "/")
	client := &web.Client{Origin: address, Retries: web.DefaultRetries}
	// The SDK has put AWS_CA_BUNDLE, or the profile's ca_bundle, into its own client.
	if own, hasOwn := c.config.HTTPClient.(*awshttp.BuildableClient); hasOwn {
		client.TLS = &tls.Config{RootCAs: own.GetTransport().TLSClientConfig.RootCAs}
	}
	limiter := rate.NewLimiter(requestsPerSecond, requestBurst)
	sign := web.SignForAWS(c.config.Credentials, api.name, api.region)
	// Sign runs before every attempt, so retries keep to the rate too.
	client.Sign = func(request *http.Request, body []byte) error {
		if limiter.Wait(request.Context()) != nil {
			return cmp.Or(request.Context().Err(),
				errors.New("the time is too short for the rate of requests that AWS allows\nraise --timeout"))
		}
		return sign(request, body)
	}
	c.clients[api] = client
	return client, nil
}

// callAWS sends one action. The region is that of the user's configuration if it is "".
func callAWS[T any](
	ctx context.Context, c *awsClient, api awsService, region, action string, form url.Values,
) (T, error) {
	var answer T
	if err := c.load(ctx); err != nil {
		return answer, err
	}
	client, err := c.clientFor(ctx, regionalService{api, cmp.Or(region, c.config.Region)})
	if err != nil {
		return answer, err
	}
	form.Set("Action", action)
	form.Set("Version", api.version)
	response, err := client.Do(ctx, web.Request{
		Method: http.MethodPost, URL: client.Origin, Body: []byte(form.Encode()),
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

// awsError has the service's code, but never its message, which may repeat the request's headers.
type awsError string

func (e awsError) Error() string { return string(e) }

func describeAWSError(err error, api awsService, action string) error {
	refusal, isRefusal := errors.AsType[*web.StatusError](err)
	if !isRefusal {
		return err
	}
	var body struct {
		OfEC2    string `xml:"Errors>Error>Code"`
		OfOthers string `xml:"Error>Code"`
	}
	_ = xml.Unmarshal(refusal.Body, &body)
	code := cmp.Or(body.OfEC2, body.OfOthers)
	what, _, _ := strings.Cut(err.Error(), "\n")
	if code != "" && len(code) < 64 {
		what += ", code " + web.Printable(code)
	}
	hint := "check the credentials, which need the permission " + api.name + ":" + action
	if code == "RequestLimitExceeded" || code == "Throttling" {
		hint = "other programs use up the account's rate of requests: try again"
	}
	return awsError(what + "\n" + hint)
}
